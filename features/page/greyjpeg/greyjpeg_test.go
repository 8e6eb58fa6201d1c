package greyjpeg

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"testing"
)

// filledWith returns buffers that an earlier user has left dirty.
func filledWith(b byte) func(int) []byte {
	return func(size int) []byte { return bytes.Repeat([]byte{b}, size)[:0] }
}

// compare reports whether Decode took the file. If so, its pixels must be those of image/jpeg but for rounding.
func compare(t *testing.T, name string, data []byte) bool {
	t.Helper()
	got := Decode(data, filledWith(0x55))
	if got == nil {
		return false
	}
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	want, _ := decoded.(*image.Gray)
	if colour, ok := decoded.(*image.YCbCr); ok {
		want = &image.Gray{Pix: colour.Y, Stride: colour.YStride, Rect: colour.Rect}
	}
	if want == nil || got.Rect != want.Rect {
		t.Fatalf("%s: got %v, and image/jpeg a %T: %v", name, got.Rect, decoded, err)
	}
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			if a, b := got.GrayAt(x, y).Y, want.GrayAt(x, y).Y; max(a, b)-min(a, b) > 1 {
				t.Fatalf("%s: pixel %d,%d is %d, want %d", name, x, y, a, b)
			}
		}
	}
	return true
}

// encoded returns a picture with noise on its left and a plain ground on its right.
func encoded(width, height, quality int, colour bool) []byte {
	random, size := rand.New(rand.NewPCG(1, 2)), image.Rect(0, 0, width, height)
	grey, rgb := image.NewGray(size), image.NewRGBA(size)
	for i := range rgb.Pix {
		if rgb.Pix[i] = 0xf0; i/4%width < width/2 {
			rgb.Pix[i] = uint8(random.UintN(2) * 0xff)
		}
		grey.Pix[i/4] = rgb.Pix[i]
	}
	var picture image.Image = grey
	if colour {
		picture = rgb
	}
	var data bytes.Buffer
	_ = jpeg.Encode(&data, picture, &jpeg.Options{Quality: quality}) // a buffer cannot fail
	return data.Bytes()
}

func TestAnySizeAndQuality(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {8, 8}, {17, 9}, {16, 33}, {200, 120}} {
		for _, quality := range []int{1, 50, 100} {
			for _, colour := range []bool{false, true} {
				if name := fmt.Sprint(size, quality, colour); !compare(t, name, encoded(size.X, size.Y, quality, colour)) {
					t.Errorf("%s was not decoded", name)
				}
			}
		}
	}
}

func segment(marker byte, body ...byte) []byte {
	return append([]byte{0xff, marker, byte((len(body) + 2) >> 8), byte(len(body) + 2)}, body...)
}

// A layout is a kind of file that image/jpeg cannot write. Its data is random,
// which its tables mostly make sense of, as they give any three bits a meaning.
type layout struct {
	frame    byte
	sampling []byte // of each component
	restarts int    // in each scan, one between any two units
	scans    [][]byte
}

var (
	wholeGrey, wholeColour = []byte{1, 1, 0, 0, 63, 0}, []byte{3, 1, 0, 2, 0, 3, 0, 0, 63, 0}
	// These have the first coefficients and a band of the others, and then one more bit of each.
	greyScans   = [][]byte{{1, 1, 0, 0, 0, 0x01}, {1, 1, 1, 1, 63, 0x01}, {1, 1, 0, 0, 0, 0x10}, {1, 1, 2, 1, 63, 0x10}}
	colourScans = [][]byte{{3, 1, 0, 2, 0, 3, 0, 0, 0, 0x01}, greyScans[1], {3, 1, 0, 2, 0, 3, 0, 0, 0, 0x10}, greyScans[3]}

	layouts = map[string]layout{
		"4:4:4":                     {extendedFrame, []byte{0x11, 0x11, 0x11}, 0, [][]byte{wholeColour}},
		"4:2:2":                     {extendedFrame, []byte{0x21, 0x11, 0x11}, 0, [][]byte{wholeColour}},
		"4:4:0":                     {extendedFrame, []byte{0x12, 0x11, 0x11}, 0, [][]byte{wholeColour}},
		"4:1:1":                     {extendedFrame, []byte{0x41, 0x11, 0x11}, 0, [][]byte{wholeColour}},
		"grey in large units":       {extendedFrame, []byte{0x22}, 0, [][]byte{wholeGrey}},
		"restarts":                  {extendedFrame, []byte{0x11, 0x11, 0x11}, 9, [][]byte{wholeColour}},
		"progressive grey":          {progressiveFrame, []byte{0x11}, 0, greyScans},
		"progressive 4:2:0":         {progressiveFrame, []byte{0x22, 0x11, 0x11}, 0, colourScans},
		"progressive with restarts": {progressiveFrame, []byte{0x11}, 9, [][]byte{greyScans[0], {1, 1, 0, 1, 63, 0}, greyScans[2]}},
	}
)

func (l layout) file(random *rand.Rand) []byte {
	table := func(name byte, symbols ...byte) []byte {
		return segment(huffmanTables, slices.Concat([]byte{name, 0, 0, 8}, make([]byte, longestCode-3), symbols)...)
	}
	frame := []byte{8, 0, 13, 0, 37, byte(len(l.sampling))} // 5 by 2 blocks
	for i, sampling := range l.sampling {
		frame = append(frame, byte(i+1), sampling, 0)
	}
	data := slices.Concat([]byte{0xff, 0xd8}, segment(comment), segment(l.frame, frame...),
		segment(quantisationTables, append([]byte{0}, bytes.Repeat([]byte{9}, blockSize)...)...),
		segment(restartInterval, 0, byte(min(l.restarts, 1))),
		table(0x00, 0, 1, 2, 3, 4, 1, 2, 3),
		table(0x10, 0, 0, 0x01, 0x02, 0x13, 0x04, 0x51, 0xf0),
		table(0x11, 0, 0x10, 0x01, 0x02, 0x13, 0x04, 0x51, 0xf0),
		table(0x12, 0, 0x10, 0x01, 0x01, 0x11, 0x21, 0x51, 0xf0))
	for _, header := range l.scans {
		data = append(data, segment(startOfScan, header...)...)
		for n := range l.restarts + 1 {
			for range 200 {
				if data = append(data, byte(random.UintN(256))); data[len(data)-1] == 0xff {
					data = append(data, 0)
				}
			}
			if n < l.restarts {
				data = append(data, 0xff, firstRestart+byte(n%8))
			}
		}
	}
	return append(data, 0xff, 0xff, endOfImage)
}

func TestLayouts(t *testing.T) {
	for name, l := range layouts {
		random, decoded := rand.New(rand.NewPCG(1, 2)), 0
		for range 200 {
			if compare(t, name, l.file(random)) {
				decoded++
			}
		}
		if decoded < 20 {
			t.Errorf("%s: only %d files were decoded", name, decoded)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	random, whole := rand.New(rand.NewPCG(1, 2)), encoded(40, 24, 50, true)
	files := map[string][]byte{
		"RGB":               slices.Concat(whole[:2], segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00\x00")...), whole[2:]),
		"two frames":        slices.Concat(whole[:len(whole)-2], whole[2:]),
		"too little data":   slices.Concat(whole[:len(whole)-20], whole[len(whole)-2:]),
		"no scan":           layout{extendedFrame, []byte{0x11}, 0, nil}.file(random),
		"a scan for each":   layout{extendedFrame, []byte{0x22, 0x11, 0x11}, 0, [][]byte{wholeGrey}}.file(random),
		"a restart too few": layout{extendedFrame, []byte{0x11}, 8, [][]byte{wholeGrey}}.file(random),
	}
	for n := range whole {
		files[fmt.Sprint("cut at ", n)] = whole[:n]
	}
	for name, data := range files {
		if Decode(data, filledWith(0)) != nil {
			t.Errorf("%s was decoded", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(20, 20, 50, true))
	for _, l := range layouts {
		f.Add(l.file(rand.New(rand.NewPCG(1, 2))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if header, _ := jpeg.DecodeConfig(bytes.NewReader(data)); header.Width*header.Height > 1<<16 {
			return
		}
		// Nothing that was in the buffers shows in the picture.
		one, other := Decode(data, filledWith(0)), Decode(data, filledWith(0xff))
		if (one == nil) != (other == nil) || one != nil && !bytes.Equal(one.Pix, other.Pix) {
			t.Error("the result depends on the buffers")
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	data := encoded(600, 600, 30, true)
	b.Run("greyjpeg", func(b *testing.B) {
		for b.Loop() {
			Decode(data, func(size int) []byte { return make([]byte, 0, size) })
		}
	})
	b.Run("image/jpeg", func(b *testing.B) {
		for b.Loop() {
			_, _ = jpeg.Decode(bytes.NewReader(data))
		}
	})
}
