package features

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/features/payload"
	"pdfverdict/features/reader"
)

// languageMark is a tag between two escapes, which viewers drop from a file's name.
var languageMark = regexp.MustCompile("\x1b[^\x1b]*\x1b?")

// readFileSpec takes any stream under /EF for an attachment, whatever its /Type says.
func (in *inspection) readFileSpec(spec node) {
	if spec.Dict["EF"] == nil {
		return
	}
	names := in.texts(spec, fileNameKeys...)
	if in.file.Locked {
		names = slices.DeleteFunc(names, func(name string) bool { return !isText(name) })
	}
	for _, name := range names {
		if shown := languageMark.ReplaceAllString(name, ""); shown != name {
			names = append(names, shown)
		}
	}
	if in.sceneScripts[spec.identity()] {
		// The viewer runs this .js itself, and does not offer it to Windows. It is held, but is not called an attack.
		in.flag(mediaScript, spec, "a 3D scene runs a script", strings.Join(names, " "))
		names = slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(path.Ext(name), ".js") })
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for _, files := range in.children(spec, "EF") {
		for _, key := range files.keys() {
			for _, stream := range in.streams(files.Dict[key]) {
				in.attach(stream, names)
			}
		}
	}
}

// attach judges a file under each of its names, since viewers choose differently.
func (in *inspection) attach(stream *reader.Stream, names []string) {
	if in.isLargeText(stream, names) {
		return
	}
	data, ok := in.contents(stream)
	if !ok || in.isPlayer(stream, data) {
		return
	}
	for _, name := range names {
		if !in.file.Afford(len(data)) {
			return
		}
		in.judgeFile(name, data, stream.Number)
	}
	if !in.explained[stream] {
		in.explained[stream] = true
		in.document.Attachments = append(in.document.Attachments, Attachment{names[0], data, stream.Number})
	}
}

func (in *inspection) judgeFile(name string, data []byte, object int) {
	if urls, static := payload.StaticPage(name, data); static {
		for _, url := range urls {
			in.links = append(in.links, link.Link{URL: url, Object: object})
		}
		return
	}
	findings, recognised := payload.Judge(name, data)
	for _, found := range findings {
		in.report(found.In(object))
	}
	if !recognised && !finding.AnyHolds(findings) {
		in.doubt("the attachment %q is not known to be harmless", name)
	}
}

// isLargeText passes plain text that outgrows this PDF's budget. It is read
// piece by piece and not kept, so only the overall budget bounds it.
func (in *inspection) isLargeText(stream *reader.Stream, names []string) bool {
	if in.options.Overall == nil || len(names) > 1 {
		return false
	}
	if name, read := in.largeTexts[stream]; read {
		return name != "" && name == names[0]
	}
	in.largeTexts[stream] = ""
	file := in.file.Inflater(stream)
	if file == nil {
		return false
	}
	size, plain := payload.LargeText(names[0], file, in.options.Overall.Remaining())
	if !plain || size <= in.options.Budget.Remaining() || in.options.Overall.Spend(size) != nil {
		return false
	}
	in.largeTexts[stream], in.explained[stream] = names[0], true
	return true
}

// contents returns the file that a viewer would save. A JPEG stream is saved as it is,
// so it need not be decoded.
func (in *inspection) contents(stream *reader.Stream) (data []byte, ok bool) {
	if data, codec, err := in.file.Decode(stream); codec == "DCTDecode" && err == nil {
		return data, true
	}
	if data, ok = in.file.Contents(stream); in.file.Locked {
		in.doubt("the attachment in object %d is locked", stream.Number)
		// Only data that inflates shows that it was left in the clear.
		ok = ok && stream.Dict["Filter"] != nil && len(data) > stream.Size()
	}
	return data, ok
}

// isPlayer deals with Flash that the viewer itself would play.
func (in *inspection) isPlayer(stream *reader.Stream, data []byte) bool {
	if !slices.ContainsFunc([]string{"FWS", "CWS", "ZWS"}, func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }) {
		return false
	}
	n := node{object: stream.Number}
	switch {
	case in.playsMedia:
		in.flag(flash, n, "a rich media annotation has Flash content", "")
	case in.file.Dict(in.file.Catalog()["Collection"])["Navigator"] != nil:
		in.flag(media, n, "the portfolio has a Flash navigator", "")
	default:
		return false
	}
	in.explained[stream] = true
	return true
}

// readLooseFile takes an embedded file that no specification names.
func (in *inspection) readLooseFile(n node) {
	if n.stream != nil && in.file.Name(n.Dict["Type"]) == "EmbeddedFile" {
		in.attachUnnamed(n.stream)
	}
}

// attachUnnamed judges by content alone. No viewer lists such a file, but a
// script or an exploit can reach it.
func (in *inspection) attachUnnamed(o types.Object) {
	if stream, ok := o.(*reader.Stream); ok && !in.explained[stream] {
		in.attach(stream, []string{""})
	}
}
