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
func (p *place) define(r reference, f functionLiteral) {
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
// hand out, whatever is on the heap.
func (a *analysis) escape(s *slot) {
	if s.escaped {
		return
	}
	s.escaped = true
	fn := a.signatureOf(s)
	a.flow(a.heap, fn.anyParam)
	a.pool(fn.result, a.heap)
	a.mark(s.all, escaped)
	a.when(s.property, function, func() { a.mark(s.property, escaped) })
}

// argumentsObject is an array that shares its elements with the parameters.
func (p *place) argumentsObject() *value {
	if p.fn.list == nil {
		p.fn.list = p.newObject()
		p.addItem(p.fn.list, p.fn.arguments)
		p.flow(p.items(p.fn.list), p.fn.anyParam)
	}
	return p.fn.list
}
