package mime

import (
	"bytes"
	"slices"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/container"
)

// format is a kind of container.
type format struct {
	starts func(head []byte) bool
	list   func(name string, data []byte, unlock container.Unlock) container.Members
	// isMail says that it may hold the text of the message.
	isMail bool
}

func formatOf(head []byte) *format {
	if archive.IsTar(head) {
		return &format{starts: archive.IsTar, list: func(_ string, data []byte, _ container.Unlock) container.Members {
			return archive.Tar(bytes.NewReader(data))
		}}
	}
	return nil
}

func buriedFormat(file) (*format, int) { return nil, 0 }

// claimsContainer reports whether the name promises something that we open.
func (f file) claimsContainer() bool {
	return slices.Contains([]string{".zip", ".zipx", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".eml", ".msg", ".p7m"}, extension(f.name))
}
