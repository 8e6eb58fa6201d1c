package script

import "pdfverdict/features/finding"

var (
	onOpen = finding.Kind{
		ID: "script-on-open", Severity: finding.Suspicious,
		Summary:   "A script that runs without a click is not recognised as a form script.",
		LookAlike: "Printing on open, alerts, libraries of form functions, Adobe's version check.",
	}
	builtCode = finding.Kind{
		ID: "script-built-code", Severity: finding.Dangerous,
		Summary:   "A script decodes or assembles code and runs it.",
		LookAlike: "A timer with a fixed script; unescape or character codes used on a field's text.",
	}
)

// Kinds lists every finding of this package.
var Kinds = []finding.Kind{onOpen, builtCode}
