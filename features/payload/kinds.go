package payload

import "pdfverdict/features/finding"

var (
	program = finding.Kind{
		ID: "payload-program", Severity: finding.Dangerous,
		Summary: "An embedded file is a program, library or installer.",
	}
	hostScript = finding.Kind{
		ID: "payload-script", Severity: finding.Dangerous,
		Summary: "An embedded file is a script that a double click runs.",
	}
	shellScript = finding.Kind{
		ID: "payload-shell-script", Severity: finding.Suspicious,
		Summary: "An embedded file is a Unix shell script.",
	}
	shortcut = finding.Kind{
		ID: "payload-shortcut", Severity: finding.Dangerous,
		Summary: "An embedded file is a shortcut, such as .lnk or .url.",
	}
	diskImage = finding.Kind{
		ID: "payload-disk-image", Severity: finding.Dangerous,
		Summary: "An embedded file is a disk image.",
	}
	webPage = finding.Kind{
		ID: "payload-web-page", Severity: finding.Suspicious,
		Summary: "An embedded web page, SVG or XML file has active content.",
	}
	macro = finding.Kind{
		ID: "payload-macro", Severity: finding.Dangerous,
		Summary: "An embedded Office file has macros.",
	}
	officeObject = finding.Kind{
		ID: "payload-office-object", Severity: finding.Suspicious,
		Summary: "An embedded Office, OneNote or RTF file can start other content.",
	}
	opaque = finding.Kind{
		ID: "payload-opaque", Severity: finding.Suspicious,
		Summary: "An embedded file is locked or cannot be examined.",
	}
	disguisedName = finding.Kind{
		ID: "payload-disguised-name", Severity: finding.Suspicious,
		Summary: "An embedded file's name is displayed backwards.",
	}
	polyglot = finding.Kind{
		ID: "polyglot", Severity: finding.Dangerous,
		Summary: "The PDF is also a program, script or macro document.",
	}
	polyglotSuspect = finding.Kind{
		ID: "polyglot-container", Severity: finding.Suspicious,
		Summary: "The PDF is also an archive, Office file or scripted page.",
	}
)

// Kinds lists every finding of this package.
var Kinds = []finding.Kind{
	program, hostScript, shellScript, shortcut, diskImage, webPage, macro, officeObject, opaque, disguisedName,
	polyglot, polyglotSuspect,
}
