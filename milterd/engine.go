package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/brand"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
	"pdfverdict/mime"
)

// engine is the way of a message under one configuration and model:
// worker, classifier, policy. It is safe for concurrent use.
type engine struct {
	config     *config.Config
	model      *classify.Model
	classifier *classify.Classifier
	policy     *policy.Policy
	workers    *worker.Pool
	// lacking lists the protections that this kernel cannot give the workers.
	lacking []string
}

// newEngine returns an engine with one lane, as suits a command: each file
// takes the time that it needs, on any worker.
func newEngine(cfg *config.Config) (*engine, error) {
	return newEngineWithLanes(cfg, worker.Lanes{})
}

func newEngineWithLanes(cfg *config.Config, lanes worker.Lanes) (*engine, error) {
	slackenTimers()
	settings := workerSettings(cfg)
	settings.Lanes = lanes
	e := &engine{config: cfg, workers: worker.NewPool(settings)}
	warmed := make(chan error)
	go func() { // while the model loads
		var err error
		e.lacking, err = e.workers.Warm()
		warmed <- err
	}()
	var err error
	e.model, e.classifier, err = loadClassifier(cfg)
	if err = cmp.Or(err, <-warmed); err != nil {
		e.close()
		return nil, err
	}
	e.policy = &policy.Policy{Config: cfg, Classifier: e.classifier, ModelID: e.model.ID()}
	return e, nil
}

// slackenTimers lets the kernel round our timers, and the workers' by
// inheritance, up to a millisecond. Go's monitor thread otherwise wakes every
// 20 µs all through a short job, at a seventh of the cost of a text message.
func slackenTimers() {
	_ = landlock.AllThreadsPrctl(unix.PR_SET_TIMERSLACK, uintptr(time.Millisecond), 0, 0, 0) // a failure only costs time
}

// close lets the messages that are being judged finish.
func (e *engine) close() { e.workers.Close() }

// judge fails only for trouble of our own, never because of the input.
func (e *engine) judge(ctx context.Context, input scan.Input, envelope policy.Envelope) (policy.Report, error) {
	if input.Message && !mime.MayHoldPDF(input.Data) {
		return e.policy.Judge(scan.Result{}, envelope), nil
	}
	read, err := e.workers.Scan(ctx, input, envelope.Client)
	if err != nil {
		return policy.Report{}, err
	}
	return e.policy.Judge(read, envelope), nil
}

// judgeUnread is for a message that was refused before it reached a worker.
func (e *engine) judgeUnread(reason string, envelope policy.Envelope) policy.Report {
	return e.policy.Judge(scan.Result{Unread: []string{reason}}, envelope)
}

func loadModel(cfg *config.Config) (*classify.Model, error) {
	if cfg.Model.Path == "" {
		return classify.Default()
	}
	model, err := classify.Load(cfg.Model.Path)
	if err != nil {
		return nil, err
	}
	return model, model.AddLetterView()
}

// loadClassifier refuses a model that it could only use in part.
func loadClassifier(cfg *config.Config) (*classify.Model, *classify.Classifier, error) {
	model, err := loadModel(cfg)
	if err != nil {
		return nil, nil, err
	}
	classifier, err := model.Bind(features.Columns)
	if err == nil && len(classifier.Missing()) > 0 {
		err = fmt.Errorf("it needs %s", strings.Join(classifier.Missing(), ", "))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("model %s cannot judge files: %w; train it on the columns that 'milterd features' prints", cfg.Model.Path, err)
	}
	return model, classifier, nil
}

func workerSettings(cfg *config.Config) worker.Settings {
	limits := cfg.Limits
	pictures, _ := ocrSettings(cfg) // the daemon and doctor say why there is no OCR
	return worker.Settings{
		Scan: scan.Settings{
			Parts: limits.Parts, Nesting: limits.Nesting, PDFs: limits.PDFs, Objects: limits.Objects,
			DecodedBytes: int64(limits.DecodedBytes), UnpackedBytes: int64(limits.UnpackedBytes), PasswordGuesses: limits.PasswordGuesses,
			BlockedDomains: domainNames(cfg.Links.Blocked), TrustedDomains: domainNames(cfg.Links.Trusted),
			Brands: ownBrands(cfg),
		},
		OCR:         pictures,
		Count:       workerCount(cfg),
		Uses:        cfg.Workers.Uses,
		Memory:      int64(cfg.Workers.Memory),
		MessageSize: int64(limits.MessageSize),
		ScanTime:    limits.ScanTime.Std(),
		WaitTime:    cfg.Workers.WaitTime.Std(),
	}
}

// ocrSettings has no Program if OCR is off, or if tesseract was not found, which is the error.
func ocrSettings(cfg *config.Config) (settings ocr.Settings, err error) {
	if !cfg.OCR.Enabled {
		return settings, nil
	}
	program, err := exec.LookPath(cfg.OCR.Program)
	if err != nil {
		return settings, err
	}
	return ocr.Settings{Program: program, Languages: cfg.OCR.Languages, Time: cfg.OCR.Time.Std(), Pictures: cfg.OCR.Pictures}, nil
}

func ownBrands(cfg *config.Config) (brands []brand.Brand) {
	for _, entry := range cfg.Brands {
		brands = append(brands, brand.Brand{Name: entry.Name, Domains: domainNames(entry.Domains)})
	}
	return brands
}

// workerCount is at least two by default, so that one slow message does not stop the rest.
func workerCount(cfg *config.Config) int {
	return cmp.Or(cfg.Workers.Count, max(2, runtime.GOMAXPROCS(0)))
}

func domainNames(domains []config.DomainName) []string {
	names := make([]string, len(domains))
	for i, domain := range domains {
		names[i] = string(domain)
	}
	return names
}
