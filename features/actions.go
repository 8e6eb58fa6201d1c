package features

import (
	"slices"
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/link"
	"pdfverdict/features/script"
)

// actionKind sorts the types of action by what they can do.
type actionKind int

const (
	unknownAction actionKind = iota
	// passiveAction changes only what is shown.
	passiveAction
	scriptAction
	linkAction
	namedAction
	launchAction
	// fileAction reads from or writes to a file that it names.
	fileAction
	mediaAction
)

func kindOfAction(name string) actionKind {
	switch name {
	case "GoTo", "GoToDp", "Hide", "ResetForm", "SetOCGState", "Trans":
		return passiveAction
	case "JavaScript":
		return scriptAction
	case "URI":
		return linkAction
	case "Named":
		return namedAction
	case "Launch":
		return launchAction
	case "GoToR", "GoToE", "Thread", "ImportData", "SubmitForm":
		return fileAction
	case "Sound", "Movie", "Rendition", "RichMediaExecute", "GoTo3DView":
		return mediaAction
	}
	return unknownAction
}

func (in *inspection) hasActionType(n node) bool {
	return slices.ContainsFunc(in.texts(n, "S"), func(name string) bool { return kindOfAction(name) != unknownAction })
}

func (in *inspection) judgeAction(action node, when trigger) {
	in.addScripts(action, "JS", when) // whatever the type says
	for _, name := range in.texts(action, "S") {
		switch kindOfAction(name) {
		case passiveAction, scriptAction:
		case linkAction:
			in.judgeLink(action, when)
		case namedAction:
			in.judgeMenuItem(action, when)
		case launchAction:
			in.judgeLaunch(action, when)
		case fileAction:
			for _, target := range in.targets(action) {
				in.judgeTarget(action, "a "+name+" action", target, when)
			}
		case mediaAction:
			in.flag(media, action, "a "+name+" action drives a player", "")
		case unknownAction:
			in.doubt("object %d has an action of the unknown type %q", action.object, name)
		}
	}
}

func (in *inspection) judgeLink(action node, when trigger) {
	for _, url := range in.texts(action, "URI") {
		if url = strings.TrimSpace(url); when.automatic() && address.ParsePath(url).Share() {
			in.judgeTarget(action, "a link", url, when)
		} else if !in.file.Locked || isText(url) {
			in.links = append(in.links, link.Link{URL: url, Object: action.object, Automatic: when.automatic()})
		}
	}
}

func (in *inspection) judgeMenuItem(action node, when trigger) {
	for _, item := range in.texts(action, "N") {
		if !script.IsHarmlessMenuItem(item, when.automatic()) && item != "Save" && item != "SaveAs" && item != "NOP" {
			in.doubt("object %d runs the menu item %q", action.object, item)
		}
	}
}

// readStructure finds what is dangerous without being an action.
func (in *inspection) readStructure(n node) {
	for _, item := range in.items(n, "FontMatrix") {
		if _, isNumber := in.file.Number(item.Object); !isNumber {
			in.flag(fontInjection, n, "/FontMatrix holds something other than numbers", in.file.Text(item.Object))
		}
	}
	if n.stream != nil {
		for _, target := range in.targets(n) {
			if isRemote(target) {
				in.judgeTarget(n, "a stream", target, onOpen)
			}
		}
	}
	in.readMedia(n)
	for _, settings := range in.children(n, "URI") {
		for _, base := range in.texts(settings, "Base") {
			if in.file.Afford(len(in.linkBases)) && !slices.Contains(in.linkBases, base) && (!in.file.Locked || isText(base)) {
				in.linkBases = append(in.linkBases, base)
			}
		}
	}
}

// readMedia finds the annotations that need a player, and the scripts that they give it.
func (in *inspection) readMedia(n node) {
	for _, subtype := range in.texts(n, "Subtype") {
		if subtype == "RichMedia" || subtype == "Movie" || subtype == "Sound" || subtype == "3D" {
			in.flag(media, n, "a "+subtype+" annotation needs a player", "")
			in.playsMedia = true
		}
	}
	for _, settings := range in.children(n, "RichMediaSettings") {
		for _, activation := range in.children(settings, "Activation") {
			for _, spec := range in.items(activation, "Scripts") {
				in.sceneScripts[nodeOf(spec).identity()] = true
			}
		}
	}
}
