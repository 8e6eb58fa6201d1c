package script

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func inUTF16(text string) string {
	data, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	return data
}

func TestNoReadingHidesAScript(t *testing.T) {
	const attack = `eval(unescape("%61pp.alert(1)"));`
	for name, source := range map[string]string{
		"a NUL is dropped":            "/**\x00/" + attack + "/**/",
		"a NUL is kept":               "/* *\x00/ /*/" + attack + "/**/",
		"a NUL ends the script":       "e = eval\x00uate; function evaluate() {}",
		"UTF-16 without its mark":     inUTF16(attack)[2:],
		"a language code is dropped":  inUTF16("/**\x1ben\x1b/" + attack + "/**/"),
		"a language code is kept":     inUTF16("/*\x1b*/" + attack + "/*\x1b*/"),
		"both, in single bytes":       "/**\x00\x1ben\x1b/" + attack + "/**/",
		"faulty UTF-16 is bytes":      "\xfe\xff=1;" + attack + "//\xd8\x00",
		"a line separator is bytes":   "//\u2028/*\n" + attack + "//*/",
		"a stray byte is dropped":     "ev\xadal(unescape(k))",
		"an invisible one is dropped": "/* *\x00/ /*/ev\u200bal(k)/**/",
		"a separator is a blank":      "function voideval() {} void\x1ceval(k)",
		"a blank of Latin-1":          "void\xa0" + attack,
		"a letter of PDFDocEncoding":  "(function (eval\x9e) {" + attack + "})()",
		"an accent of PDFDocEncoding": "(function (eval\x1a) {" + attack + "})()",
	} {
		if r := Judge([]Script{{Source: source}}); !stopped(r) {
			t.Errorf("%s: %+v", name, r.Findings)
		}
	}
}

func TestStrayCharactersDoNotHoldAForm(t *testing.T) {
	const format = `AFNumber_Format(2, 0, 0, 0, "", true);`
	for _, source := range []string{
		format + "\x80", format + "\x01\r\n" + format, "\x7f" + format, format + "\x1a", format + "\xe9", format + "\x00" + format, format + "\u201d",
		"AFNumber_Format(2,\xa00,\x00 0, 0, '\xa3', true)", "AFNumber_\x8dFormat(2)", inUTF16("\x1ben\x1b" + format), inUTF16(format + "\ufffd"),
		inUTF16("\u200b" + format + "\u200e"),
	} {
		t.Run(source, func(t *testing.T) {
			wantRecognised(t, Judge([]Script{{Source: source, Automatic: true, OnField: true}}))
		})
	}
}

func TestAListInAScriptElementIsData(t *testing.T) {
	judge := func(source string) Result {
		return judgeXML(xdp("<variables>" + inJavaScript(source) + "</variables>"))
	}
	wantRecognised(t, judge(` <list made="today"><!-- a --><item code="1">One (1)</item><item/></list> `))
	for _, source := range []string{
		`<a>{eval(k)}</a>`, `<a/>; eval(k); <a/>`, `<a></a>.(eval(k))`, "<!-- a\neval(k) //-->", `<?a?><b>eval(k)</b>`, `<a><script>eval(k)</script></a>`,
	} {
		wantFinding(t, judge(source), unreadable)
	}
}
