package script

import "github.com/tdewolff/parse/v2/js"

// maxParams is how many parameters are followed one by one.
const maxParams = 16

// A signature joins the calls of a name to the functions of that name.
type signature struct {
	params    []*value
	anyParam  *value // reaches every parameter
	arguments *value // every argument
	list      *value // the arguments object, if it is used
	result    *value
}

func (a *analysis) signatureOf(s *slot) *signature {
	if s.fn == nil {
		s.fn = &signature{anyParam: a.value(0), arguments: a.value(0), result: a.value(0)}
		s.fn.anyParam.isAnyParam = true
		a.flow(s.fn.anyParam, s.fn.arguments)
	}
	return s.fn
}

func (a *analysis) param(fn *signature, i int) *value {
	i = min(i, maxParams)
	for len(fn.params) <= i {
		v := a.value(0)
		a.flow(fn.anyParam, v)
		a.flow(v, fn.arguments)
		fn.params = append(fn.params, v)
	}
	return fn.params[i]
}

// isNeverGiven reports whether v is a parameter that no call fills, as in a
// library that the document does not use.
func (p *position) isNeverGiven(v *value) bool {
	const mostSteps = 32
	pending := []*value{v}
	for i := 0; i < len(pending); i++ {
		v := pending[i]
		if v.has(text) || len(v.sources) == 0 && !v.isAnyParam || len(pending)+len(v.sources) > mostSteps {
			return false
		}
		pending = append(pending, v.sources...)
	}
	return true
}

type functionLiteral struct {
	name    *js.Var
	params  js.Params
	body    *js.BlockStmt
	unusual bool
}

func asFunction(e js.IExpr) (functionLiteral, bool) {
	switch f := e.(type) {
	case *js.FuncDecl:
		return functionLiteral{f.Name, f.Params, &f.Body, f.Async || f.Generator}, true
	case *js.ArrowFunc:
		return functionLiteral{nil, f.Params, &f.Body, f.Async}, true
	case *js.MethodDecl:
		return functionLiteral{nil, f.Params, &f.Body, f.Async || f.Generator || f.Get || f.Set}, true
	}
	return functionLiteral{}, false
}

// define walks a function that is bound to r. It runs unattended if such code
// mentions its name, or if the viewer itself may call that name.
func (p *position) define(r reference, f functionLiteral) {
	if f.unusual || f.params.Rest != nil || !p.step() {
		p.notFollowed()
		return
	}
	inner := *p
	inner.fn, inner.trigger, inner.loop, inner.inHead = p.signatureOf(r.slot), p.value(0), nil, false
	p.carry(r.slot.all, inner.trigger, unattended)
	if r.owner != nil {
		p.eachContainer(r.owner, func(c *container) {
			p.carry(c.probed, inner.trigger, unattended)
			p.when(c.probed, escaped, func() { p.escape(r.slot) })
		})
	}
	if r.role.isMethod() || !isName(r.name) {
		p.carry(p.trigger, inner.trigger, unattended)
		p.escape(r.slot)
	}
	if f.name != nil && f.name.Decl == js.ExprDecl && f.name.Uses > 1 {
		p.escape(r.slot)
		inner.store(inner.variable(f.name), p.value(text|host|function|escaped))
	}
	for i, param := range f.params.List {
		inner.storeIn(param.Binding, p.param(inner.fn, i))
		if param.Default != nil {
			inner.storeIn(param.Binding, inner.expr(param.Default))
		}
	}
	inner.block(f.body)
}

// escape gives up following a function's callers: it may be given, and may
// hand out, whatever is handed around among such functions.
func (a *analysis) escape(s *slot) {
	if s.escaped {
		return
	}
	s.escaped = true
	fn := a.signatureOf(s)
	a.flow(a.handedAround, fn.anyParam)
	a.collect(fn.result, a.handedAround)
	a.mark(s.all, escaped)
	a.when(s.property, function, func() { a.mark(s.property, escaped) })
}

// argumentsObject is an array that shares its elements with the parameters.
func (p *position) argumentsObject() *value {
	if p.fn.list == nil {
		p.fn.list = p.newObject()
		p.addItem(p.fn.list, p.fn.arguments)
		p.flow(p.items(p.fn.list), p.fn.anyParam)
	}
	return p.fn.list
}

// giveReceiver notes a value, if any, that a function of the document gets as "this".
func (a *analysis) giveReceiver(v *value) {
	if v != nil {
		a.carry(v, a.receivers, basic|computed|anything)
	}
}

// replacer walks the second argument of replace. A function that is named there
// gets pieces of text and its result becomes text, so it need not escape, unless
// the document has a replace of its own.
func (c *call) replacer(e js.IExpr) *value {
	name, ok := e.(*js.Var)
	if !ok || c.with != nil {
		return c.expr(e)
	}
	r := c.variable(name)
	if r.shared {
		return c.read(r)
	}
	held, v := c.fetch(r), c.unknown(0)
	c.carry(held, v, data&^function)
	c.when(held, function, func() {
		fn, pieces := c.signatureOf(r.slot), c.unknown(text|returned)
		c.carry(c.owner, pieces, origins)
		c.flow(pieces, fn.anyParam)
		c.carry(fn.result, v, origins)
	})
	asValue := func() { c.flow(c.read(r), v) }
	c.when(held, escaped, asValue)
	c.when(c.fetch(c.reference), function, asValue)
	c.when(c.fetch(c.member(c.args[0], "replace")), function, asValue) // a pattern may bring one too
	return v
}

// copyOfArguments returns the value of Array.prototype.slice.call(arguments).
// Unlike the arguments object, the copy cannot change the parameters.
func (p *position) copyOfArguments(e *js.CallExpr) (*value, bool) {
	const idiom = "(((Array.prototype).slice).call)"
	args := e.Args.List
	outer, _ := e.X.(*js.DotExpr)
	if p.fn == nil || p.with != nil || outer == nil || len(args) == 0 || len(args) > 2 || !sameReference(outer, outer) || outer.String() != idiom {
		return nil, false
	}
	if list, ok := args[0].Value.(*js.Var); !ok || args[0].Rest || string(list.Data) != "arguments" || !p.variable(list).shared {
		return nil, false
	}
	if len(args) == 2 {
		if _, ok := number(args[1].Value); !ok {
			return nil, false
		}
	}
	v := p.newObject()
	p.addItem(v, p.fn.arguments)
	// If the document has put something else under one of the names, it is an ordinary call.
	slice, _ := p.reference(outer.X)
	replaced := p.either(p.fetch(slice), p.fetch(p.member(p.readLocally(slice), "call")))
	p.flow(p.slotNamed("arguments").all, replaced)
	p.when(replaced, text, func() { p.flow(p.call(e.X, args, false), v) })
	return v, true
}
