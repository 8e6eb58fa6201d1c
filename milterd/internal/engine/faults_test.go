//go:build corpus

package engine_test

import (
	"os"
	"path/filepath"
	"testing"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// faultAreas are the folders under faults/ that hold inputs which an earlier
// release got wrong, sorted into stop/ and deliver/.
var faultAreas = []string{"mail", "links", "reader"}

func TestKnownFaultsStayFixed(t *testing.T) {
	cfg, err := config.Load(inData(t, "faults/milterd.toml")[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	for _, area := range faultAreas {
		for folder, delivered := range map[string]bool{"stop": false, "deliver": true} {
			for _, path := range inData(t, filepath.Join("faults", area, folder, "*")) {
				t.Run(filepath.Join(area, folder, filepath.Base(path)), func(t *testing.T) {
					if report := judgeFault(t, e, path); (report.Action == config.Accept) != delivered {
						t.Errorf("%s, %s: %s", report.Verdict, report.Action, report.Reason)
					}
				})
			}
		}
	}
}

func judgeFault(t *testing.T, e *engine.Engine, path string) policy.Report {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	report, err := e.Judge(t.Context(), scan.Input{Data: data, Name: filepath.Base(path)}, policy.Envelope{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}
