package policy

import "slices"

// Verdict is what we make of a PDF or a message.
type Verdict string

// The verdicts. None is for a message without PDFs.
const (
	None      Verdict = "none"
	Clean     Verdict = "clean"
	Encrypted Verdict = "encrypted"
	Unscanned Verdict = "unscanned"
	Uncertain Verdict = "uncertain"
	Malicious Verdict = "malicious"
)

// Verdicts lists them from best to worst.
var Verdicts = []Verdict{None, Clean, Encrypted, Unscanned, Uncertain, Malicious}

func (v Verdict) rank() int { return slices.Index(Verdicts, v) }

func (v Verdict) worseThan(other Verdict) bool { return v.rank() > other.rank() }
