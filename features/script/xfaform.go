package script

import (
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/finding"
	"pdfverdict/features/script/xfa"
)

// JudgeXFA judges an XFA form, given as its packets joined in order.
func JudgeXFA(xml []byte, object int) Result {
	a := newAnalysis()
	a.xfa = true
	xfa.Read(xml, xfaForm{a, object})
	return a.finish()
}

// An xfaForm is the [xfa.Visitor] that judges each part of a form.
type xfaForm struct {
	analysis *analysis
	object   int
}

func (f xfaForm) at(source string, on xfa.Activity) *position {
	if on == xfa.Automatic {
		return f.analysis.at(source, f.object, f.analysis.automatic)
	}
	return f.analysis.at(source, f.object, f.analysis.event(string(on)))
}

func (f xfaForm) JavaScript(source string, on xfa.Activity) { f.at(source, on).javaScript() }

func (f xfaForm) FormCalc(source string, on xfa.Activity) {
	// A source is judged only once. The blank makes this one differ from the same text judged as JavaScript.
	f.at(" "+source, on).formCalc()
}

func (f xfaForm) Submit(target string, on xfa.Activity) {
	if p := f.at(target, on); target != "" && p.step() {
		v := p.constant(target)
		p.later(func() { p.checkAddress("submit", v) })
	}
}

func (f xfaForm) WebService(markup string, on xfa.Activity) {
	p := f.at(markup, on)
	p.reportIf(p.trigger, unattended, &network, "calls a web service without a click", "")
}

func (f xfaForm) NodePath(path string) { f.at(path, xfa.Automatic).checkNodePath(path) }

func (f xfaForm) Resource(target string) {
	switch to := address.ParsePath(target); {
	case to.RemoteShare():
		f.Fault(&remotePath, "refers to a file on a remote Windows share", target)
	case !to.Share() && address.Parse(target).Host != "":
		f.Link(target)
	}
}

func (f xfaForm) Link(url string) { f.analysis.link(url) }

func (f xfaForm) File(data []byte) { f.analysis.outcome.Files = append(f.analysis.outcome.Files, data) }

func (f xfaForm) Fault(kind *finding.Kind, detail, markup string) {
	f.at(markup, xfa.Automatic).report(kind, detail, "")
}

func (p *position) formCalc() {
	if !p.admit() {
		return
	}
	script := p.readFormCalc(p.source)
	if script.StrayEscape {
		p.report(&unreadable, "FormCalc has an escape outside its strings", `\`)
	}
	for _, c := range script.Calls {
		p.formCalcCall(c)
	}
}

func (p *position) readFormCalc(source string) xfa.FormCalc {
	script := xfa.ReadFormCalc(source)
	if script.TooLong {
		p.report(&unreadable, "FormCalc holds too many expressions", "")
	}
	if !p.spend(script.Tokens) {
		script.Calls = nil
	}
	return script
}

func (p *position) formCalcCall(c xfa.Call) {
	switch c.Effect {
	case xfa.Calculates:
	case xfa.Requests:
		p.report(&network, "FormCalc calls "+c.Name, c.Name)
		target := p.formCalcArgument(c.Argument)
		p.later(func() { p.checkAddress(c.Name, target) })
	case xfa.Evaluates:
		p.report(&runsText, "FormCalc calls "+c.Name, c.Name)
	case xfa.Doubles:
		p.report(&bulkMemory, "FormCalc doubles a string", c.Name)
	case xfa.MakesSpaces:
		p.report(&bulkMemory, "FormCalc asks for thousands of spaces", c.Name)
	case xfa.CallsDeclared:
		if roleOf(c.Name) > implicitMethod {
			p.formCalcMethod(c)
		}
	case xfa.CallsMethod:
		p.formCalcMethod(c)
	}
}

// formCalcMethod judges a call into the object model, which FormCalc shares with JavaScript.
func (p *position) formCalcMethod(method xfa.Call) {
	c := &call{position: p, reference: p.member(p.unknown(text|host), method.Name), result: p.value(0)}
	if method.Argument != nil {
		c.args = []*value{p.formCalcArgument(method.Argument)}
	}
	if c.role == decoder { // FormCalc has no unescape, and this call has no syntax tree to check
		c.role = textMethod
	}
	c.dispatch()
}

func (p *position) formCalcArgument(argument *xfa.Argument) *value {
	switch {
	case argument != nil && argument.Complete:
		return p.constant(argument.Start)
	case argument != nil && argument.Start != "":
		return p.add(p.constant(argument.Start), p.unknown(text))
	}
	return p.unknown(text)
}

// checkNodePath looks into a path such as a.[b > 1], whose brackets hold
// FormCalc, and whose parentheses hold JavaScript.
func (p *position) checkNodePath(path string) {
	if !strings.Contains(path, ".[") && !strings.Contains(path, ".(") {
		return
	}
	for _, c := range p.readFormCalc(path).Calls {
		if xfa.RequestsOrEvaluates(c.Name) || roleOf(c.Name) > forwarder {
			p.report(&runsText, "calls "+c.Name+" inside a node path", c.Name)
		}
	}
}
