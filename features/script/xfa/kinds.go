package xfa

import "pdfverdict/features/finding"

// The faults of a form.
var (
	ExternalEntity = finding.Kind{
		ID: "xfa-external-entity", Severity: finding.Dangerous,
		Summary:   "XFA declares an external entity, or loads a remote style sheet or include.",
		LookAlike: "Namespaces and schema locations.",
	}
	OversizedImage = finding.Kind{
		ID: "xfa-oversized-image", Severity: finding.Suspicious,
		Summary:   "An XFA image holds far more data than its dimensions need, or is large and no image at all.",
		LookAlike: "Logos and photographs.",
	}
	Unreadable = finding.Kind{
		ID: "xfa-unreadable", Severity: finding.Suspicious,
		Summary:   "XFA is malformed, defines entities or uses a rare encoding, so a viewer may find scripts in it that we do not.",
		LookAlike: "UTF-16, CDATA sections, character references, namespace prefixes.",
	}
)
