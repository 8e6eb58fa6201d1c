package script

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

const (
	maxBytes = 4 << 20 // of distinct scripts in a document
	maxSteps = 500_000 // expressions in them, which bounds the graph
	// The parser limits the nesting of statements and expressions, but not of
	// binding patterns, and its work on scopes grows with their depth.
	maxDepth    = 50
	maxBrackets = 1 << 16
	maxStrays   = 8 // in one script
)

// javaScript parses the position's source and walks it.
func (p *position) javaScript() { p.javaScriptReading(true) }

// javaScriptReading judges one reading of a script. A stray character keeps it
// from running at all. The usual reading is judged without such characters even
// so, in case a viewer drops them.
func (p *position) javaScriptReading(usual bool) {
	if !p.admit() {
		return
	}
	tooDeep, old := survey(p.source)
	if tooDeep {
		p.report(&unreadable, "has too many brackets, or nests them too deeply", "")
		return
	}
	tree, err := parseScript(p.source, old)
	for range maxStrays {
		stray, ok := errors.AsType[*strayError](err)
		if !ok || !p.spend(len(p.source)/bytesPerStep) {
			break
		}
		if stray.character == 0 { // a viewer written in C may end the script here
			tree, _ = parseScript(stray.before, false)
			p.walk(tree)
		}
		if isSeparator(stray.character) {
			stray.before += " "
		} else if !usual && !isInvisible(stray.character) {
			return
		}
		tree, err = parseScript(stray.before+stray.after, false)
	}
	if err != nil {
		p.judgeSyntaxError(err)
	}
	p.walk(tree)
}

func (p *position) walk(tree *js.AST) {
	if tree != nil {
		inner := *p
		inner.variables = newTopScope(tree)
		inner.statements(tree.List)
	}
}

// admit reports whether the source is new and within the document's budget.
func (p *position) admit() bool {
	key := walkedScript{p.source, p.trigger}
	if p.walked[key] {
		return false
	}
	p.walked[key] = true
	if p.bytesLeft -= len(p.source); p.bytesLeft < 0 {
		p.report(&unreadable, "the scripts are longer than 4 MiB", "")
	}
	return p.bytesLeft >= 0
}

// step reports whether the walk may go on.
func (p *position) step() bool { return p.spend(1) }

func (p *position) spend(steps int) bool {
	if p.stepsLeft >= 0 && p.stepsLeft < steps {
		p.report(&unreadable, "the scripts hold too many expressions", "")
	}
	p.stepsLeft -= steps
	return p.stepsLeft >= 0
}

// A strayError says that the first fault of a script is a stray character.
type strayError struct {
	character     rune
	before, after string
}

func (e *strayError) Error() string { return fmt.Sprintf("unexpected %q", e.character) }

// parseScript tries the source as it is, unless that is known to be old.
func parseScript(source string, old bool) (*js.AST, error) {
	// Engines disagree on whether <!-- starts a comment or an XML literal.
	// Changed like this, it is a syntax error except inside strings and comments.
	source = strings.ReplaceAll(source, "<!--", "<!-@")
	if !old {
		if tree, err := parseModern(source); err == nil {
			return tree, nil
		}
	}
	return parseModern(modernise(source))
}

// newInput leaves room for the NUL that the library appends, which spares a second copy.
func newInput(source string) *parse.Input {
	return parse.NewInputBytes(append(make([]byte, 0, len(source)+1), source...))
}

func parseModern(source string) (*js.AST, error) {
	input := newInput(source)
	tree, err := js.Parse(input, js.Options{Inline: true})
	syntax, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return tree, err
	}
	// The lexer stops just after a character that it does not know.
	end := min(input.Offset(), len(source))
	last, size := utf8.DecodeLastRuneInString(source[:end])
	if size > 0 && isStray(last) && strings.HasPrefix(syntax.Message, "unexpected "+parse.Printable(last)) {
		return nil, &strayError{last, source[:end-size], source[end:]}
	}
	return nil, errors.New(syntax.Message)
}

// forEach starts with plain text, which lets the search skip to it.
var forEach = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`for +each *\( *((?:var +)?\w+) +in\b`)
})

// modernise rewrites two things that Acrobat takes and the parser does not.
// Neither change can move the end of a string or comment.
func modernise(source string) string {
	if source = withoutLeadingZeros(source); !forEach().MatchString(source) {
		return source // without the two copies of a replacement
	}
	return forEach().ReplaceAllString(source, "for ($1 of")
}

// withoutLeadingZeros turns 007 into 7 where a number may start. A regular
// expression for this took longer than parsing the script.
func withoutLeadingZeros(source string) string {
	const beforeNumber = " \t\n\f\r(,=<>+*?:[-"
	var kept strings.Builder
	kept.Grow(len(source))
	for {
		zero := strings.IndexByte(source, '0')
		if zero < 0 {
			kept.WriteString(source)
			return kept.String()
		}
		kept.WriteString(source[:zero])
		source = source[zero+1:]
		leading := kept.Len() > 0 && strings.IndexByte(beforeNumber, kept.String()[kept.Len()-1]) >= 0
		if !leading || source == "" || !isDigit(source[0]) {
			kept.WriteByte('0')
		}
	}
}

// survey reports whether a script has more brackets, or deeper ones, than the parser
// should get. If it is long enough to be lexed for that, old says that it has a number
// such as 007, and so would be parsed in vain.
func survey(source string) (tooDeep, old bool) {
	brackets := strings.Count(source, "[") + strings.Count(source, "{") + strings.Count(source, "=>")
	if brackets <= maxDepth || brackets > maxBrackets {
		return brackets > maxBrackets, false
	}
	depth, arrows := 0, 0
	input := newInput(source)
	lexer := js.NewLexer(input)
	for previous := js.SemicolonToken; depth+arrows <= maxDepth; {
		for ; input.Peek(0) == '0' && isDigit(input.Peek(1)); input.Skip() {
			input.Move(1)
			old = true
		}
		token, _ := lexer.Next()
		switch token {
		case js.ErrorToken:
			return false, old // left to the parser, whose stack maxBrackets bounds
		case js.WhitespaceToken, js.CommentToken:
			continue
		case js.OpenBraceToken, js.OpenBracketToken:
			depth++
		case js.CloseBraceToken, js.CloseBracketToken:
			depth, arrows = depth-1, 0
		case js.ArrowToken:
			arrows++
		case js.SemicolonToken, js.CloseParenToken:
			arrows = 0
		case js.DivToken, js.DivEqToken:
			if startsRegExp(previous) {
				token, _ = lexer.RegExp()
			}
		}
		previous = token
	}
	return true, old
}

func startsRegExp(previous js.TokenType) bool {
	return !js.IsIdentifier(previous) && !js.IsNumeric(previous) &&
		previous != js.CloseParenToken && previous != js.CloseBracketToken
}
