package doctor

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/mta"
)

// postfix follows mail from each entrance to the milter. Mail that goes through
// a content filter enters twice, and is to be judged on one of the two ways in.
type postfix struct {
	services  []mta.Service
	entrances []*entrance
}

func checkPostfix(ctx context.Context, cfg *config.Config, services []mta.Service) (problems []Problem) {
	p := postfix{services: services}
	for _, s := range services {
		if e := newEntrance(ctx, cfg, s, services); e != nil {
			p.entrances = append(p.entrances, e)
		}
	}
	if hasClamd(cfg) && !slices.ContainsFunc(p.entrances, func(e *entrance) bool { return e.asksUs }) {
		return []Problem{servesClamd}
	}
	for _, e := range p.entrances {
		problems = slices.Concat(problems, p.unjudged(e), e.flaws)
		if holdsMail(cfg) {
			problems = append(problems, p.judgedTwice(e)...)
		}
	}
	return problems
}

// unjudged returns the gaps of an entrance that no other one makes up for.
func (p postfix) unjudged(e *entrance) []Problem {
	if e.judgesAll() || p.isReturnPort(e) {
		return nil
	}
	back := p.waysBack(e)
	switch judging := count(back, (*entrance).judgesAll); {
	case judging > 0 && judging == len(back):
		return nil
	case judging > 0:
		return []Problem{{
			Text: fmt.Sprintf("mail on %s is judged only after the filter %s, and not on every port that may take it back", e.name(), e.filter()),
			Fix:  "make sure that this filter hands its mail to a port that asks pdfverdict", IsNote: true,
		}}
	case p.mayBeReturnPort(e):
		return []Problem{{
			Text: fmt.Sprintf("mail on %s is not judged; it looks like the way back from a filter, but no content_filter leads there", e.name()),
			Fix:  "make sure that only mail that was judged before reaches this port", IsNote: true,
		}}
	}
	return e.gaps
}

// judgedTwice objects to a message that is held, released, and then held again.
func (p postfix) judgedTwice(e *entrance) (problems []Problem) {
	if !e.asksUs || e.filter() == "" {
		return nil
	}
	ways := p.waysBack(e)
	for _, back := range ways {
		fix := fmt.Sprintf("%s -P '%s/smtpd_milters='", back.postconf(), back.ID())
		needed := back.Command == "pickup" || slices.ContainsFunc(p.entrances, func(other *entrance) bool {
			return !other.judgesAll() && slices.Contains(p.waysBack(other), back)
		})
		if needed {
			fix = fmt.Sprintf("take pdfverdict out of the milters of %s, so that mail is judged once, when it comes back", e.name())
		}
		// Of several ports, one that other mail needs may belong to another filter.
		if back.asksUs && (!needed || len(ways) == 1) {
			problems = append(problems, Problem{Text: back.name() + " takes mail back from a content filter and judges it again, so released mail is held again", Fix: fix})
		}
	}
	return problems
}

// waysBack returns the entrances by which the mail of e may come back from its
// filter. Postfix's settings do not say which one the filter uses.
func (p postfix) waysBack(e *entrance) []*entrance {
	if e.filter() == "" {
		return nil
	}
	viaSendmail := p.isPiped(e)
	return slices.DeleteFunc(slices.Clone(p.entrances), func(back *entrance) bool {
		if viaSendmail {
			return back.Command != "pickup" || back.Instance != e.Instance || back.filter() == e.filter()
		}
		return !back.isInternal() || back.filter() == e.filter() || e.isInternal() && back.filter() != ""
	})
}

// isPiped reports whether the filter is a program, such as spamc, which hands mail back through sendmail.
func (p postfix) isPiped(e *entrance) bool {
	transport, _, _ := strings.Cut(e.filter(), ":")
	return slices.ContainsFunc(p.services, func(s mta.Service) bool {
		return s.Instance == e.Instance && s.Name == transport && s.Command == "pipe"
	})
}

func (p postfix) isReturnPort(port *entrance) bool {
	return port.isInternal() && slices.ContainsFunc(p.entrances, func(e *entrance) bool { return slices.Contains(p.waysBack(e), port) })
}

// mayBeReturnPort allows for a filter that is chosen by a FILTER action or a
// transport map, or that stands between two instances.
func (p postfix) mayBeReturnPort(e *entrance) bool {
	severalInstances := slices.ContainsFunc(p.services, func(s mta.Service) bool { return s.Instance != "" })
	return e.isInternal() && e.filter() == "" && (e.overrides("content_filter") || severalInstances)
}

// isInternal reports whether this is an SMTP port that the public and mail clients do not use.
func (e *entrance) isInternal() bool {
	host, port, err := net.SplitHostPort(e.Name)
	if err != nil {
		port = e.Name
	}
	public := []string{"smtp", "25", "submission", "587", "submissions", "smtps", "465"}
	if e.Command != "smtpd" || e.Type == "pass" || slices.Contains(public, port) { // postscreen passes the public on
		return false
	}
	return e.Type == "unix" || isLoopback(host) || e.takesOwnNetworksOnly()
}

func (e *entrance) takesOwnNetworksOnly() bool {
	return slices.ContainsFunc([]string{"client", "recipient", "relay"}, func(stage string) bool {
		return slices.Equal(mta.SplitList(e.Settings["smtpd_"+stage+"_restrictions"]), []string{"permit_mynetworks", "reject"})
	})
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func count[T any](list []T, matches func(T) bool) (n int) {
	for _, entry := range list {
		if matches(entry) {
			n++
		}
	}
	return n
}
