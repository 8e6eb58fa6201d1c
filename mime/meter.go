package mime

import (
	"errors"
	"io"
)

// limitError says that the input asks for more than the limits allow.
type limitError string

func (e limitError) Error() string { return string(e) }

const (
	errTooBig  = limitError("unpacks to more than limits.decoded_bytes")
	errTooLong = limitError("has more to search through than limits.decoded_bytes allows")
)

const (
	// searchFactor is how many times the budget may be unpacked and dropped
	// in the search for PDFs. That costs time, but no memory.
	searchFactor = 4
	// LZMA, bzip2 and RAR are some twenty times slower than Deflate. They get a
	// share of the budget, and what honest files of the input's size unpack to.
	slowShare, slowRatio = 4, 2
	// maxDetours is how much of slow archives is unpacked for the sake of
	// members whose names suggest nothing.
	maxDetours = 32 << 20
)

// meter does the accounts of one walk. Only what leads to a PDF stays charged
// to the budget, so that a large archive of other things does not use it up.
type meter struct {
	Budget
	prepaid int64 // decoding that the size of the input already bounds
	// What may still be unpacked, kept or not.
	fast, slow, detours int64
}

func newMeter(budget Budget, inputSize int) meter {
	size, total := int64(inputSize), budget.Remaining()
	return meter{Budget: budget, prepaid: size, fast: searchFactor*total + size, slow: total/slowShare + slowRatio*size, detours: maxDetours}
}

// hold charges for memory. A refusal leaves the budget to smaller files.
func (m *meter) hold(n int64) error {
	if n > m.Remaining() || m.Spend(n) != nil {
		return errTooBig
	}
	return nil
}

// reread charges for going over n bytes that are in memory already. Once is
// free, but encodings can nest.
func (m *meter) reread(n int) error {
	free := min(m.prepaid, int64(n))
	m.prepaid -= free
	return m.hold(int64(n) - free)
}

// pass charges for unpacking n bytes.
func (m *meter) pass(n int64, slow bool) error {
	left := &m.fast
	if slow {
		left = &m.slow
	}
	if n > *left {
		return errTooLong
	}
	*left -= n
	return nil
}

// detour reports whether n bytes may be unpacked on the off chance.
func (m *meter) detour(n int64) bool {
	if n > m.detours {
		return false
	}
	m.detours -= n
	return true
}

// meteredReader charges for all that is read through it.
type meteredReader struct {
	io.Reader
	meter *meter
	slow  bool
}

func (r meteredReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if refused := r.meter.pass(int64(n), r.slow); refused != nil {
		return 0, refused
	}
	return n, err
}

// fill reads until p is full. Unlike io.ReadFull it tells the end of a file,
// io.EOF, from a decompressor's io.ErrUnexpectedEOF.
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}

// readAll unpacks a member of the stated size, or 0, into a buffer, and
// charges the budget for the data that it returns, also with an error.
func (w *Walker) readAll(r io.Reader, stated int64) ([]byte, error) {
	// The stated size may be a lie, so the buffer grows with what comes. Long
	// strides keep the outgrown buffers small beside the last.
	const first, stride = 1 << 20, 16
	allowed := w.meter.Remaining()
	if stated > allowed {
		return nil, errTooBig
	}
	var data []byte
	for room := int64(first); ; room *= stride {
		// One spare byte lets the reader say that it has ended.
		last := allowed + 1
		if int64(len(data)) < stated {
			last = stated + 1
		}
		if room > last/4 {
			room = last
		}
		larger := append(w.buffers.take(int(room)), data...)
		w.buffers.give(data)
		n, err := fill(r, larger[len(larger):room])
		data = larger[:len(larger)+n]
		if w.meter.Spend(int64(n)) != nil || int64(len(data)) > allowed {
			return nil, errTooBig
		}
		if errors.Is(err, io.EOF) {
			return data, nil
		}
		if err != nil {
			return data, err
		}
	}
}
