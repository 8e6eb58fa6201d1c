package reader

import (
	"bytes"
	"compress/zlib"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/raw"
	"pdfverdict/features/reader/inflate"
)

type budget int64

func (b *budget) Remaining() int64 { return max(int64(*b), 0) }

func (b *budget) Spend(n int64) error {
	if *b -= budget(n); *b < 0 {
		return errors.New("spent")
	}
	return nil
}

// holding opens a file whose object 7 is value.
func holding(value string) (*File, types.Object) {
	data := []byte("1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n7 0 obj " + value + "\nendobj\n")
	return Open(data, raw.Pass(data), Options{Budget: new(budget(1 << 20)), MaxObjects: 100, MaxNesting: 16}), *types.NewIndirectRef(7, 0)
}

func TestStrings(t *testing.T) {
	for syntax, want := range map[string]string{
		`(a(b)c)`: "a(b)c", `(\101\60x\0603)`: "A0x03", `(\n\q\\\))`: "\nq\\)", "(a\\\r\nb\\\nc)": "abc",
		"<41 4\n2>": "AB", "<4>": "@", "<4x1>": "A", "<feff00e4>": "ä", "<fffee400>": "ä", "<efbbbfc3a4>": "ä",
	} {
		if f, ref := holding(syntax); f.Text(ref) != want {
			t.Errorf("%s = %q, want %q", syntax, f.Text(ref), want)
		}
	}
}

func TestARepeatedKeyHasBothReadings(t *testing.T) {
	f, ref := holding("<</A/First/A/Last>>")
	versions := f.Versions(ref, 0)
	if len(versions) != 2 || f.Name(f.Dict(versions[0].Object)["A"]) != "Last" || f.Name(f.Dict(versions[1].Object)["A"]) != "First" {
		t.Errorf("versions = %v", versions)
	}
}

func TestValuesThatAreLeftUnparsedAreFound(t *testing.T) {
	for syntax, want := range map[string]string{
		"<</Rect[0 -1 +2 3]>>":                              "[[0 -1 2 3]]",
		"<</Rect [0 [2] 3] /A 1>>":                          "[[0[2] 3]]",
		"<</Rect[1]/Rect[2]>>":                              "[[2] [1]]",
		"<</Rect[1]/R#65ct 2>>":                             "[2 [1]]",
		"<</Resources<</A(a\\)b)/Rect[1]>>>>":               "[<</A(a\\)b)/Rect[1]>>]",
		"<</Resources<</A 1/A 2>>>>":                        "[<</A 2>> <</A 1>>]",
		"<</Resources<</A 1>>/Length 0>> stream\nendstream": "[<</A 1>>]",
	} {
		f, ref := holding(syntax)
		var got []string
		for _, outer := range f.Versions(ref, 0) {
			dict := f.Dict(outer.Object)
			for _, v := range append(f.Versions(dict["Rect"], 7), f.Versions(dict["Resources"], 7)...) {
				got = append(got, v.Object.PDFString())
			}
		}
		if fmt.Sprint(got) != want || f.Unread != "" {
			t.Errorf("%s gives %v, want %s; unread: %q", syntax, got, want, f.Unread)
		}
	}
}

// The search for actions goes through direct dictionaries without resolving them.
func TestAnActiveObjectKeepsItsDictionaries(t *testing.T) {
	f, _ := holding("<</Resources<</Font<</F<</FontMatrix[(text)]>>>>>>>>")
	if active := f.Active(); len(active) != 1 || active[0].Object.(types.Dict).DictEntry("Resources") == nil {
		t.Errorf("active objects: %v", active)
	}
}

func TestPredictorsUndoThoseOfPdfcpu(t *testing.T) {
	want := []byte(strings.Repeat("rows of samples, \xff\x00 and more", 6))[:6*3*5]
	want = append(want, strings.Repeat("\xff\xff\xff\xff\xff\xffsame rows", 3)+"\xff\xff\xff\xff\xff\xffsome rows"...)
	for _, kind := range []int{2, 10, 11, 12, 13, 14, 15} {
		encoder, _ := filter.NewFilter(filter.Flate, map[string]int{"Predictor": kind, "Colors": 3, "Columns": 5})
		encoded, err := encoder.Encode(bytes.NewReader(want))
		if err != nil {
			t.Fatal(err)
		}
		f, ref := holding(fmt.Sprintf("<</Filter/Fl/DP<</Predictor %d/Colors 3/Columns 5>>>> stream\n%s\nendstream", kind, encoded))
		if got, _, err := f.Decode(f.Stream(ref)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("predictor %d: %q, %v", kind, got, err)
		}
	}
}

func TestShortCutsInRowsKeepToTheDefinition(t *testing.T) {
	const up, paeth, pixel, width = 2, 4, 3, 21
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(values int) []byte {
		row := make([]byte, pixel+width) // zeros stand to the left of it
		for i := range width {
			row[pixel+i] = []byte{0, 0xff, 0x80, 0x7f}[random.IntN(values)]
		}
		return row
	}
	for i := range 400 {
		method, row, above := []byte{up, paeth}[i%2], sample(1+i/2%4), sample(4)
		want := slices.Clone(row)
		for x := pixel; x < len(want); x++ {
			if method == up {
				want[x] += above[x]
			} else {
				want[x] += nearest(int(want[x-pixel]), int(above[x]), int(above[x-pixel]))
			}
		}
		if undoRow(method, row[pixel:], above[pixel:], pixel); !bytes.Equal(row, want) {
			t.Fatalf("method %d below %x: got %x, want %x", method, above, row, want)
		}
	}
}

func TestGCMIsDecryptedWhateverItsTag(t *testing.T) {
	const want = "more than one block of text"
	c := crypt{key: bytes.Repeat([]byte("key!"), 8)}
	block, _ := aes.NewCipher(c.key)
	mode, _ := cipher.NewGCMWithRandomNonce(block)
	sealed := mode.Seal(nil, nil, []byte(want), nil)
	for range 2 {
		if got, _ := c.decrypt("AESV4", &entry{}, sealed, common); string(got) != want {
			t.Errorf("got %q", got)
		}
		sealed[len(sealed)-1]++
	}
}

func TestPagesInheritAndSurviveALoop(t *testing.T) {
	f, _ := holding("<</MediaBox[0 0 1 1]>> endobj 2 0 obj <</Count 99/MediaBox[0 0 5 5]/Kids[2 0 R 7 0 R 8 0 R]>> endobj 8 0 obj <</A 1>>")
	var widths []types.Object
	for page := range f.Pages() {
		widths = append(widths, page.MediaBox[2])
	}
	if fmt.Sprint(widths) != "[1 5]" || f.PageCount() != 2 {
		t.Errorf("widths %v of %d pages", widths, f.PageCount())
	}
}

// Whatever the syntax, pdfcpu must take the normaliser's version of it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"<</A[1 -.5 5 0 R true]/B#41(a\\)b)/C<4 1>>>", "<</A ) junk/#00 %c\n[<<]", "[/ 1e9 +5.0 0R"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, syntax string) {
		file, ref := holding(syntax)
		if file.Versions(ref, 0); strings.Contains(file.Unread, "cannot be parsed") {
			t.Error(file.Unread)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add("/Fl/DecodeParms<</Predictor 14/Columns 2>>", "x\x9cbaaa\x04\x04\x00\x00\xff\xff")
	f.Add("[/AHx/RL]", "8141 80>")
	f.Add("[/A85/LZW]", "J..)6T`?q~>")
	f.Fuzz(func(t *testing.T, filters, data string) {
		file, ref := holding(fmt.Sprintf("<</Length %d/Filter %s>> stream\n%s\nendstream", len(data), filters, data))
		if s := file.Stream(ref); s != nil {
			if plain, _, _ := file.Decode(s); len(plain) > max(1<<20, s.Size()) {
				t.Errorf("%d bytes passed the budget", len(plain))
			}
		}
	})
}

func zlibOf(plain []byte) []byte {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(plain)
	_ = w.Close()
	return packed.Bytes()
}

func TestStreamsOfEverySizeKeepTheirBytes(t *testing.T) {
	for range 2 { // the second file gets the memory of the first
		f, _ := holding("null")
		var got, want [][]byte
		for i, size := range []int{0, 10, firstBlock - 20, 5000, largestPart, largestPart + 1, largestPart, largestBlock - 1, largestPart, 2*largestBlock + 1, 10} {
			plain := bytes.Repeat(fmt.Appendf(nil, "stream %d.", i), size/9+1)[:size]
			data, err := f.inflate(zlibOf(plain), int64(size))
			if err != nil {
				t.Fatalf("%d bytes: %v", size, err)
			}
			got, want = append(got, data, append(f.Buffer(4), "room"...)), append(want, plain, []byte("room"))
		}
		if !slices.EqualFunc(got, want, bytes.Equal) {
			t.Error("a stream was changed by a later one")
		}
		f.Close()
	}
}

func TestInflatingEndsAtTheLimit(t *testing.T) {
	for _, limit := range []int{0, 1000, firstBlock, largestBlock - 1, largestBlock + 1000} {
		f, _ := holding("null")
		if _, err := f.inflate(zlibOf(make([]byte, limit+1)), int64(limit)); !errors.Is(err, filter.ErrDecodeLimitExceeded) {
			t.Errorf("one byte more than %d: %v", limit, err)
		}
		// Once the budget is gone, each further bomb must cost next to nothing.
		const headerSize = 2
		if plain, _ := f.scratch.inflate(zlibOf(make([]byte, 1<<20))[headerSize:], 0); len(plain) > inflate.Margin {
			t.Errorf("%d bytes were inflated with none allowed", len(plain))
		}
	}
}

func TestCloseWipesEveryBuffer(t *testing.T) {
	for _, size := range []int{100, firstBlock + 1, largestPart + 1} {
		for _, limit := range []int{size, size / 2} {
			f, ref := holding("<</Title(A long and confidential title)>>")
			f.Dict(ref)
			f.Catalog() // its syntax is shorter
			copy(f.Buffer(6)[:6], "pixels")
			_, _ = f.inflate(zlibOf(bytes.Repeat([]byte("a confidential text "), size/20)), int64(limit))
			s := f.scratch
			f.Close()
			for _, buffer := range [][]byte{s.block, s.syntax} {
				if left := bytes.Trim(buffer[:cap(buffer)], "\x00"); len(left) > 0 || cap(buffer) == 0 {
					t.Errorf("%d bytes with a limit of %d leave %.40q in a buffer of %d", size, limit, left, cap(buffer))
				}
			}
			for _, e := range s.slabs[:1][0][:slabSize] {
				if e.text != nil || e.parsed != nil {
					t.Fatalf("object %d is kept", e.number)
				}
			}
		}
	}
}
