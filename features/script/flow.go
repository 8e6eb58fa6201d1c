package script

// traits say what a value may be. A value without any is a number, a boolean
// or undefined.
type traits uint32

const (
	text      traits = 1 << iota // a string or object: as a key it may spell any name
	host                         // a viewer's object or a function: its members include ways to run code
	document                     // the global object, or whatever "this" is
	viewer                       // app, util or the like, which the document cannot extend
	function                     // written in the document, or on the allow-list
	escaped                      // a function used as a value, whose callers are unknown
	computed                     // looked up by a computed key
	anything                     // looked up by a computed key on a host: any function at all
	concealed                    // the same, and the key was decoded
	unlisted                     // a member of a host that is on no list
	guarded                      // a function whose arguments must be checked
	evaluator                    // a function that runs text
	quoted                       // made from a string literal
	decoded                      // made by unescape, from character codes, or from halves of words
	staged                       // read from a field, an annotation or the metadata
	large                        // made from a number in the thousands

	unattended // of a trigger or a function: it can run without a click

	origins = quoted | decoded | staged // survive string operations
	data    = unattended - 1
)

// A value stands for everything that an expression or variable may ever hold.
type value struct {
	traits   traits
	edges    []edge
	watchers []watcher

	// What spell needs to tell which strings these are.
	sources     []*value
	left, right *value // of a concatenation
	constant    string
	isConstant  bool
	opaque      bool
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
	spare     []value
	changed   []*value
	spreading bool
}

func (g *graph) value(t traits) *value {
	if len(g.spare) == 0 {
		g.spare = make([]value, 32)
	}
	v := &g.spare[0]
	g.spare, v.traits = g.spare[1:], t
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
		to.sources = append(to.sources, from)
	}
	g.carry(from, to, data)
}

// carry passes on only the traits in mask.
func (g *graph) carry(from, to *value, mask traits) {
	from.edges = append(from.edges, edge{to, mask})
	g.mark(to, from.traits&mask)
}

// when calls fire once, as soon as v has any of the traits.
func (g *graph) when(v *value, t traits, fire func()) {
	if v.has(t) {
		fire()
		return
	}
	v.watchers = append(v.watchers, watcher{t, fire})
}

// mark uses a work list, since a chain of assignments can be of any length.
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
	for _, e := range v.edges {
		g.mark(e.to, v.traits&e.mask)
	}
	watchers := v.watchers
	v.watchers = nil
	for _, w := range watchers {
		if v.has(w.traits) {
			w.fire()
		} else {
			v.watchers = append(v.watchers, w)
		}
	}
}

// pools hold the values whose exact whereabouts are not tracked.
type pools struct {
	heap         *value // array elements, exceptions, and what escaped functions take and return
	properties   *value // whatever is stored under a fixed name
	loose        *value // whatever is stored under a computed name
	looseGlobals *value // the same, on the global object
	smuggled     *value // computed, if a computed member was stored under a computed name
	unchecked    *value // whatever any script reads
	anyFunction  *value // escaped and unattended, when these hold for every function
}

func newPools(g *graph) pools {
	return pools{
		heap: g.unknown(text), properties: g.unknown(0), loose: g.unknown(0), looseGlobals: g.unknown(0),
		smuggled: g.value(0), unchecked: g.value(0), anyFunction: g.value(0),
	}
}

// pool adds v to a pool. One string or large number in some array says
// nothing about the others, so those traits stay out.
func (g *graph) pool(v, pool *value) { g.carry(v, pool, data&^(quoted|large)) }
