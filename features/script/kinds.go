package script

import (
	"pdfverdict/features/finding"
	"pdfverdict/features/script/xfa"
)

var (
	onOpen = finding.Kind{
		ID: "script-on-open", Severity: finding.Suspicious,
		Summary: "An unrecognised script runs without a click.",
	}
	unrecognised = finding.Kind{
		ID: "script-unrecognised", Severity: finding.Note,
		Summary: "An unrecognised script waits for a click.",
	}
	unreadable = finding.Kind{
		ID: "script-unreadable", Severity: finding.Suspicious,
		Summary: "A script does not parse, or passes a limit.",
	}
	builtCode = finding.Kind{
		ID: "script-built-code", Severity: finding.Dangerous,
		Summary: "A script decodes or assembles code and runs it.",
	}
	stagedCode = finding.Kind{
		ID: "script-staged-code", Severity: finding.Dangerous,
		Summary: "A script runs code kept elsewhere in the file.",
	}
	runsText = finding.Kind{
		ID: "script-eval", Severity: finding.Suspicious,
		Summary: "A script runs text as code.",
	}
	computedCall = finding.Kind{
		ID: "script-computed-call", Severity: finding.Suspicious,
		Summary: "A script hides which function it calls.",
	}
	obfuscated = finding.Kind{
		ID: "script-obfuscated", Severity: finding.Suspicious,
		Summary: "A script disguises its text or holds binary data.",
	}
	spray = finding.Kind{
		ID: "script-spray", Severity: finding.Dangerous,
		Summary: "A script floods memory as a heap spray does.",
	}
	bulkMemory = finding.Kind{
		ID: "script-bulk-memory", Severity: finding.Suspicious,
		Summary: "A script takes far more memory than forms need.",
	}
	exploitAPI = finding.Kind{
		ID: "script-exploit-api", Severity: finding.Dangerous,
		Summary: "A script uses a function known for its exploits.",
	}
	riskyAPI = finding.Kind{
		ID: "script-risky-api", Severity: finding.Suspicious,
		Summary: "A script uses a function that forms do not need.",
	}
	fileAPI = finding.Kind{
		ID: "script-file-api", Severity: finding.Suspicious,
		Summary: "A script reads or writes files without asking.",
	}
	network = finding.Kind{
		ID: "script-network", Severity: finding.Suspicious,
		Summary: "A script contacts a server unasked, or hides the address.",
	}
	remotePath = finding.Kind{
		ID: "script-remote-path", Severity: finding.Dangerous,
		Summary: "A script or form opens a Windows share unasked.",
	}
	opensAttachment = finding.Kind{
		ID: "script-opens-attachment", Severity: finding.Dangerous,
		Summary: "A script opens an embedded file without a click.",
	}
)

// Kinds lists every finding of this package and of package xfa.
var Kinds = []finding.Kind{
	onOpen, unrecognised, unreadable, builtCode, stagedCode, runsText, computedCall, obfuscated, spray, bulkMemory,
	exploitAPI, riskyAPI, fileAPI, network, remotePath, opensAttachment,
	xfa.ExternalEntity, xfa.OversizedImage, xfa.Unreadable,
}
