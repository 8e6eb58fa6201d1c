package container

import "io"

// Failing returns a reader that gives nothing but err. After what there is of
// a member, it says why there is no more.
func Failing(err error) io.Reader { return failing{err} }

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }
