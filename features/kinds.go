package features

import "pdfverdict/features/finding"

// The findings about actions and structure.
var (
	lockedScript = finding.Kind{
		ID: "script-locked", Severity: finding.Suspicious,
		Summary: "A locked file runs a script when it is opened.",
	}
	launchProgram = finding.Kind{
		ID: "launch-program", Severity: finding.Dangerous,
		Summary: "A launch action starts a program or passes parameters.",
	}
	launchOnOpen = finding.Kind{
		ID: "launch-on-open", Severity: finding.Dangerous,
		Summary: "A launch action runs without a click.",
	}
	launchUnknown = finding.Kind{
		ID: "launch-unknown", Severity: finding.Suspicious,
		Summary: "A launch action opens what may not be a document.",
	}
	launchDocument = finding.Kind{
		ID: "launch-document", Severity: finding.Note,
		Summary: "A click opens a document beside this one.",
	}
	credentialLeak = finding.Kind{
		ID: "credential-leak", Severity: finding.Dangerous,
		Summary: "A Windows share is reached without a click, leaking credentials.",
	}
	remoteOnOpen = finding.Kind{
		ID: "remote-on-open", Severity: finding.Suspicious,
		Summary: "A server is contacted without a click.",
	}
	shareOnClick = finding.Kind{
		ID: "share-on-click", Severity: finding.Note,
		Summary: "A click opens a file on a Windows share.",
	}
	fontInjection = finding.Kind{
		ID: "font-matrix-injection", Severity: finding.Dangerous,
		Summary: "A font holds text that some browsers run as code.",
	}
	flash = finding.Kind{
		ID: "flash", Severity: finding.Suspicious,
		Summary: "The file plays Flash content.",
	}
	mediaScript = finding.Kind{
		ID: "media-script", Severity: finding.Suspicious,
		Summary: "A 3D scene has a script file of its own.",
	}
	media = finding.Kind{
		ID: "media", Severity: finding.Note,
		Summary: "The file has sound, video or 3D content.",
	}

	kinds = []finding.Kind{
		lockedScript, launchProgram, launchOnOpen, launchUnknown, launchDocument,
		credentialLeak, remoteOnOpen, shareOnClick, fontInjection, flash, mediaScript, media,
	}
)
