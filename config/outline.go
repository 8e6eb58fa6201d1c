package config

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// item is a key of the file, or an entry of a list. go-toml does not say where
// a decoded value stood, so the items give each mistake its line.
type item struct {
	path  string // such as domains[0].actions.malicious
	key   string
	start int          // its offset in the file
	table reflect.Type // the table that has the key; nil if that is unknown
	want  reflect.Type // what the key is declared to hold; nil if it is unknown

	kind unstable.Kind // what it does hold
	text string
	raw  unstable.Range
}

type outline struct {
	items   []item
	entries map[string]int // how many [[path]] headings have been seen
}

// outlineOf lists the items of a file, up to its first syntax error.
func outlineOf(text []byte) []item {
	o := outline{entries: map[string]int{}}
	root := item{want: reflect.TypeFor[Config]()}
	var parser unstable.Parser
	parser.Reset(text)
	for table := root; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			o.addValue(o.addKey(table, node), node.Value())
		} else {
			table = o.addHeading(o.addKey(root, node), node.Kind)
		}
	}
	return o.items
}

// addKey adds the tables that a dotted key passes through, and returns its last part.
func (o *outline) addKey(in item, node *unstable.Node) item {
	for parts := node.Key(); parts.Next(); {
		key := string(parts.Node().Data)
		in = item{
			path: join(in.path, key), key: key, start: int(parts.Node().Raw.Offset),
			table: in.want, want: typeOfKey(in.want, key),
		}
		if count := o.entries[in.path]; !parts.IsLast() && count > 0 {
			in = in.entry(count - 1)
		} else if !parts.IsLast() {
			o.addHeading(in, unstable.Table)
		}
	}
	return in
}

// addHeading returns the table that the keys below a heading go into.
func (o *outline) addHeading(heading item, kind unstable.Kind) item {
	heading.kind = kind
	o.items = append(o.items, heading)
	if kind == unstable.Table {
		return heading
	}
	o.entries[heading.path]++
	return o.addHeading(heading.entry(o.entries[heading.path]-1), unstable.Table)
}

func (o *outline) addValue(it item, value *unstable.Node) {
	it.kind, it.text, it.raw = value.Kind, string(value.Data), value.Raw
	o.items = append(o.items, it)
	for i, children := 0, value.Children(); children.Next(); i++ {
		if child := children.Node(); value.Kind == unstable.InlineTable {
			o.addValue(o.addKey(it, child), child.Value())
		} else {
			entry := it.entry(i)
			entry.start = cmp.Or(int(child.Raw.Offset), it.start)
			o.addValue(entry, child)
		}
	}
}

func (it item) entry(i int) item {
	entry := item{path: indexed(it.path, i), start: it.start}
	if isList(it.want) {
		entry.want = it.want.Elem()
	}
	return entry
}

// itemAt returns the last item that starts at the offset or before it.
func itemAt(items []item, offset int) item {
	for _, it := range slices.Backward(items) {
		if it.start <= offset {
			return it
		}
	}
	return item{}
}
