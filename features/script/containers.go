package script

import "math/bits"

// A container is the inside of the objects that share one of the container
// traits. Each array or object that a script makes takes the next trait in
// turn. When they run out, unrelated objects share one, which costs precision
// and never safety.
type container struct {
	items  *value // stored under a number or a computed key
	loose  *value // stored under a computed key, so perhaps under any name
	named  *value // stored under a fixed name
	probed *value // escaped once it is read by a computed key; unattended if that needs no click
}

// newObject returns an array or object that a script makes.
func (a *analysis) newObject() *value {
	const first, count = firstMade, 64 - firstMade
	a.objects++
	return a.unknown(text | 1<<(first+a.objects%count))
}

func (a *analysis) containerOf(trait traits) *container {
	c := &a.containers[bits.TrailingZeros64(uint64(trait))]
	if c.items == nil {
		*c = container{items: a.unknown(0), loose: a.unknown(0), named: a.unknown(0), probed: a.value(0)}
	}
	return c
}

// eachContainer calls visit once for each container that v turns out to be.
func (a *analysis) eachContainer(v *value, visit func(*container)) {
	a.watchContainers(v, containers, visit)
}

func (a *analysis) watchContainers(v *value, awaited traits, visit func(*container)) {
	a.when(v, awaited, func() {
		found := v.traits & awaited
		a.watchContainers(v, awaited&^found, visit)
		for ; found != 0; found &= found - 1 {
			visit(a.containerOf(found))
		}
	})
}

// items returns what owner holds under numbers.
func (p *place) items(owner *value) *value {
	v := p.unknown(text)
	p.carry(owner, v, origins|host|returned)
	p.flow(p.containerOf(inherited).items, v)
	p.eachContainer(owner, func(c *container) { p.flow(c.items, v) })
	p.when(owner, receiver|anything, func() { p.reachAnything(v) })
	return v
}

// addItem is owner.push(v). Nothing is known of "this" in a function, so what
// is stored there may turn up in any object.
func (p *place) addItem(owner, v *value) {
	p.eachContainer(owner, func(c *container) { p.pool(v, c.items) })
	p.when(owner, receiver, func() { p.pool(v, p.containerOf(inherited).items) })
}

// element is owner[key]. A key that may be text reaches the constructor of any
// object, and the constructor of that is Function: so one such step from a
// host, or two from anywhere, can reach any function.
func (p *place) element(owner, key *value) *value {
	v := p.items(owner)
	p.when(owner, document|viewer, func() { p.reachAnything(v) })
	p.when(key, text, func() {
		p.mark(v, computed|builtIn)
		p.probe(owner)
		p.flow(p.containerOf(inherited).named, v)
		p.eachContainer(owner, func(c *container) { p.flow(c.named, v) })
		p.when(owner, host|field|builtIn, func() { p.reachAnything(v) })
		p.when(key, decoded, func() {
			p.when(owner, document|viewer, func() { p.mark(v, concealed) })
		})
	})
	return v
}

func (p *place) reachAnything(v *value) {
	p.mark(v, anything|host|inherited)
	p.mark(p.unchecked, anything)
}

// probe says that the methods of owner may be fetched without being named.
func (p *place) probe(owner *value) {
	p.eachContainer(owner, func(c *container) {
		p.mark(c.probed, escaped)
		p.carry(p.trigger, c.probed, unattended)
	})
}

// storeElement is owner[key] = v. With a computed key, v may replace a method
// on the allow-list.
func (p *place) storeElement(r reference, v *value) {
	p.addItem(r.owner, v)
	p.when(r.key, text, func() {
		renamed := p.renamed(r, v)
		p.eachContainer(r.owner, func(c *container) { p.pool(renamed, c.loose) })
		p.when(r.owner, document, func() { p.pool(renamed, p.looseGlobals) })
		p.when(r.owner, receiver, func() { p.pool(renamed, p.containerOf(inherited).loose) })
	})
}

// renamed is v as it looks to those who read it back under a fixed name.
func (p *place) renamed(r reference, v *value) *value {
	result := p.unknown(0)
	if r.copiedFrom != nil { // a[k] = b[k] renames only what was renamed in b, or was a global
		p.carry(v, result, text|origins|containers&^(host|field|builtIn|inherited))
		p.eachContainer(r.copiedFrom, func(c *container) { p.flow(c.loose, result) })
		p.when(r.copiedFrom, document, func() { p.flow(v, result) })
		return result
	}
	// One computed step finds a method such as map, which is harmless until it is given a callback.
	p.carry(v, result, data&^computed)
	p.when(v, computed, func() { p.mark(result, escaped|borrowed) })
	return result
}

// inherit is Type.prototype = v.
func (p *place) inherit(v *value) {
	all := p.containerOf(inherited)
	p.eachContainer(v, func(c *container) {
		p.flow(c.items, all.items)
		p.flow(c.loose, all.loose)
		p.flow(c.named, all.named)
	})
}
