package mta

import (
	"slices"
	"testing"
)

func TestPatternsMayHaveSpaces(t *testing.T) {
	got := rowsOf("pcre", "if /^X: a b/\n/^X: a\\/ PASS/i REJECT no\n!~a /b~ PASS\nendif\n/open PASS")
	if want := []Row{{`/^X: a\/ PASS/i`, "REJECT no"}, {"!~a /b~", "PASS"}, {"/open", "PASS"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
