package link

import "pdfverdict/features/finding"

// Kinds lists the findings of this package.
var Kinds = []finding.Kind{
	blocked, lure, qrRecipient, disguisedAddress, falseHost, lookAlike, payload, activeScheme, farm, nested,
	personal, coversPage, automatic, bareAddress, userInfo, similarHost, download, oddScheme, shortened, freeHosting, manyFiles,
}

var blocked = finding.Kind{
	ID: "link-blocked", Severity: finding.Dangerous,
	Summary:   "A link or QR code leads to a domain in links.blocked.",
	LookAlike: "A host that only contains the blocked name.",
}

// The strong signals.
var (
	lure = finding.Kind{
		ID: "link-lure", Severity: finding.Suspicious,
		Summary:   "One link raises two or more link notes.",
		LookAlike: "A flyer that is one big link, with a personal unsubscribe link below.",
	}
	qrRecipient = finding.Kind{
		ID: "link-qr-recipient", Severity: finding.Suspicious,
		Summary:   "The web address in a QR code holds a recipient's mail address.",
		LookAlike: "Payment codes, tickets, contact cards and authenticator codes.",
	}
	disguisedAddress = finding.Kind{
		ID: "link-disguised-ip", Severity: finding.Suspicious,
		Summary:   "A link's host is an IP address written as one number, in hex, in octal or with escapes.",
		LookAlike: "A telephone number that a word processor made into a link.",
	}
	falseHost = finding.Kind{
		ID: "link-false-host", Severity: finding.Suspicious,
		Summary:   "A link shows one host before an @ and leads to another.",
		LookAlike: "A mail address with http:// before it by mistake.",
	}
	lookAlike = finding.Kind{
		ID: "link-look-alike", Severity: finding.Suspicious,
		Summary:   "A link's host imitates a well-known domain or a recipient's, or mixes alphabets.",
		LookAlike: "International domain names, a brand's country domains, a company's page at a service provider.",
	}
	payload = finding.Kind{
		ID: "link-payload", Severity: finding.Suspicious,
		Summary:   "A link fetches a Windows script or shortcut, a file that poses as a document, or a program that is all that a short PDF offers.",
		LookAlike: "A manual that links to its installer; a CV that links to source code.",
	}
	activeScheme = finding.Kind{
		ID: "link-active-scheme", Severity: finding.Suspicious,
		Summary:   "A link runs code, carries a web page in itself, or calls a protocol handler that attacks use.",
		LookAlike: "The dead javascript: buttons of a printed web page; mailto:, tel: and meeting links.",
	}
	farm = finding.Kind{
		ID: "link-farm", Severity: finding.Suspicious,
		Summary:   "A short PDF links mostly to PDFs that were uploaded to many unrelated sites.",
		LookAlike: "A bibliography or a list of data sheets.",
	}
	nested = finding.Kind{
		ID: "link-nested", Severity: finding.Suspicious,
		Summary:   "A link has more than 12 addresses inside one another, so its end was not judged.",
		LookAlike: "A link that several mail gateways have wrapped.",
	}
)

// The weak signals.
var (
	personal = finding.Kind{
		ID: "link-recipient", Severity: finding.Note,
		Summary:   "A web link holds a recipient's mail address: plain, percent-encoded, in base64 or in hex.",
		LookAlike: "A mailto: link.",
	}
	coversPage = finding.Kind{
		ID: "link-covers-page", Severity: finding.Note,
		Summary:   "A link, whole or in tiles, covers more than half of a page.",
		LookAlike: "A button or a banner.",
	}
	automatic = finding.Kind{
		ID: "link-automatic", Severity: finding.Note,
		Summary:   "A link opens without a click.",
		LookAlike: "A document that opens at a chosen page.",
	}
	bareAddress = finding.Kind{
		ID: "link-ip", Severity: finding.Note,
		Summary:   "A link's host is a public IP address.",
		LookAlike: "A router's manual that links to 192.168.1.1.",
	}
	userInfo = finding.Kind{
		ID: "link-user-info", Severity: finding.Note,
		Summary:   "A web link has a user name before its host.",
		LookAlike: "An @ in the path; an FTP login.",
	}
	similarHost = finding.Kind{
		ID: "link-similar-host", Severity: finding.Note,
		Summary:   "A link's host borrows a well-known name, or is one typing error from such a name or a recipient's domain, or has either under another suffix.",
		LookAlike: "The brand's own domains.",
	}
	download = finding.Kind{
		ID: "link-download", Severity: finding.Note,
		Summary:   "A link fetches an archive, a disk image, a program or a script.",
		LookAlike: "A link to a document, or to a page about a program.",
	}
	oddScheme = finding.Kind{
		ID: "link-odd-scheme", Severity: finding.Note,
		Summary:   "A link opens a file share on the internet, starts Office, or is a javascript: or data: URL with nothing alarming in it.",
		LookAlike: "Links to local files and intranet shares; javascript:void(0).",
	}
	shortened = finding.Kind{
		ID: "link-shortened", Severity: finding.Note,
		Summary:   "A short PDF with few destinations hides one behind a URL shortener.",
		LookAlike: "Short links in a newsletter or in slides.",
	}
	freeHosting = finding.Kind{
		ID: "link-free-hosting", Severity: finding.Note,
		Summary:   "A short PDF with few destinations leads to a tunnel, dynamic DNS or free hosting.",
		LookAlike: "A portfolio among the links of a CV.",
	}
	manyFiles = finding.Kind{
		ID: "link-many-sites", Severity: finding.Note,
		Summary:   "A short PDF links mostly to PDFs on several unrelated sites, or to dozens of sites once each.",
		LookAlike: "References to publishers, universities and public bodies.",
	}
)
