package script

// traits say what a value may be. A value without any is a number, a boolean
// or undefined.
type traits uint64

const (
	text            traits = 1 << iota // a string or object: as a key it may be any name
	document                           // the global object
	receiver                           // "this" in a function, which a caller can make anything
	viewer                             // app, Collab or the like, which the document cannot extend
	function                           // written in the document, or on the allow-list
	escaped                            // a function used as a value, whose callers are unknown
	borrowed                           // a method on the allow-list used as a value: perhaps push or map
	computed                           // looked up by a computed key
	anything                           // looked up so that it may be any function at all
	concealed                          // the same, and the key was decoded
	unlisted                           // a member of a host that is on no list
	guarded                            // a function whose arguments must be checked
	evaluator                          // a function that runs text
	basic                              // the prototype of Array, Object or the like, and not of a function of the document
	quoted                             // made from a string literal
	composed                           // made by + or by a function, so not a string as the script writes it
	perhapsDecoded                     // made by unescape, from character codes, or from halves of words
	directlyDecoded                    // the same, and it has not been through a collection since
	perhapsStaged                      // read from a field, an annotation or the metadata
	directlyStaged                     // the same, and it has not been through a collection since
	viewerMade                         // listed as text, but perhaps an object of the viewer, such as this.info
	large                              // made from a number in the thousands

	unattended // of a trigger or a function: it can run without a click

	// Each trait from here on names a container.
	host      // a viewer's object or a function
	field     // a form field or the event, whose value can only be text
	builtIn   // a constructor or method of the language
	inherited // a prototype, whose members every object may have
	returned  // some other object that the viewer or the language made
	table     // an array or object that starts with a literal; forms have hundreds and seldom change them
	rows      // an array that starts with such an array
	firstMade = iota

	decoded    = perhapsDecoded | directlyDecoded
	staged     = perhapsStaged | directlyStaged
	direct     = directlyDecoded | directlyStaged
	origins    = quoted | composed | decoded | staged // survive string operations
	containers = ^(host - 1)
	data       = ^unattended
)

// A value stands for everything that an expression or variable may ever hold.
type value struct {
	traits   traits
	edges    chain[edge]
	watchers chain[watcher]

	// What possibleTexts needs to tell which strings these are.
	sources     []*value
	left, right *value // of a concatenation
	constant    string
	isConstant  bool
	opaque      bool // its text cannot be told from the script
	isAnyParam  bool // it is the anyParam of a signature
}

func (v *value) has(t traits) bool { return v.traits&t != 0 }

type edge struct {
	to   *value
	mask traits
}

type watcher struct {
	traits traits
	fire   func()
}

// A graph spreads traits along its edges as they are added. Traits are never
// removed, so each edge is crossed at most once for each trait.
type graph struct {
	changed   []*value
	spreading bool

	values   slab[value]
	edges    slab[chainLink[edge]]
	watchers slab[chainLink[watcher]]
	sources  slab[[2]*value] // few values have more
}

func (g *graph) value(t traits) *value {
	v := g.values.new()
	v.traits = t
	return v
}

// unknown returns a value whose text cannot be told from the script.
func (g *graph) unknown(t traits) *value {
	v := g.value(t)
	v.opaque = true
	return v
}

// flow says that to may hold whatever from holds.
func (g *graph) flow(from, to *value) {
	if !to.opaque {
		if to.sources == nil {
			to.sources = g.sources.new()[:0]
		}
		to.sources = append(to.sources, from)
	}
	g.carry(from, to, data)
}

// carry passes on only the traits in mask.
func (g *graph) carry(from, to *value, mask traits) {
	from.edges.append(&g.edges, edge{to, mask})
	g.mark(to, from.traits&mask)
}

// when calls fire once, as soon as v has any of the traits.
func (g *graph) when(v *value, t traits, fire func()) {
	if v.has(t) {
		fire()
		return
	}
	v.watchers.append(&g.watchers, watcher{t, fire})
}

// mark gives v the traits, and spreads them. It uses a work list and no
// recursion, since a chain of assignments can be of any length.
func (g *graph) mark(v *value, t traits) {
	if v.traits&t == t {
		return
	}
	v.traits |= t
	g.changed = append(g.changed, v)
	if g.spreading {
		return
	}
	g.spreading = true
	for len(g.changed) > 0 {
		last := len(g.changed) - 1
		next := g.changed[last]
		g.changed = g.changed[:last]
		g.spread(next)
	}
	g.spreading = false
}

func (g *graph) spread(v *value) {
	for e := range v.edges.links() {
		g.mark(e.item.to, v.traits&e.item.mask)
	}
	watchers := v.watchers
	v.watchers = chain[watcher]{}
	for w := range watchers.links() {
		if v.has(w.item.traits) {
			w.item.fire()
		} else {
			v.watchers.add(w)
		}
	}
}

// collect adds v to a collection. One string or large number in it says nothing
// about the others, so those traits stay out, and hidden text is only perhaps
// what is taken out again.
func (g *graph) collect(v, collection *value) { g.carry(v, collection, data&^(quoted|large|direct)) }
