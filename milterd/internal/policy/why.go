package policy

import (
	"cmp"
	"slices"
	"strings"

	"pdfverdict/features/finding"
)

// Why is the reason for a person: a sentence, with its id and file in brackets
// after it. It uses only the report's JSON, so it works on a stored one too.
func (r Report) Why() string {
	sentence, id, file := r.sentence()
	if file != "" {
		id += " in " + file
	}
	return sentence + " (" + id + ")"
}

func (r Report) sentence() (sentence, id, file string) {
	for _, pdf := range r.PDFs {
		if pdf.Verdict == r.Verdict && r.Reason == pdf.Name+": "+pdf.Reason {
			sentence, id = pdf.sentence()
			return sentence, id, pdf.Name
		}
	}
	sentence, id = unjudgedSentence(r.Verdict, "message", r.Reason)
	return sentence, id, ""
}

// DescribeReason says what the id of a Cause means for any message. It is empty for an unknown one.
func DescribeReason(id string) string {
	switch _, known := findingSentences[id]; {
	case known:
		return Sentence(finding.Finding{ID: id})
	case strings.HasPrefix(id, "lure-"):
		return "The PDF looks like phishing."
	case id == blockFinding:
		return "The PDF is like one that was reported here."
	case id == modelReason:
		return "The PDF is built in an unusual way, or like known malicious files."
	case id == string(Encrypted):
		sentence, _ := unjudgedSentence(Encrypted, "message", "")
		return sentence
	case id == string(Unscanned):
		return "The message could not be checked in full."
	}
	if sentence, limit := unjudgedSentence(Unscanned, "message", id); limit == id {
		return sentence
	}
	return ""
}

// Why is the PDF's reason for a person: a sentence, with its id in brackets after it.
func (p PDF) Why() string {
	sentence, id := p.sentence()
	return sentence + " (" + id + ")"
}

func (p PDF) sentence() (sentence, id string) {
	at := slices.IndexFunc(p.Findings, func(f finding.Finding) bool { return f.ID == p.Reason })
	switch {
	case at >= 0:
		return Sentence(p.Findings[at]), p.Reason
	case p.Verdict == Malicious:
		return "The PDF is built like known malicious files.", "model"
	case p.Verdict == Uncertain:
		return "The PDF is built in an unusual way, and the filter cannot tell whether it is harmless.", "model"
	}
	return unjudgedSentence(p.Verdict, "PDF", p.Reason)
}

// unjudgedSentence is for the verdicts that neither a finding nor the model gave.
func unjudgedSentence(verdict Verdict, thing, reason string) (sentence, id string) {
	switch {
	case verdict == None:
		return "The message has no PDF.", string(verdict)
	case verdict == Clean:
		return "Nothing harmful was found.", string(verdict)
	case verdict == Encrypted:
		return "An attachment is locked with a password, so it could not be checked.", string(verdict)
	case verdict != Unscanned:
		return asSentence(reason), string(verdict)
	}
	for _, limit := range limitSentences {
		if strings.Contains(reason, limit.setting) {
			return "The " + thing + " " + limit.trouble + " to be checked.", limit.setting
		}
	}
	return asSentence("the " + thing + " could not be checked in full: " + reason), string(verdict)
}

var limitSentences = []struct{ setting, trouble string }{
	{"limits.message_size", "is too large"},
	{"limits.decoded_bytes", "unpacks to too much data"},
	{"limits.pdfs", "has too many PDFs"},
	{"limits.parts", "has too many attachments"},
	{"limits.nesting", "has too many files inside one another"},
	{"limits.objects", "has too many parts"},
	{"limits.scan_time", "takes too long"},
	{"workers.memory", "needs too much memory"},
}

func asSentence(text string) string {
	text = cmp.Or(strings.TrimSuffix(text, "."), "no reason was recorded")
	if first := text[0]; first >= 'a' && first <= 'z' {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + "."
}

// Sentence says what a finding means, in words that a help desk understands.
func Sentence(f finding.Finding) string {
	if words, known := findingSentences[f.ID]; known {
		return "The PDF " + words + "."
	}
	if f.ID == blockFinding {
		return "The PDF is like one that was reported here: " + strings.TrimSuffix(f.Detail, ".") + "."
	}
	if strings.HasPrefix(f.ID, "lure-") {
		return "The PDF looks like phishing. " + asSentence(f.Detail)
	}
	return asSentence("the PDF has something that attacks use: " + f.Detail)
}

// MayBeLure reports whether any finding, even a note, is about a PDF's links or
// its wording. Such mail is made to convince its recipient.
func (r Report) MayBeLure() bool {
	return slices.ContainsFunc(r.PDFs, func(pdf PDF) bool {
		return slices.ContainsFunc(pdf.Findings, isAboutLure)
	})
}
