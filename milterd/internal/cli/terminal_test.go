package cli

import (
	"strings"
	"testing"
)

func TestStrangersTextCannotDriveTheTerminal(t *testing.T) {
	const hostile = "Rechnung März\x1b[2J\r\n\u202efdp.exe\u009b 100%s"
	if got, want := quoted(hostile), `Rechnung März\x1b[2J\r\n\u202efdp.exe\u009b 100%s`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := quoted("see https://evil.example/x"); strings.Contains(got, "https://") {
		t.Errorf("%s can be clicked", got)
	}
}
