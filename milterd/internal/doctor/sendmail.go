package doctor

import (
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/config"
)

// Sendmail checks the text of sendmail.cf.
func Sendmail(cfg *config.Config, cf string) []Problem {
	limit, _ := strconv.ParseUint(firstMatch(`(?m)^O MaxMessageSize=(\d+)`, cf), 10, 64)
	return append(checkFilter(cfg, cf), checkSize(limit, cfg.Limits.MessageSize, "set confMAX_MESSAGE_SIZE to ")...)
}

func checkFilter(cfg *config.Config, cf string) []Problem {
	problem := func(text string) []Problem {
		return []Problem{{Text: text, Fix: fmt.Sprintf(
			"make this the last filter in sendmail.mc and rebuild sendmail.cf: INPUT_MAIL_FILTER(`pdfverdict', `S=%s, F=T')",
			sendmailAddress(cfg.Milter.Listen))}}
	}
	name, definition := ourFilter(cfg.Milter.Listen, cf)
	order := strings.Fields(strings.ReplaceAll(firstMatch(`(?m)^O InputMailFilters=(.*)`, cf), ",", " "))
	switch {
	case !slices.Contains(order, name):
		return problem("mail is not judged: no filter in use reaches " + cfg.Milter.Listen.String())
	case order[len(order)-1] != name:
		return problem("pdfverdict is not the last filter, so it judges mail that a later one may change")
	case !strings.Contains(firstMatch(`\bF=(\w+)`, definition), "T"):
		return problem("while pdfverdict is down, mail is not deferred")
	}
	return nil
}

func ourFilter(listen config.Socket, cf string) (name, definition string) {
	for _, match := range regexp.MustCompile(`(?m)^X([^,\s]+),(.*)`).FindAllStringSubmatch(cf, -1) {
		if sameEndpoint(listen, firstMatch(`\bS=([^,\s]+)`, match[2])) {
			return match[1], match[2]
		}
	}
	return "", ""
}

func sendmailAddress(listen config.Socket) string {
	if host, port, err := net.SplitHostPort(listen.Address); err == nil && listen.Network == "tcp" {
		return "inet:" + port + "@" + host
	}
	return listen.String()
}

func firstMatch(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
