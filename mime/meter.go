package mime

import (
	"errors"
	"io"

	"pdfverdict/mime/container"
)

// limitError says that the input asks for more than the limits allow.
type limitError string

func (e limitError) Error() string { return string(e) }

const (
	errTooBig  = limitError("needs more memory to unpack than limits.decoded_bytes")
	errTooLong = limitError("unpacks to more than limits.unpacked_bytes")
)

// meter counts the memory and the unpacking of one walk. Only what leads to a PDF stays charged
// to the budget, so that a large archive of other things does not use it up.
type meter struct {
	Budget
	prepaid int64 // decoding that the size of the input already bounds
	// unpackable is what may still be unpacked, kept or not. That costs time, but no memory.
	unpackable int64
}

// chargeMemory charges for memory. A refusal leaves the budget to smaller files.
func (m *meter) chargeMemory(n int64) error {
	if n > m.Remaining() || m.Spend(n) != nil {
		return errTooBig
	}
	return nil
}

// chargeReread charges for going over n bytes that are in memory already. Up to
// the size of the input that is free. Only nested or disputed encodings need more.
func (m *meter) chargeReread(n int) error {
	free := min(m.prepaid, int64(n))
	m.prepaid -= free
	return m.chargeMemory(int64(n) - free)
}

// chargeUnpacked charges for unpacking n bytes.
func (m *meter) chargeUnpacked(n int64) error {
	if m.unpackable -= n; m.isSpent() {
		return errTooLong
	}
	return nil
}

func (m *meter) isSpent() bool { return m.unpackable < 0 }

// meteredReader charges for all that is read through it beyond what was prepaid.
type meteredReader struct {
	io.Reader
	meter   *meter
	prepaid int64
}

func (r *meteredReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	free := min(r.prepaid, int64(n))
	r.prepaid -= free
	if refused := r.meter.chargeUnpacked(int64(n) - free); refused != nil {
		clear(p[:n]) // the caller wipes only what it was given
		return 0, refused
	}
	return n, err
}

// readAll unpacks a member of the stated size, or 0, into a buffer, and
// charges the budget for the data that it returns, also with an error.
func (w *Walker) readAll(r io.Reader, stated int64) ([]byte, error) {
	// The stated size may be a lie, so the buffer grows with what comes. It grows
	// sixteenfold, so that the outgrown buffers are small beside the last.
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
		larger := append(getBuffer(int(room)), data...)
		putBuffer(data)
		n, err := container.Fill(r, larger[len(larger):room])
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
