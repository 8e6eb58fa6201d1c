package script

import (
	"strings"
	"testing"
)

func TestOldNumbersHideNoDepth(t *testing.T) {
	nested := strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1)
	flat := strings.Repeat("[];", maxDepth+1)
	for source, want := range map[string][2]bool{
		"x = 007;" + nested:                  {true, true},
		"x = 007;" + flat:                    {false, true},
		"x = ' 007' + 1.05; /* 08 */" + flat: {false, false},
	} {
		if tooDeep, old := survey(source); [2]bool{tooDeep, old} != want {
			t.Errorf("%.30q: too deep %v, old %v, want %v", source, tooDeep, old, want)
		}
	}
}

func TestOldSyntaxIsModernised(t *testing.T) {
	for old, want := range map[string]string{
		"f(007,-08,000)":           "f(7,-8,0)",
		"a01 = 1.05 + 100 + 0x0f":  "a01 = 1.05 + 100 + 0x0f",
		"00; x = 0":                "00; x = 0",
		"for  each (var a in b) ;": "for (var a of b) ;",
	} {
		if got := modernise(old); got != want {
			t.Errorf("%q became %q, want %q", old, got, want)
		}
	}
}
