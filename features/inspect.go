package features

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/features/payload"
	"pdfverdict/features/reader"
	"pdfverdict/features/script"
)

// These keep a report small. Everything is judged before it is left out.
const (
	maxOfAKind = 5
	maxDoubts  = 5
	maxLinks   = 100
)

// inspection gathers what the active objects of one file would do.
type inspection struct {
	file     *reader.File
	options  Options
	document Document

	followed  map[identity]trigger
	scripts   []script.Script
	links     []link.Link
	linkBases []string
	// explained holds the streams that were read as an attachment or a form.
	explained map[*reader.Stream]bool
	// largeTexts has the name under which a stream passed as one, or "" if it did not.
	largeTexts map[*reader.Stream]string
	playsMedia bool
	// sceneScripts holds the file specifications that a 3D scene runs as its scripts.
	sceneScripts map[identity]bool
}

// node is a dictionary, wherever it stands in an object.
type node struct {
	types.Dict
	object int
	stream *reader.Stream // if the dictionary is a stream's
}

func newInspection(file *reader.File, options Options) *inspection {
	return &inspection{file: file, options: options, followed: map[identity]trigger{}, explained: map[*reader.Stream]bool{}, largeTexts: map[*reader.Stream]string{}, sceneScripts: map[identity]bool{}}
}

// run looks at every active dictionary, whether or not the catalog leads to it.
func (in *inspection) run() {
	var nodes []node
	for _, value := range in.file.Active() {
		nodes = appendNodes(nodes, value.Object, value.Number)
	}
	// Each step needs what the one before has learnt of all the nodes.
	for _, step := range []func(node){in.readStructure, in.readTriggers, in.readAction, in.readForm, in.readFileSpec, in.readLooseFile} {
		for _, n := range nodes {
			step(n)
		}
	}
	for _, stored := range in.file.StoredPDFs() {
		in.attachUnnamed(stored.Object)
	}
	if len(in.scripts) > 0 {
		in.take(script.Judge(in.scripts), 0)
	}
	in.report(payload.Polyglot(in.file.Outside())...)
	in.judgeLinks()
}

func appendNodes(nodes []node, o types.Object, number int) []node {
	n := nodeOf(reader.Value{Object: o, Number: number})
	children, _ := o.(types.Array)
	if n.Dict != nil {
		nodes = append(nodes, n)
		children = containersIn(n.Dict)
	}
	for _, child := range children {
		nodes = appendNodes(nodes, child, number)
	}
	return nodes
}

// containersIn sorts by key, so that a file always gets the same report.
func containersIn(dict types.Dict) (containers types.Array) {
	var keys []string
	for key, value := range dict {
		switch value.(type) {
		case types.Dict, types.Array:
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		containers = append(containers, dict[key])
	}
	return containers
}

func nodeOf(v reader.Value) node {
	if stream, ok := v.Object.(*reader.Stream); ok {
		return node{stream.Dict, v.Number, stream}
	}
	dict, _ := v.Object.(types.Dict)
	return node{Dict: dict, object: v.Number}
}

func (n node) keys() []string { return slices.Sorted(maps.Keys(n.Dict)) }

// values returns every version of n's value for key.
func (in *inspection) values(n node, key string) []reader.Value {
	return in.versions(n.Dict[key], n.object)
}

// versions charges for the size of each, since many objects can share one value.
func (in *inspection) versions(o types.Object, object int) []reader.Value {
	const stepsPerItem = 16
	values, steps := in.file.Versions(o, object), 0
	for _, v := range values {
		switch v := v.Object.(type) {
		case types.Dict:
			steps += stepsPerItem * len(v)
		case types.Array:
			steps += stepsPerItem * len(v)
		case types.StringLiteral:
			steps += len(v)
		}
	}
	if !in.file.Afford(steps) {
		return nil
	}
	return values
}

// children returns the versions that are dictionaries.
func (in *inspection) children(n node, key string) (nodes []node) {
	for _, v := range in.values(n, key) {
		if child := nodeOf(v); child.Dict != nil {
			nodes = append(nodes, child)
		}
	}
	return nodes
}

// items returns the values, with each array among them replaced by its items.
func (in *inspection) items(n node, key string) (items []reader.Value) {
	for _, v := range in.values(n, key) {
		array, isArray := v.Object.(types.Array)
		if !isArray {
			items = append(items, v)
		}
		for _, item := range array {
			items = append(items, in.versions(item, v.Number)...)
		}
	}
	return items
}

// texts returns the distinct strings and names under the keys.
func (in *inspection) texts(n node, keys ...string) (texts []string) {
	for _, key := range keys {
		for _, v := range in.values(n, key) {
			text := in.file.Text(v.Object) + in.file.Name(v.Object)
			if text != "" && in.file.Afford(len(texts)) && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (in *inspection) report(findings ...finding.Finding) {
	for _, found := range findings {
		in.document.Findings = finding.Add(in.document.Findings, found, maxOfAKind)
	}
}

// flag reports a finding in an object. It adds no doubt, which would outlast an
// operator's decision to let that finding pass.
func (in *inspection) flag(kind finding.Kind, n node, detail, excerpt string) {
	in.report(kind.New(detail, excerpt).In(n.object))
}

func (in *inspection) doubt(format string, args ...any) {
	if doubts := &in.document.Doubts; len(*doubts) < maxDoubts {
		if text := fmt.Sprintf("%.200s", fmt.Sprintf(format, args...)); !slices.Contains(*doubts, text) {
			*doubts = append(*doubts, text)
		}
	}
}

// missing notes a reference that should have led to active content.
func (in *inspection) missing(n node, what string) {
	if in.file.Locked {
		in.doubt("the %s of object %d is locked", what, n.object)
	} else if in.document.Unread == "" && !in.file.Fragment {
		in.document.Unread = fmt.Sprintf("the %s of object %d is missing", what, n.object)
	}
}

func (in *inspection) judgeLinks() {
	length := in.readPages(in.resolveLinks())
	if len(in.links) == 0 {
		return
	}
	in.report(in.options.Links.Judge(in.links, length, in.options.Recipients)...)
	if in.options.WantTargets {
		in.document.Targets = in.options.Links.Targets(in.links)
	}
	for _, l := range in.links {
		const longest = 2000
		url := l.URL[:min(len(l.URL), longest)]
		if listed := &in.document.Links; len(*listed) < maxLinks && !slices.Contains(*listed, url) {
			*listed = append(*listed, url)
		}
	}
}
