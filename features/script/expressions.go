package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// expr walks an expression, which may be absent, and returns its value.
func (p *position) expr(e js.IExpr) *value {
	if e == nil || !p.step() {
		return p.value(0)
	}
	switch e := e.(type) {
	case *js.LiteralExpr:
		return p.literal(e)
	case *js.Var, *js.DotExpr, *js.IndexExpr:
		if v, ok := p.pick(e); ok {
			return v
		}
		r, _ := p.reference(e)
		return p.read(r)
	case *js.CallExpr:
		if v, ok := p.copyOfArguments(e); ok {
			return v
		}
		if v, ok := p.needlessEval(e); ok {
			return v
		}
		return p.call(e.X, e.Args.List, false)
	case *js.NewExpr:
		return p.construct(e)
	case *js.BinaryExpr:
		return p.binary(e)
	case *js.UnaryExpr:
		return p.unary(e)
	case *js.GroupExpr:
		return p.expr(e.X)
	case *js.CondExpr:
		p.test(e.Cond)
		return p.either(p.expr(e.X), p.expr(e.Y))
	case *js.CommaExpr:
		return p.sequence(e.List)
	case *js.ArrayExpr:
		return p.array(e)
	case *js.ObjectExpr:
		return p.objectLiteral(e)
	case *js.TemplateExpr:
		return p.template(e)
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
		anonymous := reference{slot: p.newSlot()}
		p.assign(anonymous, e)
		return p.read(anonymous)
	case *js.VarDecl:
		p.declare(e)
		return p.value(0)
	}
	return p.notFollowed()
}

// test walks an expression whose value is only asked whether it exists. A member
// that is looked up for that goes nowhere.
func (p *position) test(e js.IExpr) {
	if index, ok := e.(*js.IndexExpr); ok && p.step() {
		if r, _ := p.reference(index); r.key == nil {
			p.read(r)
		}
	} else {
		p.expr(e)
	}
}

func (p *position) either(x, y *value) *value {
	v := p.value(0)
	p.flow(x, v)
	p.flow(y, v)
	return v
}

func (p *position) sequence(list []js.IExpr) (last *value) {
	for _, e := range list {
		last = p.expr(e)
	}
	return last
}

func (p *position) unary(e *js.UnaryExpr) *value {
	switch e.Op {
	case js.TypeofToken:
		p.test(e.X)
		return p.unknown(text)
	case js.NotToken:
		p.test(e.X)
		return p.value(0)
	}
	x := p.expr(e.X)
	switch e.Op {
	case js.AwaitToken:
		return p.notFollowed()
	case js.PreDecrToken, js.PostDecrToken:
		p.bounds(x)
		p.storeNumber(e.X)
	case js.PreIncrToken, js.PostIncrToken:
		p.storeNumber(e.X)
	}
	return p.value(0)
}

func (p *position) binary(e *js.BinaryExpr) *value {
	if isAssignment(e) {
		return p.assignment(e, false)
	}
	x, y := p.expr(e.X), p.expr(e.Y)
	switch e.Op {
	case js.AddToken:
		return p.add(x, y)
	case js.AndToken, js.OrToken, js.NullishToken:
		return p.either(x, y)
	case js.LtToken, js.LtEqToken, js.NotEqToken:
		p.bounds(y)
	case js.GtToken, js.GtEqToken:
		p.bounds(x)
	case js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken, js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken,
		js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken:
		p.storeNumber(e.X)
	case js.SubToken, js.MulToken, js.DivToken, js.LtLtToken:
		v := p.value(sizeOf(e))
		p.carry(x, v, large)
		return v
	}
	return p.value(0)
}

// isAssignment leaves out the operators that can only store a number.
func isAssignment(e *js.BinaryExpr) bool {
	switch e.Op {
	case js.EqToken, js.AddEqToken, js.AndEqToken, js.OrEqToken, js.NullishEqToken:
		return true
	}
	return false
}

// add is a sum or a concatenation.
func (p *position) add(x, y *value) *value {
	const maxFolded = 256 // keeps a chain of literals linear
	v := p.value(composed)
	if x.isConstant && y.isConstant && len(x.constant)+len(y.constant) <= maxFolded {
		v.constant, v.isConstant = x.constant+y.constant, true
		if splitsWord(x.constant, y.constant) {
			v.traits |= decoded
		}
	}
	v.left, v.right = x, y
	p.carry(x, v, text|origins|large)
	p.carry(y, v, text|origins|large)
	return v
}

func (p *position) template(e *js.TemplateExpr) *value {
	if e.Tag != nil {
		return p.notFollowed()
	}
	v := p.constant("")
	for _, part := range e.List {
		piece := p.stringLiteral(part.Value[1 : len(part.Value)-len("${")])
		v = p.add(p.add(v, piece), p.expr(part.Expr))
	}
	return p.add(v, p.stringLiteral(e.Tail[1:len(e.Tail)-1]))
}

func (p *position) array(e *js.ArrayExpr) *value {
	var v *value
	if len(e.List) > 0 && isTableLiteral(e.List[0].Value) {
		v = p.unknown(text | rows)
	} else {
		v = p.literalObject(isTableLiteral(e), p.newObject)
	}
	for _, element := range e.List {
		if element.Spread {
			return p.notFollowed()
		}
		item := p.expr(element.Value)
		p.addItem(v, item)
		p.carry(item, v, origins)
	}
	return v
}

func (p *position) objectLiteral(e *js.ObjectExpr) *value {
	hasMethods := slices.ContainsFunc(e.List, func(property js.Property) bool {
		_, ok := asFunction(property.Value)
		return ok
	})
	v := p.literalObject(len(e.List) > 0 && isPlainData(e.List[0].Value) && !hasMethods, p.newRecord)
	for _, property := range e.List {
		name := property.Name
		if method, ok := property.Value.(*js.MethodDecl); ok {
			name = &method.Name.PropertyName
		}
		if name == nil || name.Computed != nil || property.Init != nil {
			return p.notFollowed()
		}
		p.assign(p.member(v, propertyName(name)), property.Value)
	}
	return v
}

func (p *position) literalObject(isTable bool, otherwise func() *value) *value {
	if isTable {
		return p.unknown(text | table)
	}
	return otherwise()
}

func isTableLiteral(e js.IExpr) bool {
	array, ok := e.(*js.ArrayExpr)
	return ok && len(array.List) > 0 && isPlainData(array.List[0].Value)
}

func isPlainData(e js.IExpr) bool {
	literal, ok := e.(*js.LiteralExpr)
	return ok && literal.TokenType != js.ThisToken
}

func propertyName(name *js.PropertyName) string {
	written := name.Literal.Data
	if name.Literal.TokenType == js.StringToken {
		written = written[1 : len(written)-1]
	}
	plain, _ := unquote(string(written))
	return plain
}
