package script

import (
	"slices"
	"strings"
	"testing"
)

// chartLibrary has the shape of the libraries that plotting tools embed: classes
// that copy their members, a registry, and a formatter.
const chartLibrary = `
	function inherit(child, parent) { for (var n in parent.prototype) if (typeof child.prototype[n] == "undefined") child.prototype[n] = parent.prototype[n]; }
	function Chart(settings) { for (var n in settings) this[n] = settings[n]; }
	Chart.prototype = {dimensions: 2, label: function (at) { this.page.getField("out").value = format("%1 %2", this.points[at.row][at.column], mouseX); }};
	function Pie(settings) { Chart.call(this, settings); }
	inherit(Pie, Chart);
	var kinds = new Object();
	kinds["pie"] = function (settings) { return new Pie(settings); };
	function format(pattern) {
		var given = arguments;
		var piece = function (all, place) {
			var casing = ["toString", "toUpperCase"][all.length % 2];
			if (!place) throw new Error("no place");
			return given[place][casing]();
		};
		return pattern.replace(/%(\d)/g, piece);
	}
	function clicked(settings) { var chart = kinds[settings.kind](settings); chart.page = this; chart.label({row: 0, column: 1}); }`

func TestALibraryWithClassesIsRecognisedButVouchesForNothing(t *testing.T) {
	library := append(onOpenScripts(chartLibrary), Script{Source: `clicked({kind: "pie", points: [[1, 2]]}); clicked({kind: "unknown"})`})
	wantRecognised(t, Judge(library))
	wantRecognised(t, Judge(library[:1]))
	wantRecognised(t, Judge(append(library, Script{Source: strings.Repeat(`clicked({kind: "pie", points: [[], [[1, 2]]]});`, 200)})))
	for _, attack := range attacks {
		if r := Judge(append(slices.Clone(library), Script{Source: fields + attack.source})); !stopped(r) {
			t.Errorf("%s: %+v", attack.source, r.Findings)
		}
	}
}

// Each of these looks like a call by a fixed name, or like another of the
// shapes that are recognised, and can reach any function.
func TestRecognisedShapesHideNoComputedCall(t *testing.T) {
	const copyAll = `function copy(a, b) { for (var n in b) a[n] = b[n]; } function Copy(b) { for (var n in b) this[n] = b[n]; }`
	for _, source := range []string{
		`Array[form1.count.typeface](code)`,
		`function f(o) { Array[o.typeface](code); } f(form1.count)`,
		`function f(o) { Array[o.typeface](code); } var r = {f: f}, n = "f"; r[n](form1)`,
		`var n = "novel", o = {}; o[j] = this[k]; o[n](code)`,
		`var n = "novel"; ({__proto__: app})[n](code)`,
		`var o = {}; o[k] = app; (function () { var n = "novel"; o[n](code); })()`,
		`var o = {}; o[k] = getOCGs()[0]; (function () { var n = "novel"; o[n](code); })()`,
		`var n = "novel"; Object(getField("a"))[n](code)`,
		`var n = "flatMap"; [code][n](this[k])`,
		`var n = "alert"; app[n](1)`,
		`var n = "constructor"; Array[n](code)()`,
		`var n = "toString"; n = k; Array[n](code)`,
		`var n = "toString"; n += k; Array[n](code)`,
		`var n = "toString"; n |= 0; [this[k]][n](code)`,
		`var n = "toString"; if (j) n = 0; [this[k]][n](code)`,
		`var n = j ? "toString" : {toString: function () { return k; }}; Array[n](code)`,
		`var o = {undefined: this[k]}; o[["toString"][1]](code)`,
		`var o = {}; o[void 0] = this[k]; (function () { var n = ["toString"][1]; o[n](code); })()`,
		`var o = {null: this[k]}; [code].map(o[null])`,
		`Array.prototype[1] = k; Array[["toString"][1]](code)`,
		`Array.prototype.push(0, k); Array[["toString"][1]](code)`,
		`[][j][1] = k; Array[["toString"][1]](code)`,
		`Copy.call(Object.prototype, [0, k]); Array[["toString"][1]](code)`,
		`Array.prototype.put = Copy; Array.prototype.put([0, k]); Array[["toString"][1]](code)`,
		`[[0, k]].forEach(Copy, Array.prototype); Array[["toString"][1]](code)`,
		`Array.prototype.x = k; Array[["toString"][j]](code)`,
		`var o = {n: "toString"}; o[j] = k; Array[o.n](code)`,
		`var o = {input: "toString"}; Array[("e" + 1).match(/e/).input](code)`,
		`var o = {n: "toString"}; Array[/(?<n>.+)/.exec("e" + 1).groups.n](code)`,
		`var o = {cHost: "toString"}; copy(o, util.crackURL("http://e")); Array[o.cHost](code)`,
		`var o = {submitName: "toString"}; Array[getField("a").submitName](code)`,
		`var o = {n: "go", go: function (t) { o.n = t; }}; o[o.n](k); o[o.n](code)`,
		`var o = {go: function () {}}, n = "go"; o.go = this[k]; o[n](code)`,
		`var o = {}; copy(o, app); [code].map(o[k])`,
		`var o = {}; o[k] = Array[k]; [code].map(o[k])`,
		`[code].map(new Copy(this)[k])`,
		`function T() { this.a = app[k]; } [code].map(new T()[j])`,
		`var o = {}; copy(o, {a: function (f) { f(code); }}); [this[k]].map(o[j])`,
		`function T() {} T.prototype = {a: function (f) { f(code); }}; [this[k]].map(new T()[j])`,
		`(function () { var f = function (g) { g(code); }; ({replace: function (a, h) { h(app[k]); }}).replace(1, f); })()`,
		`(function () { var f = app[k]; code.replace(/.+/, f); })()`,
		`(function () { var f = function (t) { Array[t](code); }; f("toString"); k.replace(/.+/, f); })()`,
		`Array.prototype.slice = function () { this[0] = app[k]; }; (function (f) { Array.prototype.slice.call(arguments); f(code); })(print)`,
		`(function () { Array.prototype.slice.call(arguments)[0](code); })(this[k])`,
		`(function () { var f = function (g) { g(code); }, r = /a/; f(print); r[Symbol.replace] = function (s, h) { h(app[k]); }; [print].map(r[j]); k.replace(r, f); })()`,
		`var n = {toString: function () { return code.length++ ? k : j; }}, o = {}; o[n] = Array[n]; o.alert(code)()`,
		`String.prototype.shout = this[k]; code.shout(code)`,
		`(function () { var n = "concat", s = "AAAA"; while (s.length < 0x1000000) s = s[n](s); })()`,
	} {
		if r := Judge([]Script{{Source: fields + copyAll + source}}); !stopped(r) {
			t.Errorf("%s: %+v", source, r.Findings)
		}
	}
}

func TestADialogRunsTheHandlersThatWereCopiedToIt(t *testing.T) {
	const handlers = `var h = {initialize: function () { app.launchURL("https://a.example/"); }};`
	wantFinding(t, Judge(onOpenScripts(handlers+`var d = {}; for (var n in h) d[n] = h[n]; app.execDialog(d)`)), network)
	wantFinding(t, Judge(onOpenScripts(handlers+`function D() { for (var n in h) this[n] = h[n]; } app.execDialog(new D())`)), network)
}

func TestOnlyTextAndNumbersMayHaveMistypedMethods(t *testing.T) {
	for _, source := range []string{
		`getField("a").setFocuss()`,
		`event.target.toUppercase()`,
		`[1].flatMap(Number)`,
		`var d = new Date(); d[0] = this[k]; var f = print; f = d.values().next().value; f(code)`,
		`var d = new Date(); d[0] = this[k]; var f = print; f = d.at(0); f(code)`,
		`event.value.watch("a", function () {})`,
		`event.value.novel(app.launchURL)`,
		`event.value.novel(this)`,
		`var o = /a/; o.__proto__ = app; o.novel(1)`,
		`String.prototype.__proto__ = this; "a".novel(1)`,
		`String.prototype.shout = getField("a").novel; "a".shout()`,
		`xfa.resolveNode("a").value.novel()`,
		`this.info.novel()`,
		`var i = info; i.novel("x")`,
		`function f(o) { o.novel(); } f(this.info.Custom)`,
		`[this.info][0].novel()`,
		`this.info.valueOf().novel()`,
		`app.title.novel()`,
		`display.novel()`,
		`event.richValue[0].novel()`,
		`util.crackURL("https://a.example/").novel()`,
		`try { print(); } catch (e) { e.novel(); }`,
		`app.execDialog({initialize: function (dialog) { dialog.novel(); }})`,
	} {
		if r := Judge(onOpenScripts(source)); !stopped(r) {
			t.Errorf("%s: %+v", source, r.Findings)
		}
	}
	wantRecognised(t, Judge(onOpenScripts(`var price = 1.5; price.round2(2); event.value.capitalise().trim(); this.info.Title.toUppercase()`)))
	wantRecognised(t, judgeXML(xdp(on("ready", inJavaScript(`this.rawValue = this.rawValue.toUperCase()`)))))
	wantFinding(t, judgeXML(xdp(on("ready", inJavaScript(`this.rawValue.novel()`)))), onOpen)
}
