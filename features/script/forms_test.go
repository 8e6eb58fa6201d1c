package script

import (
	"maps"
	"slices"
	"testing"
)

// versionCheck has the shape of the scripts that Adobe's form designer adds.
var versionCheck = []string{
	`if (typeof this.ADBE == "undefined") this.ADBE = new Object(); ADBE.Message = "Please update.";`,
	`ADBE.Update = "http://cgi.adobe.com/special/acrobat/update"; ADBE.Query = "?p=" + app.platform + "&v=" + app.viewerVersion;`,
	`ADBE.Query = "?p=" + app.platform + "&l=" + app.language;`,
	`if (typeof xfa_version == "undefined" || xfa_version < 2.8) {
		if (app.alert(ADBE.Message, 1, 1) == 1) this.getURL(ADBE.Update + ADBE.Query, false);
		else app.launchURL(ADBE.Update + ADBE.Query, true);
		app.response({cQuestion: ADBE.Message, cDefault: ADBE.Update});
		app.findComponent({cType: "Plugin", cName: "XFA"});
	}`,
}

// formScripts are harmless even when they run by themselves.
var formScripts = map[string]string{
	"format":          `AFNumber_Format(2, 0, 0, 0, "\u20ac", true); AFDate_KeystrokeEx("dd.mm.yyyy");`,
	"sum":             `AFSimple_Calculate("SUM", new Array("a", "b"));`,
	"print":           `this.print({bUI: true, bSilent: false, bShrinkToFit: true}); print(true);`,
	"print params":    `var pp = this.getPrintParams(); pp.interactive = pp.constants.interactionLevel.full; this.print(pp);`,
	"print menu":      `app.execMenuItem("Print");`,
	"print later":     `var t = app.setTimeOut("this.print(); " + "app.clearTimeOut(t)", 500);`,
	"timer step":      `function step(n) { if (n < 9) app.setTimeOut("step(" + (n + 1) + ")", 50); } step(0);`,
	"rows":            `var sum = 0; for (var i = 1; i <= 20; i++) sum += Number(getField("Row" + i).value); event.value = sum;`,
	"all fields":      `for (var i = 0; i < numFields; i++) { var f = getField(getNthFieldName(i)); if (f.required && !f.value) f.setFocus(); }`,
	"table":           `var rates = {NY: [1, 2], CA: [3, 4]}; event.value = rates[getField("state").value][getField("band").value].toFixed(2);`,
	"lookup fill":     `var data = {a: {city: "X"}}; var row = data[event.value]; for (var k in row) getField(k).value = row[k];`,
	"copy":            `function copy(a, b) { for (var k in b) a[k] = b[k]; return a; } copy({}, getField("a")).name.toUpperCase();`,
	"remember":        `var seen = {}; function keep(f) { seen[f.name] = f.value; } keep(getField("a")); `,
	"replace":         `var plain = {"\u00e9": "e"}, cache = new Array(); for (var c in plain) cache[c] = event.value.replace(c, plain[c]);`,
	"sort":            `function swap(a, i, j) { var t = a[i]; a[i] = a[j]; a[j] = t; } var l = getField("a").getArray(); swap(l, 0, l.length - 1);`,
	"callbacks":       `event.value = event.value.split(" ").map(function (w) { return w.charAt(0).toUpperCase() + w.slice(1); }).join(" ");`,
	"passed helper":   `function each(list, f) { for (var i = 0; i < list.length; i++) f(list[i]); } each(["a"], function (n) { getField(n).value = ""; });`,
	"passed field":    `function apply(rule) { return rule(event.target, this); } apply(function (f) { return f.value; });`,
	"namespace":       `var Form = (function () { function total() { return 1; } return {total: total, clear: function () { resetForm(); }}; })(); Form.total();`,
	"constructor":     `function Row(n) { this.n = n; } Row.prototype.show = function () { app.alert(this.n); }; new Row(1).show();`,
	"type test":       `if (event.value.constructor == Array || Object.prototype.toString.call(event.value) == "[object Array]") event.rc = false;`,
	"arguments":       `function sum() { var l = Array.prototype.slice.call(arguments), s = 0; for (var i in l) s += l[i]; return s; } sum(1, 2);`,
	"checksum":        `var s = 0; for (var i = 0; i < event.value.length; i++) { var d = parseInt(event.value.charAt(i), 10); if (i % 2) d += d; s += d; }`,
	"padding":         `var s = "" + event.value; while (s.length < 9) s = "0" + s; event.value = util.printf("%,0.2f %09d", 1, s);`,
	"precision":       `function money(v, n) { return util.printf("%." + n + "f", v); } money(event.value, 2);`,
	"line breaks":     `event.value = unescape("%u20AC%20") + String.fromCharCode(13, 10) + String.fromCharCode(event.change.charCodeAt(0) - 32);`,
	"foreign":         `app.alert("\u0047\u0072\u00fc\u00df\u0065\u006e\u0064"); app.alert(unescape("%u041F%u0440%u0438"));`,
	"old syntax":      `var d = new Date(2020, 01, 09); for each (var f in [1, 2]) d.setDate(f); if (!d) return;` + "\x00",
	"new syntax":      "const add = (a, b = 1) => a + b; for (let n of [1, 2]) event.value = `${add(n)} items`;",
	"with":            `with (Math) { event.value = round(pow(2, 3)); } with (getField("a")) { value = 1; setFocus(); }`,
	"named item":      `var all = {}; var item = all[event.value]; form1.nodes.item(0).presence = "hidden";`,
	"layers":          `var l = this.getOCGs(); for (var i in l) if (l[i].name == "x") l[i].state = !l[i].state;`,
	"dialog":          `var d = {initialize: function (x) { x.load({a: "1"}); }, commit: function (x) { this.v = x.store()["a"]; }}; app.execDialog(d);`,
	"errors":          `try { throw new Error("x"); } catch (e) { console.println(e.message + e); } finally { this.dirty = false; }`,
	"built button":    `var f = this.addField("b", "button", 0, [0, 0, 9, 9]); f.setAction("MouseUp", "this.submitForm('https://forms.example/');"); f.print = false;`,
	"library":         `function send() { if (check()) this.mailDoc(true, "hr@forms.example"); } function check() { return true; }`,
	"own submit":      `function submitForm() { this.submitForm({cURL: "mailto:hr@forms.example", cSubmitAs: "PDF"}); }`,
	"net amount":      `Net.rawValue = Gross.rawValue - Tax.rawValue; _Row.addInstance(1); xfa.form.recalculate(true);`,
	"select word":     `var m = (new Matrix2D).fromRotated(this, 0).invert(); if (m.transform(getPageNthWordQuads(0, 1))) this.selectPageNthWord(0, 1);`,
	"deltas":          `var l = this.getDeltas(); for (var i = 0; i < l.length; i++) l.item(i).restore();`,
	"mistyped":        `event.value = event.value.toUppercase().trim(); getField("a").value.lenght();`,
	"wrong case":      `event.value = Math.Round(parsefloat(event.value)) + Math.log2(8);`,
	"barcode":         `event.value = this.exportAsXFDFStr({aFields: ["name"]});`,
	"listed method":   `function fix(n, i) { var how = ["toFixed", "toPrecision"][i % 2]; return n[how](2); } fix(1, 0);`,
	"registry":        `var shapes = {}; shapes.box = function (o) { return o.wide; }; function make(o) { if (shapes[o.shape]) shapes[o.shape](o); } make({shape: "box"});`,
	"rest":            `function check(rule) { var rest = Array.prototype.slice.call(arguments, 1); rule(rest[0]); } check(function (f) { f.setFocus(); }, form1.surname);`,
	"needless eval":   `var face = eval("font.Times"); event.value = eval(getField("net").value * 1.2) + eval(2.0); getField("a").textFont = face;`,
	"tool tip":        `var tip = this.getAnnot(this.pageNum, "tip 1"); tip.popupOpen = !tip.popupOpen;`,
	"count attached":  `syncAnnotScan(); for (var pg = 0; pg < numPages; ++pg) { var on = this.getAnnots(pg); if (on && on[0].type == "FileAttachment") app.alert("See the clip"); }`,
	"shared name":     `var pg = getField("pages"); event.value = pg.value;`,
	"doubled message": `var m = ""; m += m + "Name is missing"; app.alert(m);`,
}

// buttonScripts are harmless after a click, and not without one.
var buttonScripts = map[string]string{
	"link":       `app.launchURL("https://forms.example/help", true);`,
	"submit":     `var base = "https://forms.example"; this.submitForm({cURL: base + "/in?id=" + getField("id").value});`,
	"mail":       `var u = "mailto:" + getField("to").value; u += "?subject=x"; this.submitForm(encodeURI(u));`,
	"menu":       `var line = app.popUpMenu("Value: 1k", ["More", "Sheet: https://maker.example/a"]); if (line) app.launchURL(line.substr(line.search(/http/)));`,
	"mail doc":   `this.mailDoc({cTo: "hr@forms.example"});`,
	"left over":  `updateTotals(); getField("a").value = "";`,
	"save":       `app.execMenuItem("SaveAs");`,
	"photo":      `event.target.buttonImportIcon();`,
	"export":     `xfa.host.exportData("", 0);`,
	"attachment": `this.exportDataObject({cName: "terms.pdf"});`,
}

func onOpenScripts(sources ...string) (scripts []Script) {
	for i, source := range sources {
		scripts = append(scripts, Script{Source: source, Object: i + 1, Automatic: true})
	}
	return scripts
}

func recognised(r Result) bool { return len(r.Findings) == 0 }

func wantRecognised(t *testing.T, r Result) {
	t.Helper()
	if !recognised(r) {
		t.Errorf("not recognised: %+v", r.Findings)
	}
}

func TestFormScriptsAreRecognised(t *testing.T) {
	for name, source := range formScripts {
		t.Run(name, func(t *testing.T) { wantRecognised(t, Judge(onOpenScripts(source))) })
	}
}

// Scripts share their globals and properties, so what is uncertain in one
// could spread through a large form.
func TestFormScriptsAreRecognisedTogether(t *testing.T) {
	wantRecognised(t, Judge(onOpenScripts(slices.Sorted(maps.Values(formScripts))...)))
}

func TestVersionCheckIsRecognisedOnlyWhileItLeadsToAdobe(t *testing.T) {
	wantRecognised(t, Judge(onOpenScripts(versionCheck...)))
	for _, change := range []string{
		`ADBE.Update = "http://attacker.example/acrobat/";`,
		`ADBE.Update = "http://cgi.adobe.com@attacker.example/acrobat/";`,
		`ADBE.Update = "http://cgi.adobe.com";`,
		`ADBE.Update = "https://www.adobe.com/out/reader";`,
		`ADBE.Query = "?url=https://attacker.example/";`,
		`ADBE.Query = getField("u").value;`,
		`this.submitForm("http://cgi.adobe.com/special/acrobat/update");`,
		`ADBE.Update = getField("u").value;`,
		`var k = "Update"; ADBE[k] = "http://attacker.example/";`,
	} {
		wantFinding(t, Judge(onOpenScripts(append(slices.Clone(versionCheck), change)...)), network)
	}
}

func TestButtonScriptsNeedTheirClick(t *testing.T) {
	for name, source := range buttonScripts {
		t.Run(name, func(t *testing.T) {
			wantRecognised(t, Judge([]Script{{Source: source}}))
			wantStopped(t, Judge(onOpenScripts(source)))

			library := onOpenScripts("function act() {" + source + "}")
			wantRecognised(t, Judge(append(library, Script{Source: "act()"})))
			wantStopped(t, Judge(append(library, onOpenScripts("function outer() { act() }", "outer()")...)))
		})
	}
}

func TestFieldEventMayOnlyCallADeletedHelper(t *testing.T) {
	onField := func(source string) Result { return Judge([]Script{{Source: source, Automatic: true, OnField: true}}) }
	wantRecognised(t, onField(`updateTotals()`))
	wantFinding(t, onField(`updateTotals("x")`), onOpen)
	wantFinding(t, onField(buttonScripts["link"]), network)
}

func TestAddressesAreHandedOn(t *testing.T) {
	r := Judge([]Script{{Source: `function go(u) { app.launchURL(u); } go("https://a.example/"); go("www.b.example");
		this.submitForm("https://c.example" + "/in?id=" + event.value);`}})
	wantRecognised(t, r)
	if want := []string{"https://a.example/", "www.b.example", "https://c.example/in?id="}; !slices.Equal(r.URLs, want) {
		t.Errorf("URLs = %q, want %q", r.URLs, want)
	}
}

func TestUnknownCallIsSuspiciousOnlyWithoutAClick(t *testing.T) {
	for _, source := range []string{
		`mystery(1)`,
		`AFNumber_Format(2); getField("a").mystery()`,
		`var f = getField("a").mystery; f()`,
		`var mystery; mystery()`,
		`var Round = getField("a").mystery; Round(1)`,
		`var alert = getField("a").mystery; alert(1)`,
		`["x"].forEach(mystery)`,
		"var digits = /[^0-9\\]/\nif (digits.test(event.change)) app.alert('Digits only');",
	} {
		wantFinding(t, Judge(onOpenScripts(source)), onOpen)
		r := Judge([]Script{{Source: source, Object: 7}})
		if len(r.Findings) != 1 || r.Findings[0].ID != unrecognised.ID || r.Findings[0].Object != 7 {
			t.Errorf("%s after a click: %+v", source, r)
		}
	}
}

func TestAddressWithAnOpenHostIsNotRecognised(t *testing.T) {
	for _, source := range []string{
		`app.launchURL(getField("u").value)`,
		`app.launchURL("https://forms.example" + event.value)`,
		`var u = "https://forms.example"; u += ".attacker.example/"; app.launchURL(u)`,
	} {
		wantFinding(t, Judge([]Script{{Source: source}}), unrecognised)
	}
}
