package script

// callListed models a function that is on one of the lists.
func (c *call) callListed() {
	switch c.role {
	case numberMethod:
	case textMethod, implicitMethod:
		c.derive(returned)
		if acrobatRole(c.name) == textMethod { // crackURL and some others return objects
			c.mark(c.result, viewerMade)
		}
	case objectMaker:
		c.derive(0)
		c.flow(c.newResult(), c.result)
	case decoder:
		c.derive(decoded)
		c.checkCharacterCodes()
	case contentMethod:
		c.derive(staged | host)
		if c.name == "getAnnot" { // many exploits call an annotation's methods, and none of those is on the allow-list
			c.mark(c.result, viewer)
		}
	case formMethod:
		if c.name == "getField" {
			c.derive(field)
		} else {
			c.derive(host)
		}
	case arrayMethod:
		c.array()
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
	c.mark(c.result, text|composed|t)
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

// newResult returns the new object of a function such as Object, split or match.
func (c *call) newResult() *value {
	if c.name == "Object" {
		return c.newRecord()
	}
	v := c.newObject()
	if c.name == "match" || c.name == "exec" { // these keep text under names too: input, groups
		c.eachContainer(v, func(inside *container) { c.mark(inside.loose, text|returned) })
	}
	return v
}

// array models the constructor and methods of arrays.
func (c *call) array() {
	c.derive(0)
	list := c.owner
	if list == nil || c.name == "Array" {
		list = c.newObject()
	}
	c.carry(list, c.result, text|containers|receiver)
	switch c.name {
	case "pop", "shift":
		c.flow(c.items(list), c.result)
	case "Array", "push", "unshift", "splice", "fill":
		for _, arg := range c.args {
			c.addItem(list, arg)
		}
	case "concat":
		c.flow(c.newObject(), c.result)
		for _, arg := range c.args {
			c.addItem(c.result, c.either(arg, c.items(arg)))
		}
	case "slice", "reverse":
	default:
		c.iterate(list)
	}
}

// iterate models the methods that give a callback each item.
func (c *call) iterate(list *value) {
	if len(c.args) == 0 {
		return
	}
	c.checkCallback(c.args[0])
	c.collect(c.either(list, c.items(list)), c.handedAround)
	c.collect(c.arg(1), c.handedAround)
	c.when(c.args[0], borrowed, func() { c.checkCallback(c.handedAround) })
	switch c.name {
	case "map":
		c.returnCallbackResults()
	case "reduce", "reduceRight", "find":
		c.flow(c.handedAround, c.result)
	}
}

// returnCallbackResults makes the result a new array of whatever callbacks may return.
func (c *call) returnCallbackResults() {
	array := c.newObject()
	c.addItem(array, c.handedAround)
	c.flow(array, c.result)
}

// forward models call, apply and bind, which call their owner with their
// first argument as "this".
func (c *call) forward() {
	callee := c.owner
	if callee == nil {
		c.invoke(c.slot.all)
		return
	}
	forwarded := *c
	forwarded.owner, forwarded.args = c.arg(0), c.args[min(1, len(c.args)):]
	switch c.name {
	case "apply":
		forwarded.args = []*value{c.items(c.arg(1))}
	case "bind":
		c.mark(c.result, text|host|function|escaped)
		c.carry(callee, c.result, borrowed)
	}
	forwarded.invoke(callee)
}

// checkArguments holds what is particular to single functions on the allow-list.
func (c *call) checkArguments() {
	switch c.name {
	case "replace", "replaceAll", "parse":
		c.checkCallback(c.arg(1))
	case "stringify": // its callback is given every member
		if len(c.args) > 1 {
			c.checkCallback(c.args[1])
			c.when(c.args[1], function, func() { c.reachAnything(c.handedAround) })
		}
	case "encodeURI", "String", "Object":
		c.result.opaque = c.name == "Object"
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
		c.probe(c.arg(0))
		c.when(c.arg(0), returned, c.probeAll)
		c.eachContainer(c.arg(0), func(dialog *container) { c.mayCall(dialog.named) })
		c.mark(c.handedAround, returned)
	}
}

func (c *call) arg(i int) *value {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.value(0)
}

// fireEvent models execEvent: if this code needs no click, nor do the scripts of the event that it fires.
func (c *call) fireEvent() {
	fired := c.anyEvent
	if activity := c.arg(0); activity.isConstant {
		fired = c.event(activity.constant)
	}
	c.carry(c.trigger, fired, unattended)
}
