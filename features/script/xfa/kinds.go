package xfa

import "pdfverdict/features/finding"

// The faults of a form.
var (
	ExternalEntity = finding.Kind{
		ID: "xfa-external-entity", Severity: finding.Dangerous,
		Summary: "A form loads an external entity, style sheet or include.",
	}
	OversizedImage = finding.Kind{
		ID: "xfa-oversized-image", Severity: finding.Suspicious,
		Summary: "A form's image holds more data than its size needs.",
	}
	Unreadable = finding.Kind{
		ID: "xfa-unreadable", Severity: finding.Suspicious,
		Summary: "A form's XML is malformed and may hide scripts.",
	}
)
