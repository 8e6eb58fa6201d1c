package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/config"
)

// sendmailConfig is what sendmail.cf says about mail filters.
type sendmailConfig struct {
	filters map[string]fields // by name
	inUse   string            // InputMailFilters
	ports   []fields          // DaemonPortOptions
	maxSize uint64
}

// fields is a list such as "Name=MTA, Port=smtp". Sendmail goes by the first letter of each key.
type fields map[byte]string

// checkSendmail does not mind the order of the filters: unlike Postfix,
// Sendmail asks the later ones about a message that an earlier one holds.
func checkSendmail(ctx context.Context, cfg *config.Config, text string) (problems []Problem) {
	cf := parseSendmail(text)
	asked := false
	for _, port := range cf.ports {
		list, own := port['I']
		if !own {
			list = cf.inUse
		}
		if names := cf.ourFilters(ctx, cfg, list); len(names) > 0 {
			asked = true
			problems = append(problems, cf.flaws(names)...)
		} else if own {
			problems = append(problems, Problem{
				Text: fmt.Sprintf("mail on the port %s is not judged: its own InputMailFilters does not reach %s", cmp.Or(port['N'], port['P'], "smtp"), cfg.Milter.Listen),
				Fix:  "in sendmail.mc, take InputMailFilters out of that DAEMON_OPTIONS, or add pdfverdict to it after a semicolon; then rebuild sendmail.cf",
			})
		} else {
			problems = append(problems, Problem{
				Text: "mail is not judged: no filter in InputMailFilters reaches " + cfg.Milter.Listen.String(),
				Fix:  fmt.Sprintf("add INPUT_MAIL_FILTER(`pdfverdict', `S=%s, F=T') to sendmail.mc, and rebuild sendmail.cf", sendmailAddress(cfg.Milter.Listen)),
			})
		}
	}
	if !asked && hasClamd(cfg) {
		return []Problem{servesClamd}
	}
	return append(problems, checkSize(cf.maxSize, cfg.Limits.MessageSize, func(bytes int64) string {
		return fmt.Sprintf("in sendmail.mc, define(`confMAX_MESSAGE_SIZE', `%d')", bytes)
	})...)
}

// checkFlags takes T and 4, which defer mail with the replies 451 and 421. Either outranks R.
func checkFlags(flags string) []Problem {
	const fix = "give the filter F=T in sendmail.mc, and rebuild sendmail.cf"
	switch {
	case strings.ContainsAny(flags, "T4"):
		return nil
	case strings.Contains(flags, "R"):
		return []Problem{{Text: "while pdfverdict is down, mail is refused for good", Fix: fix}}
	}
	return []Problem{{Text: "while pdfverdict is down, mail is delivered unjudged", Fix: fix}}
}

func parseSendmail(text string) sendmailConfig {
	cf := sendmailConfig{filters: map[string]fields{}}
	for line := range strings.Lines(strings.NewReplacer("\n\t", " ", "\n ", " ").Replace(text)) {
		if definition, isFilter := strings.CutPrefix(line, "X"); isFilter {
			name, rest, _ := strings.Cut(definition, ",")
			cf.filters[strings.ToLower(strings.TrimSpace(name))] = parseFields(rest)
		} else if option, isOption := strings.CutPrefix(line, "O "); isOption {
			name, value, _ := strings.Cut(option, "=")
			cf.setOption(strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value))
		}
	}
	if cf.ports == nil {
		cf.ports = []fields{{}} // Sendmail then opens port 25
	}
	return cf
}

func (cf *sendmailConfig) setOption(name, value string) {
	switch name {
	case "inputmailfilters":
		cf.inUse = value
	case "daemonportoptions":
		cf.ports = append(cf.ports, parseFields(value))
	case "maxmessagesize":
		cf.maxSize, _ = strconv.ParseUint(value, 10, 64)
	}
}

func parseFields(list string) fields {
	f := fields{}
	for field := range strings.SplitSeq(list, ",") {
		if key, value, _ := strings.Cut(strings.TrimSpace(field), "="); key != "" {
			f[strings.ToUpper(key)[0]] = strings.Trim(value, " \t\"")
		}
	}
	return f
}

// ourFilters returns the names in the list that reach the daemon.
func (cf *sendmailConfig) ourFilters(ctx context.Context, cfg *config.Config, list string) []string {
	names := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return strings.ContainsRune(",; \t", r) })
	return slices.DeleteFunc(names, func(name string) bool {
		target, ok := sendmailSocket(cf.filters[name]['S'])
		return !ok || !reaches(ctx, target, cfg.Milter.Listen)
	})
}

func (cf *sendmailConfig) flaws(ours []string) []Problem {
	if len(ours) == 1 {
		return checkFlags(cf.filters[ours[0]]['F'])
	}
	return []Problem{{
		Text: "mail is judged more than once: InputMailFilters reaches pdfverdict as " + strings.Join(ours, " and "),
		Fix:  "keep one of them in sendmail.mc, with F=T, and rebuild sendmail.cf",
	}}
}

func sendmailSocket(address string) (socket config.Socket, ok bool) {
	if strings.HasPrefix(address, "/") {
		address = "unix:" + address
	}
	if socket.UnmarshalText([]byte(address)) != nil {
		return socket, false
	}
	return socket, socket.Network == "unix" || strings.Contains(address, "@") // Sendmail does not read Postfix's notation
}

func sendmailAddress(listen config.Socket) string {
	host, port, err := net.SplitHostPort(listen.Address)
	switch {
	case err != nil || listen.Network == "unix":
		return listen.String()
	case strings.Contains(host, ":"):
		return "inet6:" + port + "@" + host
	}
	return "inet:" + port + "@" + host
}
