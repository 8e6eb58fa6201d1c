package engine

import (
	"cmp"
	"os/exec"
	"runtime"

	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/brand"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
)

// FindingIDs lists the findings that a configuration may name.
func FindingIDs() (ids []string) {
	for _, kind := range features.Kinds() {
		ids = append(ids, kind.ID)
	}
	return ids
}

// WorkerSettings is what a worker needs to know of the configuration.
func WorkerSettings(cfg *config.Config) worker.Settings {
	limits := cfg.Limits
	pictures, _ := OCRSettings(cfg) // the daemon and doctor say why there is no OCR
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

// OCRSettings has no Program if OCR is off, or if tesseract was not found, which is the error.
func OCRSettings(cfg *config.Config) (settings ocr.Settings, err error) {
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

// LostWithoutOCR completes a sentence that says why there is no OCR.
const LostWithoutOCR = "the words in pictures are not read, and a lure that is only a picture is stopped only by its link or QR code"
