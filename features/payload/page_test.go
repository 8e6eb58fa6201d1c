package payload

import (
	"slices"
	"testing"
)

const report = `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-transitional.dtd">
<html xmlns="http://www.w3.org/1999/xhtml"><head><meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
<title>Accessibility report</title><style type="text/css"><!-- td.description { color: rgb(0, 0, 0) } --></style></head>
<body><h1>Summary</h1><dl><dt>File</dt><dd>form.pdf</dd></dl><a href="#rules">Rules</a>
<table border="1"><tr><td><a href="https://help.example/rules?a=1&amp;b=2">Scripts</a></td><td>No inaccessible scripts</td></tr></table>`

func TestAReportIsAStaticPage(t *testing.T) {
	if links, static := StaticPage("form.pdf.accreport.html", []byte(report)); !static || !slices.Equal(links, []string{"https://help.example/rules?a=1&b=2"}) {
		t.Errorf("static %v, links %q", static, links)
	}
}

func TestAPageThatCanActIsNotStatic(t *testing.T) {
	for _, more := range []string{
		`<script>alert(1)</script>`, `<p onclick="alert(1)">`, `<form action="https://collect.example/"><input name=p></form>`,
		`<meta http-equiv="refresh" content="0;url=https://go.example/">`, `<iframe src="https://go.example/">`, `<base href="https://go.example/">`,
		`<img src="file://files.example/a.png">`, `<table background="//files.example/a">`, `<link rel=stylesheet href="a.css">`,
		`<a href=" java&#10;script:alert(1)">`, `<a href="data:text/html,x">`, `<a href="https://go.example/" download="a.exe">`, `<a href="search-ms:x">`,
		`<style>p { background: URL(//files.example/a) }</style>`, `<style>@im\70ort "a"</style>`, `<p style="width: expr/**/ession(1)">`,
		`<style/>@import "a"</style>`, `<svg><style><img src=x onerror=alert(1)>`, `<!--[if IE]><script>alert(1)</script><![endif]-->`,
		`<meta charset="utf-7">`, "\x1b(B", `<hta:application>`, `<object data="a">`,
	} {
		if _, static := StaticPage("a.html", []byte(report+more)); static {
			t.Errorf("a page with %s is static", more)
		}
	}
	for _, name := range []string{"a.xhtml", "a.hta", "a.svg", "a.exe\x00.html", "a\u202e.html"} {
		if _, static := StaticPage(name, []byte(report)); static {
			t.Errorf("%q is static", name)
		}
	}
}
