package features

import "pdfverdict/features/finding"

// The findings about actions and structure.
var (
	lockedScript = finding.Kind{
		ID: "script-locked", Severity: finding.Suspicious,
		Summary:   "A script that runs on open, in a file whose password we do not have",
		LookAlike: "A locked form whose scripts belong to its fields",
	}
	launchProgram = finding.Kind{
		ID: "launch-program", Severity: finding.Dangerous,
		Summary:   "A launch action that starts a program, shell or script, or passes parameters",
		LookAlike: "A manual that opens a sibling PDF",
	}
	launchOnOpen = finding.Kind{
		ID: "launch-on-open", Severity: finding.Dangerous,
		Summary:   "A launch action that runs without a click",
		LookAlike: "A button that opens a document",
	}
	launchUnknown = finding.Kind{
		ID: "launch-unknown", Severity: finding.Suspicious,
		Summary:   "A launch action whose target is not known to be a document",
		LookAlike: "A link to a PDF, a picture or an Office file without macros",
	}
	launchDocument = finding.Kind{
		ID: "launch-document", Severity: finding.Note,
		Summary:   "A click opens a document that lies beside this one",
		LookAlike: "A link to a page of the same file",
	}
	credentialLeak = finding.Kind{
		ID: "credential-leak", Severity: finding.Dangerous,
		Summary:   "A Windows share is reached without a click, which hands over the reader's login hash",
		LookAlike: "A relative path; an intranet link that needs a click",
	}
	remoteOnOpen = finding.Kind{
		ID: "remote-on-open", Severity: finding.Suspicious,
		Summary:   "A file is fetched from a server, or a form sent to one, without a click",
		LookAlike: "A submit button",
	}
	shareOnClick = finding.Kind{
		ID: "share-on-click", Severity: finding.Note,
		Summary:   "A click opens a file on a Windows share",
		LookAlike: "A relative path",
	}
	fontInjection = finding.Kind{
		ID: "font-matrix-injection", Severity: finding.Dangerous,
		Summary:   "Text where /FontMatrix needs numbers, which some browser viewers run as code",
		LookAlike: "A Type 3 font",
	}
	flash = finding.Kind{
		ID: "flash", Severity: finding.Suspicious,
		Summary:   "A rich media annotation with Flash content",
		LookAlike: "The navigator of a portfolio; a video",
	}
	mediaScript = finding.Kind{
		ID: "media-script", Severity: finding.Suspicious,
		Summary: "A 3D scene has a script file of its own.",
	}
	media = finding.Kind{
		ID: "media", Severity: finding.Note,
		Summary:   "Sound, video, 3D or other content for a player",
		LookAlike: "A picture",
	}

	kinds = []finding.Kind{
		lockedScript, launchProgram, launchOnOpen, launchUnknown, launchDocument,
		credentialLeak, remoteOnOpen, shareOnClick, fontInjection, flash, mediaScript, media,
	}
)
