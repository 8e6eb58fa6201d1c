package mime

import (
	"bytes"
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
	compressedFormat
	tnefFormat
	compoundFormat
	signedFormat
)

func formatOf(head []byte) format {
	switch {
	case archive.IsZip(head):
		return zipFormat
	case hasAnyPrefix(head, archive.SevenZipMagic):
		return sevenZipFormat
	case hasAnyPrefix(head, archive.RARMagic):
		return rarFormat
	case archive.IsCompressed(head):
		return compressedFormat
	case hasAnyPrefix(head, outlook.TNEFMagic):
		return tnefFormat
	case hasAnyPrefix(head, outlook.CompoundMagic):
		return compoundFormat
	case smime.Is(head):
		return signedFormat
	case archive.IsTar(head):
		return tarFormat
	}
	return noFormat
}

// buriedFormat finds an archive behind junk or a program that extracts it.
func buriedFormat(f file) (kind format, start int) {
	if archive.HasZipEnd(f.data) || extension(f.name) == ".zip" {
		return zipFormat, 0
	}
	if at := bytes.Index(f.data, []byte(archive.RARMagic)); at >= 0 {
		return rarFormat, at
	}
	if at := bytes.Index(f.data, []byte(archive.SevenZipMagic)); at >= 0 {
		return sevenZipFormat, at
	}
	return noFormat, 0
}

func (kind format) list(name string, data []byte, unlock container.Unlock) container.Members {
	switch kind {
	case zipFormat:
		return archive.Zip(data, unlock)
	case sevenZipFormat:
		return archive.SevenZip(data, unlock)
	case rarFormat:
		return archive.RAR(data, unlock)
	case compressedFormat:
		return archive.Compressed(name, data)
	case tnefFormat:
		return outlook.TNEF(data)
	case compoundFormat:
		return outlook.Compound(data)
	case signedFormat:
		return smime.Members(name, data)
	default:
		return archive.Tar(bytes.NewReader(data))
	}
}

// wrapsMail reports whether the container may hold the text of a message.
func (kind format) wrapsMail() bool {
	return kind == tnefFormat || kind == compoundFormat || kind == signedFormat
}

// claimsContainer reports whether the name promises something that we open.
func (f file) claimsContainer() bool {
	endings := []string{".zip", ".zipx", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".eml", ".msg", ".p7m"}
	return slices.Contains(endings, extension(f.name))
}
