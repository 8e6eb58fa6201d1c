// Package engine joins the workers, the classifier and the policy. The daemon and
// every command read mail through it, so they all give the same verdict, and
// training sees the columns that production sees.
package engine

import (
	"cmp"
	"context"
	"time"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/dkim"
	"pdfverdict/milterd/internal/feeds"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
	"pdfverdict/mime"
)

// Engine judges messages under one configuration and model. Each goes through a
// worker, the classifier and the policy. It is safe for concurrent use.
type Engine struct {
	Config     *config.Config
	Model      *classify.Model
	Classifier *classify.Classifier
	Policy     *policy.Policy
	Workers    *worker.Pool
	// Feeds are the lists of links.blocked_files. The daemon keeps one set through all reloads.
	Feeds *feeds.Set
	// OCRProgram is the tesseract that was found when the engine was made. It is empty without OCR.
	OCRProgram string
	// Lacking lists the protections that this kernel cannot give the workers.
	Lacking []string
	// Rules, if set before the first message, returns the store's rules as they are now.
	Rules func() *policy.RuleSet

	signatures *dkim.Verifier
}

// New returns an engine with one lane, as suits a command: each file
// takes the time that it needs, on any worker.
func New(cfg *config.Config) (*Engine, error) {
	e, err := NewWithLanes(cfg, worker.Lanes{})
	if err == nil {
		e.Feeds.Use(cfg.Links.BlockedFiles)
	}
	return e, err
}

// NewWithLanes returns an engine for the daemon, in which slow mail cannot delay the rest.
func NewWithLanes(cfg *config.Config, lanes worker.Lanes) (*Engine, error) {
	slackenTimers()
	settings := WorkerSettings(cfg)
	settings.Lanes = lanes
	e := &Engine{
		Config: cfg, Workers: worker.NewPool(settings), Feeds: new(feeds.Set),
		OCRProgram: settings.OCR.Program, signatures: dkim.NewVerifier(cfg.DKIM),
	}
	warmed := make(chan error)
	go func() { // while the model loads
		var err error
		e.Lacking, err = e.Workers.Warm()
		warmed <- err
	}()
	var err error
	e.Model, e.Classifier, err = LoadClassifier(cfg)
	if err = cmp.Or(err, <-warmed); err != nil {
		e.Close()
		return nil, err
	}
	e.Policy = &policy.Policy{Config: cfg, Classifier: e.Classifier, ModelID: e.Model.ID(), Now: time.Now()}
	return e, nil
}

// slackenTimers lets the kernel round our timers, and the workers' by
// inheritance, up to a millisecond. Go's monitor thread otherwise wakes every
// 20 µs all through a short job. That adds a fifth to the CPU time of a text
// message and 0.16 ms to a small PDF's.
func slackenTimers() {
	_ = landlock.AllThreadsPrctl(unix.PR_SET_TIMERSLACK, uintptr(time.Millisecond), 0, 0, 0) // a failure only costs time
}

// Close lets the messages that are being judged finish.
func (e *Engine) Close() { e.Workers.Close() }

// Judge fails only for trouble of our own, never because of the input.
func (e *Engine) Judge(ctx context.Context, input scan.Input, envelope policy.Envelope) (policy.Report, error) {
	if input.Message && !mime.MayHoldPDF(input.Data) {
		return e.Policy.Judge(scan.Result{}, envelope), nil
	}
	p := e.PolicyNow()
	input.WantTargets = input.WantTargets || e.Feeds.InUse() || p.Rules.BlocksLinks()
	read, err := e.Workers.Scan(ctx, input, envelope.Client)
	if err != nil {
		return policy.Report{}, err
	}
	e.Feeds.Mark(read.PDFs)
	report := p.Judge(read, envelope)
	if report.Action != config.Accept && (input.Message || mime.LooksLikeMessage(input.Data)) {
		report = e.withSignature(ctx, &p, input.Data, envelope, report)
	}
	return report, nil
}

// JudgeUnread is for a message that was refused before it reached a worker.
func (e *Engine) JudgeUnread(reason string, envelope policy.Envelope) policy.Report {
	p := e.PolicyNow()
	return p.Judge(scan.Result{Unread: []string{reason}}, envelope)
}

// PolicyNow returns the policy with the rules and the time of this moment.
func (e *Engine) PolicyNow() policy.Policy {
	p := *e.Policy
	if p.Now = time.Now(); e.Rules != nil {
		p.Rules = e.Rules()
	}
	return p
}
