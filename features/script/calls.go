package script

import "github.com/tdewolff/parse/v2/js"

// A call is one call in a script, with its arguments already walked.
type call struct {
	*place
	reference
	syntax    []js.Arg
	args      []*value
	result    *value
	discarded bool // nobody uses the result
}

func (p *place) construct(e *js.NewExpr) *value {
	var args []js.Arg
	if e.Args != nil {
		args = e.Args.List
	}
	v := p.call(e.X, args, false)
	p.mark(v, text)
	return v
}

func (p *place) call(callee js.IExpr, args []js.Arg, discarded bool) *value {
	c := &call{place: p, syntax: args, result: p.value(0), discarded: discarded}
	if !p.step() {
		return c.result
	}
	var named bool
	c.reference, named = p.reference(callee)
	for _, arg := range args {
		if arg.Rest {
			return p.notFollowed()
		}
		c.args = append(c.args, p.expr(arg.Value))
	}
	if named {
		c.dispatch()
	} else {
		c.invoke(p.expr(callee))
	}
	return c.result
}

func (c *call) dispatch() {
	if c.slot != nil {
		c.bind()
	}
	if c.role.isCallable() {
		c.follow(c.fetch(c.reference))
		c.builtIn()
	} else {
		c.invoke(c.callee())
	}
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
	c.mark(c.result, text|host|anything)
	if callee.has(evaluator|anything|computed|guarded) && c.name == "" {
		return // follow has said more
	}
	detail := "calls " + name + ", which is not on the allow-list"
	if callee.has(viewer) || c.owner != nil && c.owner.has(document) && len(c.args) > 0 {
		c.report(&riskyAPI, detail, c.name)
	}
	for _, arg := range c.args {
		c.reportIf(arg, decoded|anything, &riskyAPI, "passes decoded or computed data to "+name, c.name)
	}
	c.later(func() {
		if !c.isLeftOver() {
			c.doubt(detail, c.name)
		}
	})
}

// isLeftOver reports a call of a helper that has been deleted, as many tax
// forms have. It throws an error. Were it a function of the viewer after all,
// it would be given nothing, and only when the user acts.
func (c *call) isLeftOver() bool {
	return c.bare && c.owner == nil && c.role == unknownName && !c.slot.defined && !c.looseGlobals.has(text) &&
		len(c.args) == 0 && c.discarded && !c.trigger.has(unattended)
}

// follow judges what the document may have put in the callee's place.
func (c *call) follow(callee *value) {
	c.when(callee, escaped, func() {
		c.flow(c.heap, c.result)
		c.mark(c.result, host)
		for _, arg := range c.args {
			c.pool(arg, c.heap)
			c.checkCallback(arg) // the callee could be Array's map
		}
	})
	c.later(func() {
		switch {
		case callee.has(concealed):
			c.report(&builtCode, "calls a function by a decoded name", "[")
		case callee.has(evaluator):
			c.checkText(c.args...)
		case callee.has(anything | computed | document):
			c.report(&computedCall, "calls a function by a computed name", "[")
		case callee.has(guarded):
			c.report(&computedCall, "calls a guarded function under another name", c.name)
		}
		// A method on the allow-list may have been swapped for one that takes a callback.
		for _, arg := range c.args {
			if c.smuggled.has(computed) && arg.has(anything) && c.role != unknownName {
				c.report(&computedCall, "passes a computed member to a method that may have been replaced", c.name)
			}
		}
	})
}

// checkCallback judges a value that the viewer may call.
func (p *place) checkCallback(v *value) {
	p.when(v, computed, p.escapeAll)
	p.later(func() {
		switch {
		case v.has(anything | evaluator | guarded | document):
			p.report(&computedCall, "passes a computed or guarded function as a callback", "")
		case v.has(unlisted):
			p.doubt("passes an unknown member as a callback", "")
		}
	})
}

// builtIn models a function that is on one of the lists.
func (c *call) builtIn() {
	switch c.role {
	case numberMethod:
	case textMethod, implicitMethod:
		c.derive(0)
	case decoder:
		c.derive(decoded)
		c.checkCharacterCodes()
	case contentMethod:
		c.derive(staged | host)
	case formMethod:
		c.derive(host)
	case containerMethod:
		c.container()
	case forwarder:
		c.forward()
	default:
		c.derive(host)
		c.guard()
	}
	c.checkArguments()
}

// derive makes the result a new value that keeps the origins of its inputs.
func (c *call) derive(t traits) {
	c.result.opaque = true
	c.mark(c.result, text|t)
	if c.role == formMethod {
		return
	}
	fromArguments := origins
	if c.owner != nil {
		c.carry(c.owner, c.result, origins)
		fromArguments &^= quoted // a pattern or separator
	}
	for _, arg := range c.args {
		c.carry(arg, c.result, fromArguments)
	}
}

func (c *call) container() {
	c.derive(0)
	if c.owner != nil { // a constructor's result is a fresh array
		c.flow(c.heap, c.result)
		c.carry(c.owner, c.result, host|document|viewer)
	}
	for _, arg := range c.args {
		c.pool(arg, c.heap)
	}
}

// forward models call, apply and bind, which call their owner.
func (c *call) forward() {
	if c.owner == nil {
		c.invoke(c.slot.all)
		return
	}
	if c.name == "apply" {
		c.args = append(c.args, c.heap)
	}
	if len(c.args) > 0 {
		// The first argument becomes "this", which is never taken for harmless.
		c.pool(c.args[0], c.heap)
		c.args = c.args[1:]
	}
	if c.name == "bind" {
		c.mark(c.result, function|escaped)
	}
	c.invoke(c.owner)
}

// checkArguments holds what is particular to single functions on the allow-list.
func (c *call) checkArguments() {
	switch c.name {
	case "replace", "replaceAll", "parse", "stringify":
		c.checkCallback(c.arg(1))
	case "sort", "map", "forEach", "filter", "some", "every", "reduce", "reduceRight", "find", "findIndex":
		c.checkCallback(c.arg(0))
	case "encodeURI", "String", "Object":
		c.result.opaque = false
		c.flow(c.arg(0), c.result)
	case "valueOf":
		if c.owner != nil {
			c.flow(c.owner, c.result)
		}
	case "Array", "repeat", "padStart", "padEnd":
		if len(c.args) == 1 || c.name != "Array" {
			c.reportIf(c.arg(0), large, &bulkMemory, "asks "+c.name+" for thousands of elements", c.name)
		}
	case "push", "unshift":
		c.grows()
	case "printf":
		c.later(c.checkFormat)
	case "execEvent":
		c.fireEvent()
	case "setFocus":
		c.carry(c.trigger, c.event("exit"), unattended)
	case "execDialog": // the viewer calls the dialog's handlers
		c.carry(c.trigger, c.anyFunction, unattended)
	}
}

func (c *call) arg(i int) *value {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.value(0)
}

// fireEvent lets a script stand in for the user's click.
func (c *call) fireEvent() {
	fired := c.anyEvent
	if activity := c.arg(0); activity.isConstant {
		fired = c.event(activity.constant)
	}
	c.carry(c.trigger, fired, unattended)
}
