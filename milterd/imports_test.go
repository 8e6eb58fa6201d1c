package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestProgramImportsNoTestHelper(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(out)) {
		ours := strings.HasPrefix(path, "pdfverdict/")
		if path == "testing" || ours && (strings.HasSuffix(path, "test") || strings.Contains(path, "/e2e")) {
			t.Errorf("milterd depends on %s", path)
		}
	}
}
