package pdftest

import (
	"bytes"
	"fmt"
	"strings"
)

// Bytes writes the document.
func (d *Document) Bytes() []byte {
	done, root := d.finished()
	out := bytes.NewBufferString("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
	table := "0000000000 65535 f \n"
	for i, o := range done.objects {
		table += fmt.Sprintf("%010d 00000 n \n", out.Len())
		if o.stream {
			o.body = fmt.Sprintf("%s/Length %d >>\nstream\n%s\nendstream", strings.TrimSuffix(o.body, ">>"), len(o.data), o.data)
		}
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, o.body)
	}
	size := len(done.objects) + 1
	fmt.Fprintf(out, "xref\n0 %d\n%strailer\n<< /Size %d /Root %v >>\nstartxref\n%d\n%%%%EOF\n", size, table, size, root, out.Len())
	return out.Bytes()
}
