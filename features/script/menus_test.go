package script

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryAddressInAMenuIsHandedOn(t *testing.T) {
	r := Judge([]Script{{Source: `var line = app.popUpMenu("Value: 1k", "Sheet: xhttps://a.example/1", "b.example/2", "xsearch-ms:query=a", "x//c.example/3");
		app.launchURL(line.substring(line.indexOf(" ") + 2))`}})
	wantRecognised(t, r)
	if want := []string{"https://a.example/1", "b.example/2", "search-ms:query=a", "//c.example/3"}; !slices.Equal(r.URLs, want) {
		t.Errorf("URLs = %q, want %q", r.URLs, want)
	}
	for _, source := range []string{
		`app.launchURL(app.popUpMenu(event.value))`,
		`app.launchURL(app.popUpMenu("https://a.example.b.example").substr(0, 17))`,
		`app.launchURL(app.popUpMenu("https://a.example") + ".b.example")`,
		`app.launchURL(app.popUpMenu("a") || event.value)`,
		`var o = {popUpMenu: function () { return event.value; }}; app.launchURL(o.popUpMenu("a"))`,
		`String.prototype.substr = function () { return event.value; }; app.launchURL(app.popUpMenu("a").substr(1))`,
	} {
		wantFinding(t, Judge([]Script{{Source: source}}), unrecognised)
	}
}

// partMenu has the shape of the helper in a circuit diagram: each part passes it a table of lines.
const partMenu = `function menu(rows) {
	var items = [];
	for (var r in rows) items.push({cName: rows[r][0], cReturn: rows[r].length > 1 ? rows[r][1] : ""});
	var to = app.popUpMenuEx.apply(app, items);
	if (!to) return;
	if (to.charAt(0) == "#") { this.pageNum = Number(to.slice(1)); return; }
	if (to.indexOf("http") > 0) to = to.substring(to.indexOf("http"));
	if (/^file/.test(to)) app.openDoc("//" + to.substring(7)); else app.launchURL(to);
}`

func TestAddressesInATableOfMenuItemsAreHandedOn(t *testing.T) {
	withClick := func(source string) Result { return Judge(append(onOpenScripts(partMenu), Script{Source: source})) }
	r := withClick(`menu([["Value = 1k"], ["Sheet = https://a.example/1", "https://b.example/2"], ["Next page", "#2"]])`)
	wantRecognised(t, r)
	if want := []string{"https://a.example/1", "https://b.example/2"}; !slices.Equal(r.URLs, want) {
		t.Errorf("URLs = %q, want %q", r.URLs, want)
	}
	wantRecognised(t, withClick(strings.Repeat(`menu([["Value = 1k"], ["Sheet", "https://b.example/2"]]);`, 500)))
	for _, source := range []string{
		`menu([["a", "https://a.example" + ".b.example"]])`,
		`menu([["a", event.value]])`,
		`menu([["a", getField("a").custom]])`,
		`menu([["a", ["https://a.example", "@b.example"]]])`,
		`menu([["a", {toString: function () { return event.value; }}]])`,
		`menu(["a,https://a.example.b.example".split(".b")])`,
		`for (var u in {"https://a.example": 1}) menu([["a", u]])`,
		`var o = {}; o[event.value] = event.change; app.launchURL(app.popUpMenuEx({cName: "a", oSubMenu: [o]}))`,
		`var o = {popUpMenuEx: function () { return event.value; }}; app.launchURL(o.popUpMenuEx.call(o))`,
		`Function.prototype.apply = function () { return event.value; }; menu([["a"]])`,
	} {
		if r := withClick(source); recognised(r) {
			t.Errorf("%s is recognised", source)
		}
	}
	wantFinding(t, Judge(onOpenScripts(partMenu, `menu([["a", "https://a.example/"]])`)), network)
}
