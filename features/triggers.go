package features

import (
	"reflect"
	"unsafe"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// trigger is what sets an action off. The greater it is, the less the reader has to do.
type trigger int

const (
	onClick trigger = iota + 1
	// onFieldEvent is a field being formatted, calculated or pointed at.
	onFieldEvent
	onOpen
)

func (t trigger) automatic() bool { return t > onClick }

// triggerOf takes a key of an /AA dictionary. An unknown one is taken for the worst.
func triggerOf(event string, isField bool) trigger {
	switch event {
	case "D", "U", "K", "V", "Bl":
		return onClick
	case "F", "E", "X", "Fo":
		return onFieldEvent
	case "C": // calculate, or on a page, close
		if isField {
			return onFieldEvent
		}
	}
	return onOpen
}

// identity is a dictionary's address. It tells them apart, since package reader parses each only once.
type identity unsafe.Pointer

func (n node) identity() identity { return identity(reflect.ValueOf(n.Dict).UnsafePointer()) }

// readTriggers follows what runs without a click.
func (in *inspection) readTriggers(n node) {
	in.follow(in.values(n, "OpenAction"), onOpen)
	for _, events := range in.children(n, "AA") {
		for _, event := range events.keys() {
			in.follow(in.values(events, event), triggerOf(event, n.Dict["Contents"] == nil))
		}
	}
	in.follow(in.nameTreeValues(in.children(n, "JavaScript")), onOpen)
	in.addScripts(n, "OnInstantiate", onOpen)
}

// readAction takes every other action for one behind a click. One that nothing
// leads to still counts, as a viewer may find a way that we did not.
func (in *inspection) readAction(n node) {
	if n.Dict["JS"] != nil || n.Dict["S"] != nil && in.hasActionType(n) {
		in.follow([]reader.Value{{Object: n.Dict, Number: n.object}}, onClick)
	}
}

// follow judges the actions and all that their /Next entries lead to.
func (in *inspection) follow(actions []reader.Value, when trigger) {
	for ; len(actions) > 0; actions = actions[1:] {
		action := nodeOf(actions[0])
		if action.Dict == nil || in.followed[action.identity()] >= when {
			continue
		}
		in.followed[action.identity()] = when
		in.judgeAction(action, when)
		actions = append(actions, in.items(action, "Next")...)
	}
}

func (in *inspection) nameTreeValues(pending []node) (values []reader.Value) {
	seen := map[identity]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n.Dict == nil || seen[n.identity()] {
			continue
		}
		seen[n.identity()] = true
		for _, kid := range in.items(n, "Kids") {
			pending = append(pending, nodeOf(kid))
		}
		for _, item := range in.items(n, "Names") {
			if _, isDict := item.Object.(types.Dict); isDict {
				values = append(values, item)
			}
		}
	}
	return values
}
