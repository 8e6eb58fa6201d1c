package script

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// assign stores an expression. A function written in place is bound to the
// name, so that calls by that name are followed exactly.
func (p *position) assign(r reference, e js.IExpr) {
	if literal, ok := asFunction(e); ok && r.slot != nil {
		p.define(r, literal)
		p.store(r, p.value(text|host|function))
		return
	}
	p.store(r, p.expr(e))
}

func (p *position) assignment(e *js.BinaryExpr, discarded bool) *value {
	target, ok := p.target(e.X)
	if !ok {
		return p.value(0)
	}
	var v *value
	switch _, isFunction := asFunction(e.Y); {
	case e.Op == js.AddEqToken:
		v = p.add(p.read(target), p.expr(e.Y))
	case isFunction && discarded:
		p.assign(target, e.Y)
		return p.value(0)
	case copiesMember(e) && discarded && target.key != nil && p.with == nil:
		source, _ := p.reference(e.Y)
		v = p.copyMember(target, source.owner)
		p.checkGrowth(e, v)
		return v
	default:
		v = p.expr(e.Y)
	}
	p.store(target, v)
	p.checkGrowth(e, v)
	if e.Op != js.EqToken && e.Op != js.AddEqToken { // a ||= b
		return p.either(v, p.read(target))
	}
	return v
}

// copiesMember matches a[k] = b[k], where b is too plain to change k.
func copiesMember(e *js.BinaryExpr) bool {
	to, isIndexed := e.X.(*js.IndexExpr)
	from, ok := e.Y.(*js.IndexExpr)
	return isIndexed && ok && sameReference(to.Y, from.Y) && sameReference(from.X, from.X)
}

// storeNumber notes that arithmetic may have replaced a variable's text. Any
// property may be a number anyway.
func (p *position) storeNumber(e js.IExpr) {
	switch e := e.(type) {
	case *js.GroupExpr:
		p.storeNumber(e.X)
	case *js.Var:
		if r := p.variable(e); !r.shared {
			p.flow(p.value(0), r.slot.all)
		}
	}
}

func (p *position) storeIn(e js.INode, v *value) {
	if target, ok := p.target(e); ok {
		p.store(target, v)
	}
}

func (p *position) store(r reference, v *value) {
	if r.key != nil {
		p.storeElement(r, v)
		return
	}
	r.slot.defined = true
	if r.name == "value" && r.owner != nil && !r.bare {
		v = p.fieldValue(r.owner, v)
	}
	p.flow(v, r.slot.all)
	if r.shared && r.role.isMethod() && strings.HasPrefix(r.name, "AF") { // Acrobat's helpers call one another by name
		p.checkCallback(v)
	}
	if r.owner == nil {
		return
	}
	p.flow(v, r.slot.property)
	p.addNamed(r.owner, v)
	switch {
	case r.name == "href":
		p.later(func() { p.checkPaths("an image", v) })
	case r.role == implicitMethod:
		p.checkCallback(v)
	case !isName(r.name): // as in {0: x}
		p.addItem(r.owner, v)
	case r.role == prototype:
		p.inherit(v)
	}
}

// fieldValue is what owner.value gives back. A field turns v into text, so
// only text is passed on. Otherwise, after one field.value = table[key], the value
// of every field would seem to be a possible function.
func (p *position) fieldValue(owner, v *value) *value {
	kept := p.unknown(0)
	p.carry(v, kept, text|origins&^direct)
	p.when(owner, containers&^field, func() { p.flow(v, kept) })
	return kept
}
