package link

import "pdfverdict/features/finding"

// Kinds lists the findings of this package.
var Kinds = []finding.Kind{
	blocked, lure, qrRecipient, disguisedAddress, falseHost, lookAlike, payload, activeScheme, farm, nested,
	personal, coversPage, automatic, bareAddress, userInfo, similarHost, download, oddScheme, shortened, freeHosting, manyFiles,
}

var blocked = finding.Kind{
	ID: "link-blocked", Severity: finding.Dangerous,
	Summary: "A link leads to a blocked domain, or is listed in a feed.",
}

// The strong signals.
var (
	lure = finding.Kind{
		ID: "link-lure", Severity: finding.Suspicious,
		Summary: "One link raises two or more link notes.",
	}
	qrRecipient = finding.Kind{
		ID: "link-qr-recipient", Severity: finding.Suspicious,
		Summary: "A QR code's link holds a recipient's mail address.",
	}
	disguisedAddress = finding.Kind{
		ID: "link-disguised-ip", Severity: finding.Suspicious,
		Summary: "A link's host is a disguised IP address.",
	}
	falseHost = finding.Kind{
		ID: "link-false-host", Severity: finding.Suspicious,
		Summary: "A link shows one host and leads to another.",
	}
	lookAlike = finding.Kind{
		ID: "link-look-alike", Severity: finding.Suspicious,
		Summary: "A link's host imitates a well-known or a recipient's domain.",
	}
	payload = finding.Kind{
		ID: "link-payload", Severity: finding.Suspicious,
		Summary: "A link fetches a script, shortcut or disguised program.",
	}
	activeScheme = finding.Kind{
		ID: "link-active-scheme", Severity: finding.Suspicious,
		Summary: "A link runs code or calls a risky protocol handler.",
	}
	farm = finding.Kind{
		ID: "link-farm", Severity: finding.Suspicious,
		Summary: "A short PDF links mostly to uploads on unrelated sites.",
	}
	nested = finding.Kind{
		ID: "link-nested", Severity: finding.Suspicious,
		Summary: "A link nests more than 12 addresses.",
	}
)

// The weak signals.
var (
	personal = finding.Kind{
		ID: "link-recipient", Severity: finding.Note,
		Summary: "A web link holds a recipient's mail address.",
	}
	coversPage = finding.Kind{
		ID: "link-covers-page", Severity: finding.Note,
		Summary: "A link covers more than half of a page.",
	}
	automatic = finding.Kind{
		ID: "link-automatic", Severity: finding.Note,
		Summary: "A link opens without a click.",
	}
	bareAddress = finding.Kind{
		ID: "link-ip", Severity: finding.Note,
		Summary: "A link's host is a public IP address.",
	}
	userInfo = finding.Kind{
		ID: "link-user-info", Severity: finding.Note,
		Summary: "A web link has a user name before its host.",
	}
	similarHost = finding.Kind{
		ID: "link-similar-host", Severity: finding.Note,
		Summary: "A link's host resembles a well-known or a recipient's domain.",
	}
	download = finding.Kind{
		ID: "link-download", Severity: finding.Note,
		Summary: "A link fetches an archive, disk image, program or script.",
	}
	oddScheme = finding.Kind{
		ID: "link-odd-scheme", Severity: finding.Note,
		Summary: "A link opens an internet share, Office or inline content.",
	}
	shortened = finding.Kind{
		ID: "link-shortened", Severity: finding.Note,
		Summary: "A short PDF hides its destination behind a URL shortener.",
	}
	freeHosting = finding.Kind{
		ID: "link-free-hosting", Severity: finding.Note,
		Summary: "A short PDF links to free hosting or a tunnel.",
	}
	manyFiles = finding.Kind{
		ID: "link-many-sites", Severity: finding.Note,
		Summary: "A short PDF links to many unrelated sites.",
	}
)
