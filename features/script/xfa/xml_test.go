package xfa

import (
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/xml"
)

// Each of these is well-formed, and has a script element.
var hiddenFromTheLexer = map[string]string{
	"> in an instruction":      `<a><?b > <!-- ?><script>1</script><!-- --></a>`,
	"quote in an instruction":  `<a><?b c="?><script>1</script><?d "?></a>`,
	"single quotes in DOCTYPE": `<!DOCTYPE a SYSTEM 'b"'><a><script>1</script></a>`,
}

// When the library finds these scripts, it can take the scanner's place.
func TestScannerFindsWhatTheLibraryMisses(t *testing.T) {
	for name, document := range hiddenFromTheLexer {
		t.Run(name, func(t *testing.T) {
			want, wellFormed := elementsByEncodingXML([]byte(document))
			if !wellFormed || !slices.Contains(want, "script") {
				t.Fatalf("encoding/xml found %q, well-formed: %v", want, wellFormed)
			}
			if got, _ := elements([]byte(document)); !slices.Equal(got, want) {
				t.Errorf("the scanner found %q, want %q", got, want)
			}
			if got := elementsByLexer(document); slices.Contains(got, "script") {
				t.Errorf("tdewolff/parse now finds %q", got)
			}
		})
	}
}

func FuzzScanner(f *testing.F) {
	f.Add([]byte(`<x:a b='>'><![CDATA[<c>]]><!-- <d> --><?e <f>?><g/></x:a>`))
	for _, document := range hiddenFromTheLexer {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, read := elements(data)
		if want, wellFormed := elementsByEncodingXML(data); wellFormed && read && !slices.Equal(got, want) {
			t.Fatalf("found the elements %q, encoding/xml %q", got, want)
		}
	})
}

func FuzzCharacters(f *testing.F) {
	f.Add("a &lt;&lt b &amp;&amp; c &gt; &#65;&#x42&#9&quot;&notit; &; &#; &amp;lt; &")
	f.Fuzz(func(t *testing.T, text string) {
		token := xmlToken{kind: xmlText, body: []byte(text)}
		if got, want := string(token.appendCharacters(nil)), html.UnescapeString(text); got != want || string(token.body) != text {
			t.Fatalf("got %q, want %q; the input is now %q", got, want, token.body)
		}
	})
}

// elements also reports whether Read would take the data without a fault.
func elements(data []byte) (names []string, read bool) {
	var token xmlToken
	for len(data) > 0 {
		length, err := token.scan(data)
		if err != nil || token.kind == xmlDeclaration && string(token.name) != "DOCTYPE" {
			return names, false
		}
		if token.kind == xmlStart || token.kind == xmlEmpty {
			names = append(names, string(token.name))
		}
		data = data[length:]
	}
	return names, true
}

func elementsByEncodingXML(data []byte) (names []string, wellFormed bool) {
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case nil:
			return names, errors.Is(err, io.EOF)
		case xml.Directive:
			if bytes.ContainsAny(token, "<[") { // it does not read inside declarations
				return names, false
			}
		case xml.StartElement:
			names = append(names, token.Name.Local[strings.LastIndexByte(token.Name.Local, ':')+1:])
		}
	}
}

func elementsByLexer(document string) (names []string) {
	for l := lexer.NewLexer(parse.NewInputString(document)); ; {
		if token, _ := l.Next(); token == lexer.ErrorToken {
			return names
		} else if token == lexer.StartTagToken {
			names = append(names, string(l.Text()))
		}
	}
}
