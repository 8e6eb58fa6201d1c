package script

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"pdfverdict/features/link"
)

// A menuChoice is the line that the user picks from a menu, or the end of that
// line. Circuit diagrams offer the data sheets of their parts this way.
type menuChoice struct {
	lines []string // of popUpMenu
	// The items of popUpMenuEx are objects, and this is the text in them. We do not
	// follow which strings those are, so every string in the scripts counts as a line.
	itemText    *value
	endOf       *value
	replacement *value // what the document has under the name of the function
}

// noteChoice marks the result of a menu, or of cutting off the start of a text.
func (c *call) noteChoice(replacement *value) {
	choice := &menuChoice{replacement: replacement}
	switch {
	case c.name == "popUpMenu" && len(c.syntax) == len(c.args):
		if slices.ContainsFunc(c.syntax, func(arg js.Arg) bool { return !choice.addLines(arg.Value) }) {
			return
		}
	case c.name == "popUpMenuEx":
		choice.itemText = c.menuItemText()
	case c.role == forwarder && c.name != "bind" && c.menuFunctions[c.owner] != nil:
		choice.itemText, choice.replacement = c.menuItemText(), c.either(replacement, c.menuFunctions[c.owner])
	case (c.name == "substr" || c.name == "substring" || c.name == "slice") && len(c.args) == 1 && c.owner != nil && !c.bare:
		choice.endOf = c.owner
	default:
		return
	}
	c.menuChoices[c.result] = choice
}

// menuItemText returns what any object has under the names that popUpMenuEx returns.
func (p *position) menuItemText() *value {
	if p.itemText == nil {
		anyObject := p.value(containers)
		p.itemText = p.either(p.fetch(p.member(anyObject, "cName")), p.fetch(p.member(anyObject, "cReturn")))
	}
	return p.itemText
}

// addLines takes a string, or an array for a submenu.
func (m *menuChoice) addLines(e js.IExpr) bool {
	if submenu, ok := e.(*js.ArrayExpr); ok {
		return !slices.ContainsFunc(submenu.List, func(item js.Element) bool { return !m.addLines(item.Value) })
	}
	if !isString(e) {
		return false
	}
	written := e.(*js.LiteralExpr).Data
	line, _ := unquote(string(written[1 : len(written)-1]))
	m.lines = append(m.lines, line)
	return true
}

// isWrittenOut reports whether each line can only be a string as the scripts write it.
func (m *menuChoice) isWrittenOut() bool {
	return !m.replacement.has(function) && (m.itemText == nil || !m.itemText.has(containers|composed|decoded|staged))
}

// linkChoices hands on every address in the menus that v is picked from, and
// reports whether v can be nothing else.
func (p *position) linkChoices(v *value) bool {
	seen := map[*menuChoice]bool{}
	for pending := []*value{v}; len(pending) > 0; pending = pending[1:] {
		leaves, _ := p.leaves(pending[0])
		if len(leaves) == 0 {
			return false
		}
		for _, leaf := range leaves {
			choice := p.menuChoices[leaf]
			if seen[choice] {
				continue
			}
			if choice == nil || !choice.isWrittenOut() || !p.linkLines(choice) {
				return false
			}
			if seen[choice] = true; choice.endOf != nil {
				pending = append(pending, choice.endOf)
			}
		}
	}
	return true
}

// linkLines returns false if the limit on steps is passed.
func (p *position) linkLines(choice *menuChoice) bool {
	lines := choice.lines
	if choice.itemText != nil {
		lines, p.literals = p.literals, nil // once is enough
	}
	for _, line := range lines {
		if !p.spend(1 + len(line)*(1+strings.Count(line, ":")+strings.Count(line, `\\`)+strings.Count(line, "//"))/bytesPerStep) {
			return false
		}
		for _, url := range link.InTails(line) {
			p.link(url)
		}
	}
	return true
}
