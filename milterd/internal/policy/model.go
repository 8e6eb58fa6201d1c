package policy

import (
	"math"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/scan"
)

// opinions are the model's two opinions of a file.
type opinions struct {
	build  classify.Opinion // the worst of the views of how the file is built
	letter classify.Opinion
	// mostVotes is the largest share of trees that say malicious in any view.
	mostVotes float64
}

func (p *Policy) askViews(t config.Thresholds, columns []float64) opinions {
	silent := classify.Opinion{Verdict: classify.Clean, Score: -1}
	o := opinions{build: silent, letter: silent}
	if len(columns) == 0 {
		return o
	}
	for _, opinion := range p.Classifier.Views(columns, ModelThresholds(t)) {
		o.mostVotes = max(o.mostVotes, opinion.Votes)
		if opinion.View == classify.LetterView {
			o.letter = opinion
		} else if opinion.WorseThan(o.build) {
			o.build = opinion
		}
	}
	return o
}

func (o opinions) worst() classify.Opinion {
	if o.letter.WorseThan(o.build) {
		return o.letter
	}
	return o.build
}

func (pdf *PDF) record(opinion classify.Opinion) {
	pdf.ModelVerdict, pdf.View = Verdict(opinion.Verdict), opinion.View
	pdf.Score, pdf.Votes, pdf.Agreement = round(opinion.Score), round(opinion.Votes), round(opinion.Agreement)
}

// judgeBuild returns the verdict that the opinion of the file's build supports.
func (p *Policy) judgeBuild(t config.Thresholds, opinion classify.Opinion, file scan.PDF, pdf *PDF) (verdict Verdict, reason string) {
	ask := func(columns []float64) classify.Opinion { return p.askViews(t, columns).build }
	verdict = Verdict(opinion.Verdict)
	switch {
	case verdict == Clean:
		return Clean, "nothing harmful found"
	case file.Unread != "" && firstDoubt(file) == "":
		// The model knows whole PDFs. To it every scrap looks like malware.
		return Unscanned, file.Unread
	case file.Fragment && firstDoubt(file) == "":
		return Clean, "it is cut short, and nothing harmful was found in what is there"
	case t.SecondOpinion:
		verdict, pdf.SecondOpinion = secondOpinion(verdict, file, ask)
	default:
		pdf.SecondOpinion = "turned off"
	}
	switch verdict {
	case Clean:
		return Clean, "cleared by the second opinion"
	case Encrypted:
		return Encrypted, needsPassword
	case Malicious:
		return Malicious, "the model says malicious"
	}
	return verdict, "the model is in doubt"
}

// ModelThresholds returns the part of the settings that the classifier applies.
func ModelThresholds(t config.Thresholds) classify.Thresholds {
	return classify.Thresholds{MaliciousScore: t.MaliciousScore, MinAgreement: t.MinAgreement}
}

func round(figure float64) float64 { return math.Round(figure*1e4) / 1e4 }
