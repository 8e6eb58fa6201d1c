package script

import "github.com/tdewolff/parse/v2/js"

// A call is one call in a script, with its arguments already walked.
type call struct {
	*position
	reference
	syntax    []js.Arg
	args      []*value
	result    *value
	discarded bool // nobody uses the result
}

func (p *position) construct(e *js.NewExpr) *value {
	var args []js.Arg
	if e.Args != nil {
		args = e.Args.List
	}
	v := p.call(e.X, args, false)
	if name, ok := e.X.(*js.Var); ok && roleOf(string(name.Data)).isMethod() && v.has(containers) {
		return v
	}
	return p.either(v, p.either(p.newObject(), p.unknown(text|returned)))
}

func (p *position) call(callee js.IExpr, args []js.Arg, discarded bool) *value {
	c := &call{position: p, syntax: args, result: p.value(0), discarded: discarded}
	if !p.step() {
		return c.result
	}
	var named bool
	c.reference, named = p.reference(callee)
	for _, arg := range args {
		if arg.Rest {
			return p.notFollowed()
		}
		if len(c.args) == 1 && c.name == "replace" && !c.bare && c.owner != nil {
			c.args = append(c.args, c.replacer(arg.Value))
		} else {
			c.args = append(c.args, p.expr(arg.Value))
		}
	}
	switch {
	case !named:
		c.invoke(p.expr(callee))
	case c.key != nil:
		c.dispatchByKey()
	default:
		c.dispatch()
	}
	return c.result
}

func (c *call) dispatch() {
	if c.slot != nil {
		c.bind()
	}
	if !c.role.isCallable() {
		c.invoke(c.callee())
		return
	}
	replacement := c.fetch(c.reference)
	c.follow(replacement)
	c.callListed()
	c.noteChoice(replacement)
	c.unknownCalls = append(c.unknownCalls, func() {
		if replacement.has(unlisted) {
			c.unknownCall(replacement)
		}
	})
}

// callee is what may stand under a name that is not a known function.
func (c *call) callee() *value {
	v := c.fetch(c.reference)
	if c.shared {
		c.readBuiltIn(c.reference, v)
	}
	return v
}

// bind passes the arguments to the document's functions of this name.
func (c *call) bind() {
	c.when(c.slot.all, function, func() {
		fn := c.signatureOf(c.slot)
		c.giveReceiver(c.owner)
		for i, arg := range c.args {
			c.flow(arg, c.param(fn, i))
		}
		c.flow(fn.result, c.result)
	})
}

// invoke is a call that is recognised only if the callee is a function of the
// document, or an alias of one on the allow-list.
func (c *call) invoke(callee *value) {
	c.follow(callee)
	c.unknownCalls = append(c.unknownCalls, func() {
		if !callee.has(function) || callee.has(unlisted) {
			c.unknownCall(callee)
		}
	})
}

func (c *call) unknownCall(callee *value) {
	name := c.name
	if name == "" {
		name = "a function"
	}
	c.result.opaque = true
	if c.isMistyped() {
		c.derive(returned)
		c.later(func() {
			if !c.isMistyped() {
				c.doubt("calls "+name+", which is not on the allow-list", name)
			}
		})
		return
	}
	c.mark(c.result, text|host)
	for _, arg := range c.args { // like Object.values(app), it may hand out any member of its argument
		c.when(arg, document|viewer, func() { c.reachAnything(c.result) })
	}
	if callee.has(evaluator|anything|computed|guarded) && c.name == "" {
		return // follow reports a graver finding
	}
	detail := "calls " + name + ", which is not on the allow-list"
	if callee.has(viewer) || c.owner != nil && c.owner.has(document) && len(c.args) > 0 {
		c.report(&riskyAPI, detail, c.name)
	}
	for _, arg := range c.args {
		c.reportIf(arg, decoded|anything, &riskyAPI, "passes decoded or computed data to "+name, c.name)
	}
	c.later(func() {
		if !c.callsDeletedHelper() {
			c.doubt(detail, c.name)
		}
	})
}

// follow judges the functions that the document may have stored under the callee's name.
func (c *call) follow(callee *value) {
	c.when(callee, escaped, func() {
		c.giveReceiver(c.owner)
		c.flow(c.handedAround, c.result)
		for _, arg := range c.args {
			c.collect(arg, c.handedAround)
		}
	})
	c.when(callee, borrowed, c.anyMethod)
	c.later(func() {
		switch {
		case callee.has(concealed):
			c.report(&builtCode, "calls a function by a decoded name", "[")
		case callee.has(evaluator):
			c.checkText(c.args...)
		case callee.has(anything | computed | receiver):
			c.report(&computedCall, "calls a function by a computed name", "[")
		case callee.has(guarded):
			c.report(&computedCall, "calls a guarded function under another name", c.name)
		}
	})
}

// anyMethod models a call that could be of any method on the allow-list.
func (c *call) anyMethod() {
	c.derive(host)
	c.returnCallbackResults()
	if c.owner != nil {
		c.exchange(c.owner)
	}
	for _, arg := range c.args {
		c.checkCallback(arg)
	}
}

// exchange lets the items of an array go to escaped functions, and come back.
func (p *position) exchange(array *value) {
	p.collect(p.items(array), p.handedAround)
	p.collect(array, p.handedAround)
	p.addItem(array, p.handedAround)
}

// checkCallback judges a value that the viewer may call.
func (p *position) checkCallback(v *value) {
	p.mayCall(v)
	p.when(v, function, func() {
		p.mark(p.handedAround, returned) // what the viewer passes to it
		p.giveReceiver(p.handedAround)
	})
	p.later(func() {
		switch {
		case v.has(anything | evaluator | guarded | receiver):
			p.report(&computedCall, "passes a computed or guarded function as a callback", "")
		case v.has(unlisted):
			p.doubt("passes an unknown member as a callback", "")
		}
	})
}
