package inflate

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	library "github.com/klauspost/compress/flate"
)

func deflate(plain []byte, level int) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, level)
	half := len(plain) / 2
	_, _ = w.Write(plain[:half])
	_ = w.Flush() // an empty stored block
	_, _ = w.Write(plain[half:])
	_ = w.Close()
	return packed.Bytes()
}

// inflate gives the decoder only step bytes more than it insists on.
func inflate(d *Decoder, data []byte, step int) (out []byte, err error) {
	d.Reset(data)
	for err = ErrFull; errors.Is(err, ErrFull); {
		out = slices.Grow(out, Margin+step)
		var longer []byte
		longer, err = d.Append(out[: len(out) : len(out)+Margin+step])
		out = out[:len(longer)]
	}
	return out, err
}

func pageContent(size int) (text []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for len(text) < size {
		text = fmt.Appendf(text, "BT /F%d 9 Tf %d %.2f Td (item %x) Tj ET\n", random.IntN(3), random.IntN(500), 800*random.Float64(), random.IntN(1e4))
	}
	return text
}

func samples() map[string][]byte {
	random := rand.New(rand.NewPCG(3, 4))
	var noise, skewed, periods []byte
	for range 70_000 {
		noise = append(noise, byte(random.Uint32()))
		skewed = append(skewed, byte(random.ExpFloat64()*3)) // gives the longest codes
	}
	for period := 1; period < 40; period++ {
		for _, length := range []int{3, 15, 16, 17, 33, 258, 700} {
			at := random.IntN(len(noise) - period)
			periods = append(periods, bytes.Repeat(noise[at:at+period], length+1)[:period+length]...)
		}
	}
	return map[string][]byte{
		"nothing": nil, "a word": []byte("word"), "text": pageContent(100_000), "noise": noise, "skewed": skewed, "periods": periods,
		"far matches": slices.Concat(noise[:Window-1], noise[:Window]),
	}
}

func TestEveryKindOfBlockComesBack(t *testing.T) {
	var d Decoder
	for name, want := range samples() {
		for _, level := range []int{flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed, flate.BestCompression} {
			for _, step := range []int{0, 1000, len(want)} {
				if got, err := inflate(&d, deflate(want, level), step); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s at level %d in steps of %d: %d of %d bytes, %v", name, level, step, len(got), len(want), err)
				}
			}
		}
	}
}

func TestACutStreamGivesItsStart(t *testing.T) {
	var d Decoder
	want := pageContent(2000)
	for _, level := range []int{flate.NoCompression, flate.BestCompression} {
		packed, before := deflate(want, level), 0
		for size := range packed {
			got, err := inflate(&d, packed[:size], len(want))
			if !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(want, got) || len(got) < before {
				t.Fatalf("%d bytes at level %d give %d after %d, %v", size, level, len(got), before, err)
			}
			before = len(got)
		}
		if before != len(want) {
			t.Errorf("level %d: %d of %d bytes without the final mark", level, before, len(want))
		}
	}
}

// agree lets ours get further in a stream that is cut short, because the
// standard library wants bits in hand that a short code does not need.
func agree(t *testing.T, d *Decoder, data []byte, step int) {
	t.Helper()
	want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(data)))
	got, err := inflate(d, data, step)
	if errors.Is(wantErr, io.ErrUnexpectedEOF) && err != nil && bytes.HasPrefix(got, want) {
		return
	}
	if (err == nil) != (wantErr == nil) || !bytes.Equal(got, want) {
		t.Fatalf("%x gives %d bytes and %v, want %d and %v", data, len(got), err, len(want), wantErr)
	}
}

func TestEveryFlippedBitActsAsInTheStandardLibrary(t *testing.T) {
	var d Decoder
	for _, plain := range [][]byte{pageContent(1500), []byte("short, short, short"), make([]byte, 5000)} {
		packed := deflate(plain, flate.BestCompression)
		for bit := range 8 * len(packed) {
			damaged := slices.Clone(packed)
			damaged[bit/8] ^= 1 << (bit % 8)
			agree(t, &d, damaged, 5000)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	for _, plain := range samples() {
		f.Add(deflate(plain[:min(len(plain), 1500)], flate.BestCompression), uint8(7))
	}
	var d Decoder
	f.Fuzz(func(t *testing.T, data []byte, step uint8) { agree(t, &d, data, int(step)) })
}

// BenchmarkPageContent shows whether this package is still faster than the library.
func BenchmarkPageContent(b *testing.B) {
	var streams [][]byte
	const count, size = 200, 10_000
	for plain := range slices.Chunk(pageContent(count*size), size) {
		streams = append(streams, deflate(plain, flate.DefaultCompression))
	}
	out := make([]byte, size+Margin)
	each := func(name string, decode func(data []byte)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(count * size)
			for b.Loop() {
				for _, data := range streams {
					decode(data)
				}
			}
		})
	}
	var d Decoder
	each("ours", func(data []byte) {
		d.Reset(data)
		_, _ = d.Append(out[:0])
	})
	r := library.NewReader(nil)
	each("klauspost", func(data []byte) {
		_ = r.(library.Resetter).Reset(bytes.NewReader(data), nil)
		_, _ = io.ReadFull(r, out)
	})
}
