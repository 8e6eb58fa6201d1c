//go:build corpus

package script_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pdfverdict/features"
	"pdfverdict/features/finding"
	"pdfverdict/features/payload"
	"pdfverdict/features/script"
)

// Notes are logged: each names a form that the second opinion cannot clear.
func TestOrdinaryFilesRaiseNoScriptOrPayloadFinding(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "pdf", "*", "*.pdf"))
	if len(paths) == 0 {
		t.Fatal("no files: set PDFVERDICT_DATA to the folder that holds pdf/")
	}
	ours := slices.Concat(script.Kinds, payload.Kinds)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range features.Read(data, features.Options{}).Findings {
			switch {
			case !slices.ContainsFunc(ours, func(k finding.Kind) bool { return k.ID == f.ID }):
			case f.Severity == finding.Note:
				t.Logf("%s: %+v", path, f)
			default:
				t.Errorf("%s: %+v", path, f)
			}
		}
	}
}
