package script

import "github.com/tdewolff/parse/v2/js"

func (p *position) statements(list []js.IStmt) {
	for _, s := range list {
		p.statement(s)
	}
}

func (p *position) statement(s js.IStmt) {
	switch s := s.(type) {
	case nil, *js.EmptyStmt, *js.BranchStmt, *js.DirectivePrologueStmt, *js.DebuggerStmt, *js.Comment:
	case *js.ExprStmt:
		p.discard(s.Value)
	case *js.VarDecl:
		p.declare(s)
	case *js.FuncDecl:
		p.assign(p.variable(s.Name), s)
	case *js.BlockStmt:
		p.block(s)
	case *js.LabelledStmt:
		p.statement(s.Value)
	case *js.IfStmt:
		p.test(s.Cond)
		p.statement(s.Body)
		p.statement(s.Else)
	case *js.SwitchStmt:
		p.expr(s.Init)
		for _, clause := range s.List {
			p.expr(clause.Cond)
			p.statements(clause.List)
		}
	case *js.ReturnStmt:
		if v := p.expr(s.Value); p.fn != nil {
			p.flow(v, p.fn.result)
		}
	case *js.ThrowStmt:
		p.collect(p.expr(s.Value), p.thrown)
	case *js.TryStmt:
		p.try(s)
	case *js.WithStmt:
		p.inside(p.expr(s.Cond)).statement(s.Body)
	default:
		p.loopStatement(s)
	}
}

func (p *position) loopStatement(s js.IStmt) {
	switch s := s.(type) {
	case *js.WhileStmt:
		p.enterLoop(s.Cond).statement(s.Body)
	case *js.DoWhileStmt:
		p.enterLoop(s.Cond).statement(s.Body)
	case *js.ForStmt:
		p.expr(s.Init)
		p.enterLoop(s.Cond, s.Post).block(s.Body)
	case *js.ForInStmt:
		p.expr(s.Value)
		p.storeIn(s.Init, p.unknown(text|composed))
		p.enterLoop().block(s.Body)
	case *js.ForOfStmt:
		// This was perhaps "for each", which visits named members too.
		p.storeIn(s.Init, p.element(p.expr(s.Value), p.unknown(text)))
		p.enterLoop().block(s.Body)
	default:
		p.notFollowed()
	}
}

// notFollowed refuses the syntax that forms do not use and the graph does not model.
func (p *position) notFollowed() *value {
	p.report(&unreadable, "uses classes, modules, accessors, generators, destructuring or the like", "")
	return p.unknown(text | host)
}

func (p *position) block(b *js.BlockStmt) {
	if b != nil {
		p.statements(b.List)
	}
}

// discard walks an expression that is there for its effect alone.
func (p *position) discard(e js.IExpr) {
	if c, ok := e.(*js.CallExpr); ok {
		p.call(c.X, c.Args.List, true)
	} else if b, ok := e.(*js.BinaryExpr); ok && isAssignment(b) && p.step() {
		p.assignment(b, true)
	} else {
		p.expr(e)
	}
}

func (p *position) declare(d *js.VarDecl) {
	for _, element := range d.List {
		if target, ok := p.target(element.Binding); ok && element.Default != nil {
			p.assign(target, element.Default)
		} else if ok {
			target.slot.defined = true
		}
	}
}

func (p *position) try(s *js.TryStmt) {
	p.block(s.Body)
	if s.Binding != nil {
		p.storeIn(s.Binding, p.thrown)
	}
	p.block(s.Catch)
	p.block(s.Finally)
}

// inside returns the position within a with statement over the object.
func (p *position) inside(object *value) *position {
	inner := *p
	inner.with = p.value(0)
	p.flow(object, inner.with)
	if p.with != nil {
		p.flow(p.with, inner.with)
	}
	return &inner
}
