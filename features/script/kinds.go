package script

import (
	"pdfverdict/features/finding"
	"pdfverdict/features/script/xfa"
)

var (
	onOpen = finding.Kind{
		ID: "script-on-open", Severity: finding.Suspicious,
		Summary:   "A script that runs without a click is not recognised as a form script.",
		LookAlike: "Printing on open, alerts, libraries of form functions, Adobe's version check.",
	}
	unrecognised = finding.Kind{
		ID: "script-unrecognised", Severity: finding.Note,
		Summary:   "A script that waits for the user is not recognised, but shows no technique of an attack.",
		LookAlike: "Format, validate and calculate scripts.",
	}
	unreadable = finding.Kind{
		ID: "script-unreadable", Severity: finding.Suspicious,
		Summary:   "A script does not parse and could hold an attack, passes a limit, or uses syntax that is not followed, such as classes.",
		LookAlike: "Old syntax that Acrobat still takes, such as 010; a slip in a short and plain script.",
	}
	builtCode = finding.Kind{
		ID: "script-built-code", Severity: finding.Dangerous,
		Summary:   "A script decodes or pieces together code, or the name of a function, and runs it.",
		LookAlike: "unescape or character codes used on a field's text.",
	}
	stagedCode = finding.Kind{
		ID: "script-staged-code", Severity: finding.Dangerous,
		Summary:   "A script runs code that it takes from a field, an annotation, the page or the metadata.",
		LookAlike: "Showing the title or a field's value.",
	}
	runsText = finding.Kind{
		ID: "script-eval", Severity: finding.Suspicious,
		Summary:   "A script runs text as code: eval, Function, or a timer or action whose script is not fixed.",
		LookAlike: "A timer or button action with a fixed form script.",
	}
	computedCall = finding.Kind{
		ID: "script-computed-call", Severity: finding.Suspicious,
		Summary:   "A script calls a function whose name is computed, or calls a guarded function under another name.",
		LookAlike: "Arrays and tables indexed by variables; computed field names; a method picked from a fixed list.",
	}
	obfuscated = finding.Kind{
		ID: "script-obfuscated", Severity: finding.Suspicious,
		Summary:   "A script hides plain letters behind escapes or character codes, holds binary data, or reads its own source.",
		LookAlike: "Escapes for accents, currency signs and other alphabets.",
	}
	spray = finding.Kind{
		ID: "script-spray", Severity: finding.Dangerous,
		Summary:   "A script doubles a string up to a great length, or multiplies decoded data: a heap spray.",
		LookAlike: "Padding a number with zeros; doubling digits for a checksum.",
	}
	bulkMemory = finding.Kind{
		ID: "script-bulk-memory", Severity: finding.Suspicious,
		Summary:   "A script doubles a string, fills memory in a loop of thousands of turns, or allocates raw buffers.",
		LookAlike: "Loops over a form's fields and rows.",
	}
	exploitAPI = finding.Kind{
		ID: "script-exploit-api", Severity: finding.Dangerous,
		Summary:   "A script uses a function known mainly for its exploits, such as collectEmailInfo, or util.printf with a huge width.",
		LookAlike: "util.printf and util.printd with ordinary formats.",
	}
	riskyAPI = finding.Kind{
		ID: "script-risky-api", Severity: finding.Suspicious,
		Summary:   "A script uses a viewer function that forms do not need: privileges, annotations, media, other documents.",
		LookAlike: "The functions for fields, dialogs, layers, pages and printing.",
	}
	fileAPI = finding.Kind{
		ID: "script-file-api", Severity: finding.Suspicious,
		Summary:   "A script reads or writes files without a click, or through a function that shows no dialog.",
		LookAlike: "Buttons that save the form, or import or export its data.",
	}
	network = finding.Kind{
		ID: "script-network", Severity: finding.Suspicious,
		Summary:   "A script or XFA event contacts a server or sends mail without a click, hides the address, or calls a web service.",
		LookAlike: "Submit, mail and help buttons; Adobe's version check.",
	}
	remotePath = finding.Kind{
		ID: "script-remote-path", Severity: finding.Dangerous,
		Summary:   "Without a click, a script or XFA form opens a Windows share, which can leak the user's credentials.",
		LookAlike: "The designer's own folder, recorded in an XFA form.",
	}
	opensAttachment = finding.Kind{
		ID: "script-opens-attachment", Severity: finding.Dangerous,
		Summary:   "Without a click, a script exports an embedded file and opens it.",
		LookAlike: "A button that saves an attachment.",
	}
)

// Kinds lists every finding of this package and of package xfa.
var Kinds = []finding.Kind{
	onOpen, unrecognised, unreadable, builtCode, stagedCode, runsText, computedCall, obfuscated, spray, bulkMemory,
	exploitAPI, riskyAPI, fileAPI, network, remotePath, opensAttachment,
	xfa.ExternalEntity, xfa.OversizedImage, xfa.Unreadable,
}
