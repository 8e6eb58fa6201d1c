package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// Some strings are computed, and yet can only be one of a few that the script
// writes out: a method's name taken from a list, or the key of a registry.

const (
	maxChoices  = 64      // different strings
	maxFollowed = 1 << 14 // values on the way to them
)

// leaves returns the values that v may be, as far back as they were passed on
// unchanged, and whether it may also be a number. It returns nil if there are
// too many to follow.
func (p *position) leaves(v *value) (found []*value, orNumber bool) {
	found, seen := []*value{}, map[*value]bool{}
	for pending := []*value{v}; len(pending) > 0; {
		v, pending = pending[len(pending)-1], pending[:len(pending)-1]
		switch {
		case len(seen) > maxFollowed || !p.step():
			return nil, true
		case seen[v]:
		case !v.has(text):
			orNumber = true
		case v.isConstant || v.opaque || v.left != nil:
			found = append(found, v)
		case !p.spend(len(v.sources) / bytesPerStep):
			return nil, true
		default:
			pending = append(pending, v.sources...)
		}
		seen[v] = true
	}
	return found, orNumber
}

// fixedNames returns the names that the key may be, if each is written out in the
// scripts and is a method of the language or a function of the document. A key that
// may be an object is not fixed, since an object can turn into any text.
// No form has a reason to hide the name of a viewer's function in a variable.
func (c *call) fixedNames() (names []string, fixed bool) {
	leaves, _ := c.leaves(c.key)
	if leaves == nil || !c.key.has(text) || c.key.has(containers|decoded|staged) {
		return nil, false
	}
	for _, leaf := range leaves {
		if !leaf.isConstant || leaf.left != nil || !isName(leaf.constant) {
			return nil, false
		}
		s := c.slotNamed(leaf.constant)
		own := s.role == unknownName && !c.owner.has(document|viewer) && (s.property.has(function) || c.findsNothing(leaf.constant))
		if !own && !languageRole(leaf.constant).isMethod() {
			return nil, false
		}
		names = append(names, leaf.constant)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return names, len(names) <= maxChoices
}

// dispatchByKey judges owner[key](). Where the key is one of a few fixed names,
// that is a call of each. The call may itself bring more text to the key, so the
// names are checked again at the end.
func (c *call) dispatchByKey() {
	c.keyedCalls = append(c.keyedCalls, func() {
		names, fixed := c.fixedNames()
		if !fixed {
			c.dispatch()
			return
		}
		for _, name := range names {
			named := *c
			named.reference, named.result = c.member(c.owner, name), c.value(0)
			if named.role == unknownName && c.findsNothing(name) {
				named.follow(named.fetch(named.reference))
				c.reportIf(c.owner, active|containers&^records, &computedCall, "calls a function by a computed name", "[")
			} else {
				named.dispatch()
			}
			c.flow(named.result, c.result)
		}
		c.follow(c.slotNamed("undefined").property) // the name past the end of a list
		_, orNumber := c.leaves(c.key)
		if orNumber {
			c.follow(c.items(c.owner))
		}
		c.later(func() {
			namesNow, stillFixed := c.fixedNames()
			if _, numberNow := c.leaves(c.key); !stillFixed || numberNow != orNumber || !slices.Equal(namesNow, names) {
				c.report(&computedCall, "calls a function by a computed name", "[")
			}
		})
	})
}

// findsNothing reports whether the owner is a plain object that nobody gives a
// member of this name, like a registry without that entry. Old engines give every
// object "watch".
func (c *call) findsNothing(name string) bool {
	return c.owner.has(records) && !c.owner.has(active|containers&^records) && !c.slotNamed(name).defined &&
		name != "watch" && !c.mayBorrowMethods()
}

// mayBorrowMethods reports whether the owner may have been given a viewer's object
// as its prototype, by the name __proto__ or by a computed key. It is also true
// of an array that holds such an object, which methods like "at" hand out.
func (c *call) mayBorrowMethods() bool {
	return c.named["__proto__"] != nil || c.items(c.owner).has(active|host)
}

// pick returns the value of ["a", "b"][i], which no other code can change. An
// index that is text, or past the end, finds what all arrays inherit.
func (p *position) pick(expression js.IExpr) (*value, bool) {
	e, ok := expression.(*js.IndexExpr)
	if !ok {
		return nil, false
	}
	list, ok := e.X.(*js.ArrayExpr)
	if !ok || len(list.List) > maxChoices || slices.ContainsFunc(list.List, func(item js.Element) bool { return item.Spread || !isString(item.Value) }) {
		return nil, false
	}
	v, key := p.value(0), p.expr(e.Y)
	for _, item := range list.List {
		p.flow(p.expr(item.Value), v)
	}
	inherit := func() { p.flow(p.element(p.unknown(text|table), key), v) }
	p.when(key, text, inherit)
	p.when(p.extended, basic|computed|anything, inherit)
	return v, true
}

func isString(e js.IExpr) bool {
	literal, ok := e.(*js.LiteralExpr)
	return ok && literal.TokenType == js.StringToken
}
