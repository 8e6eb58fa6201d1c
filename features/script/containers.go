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

// recordTraits is how many of the container traits are kept for plain objects. Those
// hold a script's functions, and if one shared its trait with some of a form's
// hundreds of arrays, each of those would seem to hold functions too.
const (
	recordTraits        = 14
	records      traits = (1<<recordTraits - 1) << firstMade
)

// newObject returns an array, or another object that a script makes.
func (a *analysis) newObject() *value {
	const first, count = firstMade + recordTraits, 64 - firstMade - recordTraits
	a.objects++
	return a.unknown(text | 1<<(first+a.objects%count))
}

// newRecord returns a plain object: {} or new Object().
func (a *analysis) newRecord() *value {
	a.recordsMade++
	return a.unknown(text | 1<<(firstMade+a.recordsMade%recordTraits))
}

func (a *analysis) containerOf(trait traits) *container {
	c := &a.containers[bits.TrailingZeros64(uint64(trait))]
	if c.items == nil {
		*c = container{items: a.unknown(0), loose: a.unknown(0), named: a.unknown(0), probed: a.value(0)}
		a.carry(a.allProbed, c.probed, escaped|unattended)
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
func (p *position) items(owner *value) *value {
	v := p.unknown(text)
	p.carry(owner, v, origins|host|returned|viewerMade)
	p.flow(p.containerOf(inherited).items, v)
	p.eachContainer(owner, func(c *container) { p.flow(c.items, v) })
	p.when(owner, receiver|anything, func() { p.reachAnything(v) })
	return v
}

// addItem is owner.push(v). Nothing is known of "this" in a function, so what
// is stored there may turn up in any object.
func (p *position) addItem(owner, v *value) {
	p.eachContainer(owner, func(c *container) { p.collect(v, c.items) })
	p.carry(owner, p.extended, basic|computed|anything)
	p.when(owner, receiver, func() {
		p.collect(v, p.containerOf(inherited).items)
		p.flow(p.receivers, p.extended)
	})
}

// element is owner[key]. If the key is the text "constructor", then x[key][key] is
// Function for any x, and Function runs text as code. So two look-ups by text may
// reach any function. From a viewer's object, one is enough.
func (p *position) element(owner, key *value) *value {
	v := p.items(owner)
	p.when(owner, document|viewer, func() { p.reachAnything(v) })
	p.when(key, text, func() {
		p.probe(owner)
		p.flow(p.members(owner, key), v)
	})
	return v
}

// members returns what owner has under the names that key may be.
func (p *position) members(owner, key *value) *value {
	v := p.unknown(text | computed | builtIn)
	p.carry(owner, v, origins|viewerMade)
	p.flow(p.containerOf(inherited).named, v)
	p.watchContainers(owner, containers&^(host|field|builtIn), func(c *container) { p.flow(c.named, v) })
	p.when(owner, host|field|builtIn, func() { p.reachAnything(v) })
	p.when(key, decoded, func() {
		p.when(owner, document|viewer, func() { p.mark(v, concealed) })
	})
	return v
}

// addNamed notes that v is stored in owner under a name, for computed keys to find.
func (p *position) addNamed(owner, v *value) {
	p.eachContainer(owner, func(c *container) { p.collect(v, c.named) })
	p.when(owner, receiver, func() { p.collect(v, p.containerOf(returned).named) })
}

func (p *position) reachAnything(v *value) {
	p.mark(v, anything|host|inherited)
	p.mark(p.unchecked, anything)
}

// probe says that the methods of owner may be fetched without being named.
func (p *position) probe(owner *value) {
	p.eachContainer(owner, func(c *container) {
		p.mark(c.probed, escaped)
		p.carry(p.trigger, c.probed, unattended)
	})
}

// mayCall says that v can be called without being named. A method that it got
// from a prototype, a constructor or a copy could be that of any object.
func (p *position) mayCall(v *value) {
	p.when(v, computed, func() { p.when(v, function, p.probeAll) })
}

func (p *position) probeAll() {
	p.mark(p.allProbed, escaped)
	p.carry(p.trigger, p.allProbed, unattended)
}

// storeElement is owner[key] = v. With a computed key, v may replace a method
// on the allow-list.
func (p *position) storeElement(r reference, v *value) {
	p.addItem(r.owner, v)
	if !r.index {
		p.collect(v, p.slotNamed("undefined").property)
	}
	p.when(r.key, text, func() {
		// One computed step finds a method such as map, which is harmless until it is given a callback.
		renamed := p.unknown(0)
		p.carry(v, renamed, data&^computed)
		p.when(v, computed, func() { p.mark(renamed, escaped|borrowed) })
		p.mayCall(v)
		p.addLoose(r.owner, renamed)
	})
}

// addLoose stores v so that it may be read back under any name.
func (p *position) addLoose(owner, v *value) {
	p.eachContainer(owner, func(c *container) { p.collect(v, c.loose) })
	p.when(owner, document, func() { p.collect(v, p.looseGlobals) })
	p.when(owner, receiver, func() { p.collect(v, p.containerOf(inherited).loose) })
}

// copyMember is a[k] = b[k], which keeps the member's name. Calls by that name
// are followed anyway, so the methods of b need not escape. It returns
// the items that are copied.
func (p *position) copyMember(to reference, from *value) *value {
	items := p.items(from)
	p.when(from, document|viewer, func() { p.reachAnything(items) })
	p.addItem(to.owner, items)
	p.when(to.key, text, func() {
		named, loose := p.members(from, to.key), p.unknown(0)
		p.addNamed(to.owner, named)
		p.eachContainer(from, func(c *container) { p.flow(c.loose, loose) })
		// The names that the viewer gives, and the globals, are not followed by name.
		p.when(from, host|field|returned, func() { p.carry(named, loose, text|origins|viewerMade|containers&^(host|field|builtIn|inherited)) })
		p.when(from, document, func() { p.flow(items, loose) })
		p.when(to.key, containers, func() { p.flow(named, loose) }) // an object may turn into another name each time
		p.addLoose(to.owner, loose)
	})
	return items
}

// inherit is Type.prototype = v.
func (p *position) inherit(v *value) {
	all := p.containerOf(inherited)
	p.eachContainer(v, func(c *container) {
		p.flow(c.items, all.items)
		p.flow(c.loose, all.loose)
		p.flow(c.named, all.named)
	})
}
