package script

import (
	"bytes"
	"slices"
	"strings"
)

const maxXMLDepth = 512

// JudgeXFA judges an XFA form, given as its packets joined in order.
func JudgeXFA(xml []byte, object int) Result {
	a := newAnalysis()
	a.xfa = true
	f := form{place: a.at("", object, a.automatic)}
	xml = bytes.TrimRight(toUTF8(xml), "\x00")
	if bytes.IndexByte(xml, 0) >= 0 {
		f.report(&badXML, "mixes encodings or holds NUL bytes", "")
		xml = bytes.ReplaceAll(xml, []byte{0}, nil)
	}
	var token xmlToken
	for len(xml) > 0 && len(f.open) <= maxXMLDepth {
		length, err := token.scan(xml)
		if err != nil {
			f.quoting(xml).report(&badXML, err.Error(), "")
			break
		}
		f.read(&token)
		xml = xml[length:]
	}
	if len(f.open) > maxXMLDepth {
		f.report(&badXML, "elements are nested too deeply", "")
	}
	for len(f.open) > 0 {
		f.closeElement()
	}
	return a.finish()
}

// A form is an XFA document as far as it has been read.
type form struct {
	*place
	open   []element
	script int    // the depth of the open script element, or 0
	nested []byte // the text of that element and its descendants
	chunks []byte // the base64 of an embedded PDF
}

type element struct {
	xmlToken
	trigger *value
	content []byte // its own text, if that matters
}

// quoting returns a place whose findings quote the start of markup.
func (f *form) quoting(markup []byte) *place {
	return f.at(string(markup[:min(len(markup), 200)]), f.object, f.currentTrigger())
}

func (f *form) currentTrigger() *value {
	if len(f.open) == 0 {
		return f.automatic
	}
	return f.open[len(f.open)-1].trigger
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
			f.quoting(t.name).report(&badXML, "an end tag does not match its start", "")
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
	trigger := f.currentTrigger()
	switch string(t.name) {
	case "event":
		trigger = f.eventTrigger(t)
	case "calculate", "validate", "variables":
		trigger = f.automatic
	case "script":
		if f.script > 0 {
			f.quoting(t.body).report(&badXML, "a script holds another", "")
		} else if !f.inData() || len(t.body) > 0 { // else a user's entry in a field of that name
			f.script = len(f.open) + 1
		}
	case "submit":
		f.request("submit", t.attributes("target")...)
	case "execute":
		f.quoting(t.body).reportIf(trigger, unattended, &network, "calls a web service without a click", "")
	}
	if t.refers {
		f.references(t)
	}
	// Filled in place, as copying a whole element is slow beside the rest.
	f.open = slices.Grow(f.open, 1)[:len(f.open)+1]
	e := &f.open[len(f.open)-1]
	e.name, e.body, e.trigger, e.content = t.name, t.body, trigger, nil
}

func (f *form) inData() bool {
	return len(f.open) > 2 && string(f.open[1].name) == "datasets" && string(f.open[2].name) == "data"
}

func (f *form) eventTrigger(t *xmlToken) *value {
	activities := t.attributes("activity")
	// An event that borrows from a prototype, or is one, may get another activity.
	if len(activities) > 1 || t.attributes("use") != nil || t.attributes("usehref") != nil || t.attributes("id") != nil {
		return f.automatic
	}
	activity := "click"
	if len(activities) == 1 {
		activity = activities[0]
	}
	switch activity {
	case "click", "mouseUp", "mouseDown", "change", "exit", "full", "preOpen", "postOpen", "preSign", "postSign",
		"preSubmit", "postSubmit":
		return f.event(activity)
	}
	return f.automatic
}

func (f *form) text(t *xmlToken) {
	if len(f.open) == 0 || len(t.body) == 0 {
		return
	}
	e := &f.open[len(f.open)-1]
	own := f.script == len(f.open) || e.content != nil || holdsData(e.name, t.body)
	if !own && f.script == 0 {
		return
	}
	characters := t.characters()
	if own && e.content == nil {
		e.content = slices.Clip(characters) // so that append never writes to the input
	} else if own {
		e.content = append(e.content, characters...)
	}
	if f.script > 0 {
		f.nested = append(f.nested, characters...)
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
		f.judgeScript(e, string(e.content))
		if len(f.nested) > len(e.content) {
			f.judgeScript(e, string(f.nested))
		}
		f.nested = f.nested[:0]
	case string(e.name) == "chunk":
		f.chunks = append(append(f.chunks, e.content...), chunkEnd)
	case string(e.name) == "soapAddress", string(e.name) == "wsdlAddress":
		f.resource(strings.TrimSpace(string(e.content)))
	case e.content != nil:
		f.judgeData(e)
	}
	f.open = f.open[:len(f.open)-1]
	if f.chunks != nil && (string(e.name) != "chunk" || len(f.open) == 0) {
		f.embed(decodeBase64(f.chunks))
		f.chunks = nil
	}
}

// judgeScript judges the source in each language that a viewer may take it for.
func (f *form) judgeScript(e *element, source string) {
	if strings.TrimSpace(source) == "" || isXMLData(source) {
		return
	}
	trigger := e.trigger
	if e.attributes("id") != nil { // any event may borrow it
		trigger = f.automatic
	}
	types := e.attributes("contentType")
	isJavaScript := func(t string) bool { return strings.Contains(strings.ToLower(t), "script") }
	if slices.ContainsFunc(types, isJavaScript) {
		f.at(source, f.object, trigger).javaScript()
	}
	if len(types) != 1 || !isJavaScript(types[0]) || bytes.Contains(e.body, []byte(":contentType")) {
		// The leading blank keeps it apart from the same source as JavaScript.
		f.at(" "+source, f.object, trigger).formCalc()
	}
}
