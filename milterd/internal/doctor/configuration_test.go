package doctor

import (
	"strings"
	"testing"

	"pdfverdict/config"
)

func TestExceptionForEveryMessageIsAProblem(t *testing.T) {
	cfg, err := config.Parse("wide.toml", []byte("[[exceptions]]\nnetworks = ['::/0']"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, problems := checkConfiguration(t.Context(), cfg); len(problems) != 1 || !strings.Contains(problems[0].Text, "accepts every message") {
		t.Errorf("problems = %v", problems)
	}
}
