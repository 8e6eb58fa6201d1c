package script

import (
	"strconv"
	"strings"
)

// formCalc judges FormCalc by its tokens. That is enough, because the language
// has no function values: whatever is called is named before a parenthesis.
func (p *place) formCalc() {
	if !p.admit() {
		return
	}
	tokens := formCalcTokens(p.source)
	defined := map[string]bool{}
	for i, token := range tokens[:max(len(tokens)-1, 0)] {
		if strings.EqualFold(token, "func") {
			defined[tokens[i+1]] = true
		}
	}
	for i := 1; i < len(tokens) && p.step(); i++ {
		name := tokens[i-1]
		switch {
		case name == `\`:
			p.report(&unreadable, "FormCalc has an escape outside its strings", name)
		case tokens[i] != "(" || !isNameByte(name[0]):
		case i > 1 && tokens[i-2] == ".":
			p.formCalcMethod(name, tokens[i+1:])
		default:
			p.formCalcFunction(name, tokens[i+1:], defined[name])
		}
	}
}

func (p *place) formCalcFunction(name string, args []string, defined bool) {
	switch lower := strings.ToLower(name); {
	case lower == "get", lower == "post", lower == "put":
		p.report(&network, "FormCalc calls "+name, name)
		address := p.formCalcArgument(args)
		p.later(func() { p.checkAddress(name, address) })
	case lower == "eval":
		p.report(&runsText, "FormCalc calls "+name, name)
	case lower == "concat" && len(args) > 3 && args[0] == args[2] && isNameByte(args[0][0]) && args[3] == ")":
		p.report(&bulkMemory, "FormCalc doubles a string", name)
	case lower == "space" && len(args) > 0 && isDigit(args[0][0]):
		if n, _ := strconv.ParseFloat(args[0], 64); n >= minLarge {
			p.report(&bulkMemory, "FormCalc asks for thousands of spaces", name)
		}
	case !isFormCalcWord(lower) && (!defined || roleOf(name) > implicitMethod):
		p.formCalcMethod(name, args) // the current object's methods need no dot
	}
}

// formCalcMethod judges a call into the object model, which is JavaScript's too.
func (p *place) formCalcMethod(name string, args []string) {
	c := &call{place: p, reference: p.member(p.unknown(text|host), name), result: p.value(0)}
	if len(args) > 0 && args[0] != ")" {
		c.args = []*value{p.formCalcArgument(args)}
	}
	if c.role == decoder {
		c.role = textMethod
	}
	c.dispatch()
}

// formCalcArgument returns as much of the first argument as its first tokens tell.
func (p *place) formCalcArgument(args []string) *value {
	joined := len(args) > 2 && strings.EqualFold(args[0], "concat")
	if joined {
		args = args[2:]
	}
	if len(args) < 2 || args[0][0] != '"' {
		return p.unknown(text)
	}
	v := p.constant(formCalcString(args[0]))
	if joined || args[1] != ")" && args[1] != "," {
		return p.add(v, p.unknown(text))
	}
	return v
}

// formCalcString resolves the only two escapes, a doubled quote and \uXXXX.
func formCalcString(token string) string {
	s := strings.ReplaceAll(strings.TrimSuffix(token[1:], `"`), `""`, `"`)
	s, _ = unquote(strings.NewReplacer(`\u`, `\u`, `\`, `\\`).Replace(s))
	return s
}

// checkPredicate looks into a node path such as a.[b > 1], whose brackets
// hold FormCalc, and whose parentheses hold JavaScript.
func (p *place) checkPredicate(path string) {
	if !strings.Contains(path, ".[") && !strings.Contains(path, ".(") {
		return
	}
	tokens := formCalcTokens(path)
	for i := 1; i < len(tokens); i++ {
		name := tokens[i-1]
		switch lower := strings.ToLower(name); {
		case tokens[i] != "(":
		case lower == "get", lower == "post", lower == "put", lower == "eval", roleOf(name) > forwarder:
			p.report(&runsText, "calls "+name+" inside a node path", name)
		}
	}
}

// formCalcTokens returns names, numbers, quoted strings and single other bytes.
func formCalcTokens(source string) (tokens []string) {
	for source != "" && len(tokens) <= maxSteps {
		end := 1
		switch c := source[0]; {
		case c <= ' ':
			source = source[1:]
			continue
		case c == ';' || strings.HasPrefix(source, "//"):
			if end = strings.IndexAny(source, "\r\n"); end < 0 {
				return tokens
			}
			source = source[end:]
			continue
		case c == '"':
			end = formCalcStringEnd(source)
		case isNameByte(c):
			for end < len(source) && isNameByte(source[end]) {
				end++
			}
		}
		tokens, source = append(tokens, source[:end]), source[end:]
	}
	return tokens
}

func formCalcStringEnd(source string) int {
	end := 0
	for end < len(source) && source[end] == '"' {
		closing := strings.IndexByte(source[end+1:], '"')
		if closing < 0 {
			return 1 // unclosed: read on, so that it hides nothing
		}
		end += closing + 2
	}
	return end
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= 0x80 }

func isFormCalcWord(lower string) bool {
	switch lower {
	case "if", "then", "elseif", "else", "endif", "while", "do", "endwhile", "for", "upto", "downto", "step", "endfor",
		"foreach", "in", "endfunc", "return", "throw", "and", "or", "not", "eq", "ne", "lt", "le", "gt", "ge", "null",
		"abs", "avg", "ceil", "count", "floor", "max", "min", "mod", "round", "sum",
		"acos", "asin", "atan", "cos", "sin", "tan", "exp", "log", "pi", "pow", "sqrt", "deg2rad", "rad2deg",
		"date", "date2num", "datefmt", "isodate2num", "isotime2num", "localdatefmt", "localtimefmt",
		"num2date", "num2gmtime", "num2time", "time", "time2num", "timefmt",
		"apr", "cterm", "fv", "ipmt", "npv", "pmt", "ppmt", "pv", "rate", "term",
		"choose", "exists", "hasvalue", "oneof", "within", "ref", "unittype", "unitvalue",
		"at", "concat", "decode", "encode", "format", "left", "len", "lower", "ltrim", "parse", "replace", "right",
		"rtrim", "space", "str", "stuff", "substr", "upper", "uuid", "wordnum":
		return true
	}
	return false
}
