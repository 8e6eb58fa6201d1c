package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/config"
)

// Postfix checks the output of `postconf -x` and `postconf -Mx`.
func Postfix(cfg *config.Config, mainCF, masterCF string) []Problem {
	p := postfix{cfg: cfg, main: map[string]string{}}
	for line := range strings.Lines(mainCF) {
		name, value, _ := strings.Cut(line, "=")
		p.main[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	var problems []Problem
	for line := range strings.Lines(masterCF) {
		if s, ok := p.parseService(line); ok {
			problems = append(problems, p.checkService(s)...)
		}
	}
	limit, _ := strconv.ParseUint(p.main["message_size_limit"], 10, 64)
	problems = append(problems, checkSize(limit, cfg.Limits.MessageSize, "postconf -e message_size_limit=")...)

	var distinct []Problem // services that share a setting share its problem
	for _, problem := range problems {
		if !slices.Contains(distinct, problem) {
			distinct = append(distinct, problem)
		}
	}
	return distinct
}

type postfix struct {
	cfg  *config.Config
	main map[string]string
}

// service is a line of master.cf.
type service struct {
	id        string // as postconf -P names it
	command   string
	chrooted  bool
	overrides map[string]string
	settings  map[string]string // main.cf with the overrides
}

func (p postfix) parseService(line string) (s service, ok bool) {
	fields := strings.Fields(line)
	if len(fields) < 8 {
		return s, false
	}
	s = service{id: fields[0] + "/" + fields[1], command: fields[7], chrooted: fields[4] == "y", overrides: map[string]string{}}
	option := regexp.MustCompile(`-o (?:\{\s*(\w+)\s*=\s*((?:[^{}]|\{[^{}]*\})*)\}|(\w+)=(\S*))`)
	for _, match := range option.FindAllStringSubmatch(line, -1) {
		s.overrides[match[1]+match[3]] = strings.TrimSpace(match[2] + match[4])
	}
	s.settings = maps.Clone(p.main)
	maps.Copy(s.settings, s.overrides)
	return s, true
}

// isReturnPort reports whether a content filter hands mail back here. A port
// for the public may turn the filter off too, and its mail must be judged.
func (s service) isReturnPort() bool {
	name, _, _ := strings.Cut(s.id, "/")
	port := name[strings.LastIndexByte(name, ':')+1:]
	public := []string{"smtp", "25", "submission", "587", "submissions", "smtps", "465", "smtpd"} // the last is behind postscreen
	filter, overridden := s.overrides["content_filter"]
	return overridden && filter == "" && !slices.Contains(public, port)
}

func (p postfix) checkService(s service) []Problem {
	switch s.command {
	case "cleanup":
		return p.checkMilters(s, "non_smtpd_milters", "mail that is submitted on this machine")
	case "smtpd":
		return p.checkSMTP(s)
	}
	return nil
}

func (p postfix) checkSMTP(s service) []Problem {
	skipsMilters := strings.Contains(s.settings["receive_override_options"], "no_milters")
	usesUs := !skipsMilters && p.indexOfOurs(s, splitMilters(s.settings["smtpd_milters"])) >= 0
	switch {
	case s.isReturnPort() && usesUs:
		return []Problem{{
			Text: s.id + " takes mail back from a content filter and judges it again, so released mail is held again",
			Fix:  fmt.Sprintf("postconf -P '%s/smtpd_milters='", s.id),
		}}
	case s.isReturnPort():
		return nil
	case skipsMilters:
		return []Problem{{Text: "mail on " + s.id + " skips all milters", Fix: "take no_milters out of its receive_override_options"}}
	}
	return p.checkMilters(s, "smtpd_milters", "SMTP mail")
}

func (p postfix) checkMilters(s service, parameter, mail string) []Problem {
	milters := splitMilters(s.settings[parameter])
	ours := p.indexOfOurs(s, milters)
	others := slices.Clone(milters)
	if ours >= 0 {
		others = slices.Delete(others, ours, ours+1)
	}
	list := strings.Join(append(others, "{ "+p.address(s)+", default_action=tempfail }"), ", ")
	fix := fmt.Sprintf("postconf -e '%s = %s'", parameter, list)
	if _, overridden := s.overrides[parameter]; overridden {
		mail += " on " + s.id
		fix = fmt.Sprintf("in master.cf, give that service -o { %s = %s }", parameter, list)
	}
	switch {
	case ours < 0:
		return []Problem{{Text: fmt.Sprintf("%s is not judged: %s does not reach %s", mail, parameter, p.cfg.Milter.Listen), Fix: fix}}
	case ours != len(milters)-1:
		return []Problem{{Text: fmt.Sprintf("pdfverdict is not last in %s, so held mail skips the milters after it", parameter), Fix: fix}}
	}
	if action := cmp.Or(milterOption(milters[ours], "default_action"), s.settings["milter_default_action"]); action != "tempfail" {
		return []Problem{{Text: fmt.Sprintf("while pdfverdict is down, %s gets the action %s", mail, action), Fix: fix}}
	}
	return nil
}

// address is ours as this service must write it. A relative path works inside
// and outside a chroot, as Postfix runs in its queue directory.
func (p postfix) address(s service) string {
	listen := p.cfg.Milter.Listen
	if relative, inside := strings.CutPrefix(listen.Address, s.settings["queue_directory"]+"/"); inside && listen.Network == "unix" {
		return "unix:" + relative
	}
	return listen.String()
}

func (p postfix) indexOfOurs(s service, milters []string) int {
	return slices.IndexFunc(milters, func(milter string) bool {
		address := regexp.MustCompile(`[^{},\s]+`).FindString(milter)
		if kind, file, _ := strings.Cut(address, ":"); (kind == "unix" || kind == "local") && (s.chrooted || !path.IsAbs(file)) {
			address = "unix:" + path.Join(s.settings["queue_directory"], file)
		}
		return sameEndpoint(p.cfg.Milter.Listen, address)
	})
}

func splitMilters(list string) []string {
	return regexp.MustCompile(`\{[^}]*\}|[^{},\s]+`).FindAllString(list, -1)
}

func milterOption(milter, name string) string {
	if match := regexp.MustCompile(name + `\s*=\s*(\w+)`).FindStringSubmatch(milter); match != nil {
		return match[1]
	}
	return ""
}
