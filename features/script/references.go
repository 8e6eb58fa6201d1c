package script

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2/js"
)

// A slot is a local variable, or all the globals and properties of one name.
type slot struct {
	all      *value
	property *value // the part of all that was stored as a property
	fn       *signature
	role     role // of its name
	defined  bool // the document declares it or assigns to it
	read     bool
	escaped  bool
}

func (a *analysis) newSlot() *slot { return &slot{all: a.value(0), property: a.value(0)} }

func (a *analysis) slotNamed(name string) *slot {
	s := a.named[name]
	if s == nil {
		s = a.newSlot()
		s.role, a.named[name] = roleOf(name), s
	}
	return s
}

// A topScope holds the variables of one script. It starts with its declared globals, which get their names when they are met.
type topScope map[*js.Var]variable

type variable struct {
	name  string
	local *slot // nil for a global
}

func newTopScope(tree *js.AST) topScope {
	top := make(topScope, len(tree.Declared))
	for _, v := range tree.Declared {
		top[v] = variable{}
	}
	return top
}

// A reference is something that can be read, assigned to or called.
type reference struct {
	name   string
	role   role
	slot   *slot  // nil under a computed key
	owner  *value // nil for a variable
	key    *value // the computed key
	index  bool   // the key is a number that is written out
	shared bool   // a global or property, which the viewer may have defined too
	bare   bool   // written without an owner
}

func (p *position) reference(e js.INode) (reference, bool) {
	switch e := e.(type) {
	case *js.Var:
		return p.variable(e), true
	case *js.GroupExpr:
		return p.reference(e.X)
	case *js.DotExpr:
		name, _ := e.Y.(js.LiteralExpr) // otherwise private to a class, and classes are refused
		if owner, ok := e.X.(*js.Var); ok && string(name.Data) == "prototype" {
			return p.member(p.readLocally(p.variable(owner)), "prototype"), true
		}
		return p.member(p.expr(e.X), p.identifier(name.Data)), true
	case *js.IndexExpr:
		owner, key := p.expr(e.X), p.expr(e.Y)
		if !key.isConstant || !isName(key.constant) {
			_, index := number(e.Y)
			return reference{owner: owner, key: key, index: index}, true
		}
		r := p.member(owner, key.constant)
		if r.role != unknownName && (key.has(decoded) || key.left != nil) {
			p.report(&obfuscated, "spells "+r.name+" in pieces or escapes", "[")
		}
		return r, true
	}
	return reference{}, false
}

// target is the reference that an assignment or declaration writes to.
func (p *position) target(e js.INode) (reference, bool) {
	if d, ok := e.(*js.VarDecl); ok && len(d.List) == 1 {
		p.declare(d)
		e = d.List[0].Binding
	}
	r, ok := p.reference(e)
	if !ok {
		p.notFollowed()
	}
	return r, ok
}

func (p *position) member(owner *value, name string) reference {
	s := p.slotNamed(name)
	return reference{name: name, role: s.role, slot: s, owner: owner, shared: true}
}

func (p *position) variable(v *js.Var) reference {
	for v.Link != nil {
		v = v.Link
	}
	known, seen := p.variables[v]
	if known.name == "" {
		if known.name = p.identifier(v.Data); !seen && v.Decl != js.NoDecl {
			known.local = p.newSlot()
		}
		p.variables[v] = known
	}
	if known.local != nil && p.with == nil {
		return reference{name: known.name, slot: known.local}
	}
	r := p.member(p.with, known.name)
	r.bare = true
	if known.local != nil { // inside with, the name may mean the variable or a property
		both := p.read(reference{slot: known.local})
		p.store(r, both)
		p.flow(r.slot.all, both)
	}
	return r
}

// identifier returns a name as an engine reads it. Old engines drop format
// characters such as the zero-width joiner.
func (p *position) identifier(written []byte) string {
	source := string(written)
	if !slices.ContainsFunc(written, func(c byte) bool { return c == '\\' || c > unicode.MaxASCII }) {
		return source
	}
	name, _ := unquote(source)
	name = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	if name != source {
		p.report(&obfuscated, "writes the name "+name+" with escapes", source)
	}
	return name
}

// read returns the value of a reference that is not being called.
func (p *position) read(r reference) *value {
	if s := r.slot; s != nil && !s.read {
		s.read = true
		p.when(s.all, function, func() { p.escape(s) })
	}
	return p.readLocally(r)
}

// readLocally is read for a value that is handed to no other code.
func (p *position) readLocally(r reference) *value {
	v := p.fetch(r)
	if r.shared {
		p.readBuiltIn(r, v)
		p.mark(p.unchecked, r.role.traits())
	}
	if r.shared && r.name == "popUpMenuEx" { // it may be called through apply
		p.menuFunctions[v] = r.slot.all
	}
	return v
}

// fetch returns what the document itself may have put there.
func (p *position) fetch(r reference) *value {
	if r.key != nil {
		return p.element(r.owner, r.key)
	}
	p.carry(p.trigger, r.slot.all, unattended)
	if !r.shared {
		return r.slot.all
	}
	p.checkMention(r)
	v := p.value(0)
	if r.bare {
		p.flow(p.looseGlobals, v)
	}
	if r.owner != nil {
		p.flow(p.containerOf(inherited).loose, v)
		p.eachContainer(r.owner, func(c *container) { p.flow(c.loose, v) })
	}
	if r.bare || r.role == unknownName {
		p.flow(r.slot.all, v)
		return v
	}
	// A global named item does not replace every object's item method.
	p.flow(r.slot.property, v)
	p.when(r.owner, document, func() { p.flow(r.slot.all, v) })
	return v
}

// readBuiltIn adds what the viewer may have put under the name.
func (p *position) readBuiltIn(r reference, v *value) {
	if r.owner != nil {
		p.carry(r.owner, v, staged|viewerMade)
		p.when(r.owner, staged, func() { v.opaque = true })
	}
	if r.role == textProperty || r.role == contentProperty {
		p.markIfViewerMade(r, v)
	}
	if r.role == prototype && r.owner != nil {
		p.when(r.owner, builtIn|anything|evaluator|document, func() { p.mark(v, basic) })
	}
	switch {
	case r.role == unknownName:
		p.readUnlisted(r, v)
	case r.bare && r.name == "arguments" && p.fn != nil:
		p.flow(p.argumentsObject(), v)
	case r.bare && r.role.isMethod():
		p.unresolved = append(p.unresolved, func() {
			if !r.slot.defined || r.owner != nil {
				p.mark(v, r.role.traits())
			}
		})
	default:
		v.opaque = !r.bare || r.role == contentProperty
		p.mark(v, r.role.traits())
	}
}

// markIfViewerMade takes a property that is listed as text. The lists go by name
// alone, and on the document or app such a name may be an object: info, display.
func (p *position) markIfViewerMade(r reference, v *value) {
	if r.bare || r.name == "richValue" {
		p.mark(v, viewerMade)
	} else {
		p.when(r.owner, document|viewer, func() { p.mark(v, viewerMade) })
	}
}

func (p *position) readUnlisted(r reference, v *value) {
	if r.owner != nil {
		p.mark(v, text)
		p.carry(r.owner, v, host|builtIn|viewer|returned)
		p.when(r.owner, field, func() { p.mark(v, host) })
		p.when(r.owner, viewer, func() { p.mark(v, unlisted) })
	}
	if r.slot.defined {
		return
	}
	p.unresolved = append(p.unresolved, func() {
		if r.slot.defined {
			return
		}
		if r.bare || !p.isNeverGiven(r.owner) {
			v.opaque = true
		} else {
			p.when(r.owner, text, func() { v.opaque = true })
		}
		if r.bare {
			p.mark(v, text|host|unlisted)
		} else {
			p.when(r.owner, host|field|builtIn, func() { p.mark(v, unlisted) })
		}
	})
}
