package cases

import "fmt"

// Order is what someone wants of cases. A field that is empty changes nothing.
type Order struct {
	Actor    string
	Decision Decision
	Label    Label
}

// Seen is a case as someone saw it.
type Seen struct {
	ID       ID
	Revision int64
}

// Seen names the case as it is here.
func (c Case) Seen() Seen { return Seen{c.ID, c.Revision} }

// Result is what an order did to one case.
type Result struct {
	Before Case
	// Refusal says why nothing was done, and is empty otherwise.
	Refusal string
	// Rules says what became of the rules that allowed such mail. It continues the Outcome.
	Rules string
}

// distrusts reports whether the order calls the mail malicious, or takes its release back.
func (o Order) distrusts(c Case) bool {
	pendingRelease := c.State == Held && c.Decision == Release
	return o.Label == Malicious || o.Label != Benign && pendingRelease && (o.Decision == Keep || o.Decision == Delete)
}

// Refusal says why the order cannot apply to the case, which its author saw at
// some revision. It is empty if the order can.
func (o Order) Refusal(c Case, revision int64) string {
	changed := c.Revision != revision
	switch {
	case c.State == Monitored && o.Decision.Final():
		return "it was delivered under monitor_only, and can only be marked"
	case c.State != Held && c.State != Monitored && (changed || o.Decision.Final()):
		return map[State]string{
			Released: "it was already delivered", Deleted: "it was already deleted", Gone: "it has left the hold queue",
		}[c.State]
	case c.State == Held && c.Claimed:
		return fmt.Sprintf("it is being %s at this moment", c.Decision.Outcome())
	case changed && c.Decision != "":
		return fmt.Sprintf("%s has since decided to %s it", c.DecidedBy, c.Decision)
	case changed:
		return "someone has since changed its decision or its label"
	}
	return ""
}

// Outcome says what the order does to a case that does not refuse it.
func (o Order) Outcome(before Case) string {
	text := map[State]string{
		Held: "stays held", Released: "was already delivered", Deleted: "was already deleted", Gone: "has left the hold queue",
		Monitored: "was delivered under monitor_only",
	}[before.State]
	switch pending := before.State == Held && before.Decision != ""; {
	case o.Decision.Final():
		text = fmt.Sprintf("will be %s when the mail host's timer next runs", o.Decision.Outcome())
	case pending && o.Decision == Keep:
		text = fmt.Sprintf("stays held; the decision to %s it is withdrawn", before.Decision)
	case pending:
		text = fmt.Sprintf("will still be %s", before.Decision.Outcome())
	}
	switch {
	case o.Label == Benign || o.Label == Malicious:
		return text + "; marked as " + string(o.Label)
	case o.Label == NoLabel && before.Label != "":
		return text + "; no longer marked as " + string(before.Label)
	case before.Label != "":
		return text + "; still marked as " + string(before.Label)
	}
	return text
}
