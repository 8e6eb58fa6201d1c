package script

import "strings"

// maxWithSyntaxError is the longest script whose syntax error may pass for a typing error.
const maxWithSyntaxError = 2048

// judgeSyntaxError judges a script that does not parse. Real forms have such errors, but
// a viewer may take syntax that we do not. So the script is never recognised,
// and is suspicious unless its raw text is too plain to hold any technique.
func (p *position) judgeSyntaxError(err error) {
	detail := "does not parse: " + err.Error()
	if !isPlain(p.source) {
		p.report(&unreadable, detail, "")
		return
	}
	p.later(func() {
		switch {
		case p.unchecked.has(anything | evaluator | guarded): // it might call what another script fetched
			p.report(&unreadable, detail, "")
		case p.trigger == p.automatic: // it runs on open, and not just in an event that another script might fire
			p.report(&onOpen, detail, "")
		default:
			p.report(&unrecognised, detail, "")
		}
	})
}

// isPlain reports whether the text is short, and has no loop, escape, computed member
// or call off the allow-list. It cannot know what is a string or a comment, so it
// takes all of the text for code.
func isPlain(source string) bool {
	if len(source) > maxWithSyntaxError || strings.ContainsAny(source, "`%#") {
		return false
	}
	previous := ""
	for i := 0; i < len(source); {
		end := i + 1
		for isNameByte(source[i]) && end < len(source) && isNameByte(source[end]) {
			end++
		}
		token := source[i:end]
		if !isPlainToken(source[:i], previous, token, source[end:]) {
			return false
		}
		if source[i] > ' ' {
			previous = token
		}
		i = end
	}
	return true
}

func isPlainToken(before, previous, token, after string) bool {
	switch token {
	case "for", "while", "with", "function", "class", "printf", "repeat", "concat", "Array":
		return false
	case "(":
		return isPlainCallee(previous)
	case "[": // only a regular expression's class or a fixed index
		return strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "*/") ||
			strings.HasPrefix(strings.TrimLeft(after, "0123456789"), "]")
	case `\`:
		_, length := numericEscape(after + " ")
		return length == 0
	case "+":
		return !strings.HasPrefix(strings.TrimLeft(after, "= \t"), previous)
	case "app":
		return strings.HasPrefix(after, ".alert(")
	}
	role := roleOf(token)
	return strings.IndexFunc(token, func(r rune) bool { return r > '~' }) < 0 &&
		role < forwarder && role != decoder && role != introspection && role != viewerObject
}

func isPlainCallee(name string) bool {
	switch name {
	case "", "if", "else", "switch", "return", "typeof", "(", "&", "|", "!", "=", "+", "-", "*", ",", "<", ">", "?", ":":
		return true
	}
	return roleOf(name).isMethod()
}
