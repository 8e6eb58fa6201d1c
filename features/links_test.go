package features

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/features/pdftest"
)

func clicking(action, operand string) *pdftest.Document {
	d := pdftest.New()
	d.Page().OnClick("<< "+action+" %s >>", pdftest.String(operand))
	return d
}

func withBase(base string, d *pdftest.Document) *pdftest.Document {
	return d.Catalog("/URI << /Base %s >>", pdftest.String(base))
}

func raises(d Document, id string) bool {
	return slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.ID == id })
}

func TestEveryWayToALinkMeetsTheBlockList(t *testing.T) {
	const uri, script = "/S /URI /URI", "/S /JavaScript /JS"
	var many strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&many, "app.launchURL('https://shop.example/%d');", i)
	}
	form := pdftest.New()
	form.Catalog("/AcroForm << /XFA %s >>", form.AddStream("", []byte(`<xdp><a href="evil.example/x">Pay</a></xdp>`)))
	for name, d := range map[string]*pdftest.Document{
		"resolved against the base": withBase("https://shop.example/", clicking(uri, "//evil.example/x")),
		"appended to the base":      withBase("https://evil.exa", clicking(uri, "mple/x")),
		"in spite of the base":      withBase("https://shop.example/", clicking(uri, "www.evil.example")),
		"under a second base":       withBase("https://shop.example/", withBase("https://evil.example/", clicking(uri, "x"))),
		"script under a base":       withBase("https://evil.example/", clicking(script, "app.launchURL('x')")),
		"file under a base":         withBase("https://evil.example/", clicking("/S /GoToR /F", "x.pdf")),
		"script without a scheme":   clicking(script, "app.launchURL('evil.example/x')"),
		"form without a scheme":     clicking("/S /SubmitForm /F", "evil.example/x"),
		"share":                     clicking("/S /GoToR /F", `\\evil.example\a\x.pdf`),
		"after a thousand others":   clicking(script, many.String()+"app.launchURL('https://evil.example/x')"),
		"XFA without a scheme":      form,
	} {
		if got := readPDF(d.Bytes(), Options{Links: link.NewRules([]string{"evil.example"}, nil, nil)}); !raises(got, "link-blocked") {
			t.Errorf("%s: found %v among the links %q", name, got.Findings, got.Links)
		}
	}
}

func TestARedirectorWithAComputedTargetIsNotRecognised(t *testing.T) {
	for start, want := range map[string]bool{"https://www.google.com/url?q=": true, "https://shop.example": true, "https://www.google.com/search?q=": false} {
		d := clicking("/S /JavaScript /JS", "app.launchURL('"+start+"' + getField('a').value)")
		if got := readPDF(d.Bytes(), Options{}); slices.Contains(ids(got), "script-unrecognised") != want {
			t.Errorf("%s: found %v", start, ids(got))
		}
	}
}

func TestActionsAndScriptsAgreeOnShares(t *testing.T) {
	for path, want := range map[string]bool{
		"file://localhost/C:/a.pdf": false, "/C/a.pdf": false, "file://localhost//files.example/a.pdf": true, "/files.example/a/b.pdf": true,
	} {
		action := pdftest.New().OnOpen("<< /S /GoToR /F %s >>", pdftest.String(path))
		script := pdftest.New().Script("app.openDoc('" + path + "')")
		byAction, byScript := readPDF(action.Bytes(), Options{}), readPDF(script.Bytes(), Options{})
		if raises(byAction, "credential-leak") != want || raises(byScript, "script-remote-path") != want {
			t.Errorf("%s: the action raises %v and the script %v", path, byAction.Findings, byScript.Findings)
		}
	}
}

func TestALaunchOfAWebsiteIsALink(t *testing.T) {
	for target, want := range map[string][]string{
		"www.example.com":                nil,
		"WWW.Example.com/":               nil,
		"www.example.org/terms":          nil,
		"example.com":                    {"launch-program"},
		"www.example.exe":                {"launch-program"},
		"www.example.com/../cmd.exe":     {"launch-program"},
		"www.example.com/../notes.xyz":   {"launch-unknown"},
		"www.example.com and some words": {"launch-program"},
	} {
		d := readPDF(clicking("/S /Launch /F", target).Bytes(), Options{})
		got := slices.DeleteFunc(ids(d), func(id string) bool { return !strings.HasPrefix(id, "launch-") })
		if !slices.Equal(got, want) || want == nil && len(d.Links) != 1 {
			t.Errorf("%s gives %v and the links %v, want %v", target, got, d.Links, want)
		}
	}
}
