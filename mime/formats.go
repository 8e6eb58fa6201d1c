package mime

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/container"
	"pdfverdict/mime/outlook"
	"pdfverdict/mime/smime"
)

// format is a kind of container other than a message.
type format int

const (
	noFormat format = iota
	zipFormat
	sevenZipFormat
	rarFormat
	tarFormat
	arFormat
	isoFormat
	compressedFormat
	tnefFormat
	compoundFormat
	signedFormat
	foreignFormat // one that we cannot unpack
)

// format goes by the start of the data, which need not be all of it.
func (f file) format() format {
	switch head := headOf(f.data); {
	case archive.IsZip(head):
		return zipFormat
	case hasAnyPrefix(head, archive.SevenZipMagic):
		return sevenZipFormat
	case hasAnyPrefix(head, archive.RARMagic):
		return rarFormat
	case archive.IsTar(head):
		return tarFormat
	case archive.IsCompressed(f.name, head):
		return compressedFormat
	case hasAnyPrefix(head, outlook.TNEFMagic):
		return tnefFormat
	case hasAnyPrefix(head, outlook.CompoundMagic):
		return compoundFormat
	case smime.Is(head):
		return signedFormat
	case hasAnyPrefix(head, archive.ArMagic):
		return arFormat
	case archive.IsISO(f.data):
		return isoFormat
	case archive.Foreign(f.name, head) != "":
		return foreignFormat
	}
	return noFormat
}

// buriedFormat finds an archive behind junk or a program that extracts it. In
// a container of another kind it looks only for what the name promises.
func (f file) buriedFormat(outer format) (kind format, start int) {
	ending := extension(f.name)
	if outer != zipFormat && (ending == ".zip" || outer == noFormat && archive.HasZipEnd(f.data)) {
		return zipFormat, 0
	}
	if outer != noFormat && (ending != ".rar" || outer == rarFormat) && (ending != ".7z" || outer == sevenZipFormat) {
		return noFormat, 0
	}
	if start = archive.Find(f.data); start >= 0 {
		return file{data: f.data[start:]}.format(), start
	}
	if outer == noFormat && !f.isSourceCode() && archive.HasZipMember(f.data) {
		return zipFormat, 0
	}
	return noFormat, 0
}

func (w *Walker) list(kind format, name string, data []byte) container.Members {
	switch kind {
	case zipFormat:
		return w.archives.Zip(data)
	case sevenZipFormat:
		return w.archives.SevenZip(data)
	case rarFormat:
		return w.archives.RAR(data)
	case arFormat:
		return archive.Ar(data)
	case isoFormat:
		return archive.ISO(data)
	case tnefFormat:
		return outlook.TNEF(data)
	case compoundFormat:
		return outlook.Compound(data)
	case signedFormat:
		return smime.Members(name, data)
	default:
		return w.listStream(kind, name, headOf(data), bytes.NewReader(data))
	}
}

// isStream reports whether a container can be read without holding all of it.
func (kind format) isStream() bool {
	return kind == tarFormat || kind == compressedFormat || kind == foreignFormat
}

func (w *Walker) listStream(kind format, name string, head []byte, r io.Reader) container.Members {
	switch kind {
	case tarFormat:
		return archive.Tar(r)
	case compressedFormat:
		return w.archives.Compressed(name, head, r)
	default:
		return func(yield func(container.Member, error) bool) {
			yield(container.Member{}, fmt.Errorf("is %s, which cannot be unpacked", archive.Foreign(name, head)))
		}
	}
}

// wrapsMail reports whether the container may hold the text of a message.
func (kind format) wrapsMail() bool {
	return kind == tnefFormat || kind == compoundFormat || kind == signedFormat
}

// claimsContainer reports whether the name promises something that we open.
func (f file) claimsContainer() bool {
	endings := []string{".zip", ".zipx", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".lzma", ".lz4", ".iso", ".eml", ".msg", ".p7m"}
	return slices.Contains(endings, extension(f.name))
}
