package script

import "testing"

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
