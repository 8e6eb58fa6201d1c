package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Old forms wrap eval around what needs none, as in eval(net * 1.2) or
// eval("font.Times"). Neither gives eval any code to run.

// needlessEval returns the value of such a call.
func (p *position) needlessEval(e *js.CallExpr) (*value, bool) {
	callee, ok := e.X.(*js.Var)
	if !ok || string(callee.Data) != "eval" || len(e.Args.List) != 1 || e.Args.List[0].Rest || p.with != nil {
		return nil, false
	}
	var v *value
	if argument := e.Args.List[0].Value; isArithmetic(argument) {
		v = p.expr(argument)
	} else if property, ok := propertyInString(argument); ok {
		v = p.unknown(text)
		p.reachAnything(v) // its owner is not looked up, so it may be any function
		p.flow(p.read(p.member(p.unknown(text|host), property)), v)
	} else {
		return nil, false
	}
	replaced := p.variable(callee).slot.all // the document may have an eval of its own
	p.reportIf(replaced, text, &runsText, "uses eval", "eval")
	return v, true
}

// isArithmetic reports whether the result is a number, whatever the operands are.
func isArithmetic(e js.IExpr) bool {
	switch e := e.(type) {
	case *js.GroupExpr:
		return isArithmetic(e.X)
	case *js.BinaryExpr:
		return e.Op == js.SubToken || e.Op == js.MulToken || e.Op == js.DivToken || e.Op == js.ModToken ||
			e.Op == js.AddToken && isArithmetic(e.X) && isArithmetic(e.Y)
	}
	_, isNumber := number(e)
	return isNumber
}

var propertyPath = regexp.MustCompile(`^["'](\w+(?:\.\w+)+)["']$`)

// propertyInString returns the b of a literal "a.b" in which no name is on one of our lists.
func propertyInString(e js.IExpr) (property string, ok bool) {
	if !isString(e) {
		return "", false
	}
	match := propertyPath.FindSubmatch(e.(*js.LiteralExpr).Data)
	if match == nil {
		return "", false
	}
	names := strings.Split(string(match[1]), ".")
	return names[len(names)-1], !slices.ContainsFunc(names, func(name string) bool { return roleOf(name) != unknownName })
}

// checkText reports text that is run as code. That is suspicious, and it is
// dangerous if the text was hidden: decoded, or kept elsewhere in the file.
//
// Old forms use eval to turn a field's text into a number, so for a field it takes a
// discarded result to make that dangerous. Nor is it enough that the text comes out of
// an array or object that may hold hidden text: in a large library, nearly all do.
func (c *call) checkText(texts ...*value) {
	c.report(&runsText, "uses "+c.name, c.name)
	for _, v := range texts {
		switch {
		case v.has(directlyStaged) && (c.discarded || v.has(directlyDecoded)) && (!v.has(quoted) || c.trigger.has(unattended)):
			c.report(&stagedCode, "runs text from elsewhere in the document", c.name)
		case v.has(directlyDecoded):
			c.report(&builtCode, "decodes text and runs it", c.name)
		}
	}
}
