package doctor

import (
	"context"

	"pdfverdict/config"
	"pdfverdict/features/brand"
)

func checkConfiguration(_ context.Context, cfg *config.Config) (fine string, problems []Problem) {
	for _, objection := range cfg.Objections(brand.FreeMail) {
		problems = append(problems, Problem{Text: objection.Error(), Fix: "change that line, and reload the daemon"})
	}
	return "valid", problems
}
