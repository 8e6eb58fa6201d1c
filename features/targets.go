package features

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pdfverdict/features/address"
	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/features/payload"
)

// fileNameKeys are where a file specification names its file, the preferred first.
var fileNameKeys = []string{"UF", "F", "DOS", "Unix", "Mac"}

// targets returns the files that n names under /F, as a string or a specification.
func (in *inspection) targets(n node) []string {
	targets := in.texts(n, "F")
	for _, spec := range in.children(n, "F") {
		targets = append(targets, in.texts(spec, fileNameKeys...)...)
	}
	return slices.DeleteFunc(targets, func(target string) bool { return in.file.Locked && !isText(target) })
}

// judgeTarget judges a file that the viewer itself reads or writes.
func (in *inspection) judgeTarget(n node, what, target string, when trigger) {
	to := address.ParsePath(target)
	switch {
	case to.Share() && when.automatic():
		in.flag(credentialLeak, n, what+" reaches a Windows share without a click", target)
	case to.Share():
		in.report(shareOnClick.New(what+" reaches a Windows share on a click", target).In(n.object))
	case isRemote(target) && when.automatic():
		in.flag(remoteOnOpen, n, what+" reaches a server without a click", target)
	case when.automatic():
		in.doubt("%s in object %d opens %q without a click", what, n.object, target)
	}
	if isRemote(target) || to.Scheme != "" || len(in.linkBases) > 0 {
		in.links = append(in.links, link.Link{URL: target, Object: n.object, Automatic: when.automatic(), Noted: to.Share() && address.Parse(target).Share()})
	}
}

// isRemote reports whether a file's name leads off the reader's machine. Some
// viewers take shop.example/form for a web address.
func isRemote(target string) bool {
	asLink := address.Parse(target)
	return !address.ParsePath(target).Local() || asLink.Web() && (asLink.Registrable() || asLink.IP.IsValid())
}

func (in *inspection) judgeLaunch(action node, when trigger) {
	targets := in.targets(action)
	for _, platform := range []string{"Win", "Unix", "Mac"} {
		for _, settings := range in.children(action, platform) {
			targets = append(targets, in.targets(settings)...)
			for _, parameters := range in.texts(settings, "P") {
				in.flag(launchProgram, action, "a launch action passes parameters", parameters)
			}
		}
	}
	if when.automatic() {
		in.flag(launchOnOpen, action, "a launch action runs without a click", strings.Join(targets, " "))
	}
	if len(targets) == 0 {
		in.flag(launchUnknown, action, "a launch action has no target that can be read", "")
	}
	for _, target := range targets {
		in.judgeTarget(action, "a launch action", target, when)
		switch {
		case address.ParsePath(target).Web(), isWebsite(target): // judged as the link that it is
		case isProgram(target):
			in.flag(launchProgram, action, "a launch action starts a program", target)
		case isDocument(target):
			in.report(launchDocument.New("a launch action opens a document", target).In(action.object))
		default:
			in.flag(launchUnknown, action, "a launch action opens something that may not be a document", target)
		}
	}
}

// slashed returns a path in lower case with forward slashes.
func slashed(target string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(target), `\`, "/"))
}

// isWebsite recognises www.example.com, which producers take for a file if the author left out
// the scheme. No other file is reached by it, and its ending does not name a program.
func isWebsite(target string) bool {
	host, page, _ := strings.Cut(slashed(target), "/")
	return strings.HasPrefix(host, "www.") && address.ParseHost(host).Registrable() &&
		!strings.ContainsAny(host+page, ` "&|`) && !strings.Contains(page, "..") && !isProgram(page)
}

func isProgram(target string) bool {
	command, _, _ := strings.Cut(strings.Trim(slashed(target), `"`), " ")
	name := path.Base(command)
	switch name {
	case "cmd", "powershell", "pwsh", "mshta", "wscript", "cscript", "rundll32", "regsvr32", "msiexec", "certutil", "bitsadmin",
		"calc", "sh", "bash", "zsh", "osascript", "python", "perl":
		return true
	}
	return slices.ContainsFunc([]string{name, path.Base(slashed(target))}, func(name string) bool {
		findings, _ := payload.Judge(name, nil)
		return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Dangerous })
	})
}

func isDocument(target string) bool {
	to := address.ParsePath(target)
	return payload.NamesDocument(target) && (to.Local() || to.Scheme == "file")
}

// isText tells a string that was left in the clear from an encrypted one.
func isText(text string) bool {
	const shortest = 12 // fewer bytes may be printable by chance
	return len(text) >= shortest && !strings.ContainsFunc(text, func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
	})
}
