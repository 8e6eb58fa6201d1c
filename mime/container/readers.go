package container

import "io"

// Failing returns a reader that gives nothing but err. After what there is of
// a member, it says why there is no more.
func Failing(err error) io.Reader { return failing{err} }

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// Fill reads until p is full. Unlike io.ReadFull it tells the end of a file,
// io.EOF, from a decompressor's io.ErrUnexpectedEOF.
func Fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}
