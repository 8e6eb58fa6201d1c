package archive

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// foreignFormat is a kind of container that common programs open and we do not.
type foreignFormat struct {
	description string
	offset      int
	magic       string
	// endings, if any, are needed besides a magic number that is short or missing.
	endings []string
}

var foreignFormats = []foreignFormat{
	{"a CAB archive", 0, "MSCF\x00\x00\x00\x00", nil},
	{"an ACE archive", 7, "**ACE**", nil},
	{"an ALZ archive", 0, "ALZ\x01", nil},
	{"an ARJ archive", 0, "\x60\xea", []string{".arj"}},
	{"an EGG archive", 0, "EGGA\x00\x01", nil},
	{"an LHA archive", 2, "-lh", []string{".lzh", ".lha"}},
	{"an LHA archive", 2, "-lh5-", nil},
	{"a cpio archive", 0, "", []string{".cpio"}},
	{"an RPM package", 0, "\xed\xab\xee\xdb", nil},
	{"a StuffIt archive", 0, "StuffIt", []string{".sit", ".sitx"}},
	{"a WIM archive", 0, "MSWIM\x00\x00\x00", nil},
	{"a XAR archive", 0, "xar!\x00", nil},
	{"a ZPAQ archive", 0, "7kSt\xa0\x31", nil},
	{"an Outlook data file", 0, "!BDN", nil},
	{"a BinHex file", 0, "(This file must be converted with BinHex", nil},
	{"a Brotli file", 0, "", []string{".tar.br", ".pdf.br"}},
	{"a file packed by compress", 0, "\x1f\x9d\x90", nil},
	{"a file packed by compress", 0, "\x1f\x9d", []string{".z", ".taz"}},
	{"an lzip file", 0, "LZIP\x01", nil},
	{"an lzop file", 0, "\x89LZO\x00\r\n", nil},
	{"a disk image", 0, "conectix", nil},
	{"a disk image", 0, "vhdxfile", nil},
	{"a disk image", 0, "QFI\xfb", nil},
	{"a disk image", 0, "KDMV", nil},
	{"a disk image", 0, "hsqs", nil},
	{"a disk image", 3, "NTFS    ", nil},
	{"a disk image", 3, "EXFAT   ", nil},
	{"a disk image", 54, "FAT12   ", nil},
	{"a disk image", 54, "FAT16   ", nil},
	{"a disk image", 82, "FAT32   ", nil},
	{"a disk image", 512, "EFI PART", nil},
	{"a disk image", 510, "\x55\xaa", []string{".img", ".ima", ".vhd", ".iso"}},
	{"a disk image", 1080, "\x53\xef", []string{".img", ".iso"}},
	{"a disk image", 64, "\x7f\x10\xda\xbe", nil},
	{"a disk image", 0, "DAA", []string{".daa"}},
	{"a disk image", 0, "", []string{".dmg"}},
}

// Foreign describes a container that we cannot unpack, or returns "".
func Foreign(name string, head []byte) string {
	if isCpio(head) {
		return "a cpio archive"
	}
	hasEnding := func(ending string) bool { return strings.HasSuffix(strings.ToLower(path.Base(name)), ending) }
	for i := range foreignFormats {
		f := &foreignFormats[i]
		if len(head) > f.offset && bytes.HasPrefix(head[f.offset:], []byte(f.magic)) && (f.endings == nil || slices.ContainsFunc(f.endings, hasEnding)) {
			return f.description
		}
	}
	return ""
}

// isCpio asks for a whole header of digits, since a list of telephone numbers
// can start with the magic number.
func isCpio(head []byte) bool {
	const shortestHeader = 76
	return len(head) > shortestHeader && bytes.HasPrefix(head, []byte("07070")) && len(bytes.Trim(head[:shortestHeader], "0123456789abcdefABCDEF")) == 0
}
