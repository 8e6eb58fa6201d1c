package milter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/policy"
)

const (
	summaryHeader = "X-PDF-Verdict"
	detailHeader  = summaryHeader + "-Detail"

	maxDetails  = 10
	maxFindings = 12
	maxQuoted   = 160 // bytes of a name or reason, after escaping
)

type header struct{ name, value string }

// verdictHeaders returns a summary, then the details of the worst PDFs.
func verdictHeaders(report *policy.Report) []header {
	if report.Verdict == policy.None || report.Unmarked {
		return nil
	}
	headers := []header{{summaryHeader, summary(report)}}
	// Postfix drops the reason for a hold, so it goes here when no PDF gives it.
	if worst, _ := report.Worst(); worst.Verdict != report.Verdict {
		headers = append(headers, header{detailHeader, string(report.Verdict) + reason(report.Reason)})
	}
	for _, verdict := range slices.Backward(policy.Verdicts) {
		for i := range report.PDFs {
			if pdf := &report.PDFs[i]; pdf.Verdict == verdict && len(headers) <= maxDetails {
				headers = append(headers, header{detailHeader, detail(pdf)})
			}
		}
	}
	return headers
}

func summary(report *policy.Report) string {
	text := fmt.Sprintf("%s; pdfs=%d", report.Verdict, len(report.PDFs))
	if worst, found := report.Worst(); found {
		text += fmt.Sprintf("; score=%.2f; agreement=%.2f", worst.Score, worst.Agreement)
	}
	if report.Model != "" {
		text += "; model=" + report.Model
	}
	return text
}

// detail folds with a bare line feed, which the MTA turns into its own line end.
func detail(pdf *policy.PDF) string {
	text := fmt.Sprintf("%s; name=%s;\n sha256=%s;\n score=%.2f; votes=%.2f",
		pdf.Verdict, quote(pdf.Name), pdf.SHA256, pdf.Score, pdf.Votes)
	if ids := findingIDs(pdf); len(ids) > 0 {
		text += "; findings=" + strings.Join(ids, ",")
	}
	if pdf.Verdict == policy.Unscanned {
		text += reason(pdf.Reason)
	}
	return text
}

func reason(text string) string { return ";\n reason=" + quote(link.Defang(text)) }

func findingIDs(pdf *policy.PDF) []string {
	var ids []string
	for _, found := range pdf.Findings {
		if len(ids) < maxFindings && !slices.Contains(ids, found.ID) {
			ids = append(ids, found.ID)
		}
	}
	return ids
}

// quote makes a stranger's text a short Go string literal in printable ASCII.
// It also escapes what a simple parser would take for the end of the field, and
// the = that would start another field or an encoded word.
func quote(text string) string {
	quoted := []byte{'"'}
	for _, r := range text {
		if len(quoted) > maxQuoted {
			quoted = append(quoted, "..."...)
			break
		}
		if strings.ContainsRune(`";=\`, r) {
			quoted = fmt.Appendf(quoted, `\x%02x`, r)
			continue
		}
		var scratch [12]byte
		literal := strconv.AppendQuoteToASCII(scratch[:0], string(r))
		quoted = append(quoted, literal[1:len(literal)-1]...)
	}
	return string(append(quoted, '"'))
}
