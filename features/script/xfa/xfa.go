// Package xfa finds the active parts of an XFA form, the XML that Adobe's form
// designer puts into a PDF. [Read] walks the XML once and tells a [Visitor] of
// each script, address and embedded file. [ReadFormCalc] lists the calls in a
// script of XFA's own language. Package script judges what they find.
//
// Where viewers may read the XML in different ways, the visitor is told of each
// reading, or of a fault. It is also a fault to nest elements 512 deep, or to hold
// an image of more than 16 MiB.
package xfa

import (
	"bytes"
	"slices"
	"strings"

	"pdfverdict/features/finding"
)

const maxDepth = 512

// An Activity is the act of the user that a part of the form waits for, such as
// "click" or "change".
type Activity string

// Automatic is the activity of what runs by itself, or when the user only points at a field.
const Automatic Activity = ""

// A Visitor is told of the active parts of a form, in the order of the XML.
// Markup is the start of the XML that a finding should quote.
type Visitor interface {
	JavaScript(source string, on Activity)
	FormCalc(source string, on Activity)
	Submit(target string, on Activity)
	WebService(markup string, on Activity)
	// NodePath is given a reference to other nodes, which may hold code: row.[a > 1].
	NodePath(path string)
	// Resource is given an address that the viewer may fetch by itself.
	Resource(target string)
	// Link is given an address that waits for a click.
	Link(url string)
	// File is given an embedded PDF.
	File(data []byte)
	Fault(kind *finding.Kind, detail, markup string)
}

// Read walks a form, given as its packets joined in order. It does not change xml.
func Read(xml []byte, visitor Visitor) {
	f := form{visitor: visitor}
	xml = bytes.TrimRight(toUTF8(xml), "\x00")
	if bytes.IndexByte(xml, 0) >= 0 {
		f.fault(&Unreadable, "mixes encodings or holds NUL bytes", nil)
		xml = bytes.ReplaceAll(xml, []byte{0}, nil)
	}
	var token xmlToken
	for len(xml) > 0 && len(f.open) <= maxDepth {
		length, err := token.scan(xml)
		if err != nil {
			f.fault(&Unreadable, err.Error(), xml)
			break
		}
		f.read(&token)
		xml = xml[length:]
	}
	if len(f.open) > maxDepth {
		f.fault(&Unreadable, "elements are nested too deeply", nil)
	}
	for len(f.open) > 0 {
		f.closeElement()
	}
}

// A form is an XFA document as far as it has been read.
type form struct {
	visitor Visitor
	open    []element
	script  int    // the depth of the open script element, or 0
	nested  []byte // the text of that element and its descendants, once one of those has any
	chunks  []byte // the base64 of an embedded PDF
}

type element struct {
	xmlToken
	activity Activity
	content  []byte // its own text, if that matters
}

func (f *form) fault(kind *finding.Kind, detail string, markup []byte) {
	f.visitor.Fault(kind, detail, quote(markup))
}

func quote(markup []byte) string {
	const longest = 200
	return string(markup[:min(len(markup), longest)])
}

func (f *form) currentActivity() Activity {
	if len(f.open) == 0 {
		return Automatic
	}
	return f.open[len(f.open)-1].activity
}

func (f *form) read(t *xmlToken) {
	switch t.kind {
	case xmlStart:
		f.openElement(t)
	case xmlEmpty:
		f.openElement(t)
		f.closeElement()
	case xmlEnd:
		if len(f.open) > 0 && bytes.Equal(t.name, f.open[len(f.open)-1].name) {
			f.closeElement()
		} else if len(f.open) > 0 {
			f.fault(&Unreadable, "an end tag does not match its start", t.name)
		}
	case xmlText, xmlCDATA:
		f.text(t)
	case xmlInstruction:
		f.instruction(t)
	case xmlDeclaration:
		f.declaration(t)
	case xmlComment:
	}
}

func (f *form) openElement(t *xmlToken) {
	activity := f.currentActivity()
	switch string(t.name) {
	case "event":
		activity = activityOf(t)
	case "calculate", "validate", "variables":
		activity = Automatic
	case "script":
		if f.script > 0 {
			f.fault(&Unreadable, "a script holds another", t.body)
		} else if !f.inData() || len(t.body) > 0 { // in the data, a bare <script> is what the user typed into a field of that name
			f.script = len(f.open) + 1
		}
	case "submit":
		for _, target := range t.attributes("target") {
			f.visitor.Submit(target, activity)
		}
	case "execute":
		f.visitor.WebService(quote(t.body), activity)
	}
	if t.refers {
		f.references(t)
	}
	// The element is filled in where it stands, since copying it would cost more than scanning its tag.
	f.open = slices.Grow(f.open, 1)[:len(f.open)+1]
	e := &f.open[len(f.open)-1]
	e.name, e.body, e.activity, e.content = t.name, t.body, activity, nil
}

func (f *form) inData() bool {
	return len(f.open) > 2 && string(f.open[1].name) == "datasets" && string(f.open[2].name) == "data"
}

// activityOf returns what an event element waits for.
func activityOf(t *xmlToken) Activity {
	activities := t.attributes("activity")
	// An event that borrows from a prototype, or is one, may get another activity.
	if len(activities) > 1 || t.attributes("use") != nil || t.attributes("usehref") != nil || t.attributes("id") != nil {
		return Automatic
	}
	activity := "click"
	if len(activities) == 1 {
		activity = activities[0]
	}
	switch activity {
	case "click", "mouseUp", "mouseDown", "change", "exit", "full", "preOpen", "postOpen", "preSign", "postSign",
		"preSubmit", "postSubmit":
		return Activity(activity)
	}
	return Automatic
}

func (f *form) text(t *xmlToken) {
	if len(f.open) == 0 || len(t.body) == 0 {
		return
	}
	e := &f.open[len(f.open)-1]
	if f.script > 0 && (f.script < len(f.open) || f.nested != nil) {
		if f.nested == nil {
			f.nested = slices.Clone(f.open[f.script-1].content)
		}
		f.nested = t.appendCharacters(f.nested)
	}
	if f.script == len(f.open) || e.content != nil || holdsData(e.name, t.body) {
		e.content = t.appendCharacters(e.content)
	}
}

// holdsData reports whether an element's text is an address or may be a file.
func holdsData(name, text []byte) bool {
	const longerThanProse = 256
	switch string(name) {
	case "image", "chunk", "soapAddress", "wsdlAddress":
		return true
	}
	return len(text) > longerThanProse
}

func (f *form) closeElement() {
	e := &f.open[len(f.open)-1]
	switch {
	case f.script == len(f.open):
		f.script = 0
		f.readScript(e, string(e.content))
		if f.nested != nil {
			f.readScript(e, string(f.nested))
		}
		f.nested = nil
	case string(e.name) == "chunk":
		f.chunks = append(append(f.chunks, e.content...), chunkEnd)
	case string(e.name) == "soapAddress", string(e.name) == "wsdlAddress":
		f.visitor.Resource(strings.TrimSpace(string(e.content)))
	case e.content != nil:
		f.readData(e)
	}
	f.open = f.open[:len(f.open)-1]
	if f.chunks != nil && (string(e.name) != "chunk" || len(f.open) == 0) {
		f.embed(decodeBase64(f.chunks))
		f.chunks = nil
	}
}

// readScript hands on the source in each language that a viewer may take it for.
func (f *form) readScript(e *element, source string) {
	if strings.TrimSpace(source) == "" || isXMLData(source) {
		return
	}
	activity := e.activity
	if e.attributes("id") != nil { // any event may run it, by naming that id in its "use"
		activity = Automatic
	}
	types := e.attributes("contentType")
	isJavaScript := func(t string) bool { return strings.Contains(strings.ToLower(t), "script") }
	if slices.ContainsFunc(types, isJavaScript) {
		f.visitor.JavaScript(source, activity)
	}
	if len(types) != 1 || !isJavaScript(types[0]) || bytes.Contains(e.body, []byte(":contentType")) {
		f.visitor.FormCalc(source, activity)
	}
}
