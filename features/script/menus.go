package script

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"pdfverdict/features/link"
)

// maxCuts is how often a menu's line may be shortened on its way to a request.
const maxCuts = 3

// A menuChoice is the line that the user picks from a menu, or its end. Circuit
// diagrams offer the data sheets of their parts this way.
type menuChoice struct {
	lines       []string
	endOf       *value
	replacement *value // what the document has under the name of the function
}

// noteChoice marks the result of a menu of fixed lines, or of cutting off the
// start of a text.
func (c *call) noteChoice(replacement *value) {
	switch {
	case c.name == "popUpMenu" && len(c.syntax) == len(c.args):
		choice, fixed := &menuChoice{replacement: replacement}, true
		for _, arg := range c.syntax {
			fixed = fixed && choice.addLines(arg.Value)
		}
		if fixed {
			c.menuChoices[c.result] = choice
		}
	case (c.name == "substr" || c.name == "substring" || c.name == "slice") && len(c.args) == 1 && c.owner != nil && !c.bare:
		c.menuChoices[c.result] = &menuChoice{endOf: c.owner, replacement: replacement}
	}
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

// linkChoices hands on every address in the menus that v is picked from, and
// reports whether v can be nothing else.
func (p *position) linkChoices(v *value, cuts int) bool {
	leaves, _ := p.leaves(v)
	for _, leaf := range leaves {
		choice := p.menuChoices[leaf]
		if choice == nil || choice.replacement.has(function) || choice.endOf != nil && (cuts == 0 || !p.linkChoices(choice.endOf, cuts-1)) {
			return false
		}
		for _, line := range choice.lines {
			if !p.spend(1 + len(line)*(1+strings.Count(line, ":")+strings.Count(line, `\\`)+strings.Count(line, "//"))/bytesPerStep) {
				return false
			}
			for _, url := range link.InTails(line) {
				p.link(url)
			}
		}
	}
	return len(leaves) > 0
}
