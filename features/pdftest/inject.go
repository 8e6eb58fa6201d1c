package pdftest

import (
	"bytes"
	"fmt"
	"regexp"
)

// Inject adds a sample to a real file as an update, with a new catalog: the
// reverse mimicry that makes an attack look like its host. pages is the root of
// the host's page tree. The host must not be encrypted.
func Inject(host []byte, pages Ref, sample Sample) []byte {
	const unusedNumber = 900_000
	d := &Document{first: unusedNumber}
	d.AddPage()
	sample.Build(d)
	done, root := d.finished()
	done.rewrite(`/Type /Pages .*/Kids \[`, func(start string) string { return start + pages.String() + " " })

	trailer := fmt.Sprintf("/Root %v ", root)
	if tables := regexp.MustCompile(`startxref\s+(\d+)`).FindAllSubmatch(host, -1); len(tables) > 0 {
		trailer += fmt.Sprintf("/Prev %s ", tables[len(tables)-1][1])
	}
	w := &writer{out: *bytes.NewBuffer(append(bytes.Clone(host), '\n')), offsets: map[Ref]int{}}
	w.revision(done, trailer)
	return append(w.out.Bytes(), d.tail...)
}
