package script

import (
	"math"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

// minLarge is above any count of fields or rows, and above the years.
const minLarge = 4096

type loop struct {
	bound *value // large if this loop or an outer one counts that far
}

// enterLoop walks a loop's condition and step, and returns the position of its body.
func (p *position) enterLoop(head ...js.IExpr) *position {
	body := *p
	body.loop, body.inHead = &loop{bound: p.value(0)}, false
	if p.loop != nil {
		p.carry(p.loop.bound, body.loop.bound, large)
	}
	inHead := body
	inHead.inHead = true
	for _, e := range head {
		inHead.expr(e)
	}
	return &body
}

// bounds notes a value that a loop's head counts up to or down from.
func (p *position) bounds(v *value) {
	if p.inHead {
		p.carry(v, p.loop.bound, large)
	}
}

// grows notes that a string or array gets longer here.
func (p *position) grows() {
	if p.loop != nil {
		p.reportIf(p.loop.bound, large, &bulkMemory, "fills memory in a loop of thousands of turns", "")
	}
}

// checkGrowth looks at an assignment of v for the marks of a heap spray.
func (p *position) checkGrowth(e *js.BinaryExpr, v *value) {
	if _, ok := e.X.(*js.IndexExpr); ok && p.loop != nil {
		p.when(v, text, p.grows)
	}
	copies, others := countOperands(e.Y, e.X)
	if e.Op == js.AddEqToken {
		copies++
	}
	if copies > 0 && p.loop != nil {
		p.when(v, quoted|decoded, p.grows)
	}
	// Outside loops, "list += list + item" is a mistake that real forms make.
	if copies > 1 && (others == 0 || p.loop != nil) {
		p.later(func() { p.checkDoubling(v) })
	}
}

func (p *position) checkDoubling(v *value) {
	switch {
	case p.loop != nil && v.has(text) && (p.loop.bound.has(large) || v.has(decoded) && v.has(quoted)):
		p.report(&spray, "doubles a string in a loop", "+=")
	case v.has(quoted | decoded):
		p.report(&bulkMemory, "doubles a string", "+=")
	}
}

// countOperands counts the operands of a concatenation that are, and are not, the target.
func countOperands(e, target js.IExpr) (copies, others int) {
	var operands []js.IExpr
	switch e := e.(type) {
	case *js.GroupExpr:
		operands = []js.IExpr{e.X}
	case *js.BinaryExpr:
		if e.Op == js.AddToken {
			operands = []js.IExpr{e.X, e.Y}
		}
	case *js.CallExpr:
		if owner := concatOwner(e.X); owner != nil && len(e.Args.List) == 1 {
			operands = []js.IExpr{owner, e.Args.List[0].Value}
		}
	}
	if operands == nil && sameReference(e, target) {
		return 1, 0
	} else if operands == nil {
		return 0, 1
	}
	for _, operand := range operands {
		c, o := countOperands(operand, target)
		copies, others = copies+c, others+o
	}
	return copies, others
}

// concatOwner returns the x of x.concat, and of x[name], which may be the same.
func concatOwner(callee js.IExpr) js.IExpr {
	switch method := callee.(type) {
	case *js.DotExpr:
		if method.Y.String() == "concat" {
			return method.X
		}
	case *js.IndexExpr:
		return method.X
	}
	return nil
}

func sameReference(x, y js.IExpr) bool {
	switch x := x.(type) {
	case *js.Var:
		y, ok := y.(*js.Var)
		return ok && string(x.Data) == string(y.Data)
	case *js.LiteralExpr:
		y, ok := y.(*js.LiteralExpr)
		return ok && string(x.Data) == string(y.Data)
	case *js.DotExpr:
		y, ok := y.(*js.DotExpr)
		return ok && x.Y.String() == y.Y.String() && sameReference(x.X, y.X)
	case *js.IndexExpr:
		y, ok := y.(*js.IndexExpr)
		return ok && sameReference(x.X, y.X) && sameReference(x.Y, y.Y)
	}
	return false
}

func sizeOf(e js.IExpr) traits {
	n, ok := number(e)
	if product, isBinary := e.(*js.BinaryExpr); isBinary {
		x, _ := number(product.X)
		y, _ := number(product.Y)
		switch product.Op {
		case js.MulToken:
			n, ok = x*y, true
		case js.LtLtToken:
			n, ok = x*math.Exp2(y), true
		}
	}
	if ok && n >= minLarge {
		return large
	}
	return 0
}

func number(e js.IExpr) (float64, bool) {
	literal, ok := e.(*js.LiteralExpr)
	if !ok || !js.IsNumeric(literal.TokenType) {
		return 0, false
	}
	if literal.TokenType == js.DecimalToken {
		n, _ := strconv.ParseFloat(string(literal.Data), 64) // too large is infinite
		return n, true
	}
	n, _ := strconv.ParseUint(string(literal.Data), 0, 64) // too large is the largest
	return float64(n), true
}
