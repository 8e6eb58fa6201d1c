package script

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pdfverdict/features/finding"
)

func checkConsistent(t *testing.T, r Result) {
	t.Helper()
	for _, f := range r.Findings {
		if !slices.ContainsFunc(Kinds, func(k finding.Kind) bool { return k.ID == f.ID }) {
			t.Fatalf("%s is not in Kinds", f.ID)
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, source := range formScripts {
		f.Add(source)
	}
	for _, attack := range attacks {
		f.Add(attack.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		clicked, opened := Judge([]Script{{Source: source}}), Judge(onOpenScripts(source))
		checkConsistent(t, clicked)
		checkConsistent(t, opened)
		// A function that nothing calls does not run on open.
		mayBeDormant := strings.Contains(source, "function") || strings.Contains(source, "=>")
		if !recognised(opened) && !stopped(opened) && !mayBeDormant || recognised(opened) && !recognised(clicked) {
			t.Fatalf("on open: %+v\nafter a click: %+v", opened, clicked)
		}
		if again := Judge([]Script{{Source: source}}); !reflect.DeepEqual(again, clicked) {
			t.Fatalf("first %+v, then %+v", clicked, again)
		}
		// No script vouches for an attack in another.
		wantStopped(t, Judge([]Script{{Source: source}, {Source: `app[event.value](1)`}}))
	})
}

func TestUnknownFunctionIsStoppedOnceItIsCalledOnOpen(t *testing.T) {
	const definition = "function run(f) { f(code); }"
	if dormant := Judge(onOpenScripts(definition)); recognised(dormant) || stopped(dormant) {
		t.Errorf("never called: %+v", dormant)
	}
	wantStopped(t, Judge(onOpenScripts(definition+" run(x);")))
}

func FuzzUnquote(f *testing.F) {
	f.Add("a\"\\\n\x00é\u2028")
	f.Fuzz(func(t *testing.T, s string) {
		unquote(s)
		// Go and JavaScript share their escapes, but for the bell and those past U+FFFF.
		if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return r == '\a' || r > 0xffff }) {
			return
		}
		quoted := strconv.QuoteToASCII(s)
		if got, _ := unquote(quoted[1 : len(quoted)-1]); got != s {
			t.Fatalf("%s became %q", quoted, got)
		}
	})
}

func FuzzFormCalc(f *testing.F) {
	f.Add(`if (a) then $host.messageBox("x""y") endif ; c`)
	f.Add(`$host.gotoURL(Concat("http://a.example/", b)) Space(9) a.call(1) unescape("%41")`)
	f.Fuzz(func(t *testing.T, source string) {
		checkConsistent(t, judgeXML(xdp(inFormCalc(source))))
		wantStopped(t, judgeXML(xdp(on("click", inFormCalc("Get(a)\n"+source)))))
	})
}

func FuzzJudgeXFA(f *testing.F) {
	f.Add([]byte(xdp(on("ready", inJavaScript("a.b(1)")) + `<a b='>'><![CDATA[<c>]]><!-- <d> --><?e <f>?></a>`)))
	f.Add([]byte(`<a><image>SUkqAAgAAAABAA==</image><chunk>JVBERg==</chunk><submit target="//a"/></a>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		original := bytes.Clone(data)
		r := JudgeXFA(data, 1)
		checkConsistent(t, r)
		if !bytes.Equal(data, original) {
			t.Fatal("the input was changed")
		}
	})
}
