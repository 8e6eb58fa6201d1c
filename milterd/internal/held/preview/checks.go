package preview

import (
	"bufio"
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-message/textproto"

	"pdfverdict/milterd/internal/held/cases"
)

const maxChecks = 12

// spamFields are where SpamAssassin, rspamd and amavis give their results.
var spamFields = []string{"x-spam-status", "x-spamd-result", "x-spam-flag", "x-spam-score", "x-rspamd-score", "x-spam"}

// readHeader returns the fields before the first malformed one.
func readHeader(message []byte) textproto.Header {
	header, _ := textproto.ReadHeader(bufio.NewReader(bytes.NewReader(message)))
	return header
}

// checksIn takes each kind of result from a server's topmost field only. One
// further down is older, or was forged in that server's name.
func checksIn(header textproto.Header) (checks []cases.Check) {
	local := header.Has("Received")
	for fields := header.Fields(); fields.Next(); {
		var found []cases.Check
		switch name, value := strings.ToLower(fields.Key()), fields.Value(); {
		case name == "received":
			local = false
		case name == "authentication-results":
			found = authenticationResults(value)
		case name == "received-spf":
			result, _, _ := strings.Cut(value, " ")
			found = []cases.Check{{Kind: "SPF", Result: strings.ToLower(result), Local: local}}
		case slices.Contains(spamFields, name):
			result, _, _ := strings.Cut(value, ";")
			found = []cases.Check{{Kind: "Spam filter", Result: result, Local: local}}
		}
		checks = append(checks, slices.DeleteFunc(found, func(c cases.Check) bool {
			return slices.ContainsFunc(checks, func(above cases.Check) bool { return above.Kind == c.Kind && above.Server == c.Server })
		})...)
	}
	return checks[:min(len(checks), maxChecks)]
}

// authenticationResults reads a field of RFC 8601.
func authenticationResults(value string) (checks []cases.Check) {
	// Quoted strings and comments repeat what the sender wrote, semicolons too.
	value = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.|\([^()]*\))*\)`).ReplaceAllString(value, "")
	result := regexp.MustCompile(`(?i)^\s*(spf|dkim|dmarc)\s*=\s*(\w+)`)
	domain := regexp.MustCompile(`(?i)\b(?:header\.d|header\.from|smtp\.mailfrom)=(\S+)`)
	parts := strings.Split(value, ";")
	server, _, _ := strings.Cut(strings.TrimSpace(parts[0]), " ")
	if server == "" || strings.Contains(server, "=") { // as Microsoft writes it
		server = "an unnamed server"
	}
	for _, part := range parts {
		if match := result.FindStringSubmatch(part); match != nil {
			check := cases.Check{Kind: strings.ToUpper(match[1]), Result: strings.ToLower(match[2]), Server: cases.Clip(strings.ToLower(server), maxLine)}
			if about := domain.FindStringSubmatch(part); about != nil {
				check.Result += " for " + about[1]
			}
			checks = append(checks, check)
		}
	}
	return checks
}
