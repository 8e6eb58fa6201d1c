package payload

import (
	"bytes"
	"encoding/binary"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	oleMagic      = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	zipMagic      = "PK\x03\x04"
	rarMagic      = "Rar!\x1a\x07"
	sevenZipMagic = "7z\xbc\xaf\x27\x1c"
)

func judgeContent(name fileName, data []byte) judgement {
	if j := activeBinary(data); j.kind != nil {
		return j
	}
	switch {
	case startsWith(data, oleMagic):
		return judgeOLE(data)
	case startsWith(data, zipMagic):
		return judgeZip(data)
	case startsWith(data, `{\rt`): // Word looks no further than this
		return judgeRTF(lower(data))
	case passiveBinary(data) && !name.opensInBrowser():
		return harmless()
	case isText(data) || name.opensInBrowser():
		return judgeText(name, data)
	}
	// Printer settings and scrambled fonts have no signature, and only Office opens them.
	return judgement{harmless: name.inOfficePackage() || name.path == "layout-cache"}
}

func activeBinary(data []byte) judgement {
	switch {
	case startsWith(data, "MZ") && !readsAsText(data):
		return raises(&program, "a Windows program")
	case startsWith(data, "\x7fELF"):
		return raises(&program, "a Linux program")
	case startsWith(data, "\xfe\xed\xfa\xce", "\xfe\xed\xfa\xcf", "\xce\xfa\xed\xfe", "\xcf\xfa\xed\xfe"):
		return raises(&program, "a macOS program")
	case startsWith(data, "\xca\xfe\xba\xbe", "dex\n0"):
		return raises(&program, "a Java, Android or macOS program")
	case startsWith(data, "FWS", "CWS", "ZWS") && !readsAsText(data):
		return raises(&program, "a Flash program")
	case startsWith(data, "ITSF\x03\x00"):
		return raises(&hostScript, "a compiled help file")
	case startsWith(data, "L\x00\x00\x00\x01\x14\x02\x00"):
		return raises(&shortcut, "a Windows shortcut")
	case isDiskImage(data):
		return raises(&diskImage, "a disk image")
	case startsWith(data, "\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d"):
		return raises(&officeObject, "a OneNote section")
	case startsWith(data, "ActiveMime"):
		return raises(&macro, "a packed VBA project")
	case startsWith(data, "MSCF\x00", "\x60\xea", "\xfd7zXZ\x00", "\x28\xb5\x2f\xfd"),
		at(data, 4, "1AY&SY"), at(data, 7, "**ACE**"), at(data, 2, "-lh5-", "-lh0-"):
		return raises(&opaque, "an archive in a rare format")
	}
	return judgement{}
}

func isDiskImage(data []byte) bool {
	const volumeDescriptor, sector = 0x8001, 512
	return at(data, volumeDescriptor, "CD001\x01", "BEA01\x01") ||
		startsWith(data, "conectix", "vhdxfile", "KDMV", "MSWIM\x00") ||
		at(data, len(data)-sector, "conectix", "koly\x00") ||
		at(data, sector-2, "\x55\xaa") && (at(data, 3, "NTFS ", "EXFAT") || at(data, 54, "FAT1") || at(data, 82, "FAT32"))
}

func passiveBinary(data []byte) bool {
	return startsWith(data,
		"%PDF-", sevenZipMagic, rarMagic, "\x1f\x8b\x08", "PK\x05\x06",
		"\x89PNG\r\n", "\xff\xd8\xff", "GIF87a", "GIF89a", "II*\x00", "MM\x00*", "II\xbc", "RIFF",
		"\xd7\xcd\xc6\x9a", "\x01\x00\x09\x00", "VCLMTF", "ID3\x03", "ID3\x04", "\xff\xfb", "OggS\x00",
		"\x00\x01\x00\x00\x00", "OTTO\x00", "ttcf\x00", "wOFF", "wOF2",
		"\x30\x80\x06", "\x30\x82") || // signatures and certificates
		at(data, 4, "ftyp", "jP  ", "jumb") || at(data, 36, "acsp") || at(data, 40, " EMF") || at(data, 257, "ustar") ||
		startsWith(data, "BM") && at(data, 6, "\x00\x00\x00\x00")
}

// judgeZip looks only at what a walk over the members cannot see.
func judgeZip(data []byte) judgement {
	const flags, locked = 6, 1
	if len(data) >= flags+2 && binary.LittleEndian.Uint16(data[flags:])&locked != 0 {
		return raises(&opaque, "a locked zip")
	}
	if contains(data, "/vbaProject.bin") {
		return raises(&macro, "an Office file with macros")
	}
	return harmless()
}

// readsAsText tells a line that begins with a signature's letters from the real thing.
func readsAsText(data []byte) bool {
	head := data[:min(len(data), HeadSize)]
	return isText(head) && bytes.ContainsAny(head, " ,;\t\r\n") && bytes.IndexByte(head, 0) < 0 && !contains(head, "DOS mode")
}

// isText allows trailing NULs, which C programs leave on what they embed.
func isText(data []byte) bool {
	head := data[:min(len(data), HeadSize)]
	const endOfFile = 0x1a // from here on come escape and the separators of EDI files
	return startsWith(head, "\xff\xfe", "\xfe\xff") || !slices.ContainsFunc(bytes.TrimRight(head, "\x00"), func(c byte) bool {
		return c < '\t' || '\r' < c && c < endOfFile
	})
}

// decodeText converts text that starts with a byte order mark.
func decodeText(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad input is replaced, never refused
	return text
}

func lowerText(data []byte) []byte { return lower(decodeText(data)) }

// lower returns a copy with the ASCII letters in lower case. Unlike
// bytes.ToLower it leaves binary data as it is.
func lower(data []byte) []byte {
	text := make([]byte, len(data))
	for i, c := range data {
		if c-'A' <= 'Z'-'A' {
			c += 'a' - 'A'
		}
		text[i] = c
	}
	return text
}

func startsWith(data []byte, prefixes ...string) bool { return at(data, 0, prefixes...) }

func at(data []byte, offset int, marks ...string) bool {
	return offset >= 0 && slices.ContainsFunc(marks, func(mark string) bool {
		return offset+len(mark) <= len(data) && string(data[offset:offset+len(mark)]) == mark
	})
}

func contains(data []byte, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
}

// following calls match with the bytes after each occurrence of mark, until it
// returns true.
func following(data []byte, mark string, match func(rest []byte) bool) bool {
	for {
		_, rest, found := bytes.Cut(data, []byte(mark))
		if !found || match(rest) {
			return found
		}
		data = rest
	}
}
