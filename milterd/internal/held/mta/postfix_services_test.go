package mta

import (
	"slices"
	"testing"
)

func TestSplitListKeepsBracesTogether(t *testing.T) {
	got := SplitList(" a,b\t{ c, { d = e } },, cidr:{ {f g} }")
	if want := []string{"a", "b", "{ c, { d = e } }", "cidr:{ {f g} }"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRowsOfATable(t *testing.T) {
	got := rowsOf("texthash", "# note\r\n\r\nif /^192/\na b,\n  # note\n\tc\nendif\nd e")
	if want := []Row{{"a", "b, c"}, {"d", "e"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
