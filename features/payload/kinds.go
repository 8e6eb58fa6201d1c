package payload

import "pdfverdict/features/finding"

var (
	program = finding.Kind{
		ID: "payload-program", Severity: finding.Dangerous,
		Summary:   "An embedded file is a program, library or installer, by its content or its name.",
		LookAlike: "Text that happens to begin with MZ.",
	}
	hostScript = finding.Kind{
		ID: "payload-script", Severity: finding.Dangerous,
		Summary:   "An embedded file is a script that a double click runs, such as .js, .vbs, .ps1, .bat or .hta.",
		LookAlike: "JSON data; TeX or C source.",
	}
	shellScript = finding.Kind{
		ID: "payload-shell-script", Severity: finding.Suspicious,
		Summary:   "An embedded file is a Unix shell script.",
		LookAlike: "Python, TeX or C source attached to a paper.",
	}
	shortcut = finding.Kind{
		ID: "payload-shortcut", Severity: finding.Dangerous,
		Summary:   "An embedded file is a shortcut or query that starts a command or fetches a file, such as .lnk, .url or .iqy.",
		LookAlike: "Distiller job options.",
	}
	diskImage = finding.Kind{
		ID: "payload-disk-image", Severity: finding.Dangerous,
		Summary:   "An embedded file is a disk image, whose contents escape the warning that Windows gives for downloads.",
		LookAlike: "Pictures.",
	}
	webPage = finding.Kind{
		ID: "payload-web-page", Severity: finding.Suspicious,
		Summary:   "An embedded file is a web page that can do more than show text and links, or an SVG or XML file with a script.",
		LookAlike: "A report in plain HTML; e-invoice XML; drawings without scripts; the style sheets and MathML of tagged LaTeX.",
	}
	macro = finding.Kind{
		ID: "payload-macro", Severity: finding.Dangerous,
		Summary:   "An embedded Office file has VBA or Excel 4 macros, or the name of a format that exists to carry them.",
		LookAlike: "Office files without macros.",
	}
	officeObject = finding.Kind{
		ID: "payload-office-object", Severity: finding.Suspicious,
		Summary:   "An embedded file is a OneNote section, or an Office or RTF file with a packaged object, ActiveX control, DDE field or remote template.",
		LookAlike: "Office and RTF files with pictures, charts and hyperlinks.",
	}
	opaque = finding.Kind{
		ID: "payload-opaque", Severity: finding.Suspicious,
		Summary:   "An embedded file could hold a program and cannot be examined: a locked Office file or zip, or a rare archive format.",
		LookAlike: "Zip, 7z, RAR, tar and gzip archives, whose members are judged one by one.",
	}
	disguisedName = finding.Kind{
		ID: "payload-disguised-name", Severity: finding.Suspicious,
		Summary:   "An embedded file's name hides its real ending behind a right-to-left override.",
		LookAlike: "Arabic and Hebrew names.",
	}
	polyglot = finding.Kind{
		ID: "polyglot", Severity: finding.Dangerous,
		Summary:   "Outside its objects the PDF is also a Word web archive, a Windows script, a program or an Office file with macros.",
		LookAlike: "Padding, and the HTTP headers or web page that a careless server writes around a download.",
	}
	polyglotSuspect = finding.Kind{
		ID: "polyglot-container", Severity: finding.Suspicious,
		Summary:   "Outside its objects the PDF is also an archive, an Office file or a page with a script that may be harmless.",
		LookAlike: "Padding and junk headers.",
	}
)

// Kinds lists every finding of this package.
var Kinds = []finding.Kind{
	program, hostScript, shellScript, shortcut, diskImage, webPage, macro, officeObject, opaque, disguisedName,
	polyglot, polyglotSuspect,
}
