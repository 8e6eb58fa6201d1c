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

func (l milterList) indexOfOurs(ctx context.Context, cfg *config.Config) int {
	return slices.IndexFunc(l.milters, func(milter string) bool {
		target, ok := l.socketOf(milter)
		return ok && reaches(ctx, target, cfg.Milter.Listen)
	})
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
	// An address that the daemon has left would defer all mail.
	others := slices.DeleteFunc(slices.Clone(l.milters), func(milter string) bool {
		target, _ := l.socketOf(milter)
		return target == config.Default().Milter.Listen || strings.Contains(target.Address, "/pdfverdict/")
	})
	p := Problem{Text: fmt.Sprintf("%s is not judged: %s does not reach %s", l.mail, l.source, cfg.Milter.Listen), Fix: l.endWithUs(cfg, others)}
	if strings.HasPrefix(l.ourAddress(cfg), "unix:/") && l.Chrooted {
		p.Fix = "put the daemon's socket below " + l.Settings["queue_directory"] + ", as Postfix runs in a chroot there, and run doctor again"
	}
	return p
}

// flaws checks our entry, which is at the index ours.
func (l milterList) flaws(cfg *config.Config, ours int) (problems []Problem) {
	fix := l.endWithUs(cfg, slices.Delete(slices.Clone(l.milters), ours, ours+1))
	if ours != len(l.milters)-1 && holdsMail(cfg) {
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
func (l milterList) option(index int, name string) string {
	value := l.Settings["milter_"+name]
	for _, word := range mta.SplitList(mta.Unbrace(l.milters[index])) {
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
	return l.set(strings.Join(append(slices.Clone(others), "{ "+l.ourAddress(cfg)+", default_action=tempfail }"), ", "))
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
