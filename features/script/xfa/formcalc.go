package xfa

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxTokens bounds the memory that one script takes.
const maxTokens = 500_000

// FormCalc is what a script in that language can do. Its tokens are enough to tell,
// because it has no function values: whatever is called is named before a parenthesis.
type FormCalc struct {
	Calls       []Call
	Tokens      int
	TooLong     bool // it was not read to its end
	StrayEscape bool // a backslash stands outside the strings, where it may spell a name
}

// A Call is a name before a parenthesis.
type Call struct {
	Name   string
	Effect Effect
	// Argument is nil if there is none.
	Argument *Argument
}

// An Argument is as much of a call's first argument as is written out as a string.
type Argument struct {
	Start    string
	Complete bool
}

// An Effect says what a call does.
type Effect uint8

// The effects of calls.
const (
	Calculates    Effect = iota // a keyword, or a function for numbers, dates or text
	CallsMethod                 // a method of the viewer's objects, or an unknown name
	CallsDeclared               // a function that the script declares, unless the viewer has one of that name
	Requests                    // Get, Post or Put
	Evaluates                   // Eval
	Doubles                     // Concat(s, s)
	MakesSpaces                 // Space, with a count in the thousands
)

// ReadFormCalc lists the calls in a script.
func ReadFormCalc(source string) FormCalc {
	tokens := formCalcTokens(source)
	script := FormCalc{Tokens: len(tokens), TooLong: len(tokens) > maxTokens, StrayEscape: slices.Contains(tokens, `\`)}
	declared := map[string]bool{}
	for i := 1; i < len(tokens); i++ {
		if strings.EqualFold(tokens[i-1], "func") {
			declared[tokens[i]] = true
		}
	}
	for i := 1; i < len(tokens); i++ {
		name, args := tokens[i-1], tokens[i+1:]
		if tokens[i] != "(" || !isNameByte(name[0]) {
			continue
		}
		call := Call{Name: name, Effect: CallsMethod, Argument: firstArgument(args)}
		if i == 1 || tokens[i-2] != "." {
			call.Effect = effectOf(name, args, declared[name])
		}
		script.Calls = append(script.Calls, call)
	}
	return script
}

// RequestsOrEvaluates reports whether the name is Get, Post, Put or Eval, in any case.
func RequestsOrEvaluates(name string) bool {
	effect := effectOf(name, nil, false)
	return effect == Requests || effect == Evaluates
}

// effectOf takes a name that has no dot before it.
func effectOf(name string, args []string, declared bool) Effect {
	switch lower := strings.ToLower(name); {
	case lower == "get", lower == "post", lower == "put":
		return Requests
	case lower == "eval":
		return Evaluates
	case lower == "concat" && len(args) > 3 && args[0] == args[2] && isNameByte(args[0][0]) && args[3] == ")":
		return Doubles
	case lower == "space" && len(args) > 0 && isThousands(args[0]):
		return MakesSpaces
	case isFormCalcWord(lower):
		return Calculates
	case declared:
		return CallsDeclared
	}
	return CallsMethod // the current object's methods need no dot
}

func isThousands(token string) bool {
	const least = 4096
	n, _ := strconv.ParseFloat(token, 64) // too large is infinite
	return isDigit(token[0]) && n >= least
}

func firstArgument(args []string) *Argument {
	if len(args) == 0 || args[0] == ")" {
		return nil
	}
	joined := len(args) > 2 && strings.EqualFold(args[0], "concat")
	if joined {
		args = args[2:]
	}
	if len(args) < 2 || args[0][0] != '"' {
		return &Argument{}
	}
	return &Argument{Start: unquote(args[0]), Complete: !joined && (args[1] == ")" || args[1] == ",")}
}

var escape = regexp.MustCompile(`""|\\u[[:xdigit:]]{4}`)

// unquote resolves the only two escapes, a doubled quote and \uXXXX.
func unquote(token string) string {
	return escape.ReplaceAllStringFunc(strings.TrimSuffix(token[1:], `"`), func(written string) string {
		if written == `""` {
			return `"`
		}
		code, _ := strconv.ParseUint(written[len(`\u`):], 16, 16) // the pattern has checked it
		return string(rune(code))
	})
}

// formCalcTokens returns names, numbers, quoted strings and single other bytes.
func formCalcTokens(source string) (tokens []string) {
	for source != "" && len(tokens) <= maxTokens {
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

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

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
