// Package script judges the JavaScript and FormCalc in a PDF without running
// them. Take this script, on a button:
//
//	var run = app[getField("a").value];
//	function go(f) { f("x"); }
//	go(run);
//
// [Judge] gets from there to a finding in four steps.
//
//  1. It parses the script and walks the tree once. Each expression becomes a
//     value, with traits that say what it may be (flow.go). The field's value is
//     "text", and app is a "viewer" object.
//  2. Looking up text in a viewer's object may find any function at all, so the
//     result of app[...] gets the trait "anything" (containers.go).
//  3. The assignment to run and the call of go each add an edge between two values.
//     Traits spread along edges, so run, and then f, are "anything" too.
//  4. When all scripts have been walked, each call is judged by what may reach it
//     (calls.go). f("x") calls "anything", and raises script-computed-call.
//
// Had the first line been "var run = app.alert", f could only be a function on the
// allow-list, and the script would be recognised.
//
// # Recognised scripts
//
// A script is recognised when every function that it can call is on the allow-list
// (allowed.go) or is written in the document. Some more are recognised after a click,
// or with fixed arguments (restricted.go, guards.go). There is no list of known scripts.
//
// A document's scripts are judged together, and values are followed through variables,
// properties, arrays, arguments, callbacks, exceptions and "with". So it does not help
// an attack to rename a function or to spread itself over several scripts. Order and
// conditions are ignored: what could happen counts. A function runs without a click
// only if code that does so mentions it. [JudgeXFA] judges the scripts that package xfa
// finds in the same way.
//
// Honest scripts that are not recognised include eval of a field's text, a call such
// as handlers[event.value](), and most uses of annotations, 3D, media and web services.
//
// Viewers decode odd bytes differently, so each reading is judged (readings.go). A script
// that does not parse is never recognised (syntaxerrors.go), nor is one that uses classes,
// modules, accessors, generators, spread or destructuring. Work grows linearly up to the
// limits in parse.go, and passing one raises script-unreadable. A script that hides its
// nesting from the depth check can still keep the parser busy for seconds; the caller's
// CPU limit must end that.
//
// # What cannot be seen
//
//   - An exploit that uses only functions on the allow-list and needs no heap spray.
//   - A viewer's function that is on no list, if the script also defines one of that name.
//   - Values passed between XFA scripts and document-level scripts, which are judged apart.
//   - Script nodes that an XFA script assembles from pieces and loads with loadXML.
//   - A lie in an alert, or a button that sends what the user typed to an unremarkable address.
package script

import (
	"strings"

	"pdfverdict/features/finding"
)

// Script is one piece of JavaScript.
type Script struct {
	Source    string // the bytes as the file has them
	Object    int
	Automatic bool // runs without a click: on open, page events, name tree
	OnField   bool // Automatic only in that a field is formatted, calculated or pointed at
}

// Result is the judgement of a document's scripts.
type Result struct {
	Findings []finding.Finding // none if every script is recognised
	URLs     []string          // the addresses that the scripts open or submit to
	Files    [][]byte          // PDFs embedded in XFA
}

const maxFindingsOfKind = 4

// Judge judges the scripts of one document together, since they share
// functions and globals.
func Judge(scripts []Script) Result {
	if len(scripts) == 0 {
		return Result{}
	}
	a := newAnalysis()
	for _, s := range scripts {
		trigger := a.event("click")
		if s.Automatic && s.OnField {
			trigger = a.onField
		} else if s.Automatic {
			trigger = a.automatic
		}
		for i, reading := range readings(s.Source) {
			a.at(reading, s.Object, trigger).javaScriptReading(i == 0)
		}
	}
	return a.finish()
}

// An analysis is the state that the scripts of one document share.
type analysis struct {
	graph
	containers           [64]container
	objects, recordsMade int
	handedAround         *value // all that is passed to, or returned by, functions whose callers are unknown
	thrown               *value
	looseGlobals         *value // stored under a computed key on the global object
	unchecked            *value // the traits of all that any script has looked up, which one with a syntax error might call
	receivers            *value // all that is ever "this" in a function of the document
	extended             *value // all arrays and objects to which an item is ever added
	allProbed            *value // its traits pass to every container's probed
	menuChoices          map[*value]*menuChoice
	menuFunctions        map[*value]*value // for each mention of popUpMenuEx, what the document has under that name
	itemText             *value            // see menuItemText
	literals             []string          // every string in the scripts
	xfa                  bool

	named     map[string]*slot
	automatic *value            // the trigger of whatever needs no click
	onField   *value            // the same, for the events of a field
	events    map[string]*value // the triggers that wait for the user
	anyEvent  *value
	walked    map[walkedScript]bool
	linked    map[string]bool

	bytesLeft, stepsLeft int

	// Work that must wait until every script has been walked, in this order.
	unresolved, keyedCalls, unknownCalls, checks []func()

	outcome Result
}

type walkedScript struct {
	source  string
	trigger *value
}

func newAnalysis() *analysis {
	a := &analysis{
		named: map[string]*slot{}, events: map[string]*value{}, walked: map[walkedScript]bool{}, linked: map[string]bool{},
		bytesLeft: maxBytes, stepsLeft: maxSteps,
	}
	a.automatic, a.onField, a.anyEvent = a.value(unattended), a.value(unattended), a.value(0)
	a.handedAround, a.looseGlobals, a.unchecked = a.unknown(text), a.unknown(0), a.value(0)
	a.thrown = a.unknown(text | returned | viewerMade)
	a.receivers, a.extended, a.allProbed = a.value(0), a.value(0), a.value(0)
	a.menuChoices, a.menuFunctions = map[*value]*menuChoice{}, map[*value]*value{}
	return a
}

// event returns the trigger of the scripts that wait for this act of the user.
func (a *analysis) event(activity string) *value {
	if a.events[activity] == nil {
		a.events[activity] = a.value(0)
		a.carry(a.anyEvent, a.events[activity], unattended)
	}
	return a.events[activity]
}

func (a *analysis) finish() Result {
	for _, stage := range []*[]func(){&a.unresolved, &a.keyedCalls, &a.unknownCalls, &a.checks} {
		for _, work := range *stage {
			work()
		}
	}
	return a.outcome
}

// link adds an address to the result, for package link to judge. None is left out:
// the limit on steps bounds their number, and passing that limit is a finding.
func (a *analysis) link(url string) {
	if url != "" && !a.linked[url] {
		a.linked[url] = true
		a.outcome.URLs = append(a.outcome.URLs, url)
	}
}

// A position is a point in a script, with all that surrounds it. It never changes,
// so a check that runs after the walk may keep it.
type position struct {
	*analysis
	source    string
	object    int
	trigger   *value     // unattended if this code can run without a click
	fn        *signature // the enclosing function, if any
	with      *value     // the objects of the enclosing with statements, if any
	loop      *loop      // the enclosing loop, if any
	inHead    bool       // in that loop's condition or step
	variables topScope
}

func (a *analysis) at(source string, object int, trigger *value) *position {
	return &position{analysis: a, source: source, object: object, trigger: trigger}
}

// later runs a check once all values have their final traits.
func (p *position) later(check func()) { p.checks = append(p.checks, check) }

// report records a finding, with an excerpt from the first mention of near.
func (p *position) report(kind *finding.Kind, detail, near string) {
	count := 0
	for _, f := range p.outcome.Findings {
		if f.ID == kind.ID {
			if count++; count == maxFindingsOfKind || f.Object == p.object && f.Detail == detail {
				return
			}
		}
	}
	p.outcome.Findings = append(p.outcome.Findings, kind.New(detail, p.excerpt(near)).In(p.object))
}

func (p *position) excerpt(near string) string {
	const before, length = 40, 160
	start := max(strings.Index(p.source, near)-before, 0)
	return strings.Join(strings.Fields(p.source[start:min(start+length, len(p.source))]), " ")
}

// reportIf reports a finding if v turns out to have any of the traits.
func (p *position) reportIf(v *value, t traits, kind *finding.Kind, detail, near string) {
	p.when(v, t, func() { p.report(kind, detail, near) })
}

// doubt records something that is off the allow-list but no known technique.
// It may be called only from a check.
func (p *position) doubt(detail, near string) {
	if p.trigger.has(unattended) {
		p.report(&onOpen, detail, near)
	} else {
		p.report(&unrecognised, detail, near)
	}
}
