package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/daemon/status"
)

func TestTesseractThatCameOrWentIsAProblem(t *testing.T) {
	installed, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	absent := filepath.Join(t.TempDir(), "tesseract")
	for _, c := range []struct{ inDaemon, inFile, want string }{
		{installed, installed, ""},
		{"", absent, ""},
		{"", installed, "has not found"},
		{absent, absent, "is gone"},
	} {
		cfg := config.Default()
		cfg.OCR.Program = c.inFile
		got := ""
		for _, problem := range compareOCR(status.Answer{Status: status.Status{OCRProgram: c.inDaemon}}, cfg) {
			got += problem.Text
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
