package pdftest

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"
)

// Disguise is another way to write the same document. Any may be combined.
type Disguise struct {
	Name  string
	apply func(*writer)
}

func (d Disguise) String() string { return d.Name }

// Disguises returns the ways in which attackers and sloppy producers hide content.
func Disguises() []Disguise {
	return []Disguise{
		{"object stream", func(w *writer) { w.packed = true }},
		{"junk before the header", func(w *writer) { w.prefix = strings.Repeat("junk line\r\n", 40) }},
		{"no cross-reference table", func(w *writer) { w.noTable = true }},
		{"wrong offsets", func(w *writer) { w.offsetError = 17 }},
		{"wrong lengths", func(w *writer) { w.lengthError = 40 }},
		{"no endobj", func(w *writer) { w.noEndobj = true }},
		{"comments in object headers", func(w *writer) { w.gap = "\x00% 9\n\f" }},
		{"superseded actions", func(w *writer) { w.listed = true; replacing(w, actionStart) }},
		{"decoys after the end", func(w *writer) { replacing(w, "(", actionStart, "<< /Type /Annot") }},
		editing("/Next chain", structureStage, chainOpenAction),
		editing("scripts in streams", structureStage, moveScriptsToStreams),
		editing("repeated keys", structureStage, repeatScriptKeys),
		editing("indirect values", indirectStage, makeValuesIndirect),
		editing("filter chain with short names", streamStage, encoding("[/AHx /A85 /RL /Fl]", encodeChain)),
		editing("LZW", streamStage, encoding("/LZWDecode /DecodeParms << /EarlyChange 0 >>", encodeLZW)),
		editing("predictor", streamStage, encoding("/FlateDecode /DecodeParms << /Predictor 12 /Columns 1 >>", encodePredicted)),
		editing("bad checksum", streamStage, encoding("/FlateDecode", encodeWithBadChecksum)),
		editing("UTF-16 strings", textStage, rewritingStrings(inUTF16)),
		editing("hexadecimal strings", stringStage, rewritingStrings(inHex)),
		editing("octal escapes", stringStage, rewritingStrings(inOctal)),
		editing("#xx names", nameStage, rewritingNames(func(name string) string { return "/" + escapeAll("#%02x", name[1:]) })),
		editing("comments between tokens", nameStage, rewritingNames(func(name string) string { return "%)>>\r" + name + "\x00" })),
		encrypting("RC4 with 40 bits", 2, ""),
		encrypting("RC4 with 128 bits", 3, ""),
		encrypting("AES with 128 bits", 4, ""),
		encrypting("AES with 256 bits", 5, ""),
	}
}

// Locked is the disguise of a file that needs a password.
func Locked(password string) Disguise { return encrypting("locked", 4, password) }

func encrypting(name string, revision int, password string) Disguise {
	return Disguise{name, func(w *writer) { w.lock = lockRecipe{revision: revision, password: password}.lock() }}
}

func editing(name string, when stage, edit func(*Document)) Disguise {
	return Disguise{name, func(w *writer) { w.edits[when] = append(w.edits[when], edit) }}
}

const actionStart = "<< /S /"

// replacing defines again, as empty, each object that starts in one of these
// ways. Those that are not actions are replaced only where a sound table still
// leads to the original.
func replacing(w *writer, starts ...string) {
	w.edits[streamStage] = append(w.edits[streamStage], func(d *Document) {
		keepsOriginals := !w.listed && !w.noTable && w.offsetError == 0
		for i, o := range d.objects {
			for _, start := range starts {
				if strings.HasPrefix(o.body, start) && (start == actionStart || keepsOriginals) {
					w.replacements[d.first+Ref(i)] = "<< >>"
				}
			}
		}
	})
}

// The patterns need to cover only the syntax that this package writes.
const (
	stringPattern = `(?:\((?s:\\.|[^\\()])*\)|<[[:xdigit:]]+>)`
	namePattern   = `/[^\s\x00/<>\[\]()%]+`
)

var patterns sync.Map

// compiled spares the tests that write files by the hundred thousand most of their time.
func compiled(pattern string) *regexp.Regexp {
	search, known := patterns.Load(pattern)
	if !known {
		search, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return search.(*regexp.Regexp)
}

// rewrite changes the matches in every object. change may add objects.
func (d *Document) rewrite(pattern string, change func(match string) string) {
	search := compiled(pattern)
	for i := range len(d.objects) {
		body := search.ReplaceAllStringFunc(d.objects[i].body, change)
		d.objects[i].body = body
	}
}

func (d *Document) replace(pattern, template string) {
	search := compiled(pattern)
	d.rewrite(pattern, func(match string) string { return search.ReplaceAllString(match, template) })
}

func chainOpenAction(d *Document) {
	d.rewrite(`/OpenAction \d+ 0 R`, func(entry string) string {
		next := strings.TrimPrefix(entry, "/OpenAction ")
		for range 3 {
			next = d.Add("<< /Type /Action /S /Named /N /FirstPage /Next [%s] >>", next).String()
		}
		return "/OpenAction " + next
	})
}

func moveScriptsToStreams(d *Document) {
	d.rewrite(`/JS `+stringPattern, func(entry string) string {
		return "/JS " + d.AddStream("", parseString(strings.TrimPrefix(entry, "/JS "))).String()
	})
}

func repeatScriptKeys(d *Document) {
	d.rewrite(`/JS `+stringPattern, func(entry string) string { return entry + " /JS ()" })
}

func makeValuesIndirect(d *Document) {
	d.rewrite(stringPattern+`|/(?:S|Subtype) `+namePattern, func(match string) string {
		if key, name, _ := strings.Cut(match, " "); match[0] == '/' {
			return key + " " + d.Add("%s", name).String()
		}
		return " " + d.Add("%s", match).String() + " "
	})
}

func rewritingNames(change func(name string) string) func(*Document) {
	return func(d *Document) {
		d.rewrite(stringPattern+`|`+namePattern, func(match string) string {
			if match[0] != '/' {
				return match
			}
			return change(match)
		})
	}
}

func rewritingStrings(change func([]byte) string) func(*Document) {
	return func(d *Document) {
		d.rewrite(stringPattern, func(match string) string { return change(parseString(match)) })
	}
}

// parseString reads the strings that String, inHex and inOctal write.
func parseString(syntax string) (text []byte) {
	inner := syntax[1 : len(syntax)-1]
	if syntax[0] == '<' {
		text, _ = hex.DecodeString(inner)
		return text
	}
	for i := 0; i < len(inner); i++ {
		c := inner[i]
		if c == '\\' {
			i++
			switch c = inner[i]; {
			case c == 'r':
				c = '\r'
			case c >= '0' && c <= '3':
				c, i = (c-'0')<<6|(inner[i+1]-'0')<<3|(inner[i+2]-'0'), i+2
			}
		}
		text = append(text, c)
	}
	return text
}

func inHex(text []byte) string {
	if len(text) == 0 {
		return "()"
	}
	return fmt.Sprintf("<%x>", text)
}

func inOctal(text []byte) string { return "(" + escapeAll(`\%03o`, string(text)) + ")" }

// inUTF16 leaves binary strings, such as palettes, alone.
func inUTF16(text []byte) string {
	if strings.ContainsFunc(string(text), func(r rune) bool { return r == 0 || r == '\ufffd' }) {
		return inHex(text)
	}
	wide := []byte{0xfe, 0xff}
	for _, unit := range utf16.Encode([]rune(string(text))) {
		wide = append(wide, byte(unit>>8), byte(unit))
	}
	return inHex(wide)
}

func escapeAll(format, text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&escaped, format, c)
	}
	return escaped.String()
}
