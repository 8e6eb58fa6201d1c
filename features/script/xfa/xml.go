package xfa

import (
	"bytes"
	"errors"
	"html"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// This scanner is our own because the xml lexer of tdewolff/parse gives wrong
// results. It reads a processing instruction as if it were a tag, and
// does not know single quotes in a DOCTYPE. Either lets well-formed XML hide a
// script from it: see TestScannerFindsWhatTheLibraryMisses.
//
// XFA runs to hundreds of kilobytes, nearly all layout. So the scanner slices its
// input and leaves attributes and references alone until they are asked for, where
// encoding/xml would copy and decode each of them.

type xmlKind uint8

const (
	xmlText xmlKind = iota
	xmlCDATA
	xmlComment
	xmlStart
	xmlEmpty // <a/>
	xmlEnd
	xmlInstruction
	xmlDeclaration
)

type xmlToken struct {
	kind   xmlKind
	refers bool   // of a tag: it has an attribute such as ref, href or usehref
	name   []byte // of a tag, without its namespace prefix
	body   []byte // the text, or what follows the name
}

var errUnclosed = errors.New("markup is not closed")

// scan makes t the token that starts data, which must not be empty, and
// returns its length. Returning the token would cost more than finding it.
func (t *xmlToken) scan(data []byte) (length int, err error) {
	switch {
	case data[0] != '<':
		if length = bytes.IndexByte(data, '<'); length < 0 {
			length = len(data)
		}
		t.kind, t.body = xmlText, data[:length]
		return length, nil
	case len(data) < len("<a>"):
		return 0, errUnclosed
	case data[1] == '/':
		return t.scanTag(xmlEnd, data, len("</"))
	case data[1] == '?':
		return t.scanDelimited(xmlInstruction, data, "<?", "?>")
	case data[1] != '!':
		return t.scanTag(xmlStart, data, len("<"))
	case bytes.HasPrefix(data, []byte("<!--")):
		return t.scanDelimited(xmlComment, data, "<!--", "-->")
	case bytes.HasPrefix(data, []byte("<![CDATA[")):
		return t.scanDelimited(xmlCDATA, data, "<![CDATA[", "]]>")
	}
	return t.scanTag(xmlDeclaration, data, len("<!"))
}

func (t *xmlToken) scanDelimited(kind xmlKind, data []byte, start, end string) (length int, err error) {
	body, rest, found := bytes.Cut(data[len(start):], []byte(end))
	if !found {
		return 0, errUnclosed
	}
	t.kind, t.body = kind, body
	return len(data) - len(rest), nil
}

// The bytes that scanTag stops at, in a tag's name and after it.
var (
	endsName   = byteSet(func(c byte) bool { return c <= ' ' || c == '>' || c == '/' || c == ':' })
	punctuates = byteSet(func(c byte) bool { return c == '"' || c == '\'' || c == '<' || c == '>' || c == '[' })
)

func byteSet(holds func(byte) bool) (set [256]bool) {
	for c := range set {
		set[c] = holds(byte(c))
	}
	return set
}

// skipTo returns the first position from start on whose byte is in the set, or
// the length of data.
func skipTo(set *[256]bool, data []byte, start int) int {
	for start < len(data) && !set[data[start]] {
		start++
	}
	return start
}

func (t *xmlToken) scanTag(kind xmlKind, data []byte, nameStart int) (length int, err error) {
	nameEnd := skipTo(&endsName, data, nameStart)
	for nameEnd < len(data) && data[nameEnd] == ':' {
		nameStart = nameEnd + 1
		nameEnd = skipTo(&endsName, data, nameStart)
	}
	t.name, t.refers = data[nameStart:nameEnd], false
	for i := nameEnd; ; i++ {
		if i = skipTo(&punctuates, data, i); i >= len(data) || data[i] == '<' {
			return 0, errUnclosed
		}
		switch c := data[i]; {
		case c == '"' || c == '\'':
			t.refers = t.refers || endsInRef(data[:i])
			valueLength := bytes.IndexByte(data[i+1:], c)
			if valueLength < 0 {
				return 0, errUnclosed
			}
			i += valueLength + 1
		case c == '>' || c == '[' && kind == xmlDeclaration:
			if kind == xmlStart && data[i-1] == '/' {
				kind = xmlEmpty
			}
			t.kind, t.body = kind, data[nameEnd:i]
			return i + 1, nil
		}
	}
}

// endsInRef looks at what comes before an attribute's value. Doing so on the
// way spares a search of every tag for the few that point elsewhere.
func endsInRef(before []byte) bool {
	end := len(before)
	for end > 0 && (before[end-1] == '=' || before[end-1] <= ' ') {
		end--
	}
	return end >= len("ref") && string(before[end-len("ref"):end]) == "ref"
}

// attributes returns the values of the attributes with this name, under any prefix.
func (t *xmlToken) attributes(name string) (values []string) {
	if !bytes.Contains(t.body, []byte(name)) {
		return nil
	}
	for rest := t.body; ; {
		quote := bytes.IndexAny(rest, `"'`)
		if quote < 0 {
			return values
		}
		key := bytes.TrimRight(rest[:quote], "= \t\r\n")
		key = key[bytes.LastIndexAny(key, ": \t\r\n")+1:]
		var value []byte
		value, rest, _ = bytes.Cut(rest[quote+1:], rest[quote:quote+1])
		if string(key) == name {
			values = append(values, html.UnescapeString(string(value)))
		}
	}
}

// appendCharacters appends the content of a text or CDATA token. It never writes to the input.
func (t *xmlToken) appendCharacters(text []byte) []byte {
	if t.kind == xmlCDATA || bytes.IndexByte(t.body, '&') < 0 {
		if text == nil {
			return slices.Clip(t.body)
		}
		return append(text, t.body...)
	}
	text = slices.Grow(text, len(t.body))
	for rest := t.body; ; {
		start := bytes.IndexByte(rest, '&')
		if start < 0 {
			return append(text, rest...)
		}
		end := skipTo(&endsReference, rest, start+len("&"))
		if end < len(rest) && rest[end] == ';' {
			end++
		}
		text, rest = append(append(text, rest[:start]...), unescape(rest[start:end])...), rest[end:]
	}
}

var endsReference = byteSet(func(c byte) bool { return c == ';' || c == '&' })

// unescape spares the library's three copies for the references that scripts are full of.
// HTML's references include XML's.
func unescape(reference []byte) string {
	switch string(reference) {
	case "&lt;":
		return "<"
	case "&gt;":
		return ">"
	case "&amp;":
		return "&"
	}
	return html.UnescapeString(string(reference))
}

// toUTF8 converts UTF-16, which XML marks by its first two bytes.
func toUTF8(data []byte) []byte {
	order := unicode.BigEndian
	switch string(data[:min(len(data), 2)]) {
	case "\xfe\xff", "\x00<":
	case "\xff\xfe", "<\x00":
		order = unicode.LittleEndian
	default:
		return data
	}
	converted, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data) // bad units are replaced
	return converted
}

// keepsASCII reports whether markup reads the same in this encoding as in UTF-8.
func keepsASCII(encoding string) bool {
	for _, prefix := range [...]string{"utf-8", "utf8", "utf-16", "iso-8859", "windows-125", "us-ascii", "euc-"} {
		if strings.HasPrefix(strings.ToLower(encoding), prefix) {
			return true
		}
	}
	return false
}

// isXMLData reports whether a script's text is one XML element and nothing else,
// as in forms that keep their lists there. No engine runs any of it: to the old
// ones it is a literal, which holds code only in braces, and to the rest an error.
func isXMLData(source string) bool {
	source = strings.TrimSpace(source)
	if !strings.HasPrefix(source, "<") || strings.ContainsAny(source, "{}") {
		return false
	}
	var token xmlToken
	for data, depth := []byte(source), 0; len(data) > 0; {
		length, err := token.scan(data)
		if data = data[length:]; err != nil || token.kind == xmlInstruction || token.kind == xmlDeclaration || string(token.name) == "script" {
			return false
		}
		switch token.kind {
		case xmlStart:
			depth++
		case xmlEnd:
			depth--
		default:
		}
		if depth <= 0 {
			return len(data) == 0 && (token.kind == xmlEnd || token.kind == xmlEmpty)
		}
	}
	return false
}
