package classify

import (
	"bytes"
	"crypto/sha256"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func smallForest() *Forest {
	return &Forest{Trees: []Tree{{{Column: 1, Right: 2, Value: 5}, {Column: Leaf}, {Column: Leaf, Value: 1}}}}
}

func smallPair() *Pair {
	layer := func(inputs, outputs int) Layer {
		return Layer{slices.Repeat([]float64{0.125}, inputs*outputs), make([]float64, outputs)}
	}
	scaler := Scaler{make([]float64, 3), []float64{1, 1, 1}}
	return &Pair{Ratios{{Over: []int{0}, Under: []int{1}}}, *smallForest(), MLP{scaler, layer(3, Hidden), layer(Hidden, Hidden), layer(Hidden, 1)}, 0}
}

func modelOf(p Predictor) *Model {
	return &Model{Views: []View{{
		Name: "small", Columns: []string{"a", "b"}, Predictor: p, TrainedOn: []string{"two rows"},
		Reference: Reference{Benign: [][]float64{{1, 2}}, Malicious: [][]float64{{3, 9}}},
	}}}
}

// unchecked returns the views as a file holds them, however wrong they are.
func unchecked(m *Model) []byte {
	c := &codec{}
	m.code(c)
	return c.data
}

func sealed(version byte, views []byte) []byte {
	data := slices.Concat([]byte(magic), []byte{version, 0, 0, 0}, views)
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func TestModelSurvivesItsFile(t *testing.T) {
	file, err := modelOf(smallPair()).Encode()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "m")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	model, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(model.ID()) != 8 || model.Describe() != "view small, 2 columns\n  two rows" || !IsModelFile(path) {
		t.Errorf("the model is %q: %q", model.ID(), model.Describe())
	}
	row := []float64{0.01, 5.5}
	_, want := smallPair().Predict(row)
	if votes, score := model.Views[0].Predictor.Predict(row); votes != 1 || score != want {
		t.Errorf("votes %v and score %v, want 1 and %v", votes, score, want)
	}
}

func TestDamageIsAlwaysNoticed(t *testing.T) {
	file := sealed(formatVersion, unchecked(modelOf(smallForest())))
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{file[:i], flipped} {
			if _, err := Decode(damaged); err == nil {
				t.Errorf("damage at byte %d goes unnoticed", i)
			}
		}
	}
}

func TestBadModelsAreRefusedWithAReason(t *testing.T) {
	spoilt := func(spoil func(*View, *Pair)) []byte {
		pair := smallPair()
		model := modelOf(pair)
		spoil(&model.Views[0], pair)
		return sealed(formatVersion, unchecked(model))
	}
	good := unchecked(modelOf(smallPair()))
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a model file", []byte("%PDF-1.4")},
		{"version 9", sealed(9, good)},
		{"bytes follow", sealed(formatVersion, append(slices.Clone(good), 0))},
		{"longer than the file", sealed(formatVersion, []byte{255, 255, 255, 255})},
		{"no view", sealed(formatVersion, make([]byte, 4))},
		{`"liar" is unknown`, sealed(formatVersion, bytes.Replace(good, []byte("pair"), []byte("liar"), 1))},
		{"not finite", sealed(formatVersion, bytes.Replace(good, []byte{0, 0, 0xa0, 0x40}, []byte{0, 0, 0xc0, 0x7f}, 1))},
		{"control character", spoilt(func(v *View, _ *Pair) { v.Name = "\x1b[2J" })},
		{"reference row", spoilt(func(v *View, _ *Pair) { v.Reference.Benign[0] = nil })},
		{"no tree", spoilt(func(_ *View, p *Pair) { p.Forest.Trees = nil })},
		{"points nowhere", spoilt(func(_ *View, p *Pair) { p.Forest.Trees[0][0].Right = 0 })},
		{"points nowhere", spoilt(func(_ *View, p *Pair) { p.Forest.Trees[0][0].Right = 3 })},
		{"points nowhere", spoilt(func(_ *View, p *Pair) { p.Forest.Trees[0][0].Column = 4 })},
		{"ratio names no column", spoilt(func(_ *View, p *Pair) { p.Ratios[0].Under[0] = 2 })},
		{"leans out of range", spoilt(func(_ *View, p *Pair) { p.Lean = 2 })},
		{"layers do not fit", spoilt(func(_ *View, p *Pair) { p.MLP.Output.Bias = nil })},
		{"scales do not fit", spoilt(func(_ *View, p *Pair) { p.MLP.Mean = nil })},
	} {
		if _, err := Decode(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestEncodeRefusesWhatDecodeWould(t *testing.T) {
	diverged := smallPair()
	diverged.MLP.Output.Bias[0] = math.Inf(1)
	for _, p := range []Predictor{diverged, echo{}, nil, &Forest{}} {
		if _, err := modelOf(p).Encode(); err == nil {
			t.Errorf("a bad %T was stored", p)
		}
	}
}

func TestLoadNamesThePath(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent"), os.DevNull, "file_test.go"} {
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), path) || IsModelFile(path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

// FuzzDecode mends the checksum, so that its inputs reach the checks behind it.
func FuzzDecode(f *testing.F) {
	f.Add(unchecked(modelOf(smallForest())))
	f.Add(unchecked(modelOf(smallPair())))
	f.Fuzz(func(t *testing.T, views []byte) {
		file := sealed(formatVersion, views)
		model, err := Decode(file)
		if err != nil {
			return
		}
		if again, err := model.Encode(); err != nil || !bytes.Equal(again, file) {
			t.Fatalf("the model does not encode to its file: %v", err)
		}
		for _, view := range model.Views {
			for _, x := range []float64{0, -1, 7, 1e30} {
				if votes, _ := view.Predictor.Predict(slices.Repeat([]float64{x}, len(view.Columns))); votes < 0 || votes > 1 {
					t.Fatalf("votes are %v", votes)
				}
			}
		}
	})
}

func BenchmarkDefault(b *testing.B) {
	for b.Loop() {
		if _, err := Default(); err != nil {
			b.Fatal(err)
		}
	}
}
