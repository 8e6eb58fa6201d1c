package doctor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/mta"
)

// milterList is the milters that a Postfix service asks about some of its mail.
type milterList struct {
	service
	milters []string
	mail    string // whose list it is, such as "SMTP mail"
	source  string // where it is set
	set     func(list string) (fix string)
}

func parameterList(s service, parameter, mail string) milterList {
	if s.overrides(parameter) {
		mail += " on " + s.ID()
	}
	return milterList{
		service: s, milters: mta.SplitList(s.Settings[parameter]), mail: mail + s.ofInstance(), source: parameter,
		set: func(list string) string { return s.howToSet(parameter, list) },
	}
}

// rowList is a row of smtpd_milter_maps.
func rowList(s service, table mta.Table, row mta.Row) milterList {
	l := milterList{
		service: s, mail: "mail from " + row.Key + s.ofInstance(), source: "its row in smtpd_milter_maps",
		set: func(list string) string {
			return fmt.Sprintf("in %s, give %s the result %s", table.Name, row.Key, list)
		},
	}
	if !strings.EqualFold(row.Value, "DISABLE") {
		l.milters = mta.SplitList(row.Value)
	}
	return l
}

// split parts the entries that reach the daemon, however they spell its address, from the others.
func (l milterList) split(ctx context.Context, cfg *config.Config) (ours, others []string) {
	for _, milter := range l.milters {
		if target, ok := l.socketOf(milter); ok && reaches(ctx, target, cfg.Milter.Listen) {
			ours = append(ours, milter)
		} else {
			others = append(others, milter)
		}
	}
	return ours, others
}

func (l milterList) socketOf(milter string) (socket config.Socket, ok bool) {
	words := mta.SplitList(mta.Unbrace(milter))
	if len(words) == 0 || socket.UnmarshalText([]byte(words[0])) != nil {
		return socket, false
	}
	if socket.Network == "tcp" { // Postfix does not read Sendmail's notations
		return socket, strings.HasPrefix(words[0], "inet:") && !strings.Contains(words[0], "@")
	}
	if l.Chrooted || !path.IsAbs(socket.Address) {
		socket.Address = path.Join(l.Settings["queue_directory"], socket.Address)
	}
	return socket, true
}

func (l milterList) missing(cfg *config.Config) Problem {
	p := Problem{Text: fmt.Sprintf("%s is not judged: %s does not reach %s", l.mail, l.source, cfg.Milter.Listen), Fix: l.endWithUs(cfg, l.milters)}
	if strings.HasPrefix(l.ourAddress(cfg), "unix:/") && l.Chrooted {
		p.Fix = "put the daemon's socket below " + l.Settings["queue_directory"] + ", as Postfix runs in a chroot there, and run doctor again"
	}
	return p
}

// flaws checks our entries. The fix leaves one, so the first stands for them all.
func (l milterList) flaws(cfg *config.Config, entries, others []string) (problems []Problem) {
	ours, fix := entries[0], l.endWithUs(cfg, others)
	if len(entries) > 1 {
		problems = append(problems, Problem{Text: fmt.Sprintf("%s is judged more than once: pdfverdict is in %s %d times", l.mail, l.source, len(entries)), Fix: fix})
	} else if ours != l.milters[len(l.milters)-1] && holdsMail(cfg) {
		problems = append(problems, Problem{Text: fmt.Sprintf("for %s, pdfverdict is not last in %s, so held mail skips the milters after it", l.mail, l.source), Fix: fix})
	}
	switch strings.ToLower(l.option(ours, "default_action")) { // the other actions defer or hold the mail
	case "accept":
		problems = append(problems, Problem{Text: "while pdfverdict is down, " + l.mail + " is delivered unjudged", Fix: fix})
	case "reject":
		problems = append(problems, Problem{Text: "while pdfverdict is down, " + l.mail + " is refused for good", Fix: fix})
	}
	if protocol := l.option(ours, "protocol"); !isProtocol(protocol) {
		problems = append(problems, Problem{
			Text: fmt.Sprintf("Postfix knows no milter protocol %q, so it cannot ask pdfverdict about %s", protocol, l.mail),
			Fix:  l.howToSet("milter_protocol", "6") + ", and give pdfverdict no protocol of its own",
		})
	}
	return problems
}

// option returns a milter's own setting, or else the general one.
func (l milterList) option(milter, name string) string {
	value := l.Settings["milter_"+name]
	for _, word := range mta.SplitList(mta.Unbrace(milter)) {
		if key, own, _ := strings.Cut(mta.Unbrace(word), "="); strings.TrimSpace(key) == name {
			value = strings.TrimSpace(own)
		}
	}
	return value
}

// isProtocol takes every version that Postfix knows, as the daemon works with them all.
func isProtocol(setting string) bool {
	words := slices.DeleteFunc(mta.SplitList(setting), func(word string) bool { return word == "no_header_reply" })
	return len(words) == 1 && slices.Contains([]string{"2", "3", "4", "6"}, words[0])
}

func (l milterList) endWithUs(cfg *config.Config, others []string) (fix string) {
	// An address that the daemon has left would defer all mail.
	others = slices.DeleteFunc(slices.Clone(others), func(milter string) bool {
		target, _ := l.socketOf(milter)
		return target == config.Default().Milter.Listen || strings.Contains(target.Address, "/pdfverdict/")
	})
	return l.set(strings.Join(append(others, "{ "+l.ourAddress(cfg)+", default_action=tempfail }"), ", "))
}

// ourAddress is as this service must write it. A relative path works inside
// and outside a chroot, as Postfix runs in its queue directory.
func (l milterList) ourAddress(cfg *config.Config) string {
	listen := cfg.Milter.Listen
	if relative, inside := strings.CutPrefix(listen.Address, l.Settings["queue_directory"]+"/"); inside && listen.Network == "unix" {
		return "unix:" + relative
	}
	return listen.String()
}
