package doctor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/mta"
)

// entrance is a Postfix service that takes mail in: smtpd, pickup or qmqpd.
type entrance struct {
	service
	// asksUs says that at least some of its mail is judged.
	asksUs bool
	// gaps say which of its mail is not judged here.
	gaps []Problem
	// flaws are wrong in the way that it asks us.
	flaws []Problem
}

// newEntrance returns nil for a service that takes no mail in.
func newEntrance(ctx context.Context, cfg *config.Config, s mta.Service, all []mta.Service) *entrance {
	e := &entrance{service: service{s}}
	// postmulti closes the pickup of a new instance in this way.
	takesLocalMail := s.Command == "pickup" && s.Settings["authorized_submit_users"] != ""
	cleanup := cleanupOf(s, all)
	switch {
	case s.Command != "smtpd" && s.Command != "qmqpd" && !takesLocalMail:
		return nil
	case s.Command == "smtpd" && s.Settings["smtpd_proxy_filter"] != "":
		e.gaps = []Problem{{
			Text: fmt.Sprintf("mail on %s is not judged: under smtpd_proxy_filter, Postfix shows milters no content", e.name()),
			Fix:  "put pdfverdict into smtpd_milters of the port on which the proxy hands mail back, without no_milters",
		}}
	case e.hasOption("no_milters"):
		e.gaps = []Problem{{
			Text: fmt.Sprintf("mail on %s is not judged: it skips all milters", e.name()),
			Fix:  "take no_milters out of receive_override_options in " + e.placeOf("receive_override_options"),
		}}
	case s.Command == "smtpd":
		e.addSMTPLists(ctx, cfg)
	case cleanup != nil:
		e.addCleanupList(ctx, cfg, service{*cleanup})
	}
	if e.asksUs {
		limit, _ := strconv.ParseUint(s.Settings["message_size_limit"], 10, 64)
		e.flaws = append(e.flaws, checkSize(limit, cfg.Limits.MessageSize, func(bytes int64) string {
			return e.howToSet("message_size_limit", strconv.FormatInt(bytes, 10))
		})...)
	}
	if e.asksUs && cleanup != nil && !e.hasOption("no_header_body_checks") {
		e.flaws = append(e.flaws, skipsMilters(cleanup.ContentChecks)...)
	}
	return e
}

// cleanupOf returns the service that queues the mail of s, or nil.
func cleanupOf(s mta.Service, all []mta.Service) *mta.Service {
	for i, other := range all {
		if other.Instance == s.Instance && other.Name == s.Settings["cleanup_service_name"] && other.Command == "cleanup" {
			return &all[i]
		}
	}
	return nil
}

func (e *entrance) hasOption(name string) bool {
	return slices.Contains(mta.SplitList(strings.ToLower(e.Settings["receive_override_options"])), name)
}

// skipsMilters finds the two actions of header and body checks after which Postfix
// delivers a message without asking a milter. Its manual says so only of PASS.
func skipsMilters(tables []mta.Table) (problems []Problem) {
	fixes := map[string]string{"PASS": "use DUNNO in its place", "REDIRECT": "redirect in an access table or at delivery, or use HOLD"}
	for _, table := range tables {
		if table.Err != nil {
			problems = append(problems, Problem{
				Text: fmt.Sprintf("the header or body checks in %s cannot be listed: %v", table.Name, table.Err),
				Fix:  "make sure that none of their results is PASS or REDIRECT, which skip all milters", IsNote: true,
			})
		}
		for _, row := range table.Rows {
			action, _, _ := strings.Cut(strings.ToUpper(row.Value), " ")
			if fix, skips := fixes[action]; skips {
				problems = append(problems, Problem{Text: fmt.Sprintf("mail that matches %s in %s is not judged: %s skips all milters", row.Key, table.Name, action), Fix: fix})
			}
		}
	}
	return problems
}

func (e *entrance) judgesAll() bool { return len(e.gaps) == 0 }

// filter names the content filter or proxy that gets its mail next, if any.
func (e *entrance) filter() string {
	if proxy := e.Settings["smtpd_proxy_filter"]; proxy != "" && e.Command == "smtpd" {
		return proxy
	}
	return e.Settings["content_filter"]
}

func (e *entrance) addSMTPLists(ctx context.Context, cfg *config.Config) {
	var clients []string
	for _, table := range e.MilterMaps {
		if table.Err != nil {
			e.flaws = append(e.flaws, Problem{
				Text: fmt.Sprintf("smtpd_milter_maps replaces smtpd_milters for the clients in %s, which cannot be listed: %v", table.Name, table.Err),
				Fix:  "make sure that each of its results names pdfverdict", IsNote: true,
			})
		}
		for _, row := range table.Rows {
			clients = append(clients, row.Key)
			e.add(ctx, cfg, rowList(e.service, table, row))
		}
	}
	coversIPv6 := slices.Contains(clients, "::/0") || e.Settings["inet_protocols"] == "ipv4"
	if coversAll := slices.Contains(clients, mta.EveryKey) || slices.Contains(clients, "0.0.0.0/0") && coversIPv6; !coversAll {
		e.add(ctx, cfg, parameterList(e.service, "smtpd_milters", "SMTP mail"))
	}
}

// addCleanupList goes by the cleanup service, which asks the milters for mail that did not come by SMTP.
func (e *entrance) addCleanupList(ctx context.Context, cfg *config.Config, cleanup service) {
	mail := "mail that is submitted on this machine"
	if e.Command == "qmqpd" {
		mail = "QMQP mail"
	}
	e.add(ctx, cfg, parameterList(cleanup, "non_smtpd_milters", mail))
}

func (e *entrance) add(ctx context.Context, cfg *config.Config, list milterList) {
	ours, others := list.split(ctx, cfg)
	if len(ours) == 0 {
		e.gaps = append(e.gaps, list.missing(cfg))
		return
	}
	e.asksUs = true
	e.flaws = append(e.flaws, list.flaws(cfg, ours, others)...)
}

// service adds the words for telling an operator about a service.
type service struct{ mta.Service }

func (s service) name() string { return s.ID() + s.ofInstance() }

func (s service) ofInstance() string {
	if s.Instance == "" {
		return ""
	}
	return " in the instance " + s.Instance
}

func (s service) postconf() string {
	if s.Instance == "" {
		return "postconf"
	}
	return "postconf -c " + s.Instance
}

func (s service) overrides(parameter string) bool {
	_, found := s.Overrides[parameter]
	return found
}

func (s service) placeOf(parameter string) string {
	if s.overrides(parameter) {
		return "master.cf, for " + s.name()
	}
	return "main.cf" + s.ofInstance()
}

// howToSet gives no command for master.cf, since postconf -P refuses a value with spaces.
func (s service) howToSet(parameter, value string) string {
	if s.overrides(parameter) {
		return fmt.Sprintf("in master.cf, give %s -o { %s = %s }", s.name(), parameter, value)
	}
	return fmt.Sprintf("%s -e '%s = %s'", s.postconf(), parameter, value)
}
