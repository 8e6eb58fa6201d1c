package scan

import (
	"slices"

	"pdfverdict/features"
	"pdfverdict/features/finding"
	"pdfverdict/features/payload"
	"pdfverdict/mime"
)

// maxNotes bounds each list of reasons, and the findings of one kind.
const maxNotes = 20

// note adds text to a list that is short and has no repeats.
func note(list []string, text string) []string {
	if len(list) >= maxNotes || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// readAttachment looks inside a file that is embedded in the PDF at index.
// Package features has judged the file itself, but cannot open archives.
func (j *job) readAttachment(index int, host mime.PDF, attachment features.Attachment) {
	// The list grows meanwhile, so a pointer into it would go stale.
	pdf := func() *PDF { return &j.result.PDFs[index] }
	v := j.visitor()
	v.Member = func(name string, data []byte) {
		findings, recognised := payload.Judge(name, data[:min(len(data), payload.HeadSize)])
		for _, f := range findings {
			pdf().Findings = finding.Add(pdf().Findings, f.In(attachment.Object), maxNotes)
		}
		if !recognised && !finding.AnyHolds(findings) {
			pdf().Doubts = note(pdf().Doubts, name+" in the attachment "+attachment.Name+" is not known to be harmless")
		}
	}
	v.Problem = func(loss mime.Loss, text string) {
		if j.problem(loss, text); loss == mime.Locked {
			text += ": needs a password"
		}
		pdf().Doubts = note(pdf().Doubts, text)
	}
	j.walker.Embedded(host, attachment.Name, attachment.Data, v)
}
