package script

import (
	"slices"
	"strings"

	"pdfverdict/features/internal/typo"
)

// Real forms call functions that do not exist. Such a call only throws an error.

// callsDeletedHelper reports a call of a helper that has been deleted, as many tax
// forms have. Were it a function of the viewer after all,
// it would be given nothing, and only by a click or a field's event.
func (c *call) callsDeletedHelper() bool {
	return c.bare && c.owner == nil && c.role == unknownName && !c.slot.defined && !c.looseGlobals.has(text) &&
		len(c.args) == 0 && c.discarded && (!c.trigger.has(unattended) || c.trigger == c.onField)
}

// hasWrongCase reports a call such as Math.Round(x) or parsefloat(x).
func (c *call) hasWrongCase() bool {
	const functions = "abs ceil floor isnan max min number parsefloat parseint pow round sqrt string"
	return c.slot != nil && c.role == unknownName && slices.Contains(strings.Fields(functions), strings.ToLower(c.name)) &&
		!c.fetch(c.reference).has(active|host) && (c.owner == nil || !c.owner.has(document|viewer|anything))
}

// active are the traits of what can do more than hold data.
const active = document | viewer | function | computed | anything | unlisted | guarded | evaluator

// isMistyped reports a call of an unknown method on a string, number or date,
// such as value.toUppercase(). Unlike a viewer's objects, these have no
// undocumented methods. But text is not always known to be text: this.info is an
// object, in XFA any property may be a node of that name, and a dialog passes
// objects to its handlers. Then the name must be close to that of a real method.
func (c *call) isMistyped() bool {
	if c.hasWrongCase() {
		return true
	}
	if c.owner == nil || c.bare || c.slot == nil || c.role.isCallable() || c.fetch(c.reference).has(active|host) ||
		slices.ContainsFunc(c.args, func(arg *value) bool { return arg.has(active&^unlisted | decoded | large) }) {
		return false
	}
	isData := !c.owner.has(active|containers&^returned) && !c.mayBorrowMethods()
	if isData && !c.owner.has(viewerMade) && !c.xfa && c.named["xfa"] == nil && c.named["execDialog"] == nil {
		return true
	}
	return (isData || c.owner.has(staged) && !c.owner.has(viewer|anything)) && resemblesTextMethod(c.name)
}

// resemblesTextMethod allows for the wrong case, and in longer names for one
// typing error. The lists have some names from other languages too.
func resemblesTextMethod(name string) bool {
	const short = "getdate getday gettime getyear join match push setdate slice split test trim"
	const long = "charat charcodeat concat contains endswith equals getfullyear getmonth includes indexof isempty lastindexof length" +
		" replace setfullyear setmonth startswith substr substring tofixed tolower tolowercase toprecision tostring toupper touppercase valueof"
	name = strings.ToLower(name)
	return slices.Contains(strings.Fields(short), name) ||
		slices.ContainsFunc(strings.Fields(long), func(method string) bool { return name == method || typo.OneApart(name, method) })
}
