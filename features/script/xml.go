package script

import (
	"bytes"
	"errors"
	"html"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// XFA runs to hundreds of kilobytes, nearly all layout. This scanner slices
// its input and leaves attributes and references alone until they are asked
// for, where encoding/xml would copy and decode each of them.

type xmlKind int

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
	kind xmlKind
	name []byte // without its namespace prefix
	body []byte // the text, or what follows the name
}

var errUnclosed = errors.New("markup is not closed")

// nextXML splits the first token off data, which must not be empty.
func nextXML(data []byte) (token xmlToken, rest []byte, err error) {
	if data[0] != '<' {
		end := bytes.IndexByte(data, '<')
		if end < 0 {
			end = len(data)
		}
		return xmlToken{kind: xmlText, body: data[:end]}, data[end:], nil
	}
	switch {
	case len(data) < 3:
		return token, nil, errUnclosed
	case data[1] == '/':
		return tag(xmlEnd, data[2:])
	case data[1] == '?':
		return delimited(xmlInstruction, data[2:], "?>")
	case data[1] != '!':
		return tag(xmlStart, data[1:])
	case bytes.HasPrefix(data, []byte("<!--")):
		return delimited(xmlComment, data[len("<!--"):], "-->")
	case bytes.HasPrefix(data, []byte("<![CDATA[")):
		return delimited(xmlCDATA, data[len("<![CDATA["):], "]]>")
	}
	return tag(xmlDeclaration, data[2:])
}

func delimited(kind xmlKind, data []byte, end string) (xmlToken, []byte, error) {
	body, rest, found := bytes.Cut(data, []byte(end))
	if !found {
		return xmlToken{}, nil, errUnclosed
	}
	return xmlToken{kind: kind, body: body}, rest, nil
}

func tag(kind xmlKind, data []byte) (xmlToken, []byte, error) {
	start, i := 0, 0
	for ; i < len(data) && data[i] > ' ' && data[i] != '>' && data[i] != '/'; i++ {
		if data[i] == ':' {
			start = i + 1
		}
	}
	for nameEnd := i; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"' || c == '\'':
			length := bytes.IndexByte(data[i+1:], c)
			if length < 0 {
				return xmlToken{}, nil, errUnclosed
			}
			i += length + 1
		case c == '<':
			return xmlToken{}, nil, errUnclosed
		case c == '>' || c == '[' && kind == xmlDeclaration:
			if kind == xmlStart && i > 0 && data[i-1] == '/' {
				kind = xmlEmpty
			}
			return xmlToken{kind, data[start:nameEnd], data[nameEnd:i]}, data[i+1:], nil
		}
	}
	return xmlToken{}, nil, errUnclosed
}

// attributes returns the values of the attributes with this name, under any prefix.
func (t xmlToken) attributes(name string) (values []string) {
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

// characters returns the content of a text or CDATA token. HTML's references
// include XML's.
func (t xmlToken) characters() []byte {
	if t.kind == xmlCDATA || bytes.IndexByte(t.body, '&') < 0 {
		return t.body
	}
	return []byte(html.UnescapeString(string(t.body)))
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
