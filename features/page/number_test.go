package page

import "testing"

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"12": 12, "-12.5": -12.5, "+.25": 0.25, "7.": 7, "-": 0, ".": 0, "--3": -3, "0-3": -3, "1-2": 12, "1.5.5": 1.5, "1.5-2": 1.5,
		"0.2500000000009999": 0.25, "000000000000000000000072": 72, "-100000000000000000000.0": -1e20,
	} {
		for _, after := range []string{"", " 1", "Tj"} {
			if got, end := readNumber([]byte(" "+text+after), 1); got != want || end != 1+len(text) {
				t.Errorf("%q is %v and ends at %d, want %v", text+after, got, end, want)
			}
		}
	}
}
