package script

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// checkMention reports the names that no form has a reason to write, whether
// they are called or not.
func (p *position) checkMention(r reference) {
	switch r.role {
	case exploitFunction:
		p.report(&exploitAPI, "uses "+r.name, r.name)
	case riskyFunction:
		p.report(&riskyAPI, "uses "+r.name, r.name)
	case silentFileFunction:
		p.report(&fileAPI, "uses "+r.name, r.name)
	case rawBuffer:
		p.report(&bulkMemory, "uses "+r.name, r.name)
	case evalFunction:
		if r.name != "constructor" { // also serves to compare types
			p.report(&runsText, "uses "+r.name, r.name)
		}
	case introspection:
		if !r.bare {
			p.report(&obfuscated, "reaches into the engine through "+r.name, r.name)
		}
	}
}

// guard judges a direct call of a function whose arguments or trigger matter.
func (c *call) guard() {
	switch c.role {
	case evalFunction:
		c.mark(c.result, function)
		c.later(func() { c.checkText(c.args...) })
	case scriptSetter:
		c.checkScriptArguments()
	case addressFunction:
		address := c.parameter(0, "cURL")
		c.later(func() { c.checkAddress(c.name, address) })
	case mailFunction:
		c.reportIf(c.trigger, unattended, &network, "calls "+c.name+" without a click", c.name)
	case fileFunction:
		c.reportIf(c.trigger, unattended, &fileAPI, "calls "+c.name+" without a click", c.name)
		paths := append([]*value{c.parameter(0, "cPath")}, c.args...)
		c.later(func() { c.checkPaths(c.name, paths...) })
	case editFunction:
		c.reportIf(c.trigger, unattended, &riskyAPI, "calls "+c.name+" without a click", c.name)
	case attachmentFunction:
		c.checkExport()
	case menuFunction:
		item := c.parameter(0, "cMenuItem")
		c.later(func() { c.checkMenuItem(item) })
	case annotationFunction:
		c.checkAnnotationList()
	}
}

// checkAnnotationList recognises only the list of one page, which the script that Acrobat
// adds to a file with attachments asks for. The exploit of getAnnots needs its other arguments.
func (c *call) checkAnnotationList() {
	list := c.newObject()
	c.addItem(list, c.unknown(text|host|staged|viewer)) // as getAnnot gives one
	c.flow(list, c.result)
	c.mark(c.result, staged)
	if len(c.syntax) != 1 {
		c.report(&riskyAPI, "uses "+c.name, c.name)
	}
	c.reportIf(c.arg(0), containers&^(host|field|returned), &riskyAPI, "uses "+c.name, c.name) // an object of named arguments
}

// namedArguments returns the object of a call such as f({cURL: x}).
func (c *call) namedArguments() (*js.ObjectExpr, bool) {
	if len(c.syntax) == 0 {
		return nil, false
	}
	object, ok := c.syntax[0].Value.(*js.ObjectExpr)
	return object, ok
}

// parameter returns an argument that Acrobat takes by position or by name.
func (c *call) parameter(position int, name string) *value {
	if _, ok := c.namedArguments(); ok {
		return c.slotNamed(name).property
	}
	return c.arg(position)
}

// checkScriptArguments judges timers and actions, which take a script as text.
func (c *call) checkScriptArguments() {
	trigger, scripts := c.automatic, c.args
	switch c.name {
	case "setTimeOut", "setInterval":
		trigger, scripts = c.trigger, []*value{c.arg(0)}
	case "addScript":
		scripts = c.args[min(1, len(c.args)):]
	case "setPageAction":
		scripts = c.args[min(2, len(c.args)):]
	}
	if event := c.arg(0).constant; c.name == "setAction" && (event == "MouseUp" || event == "MouseDown") {
		trigger = c.event("click")
	}
	if object, ok := c.namedArguments(); ok {
		scripts = c.namedScripts(object)
	} else if len(scripts) == 0 {
		scripts = []*value{c.unknown(text)}
	}
	for _, v := range scripts {
		c.nested(v, trigger)
	}
}

func (c *call) namedScripts(object *js.ObjectExpr) (scripts []*value) {
	for _, property := range object.List {
		if property.Name == nil {
			continue
		}
		if name := propertyName(property.Name); name == "cScript" || name == "cExpr" {
			stored := c.slotNamed(name).property.sources
			scripts = append(scripts, stored[max(len(stored)-1, 0):]...)
		}
	}
	if len(scripts) != 1 {
		return []*value{c.unknown(text)}
	}
	return scripts
}

// nested judges a script that is given as text. It must be fixed, but for
// numbers, as in "step(" + n + ")".
func (c *call) nested(v, trigger *value) {
	var source strings.Builder
	var holes []*value
	for pending := []*value{v}; len(pending) > 0 && c.step(); {
		piece := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch {
		case piece.isConstant:
			source.WriteString(piece.constant)
		case piece.left != nil:
			pending = append(pending, piece.right, piece.left)
		default:
			source.WriteString("0")
			holes = append(holes, piece)
		}
	}
	c.later(func() {
		for _, hole := range holes {
			if hole.has(text) {
				c.checkText(v)
			}
		}
		if v.has(decoded) {
			c.checkText(v)
		}
	})
	c.at(source.String(), c.object, trigger).javaScript()
}

func (c *call) checkExport() {
	launch := c.parameter(3, "nLaunch")
	_, named := c.namedArguments()
	opens := named && len(launch.sources) > 0 || len(c.args) > 3 || !named && !c.arg(0).isConstant || c.name == "openDataObject"
	if opens {
		c.report(&fileAPI, "opens an embedded file", c.name)
		c.reportIf(c.trigger, unattended, &opensAttachment, "opens an embedded file without a click", c.name)
	}
	c.reportIf(c.trigger, unattended, &fileAPI, "exports an embedded file without a click", c.name)
}

func (c *call) checkMenuItem(item *value) {
	for _, s := range c.possibleTexts(item) {
		if !s.complete || !IsHarmlessMenuItem(s.text, c.trigger.has(unattended)) {
			c.report(&riskyAPI, "runs the menu item "+s.text, c.name)
		}
	}
}

// checkFormat looks for the width that overflowed util.printf.
func (c *call) checkFormat() {
	format := c.parameter(0, "cFormat")
	for _, s := range c.possibleTexts(format) {
		if hasHugeWidth(s.text) {
			c.report(&exploitAPI, "gives util.printf a huge width", c.name)
		} else if !s.complete && format.has(decoded|large) || s.text == "" && format.has(staged) {
			c.report(&riskyAPI, "gives util.printf a hidden format", c.name)
		}
	}
}

func hasHugeWidth(format string) bool {
	for _, directive := range strings.Split(format, "%")[1:] {
		rest := strings.TrimLeft(directive, "0123456789,.+-# ")
		for number := range strings.FieldsFuncSeq(directive[:len(directive)-len(rest)], func(r rune) bool { return r < '0' }) {
			if len(strings.TrimLeft(number, "0")) > 3 {
				return true
			}
		}
	}
	return false
}
