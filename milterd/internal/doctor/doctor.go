// Package doctor finds what is wrong with an installation, and says how to fix
// it. It changes nothing. Start at Run.
package doctor

import (
	"context"
	"iter"
	"time"

	"pdfverdict/config"
)

// checkTime bounds each check, so that a hung service is a result.
const checkTime = 15 * time.Second

// Problem is something wrong and what to do about it.
type Problem struct {
	Text, Fix string
	// IsNote marks what is no failure: a thing that doctor could not check, or a plain fact, which has no Fix.
	IsNote bool
}

// Result is the outcome of one check.
type Result struct {
	Name     string
	Fine     string // what to say if there are no problems
	Problems []Problem
}

type check struct {
	name string
	run  func(context.Context, *config.Config) (fine string, problems []Problem)
}

// Run makes the checks one after another. readConfig reads the file.
func Run(ctx context.Context, file string, readConfig func() (*config.Config, error)) iter.Seq[Result] {
	cfg, err := readConfig()
	daemon := check{"daemon", func(ctx context.Context, cfg *config.Config) (string, []Problem) { return checkDaemon(ctx, file, cfg) }}
	checks := []check{
		{"configuration", checkConfiguration},
		{"socket", checkSocket},
		daemon,
		{"feeds", func(ctx context.Context, cfg *config.Config) (string, []Problem) { return checkFeeds(ctx, file, cfg) }},
		{"model", checkModel},
		{"OCR", checkOCR},
		{"store", checkStore},
		{"held mail", checkHeldMail},
		{"MTA", checkMTA},
	}
	if err != nil { // the daemon may still be running with an earlier file
		mistakes := func(context.Context, *config.Config) (string, []Problem) {
			return failed(err, "correct the file before the daemon is next restarted, and run doctor again")
		}
		checks = []check{{"configuration", mistakes}, daemon}
	}
	return func(yield func(Result) bool) {
		for _, c := range checks {
			ctx, cancel := context.WithTimeout(ctx, checkTime)
			fine, problems := c.run(ctx, cfg)
			cancel()
			if !yield(Result{c.name, fine, problems}) {
				return
			}
		}
	}
}

func failed(err error, fix string) (string, []Problem) {
	return "", []Problem{{Text: err.Error(), Fix: fix}}
}
