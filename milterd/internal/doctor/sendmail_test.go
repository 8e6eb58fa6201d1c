package doctor

import (
	"fmt"
	"strings"
	"testing"

	"pdfverdict/config"
)

// expect wants one problem that holds the text, or none if the text is empty.
// A text that starts with "note: " wants a problem that is no failure.
func expect(t *testing.T, problems []Problem, want string) {
	t.Helper()
	text, isNote := strings.CutPrefix(want, "note: ")
	if want == "" && len(problems) > 0 ||
		want != "" && (len(problems) != 1 || !strings.Contains(fmt.Sprint(problems), text) || problems[0].IsNote != isNote) {
		t.Errorf("got %+v, want %q", problems, want)
	}
}

func configOf(t *testing.T, text string) *config.Config {
	t.Helper()
	cfg, err := config.Parse("test.toml", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestSendmail(t *testing.T) {
	const sound = `O MaxMessageSize=50000000
O InputMailFilters=dkim, pdf
O DaemonPortOptions=Name=MTA
O DaemonPortOptions=Port=587, Name=MSA, M=E
Xdkim, S=inet:8891@localhost
Xpdf, S=inet:7371@127.0.0.1, F=T, T=S:1m;R:5m;E:5m
`
	for _, c := range []struct{ old, changed, want string }{
		{"", "", ""},
		{"7371", "7000", "S=inet:7371@127.0.0.1, F=T"},
		{"7371@127.0.0.1", "127.0.0.1:7371", "not judged"},
		{"7371@127.0.0.1", "7371@localhost", ""},
		{"Xpdf, S=", "XPDF,\n\tSocket=", ""},
		{"dkim, pdf", "dkim", "not judged"},
		{"dkim, pdf", "dkim, pdf\nO inputmailfilters=dkim", "not judged"},
		{"dkim, pdf", "pdf, dkim", ""},
		{"dkim, pdf", "pdf, dkim, old\nXold, S=inet:7371@localhost", "as pdf and old"},
		{"F=T, ", "", "delivered unjudged"},
		{"F=T", "F=R", "refused for good"},
		{"F=T", "F=4", ""},
		{"F=T", "Flags=RT", ""},
		{"M=E", "M=E, InputMailFilters=dkim", "port MSA is not judged"},
		{"M=E", "M=E, InputMailFilters=", "port MSA is not judged"},
		{"M=E", "I=dkim", "port MSA is not judged"},
		{"M=E", "M=E, InputMailFilters=dkim;pdf", ""},
		{"O InputMailFilters=dkim, pdf\nO DaemonPortOptions=Name=MTA\nO DaemonPortOptions=", "O DaemonPortOptions=InputMailFilters=pdf, ", ""},
		{"O MaxMessageSize", "#O MaxMessageSize", "confMAX_MESSAGE_SIZE"},
	} {
		t.Run(c.changed, func(t *testing.T) {
			expect(t, distinct(checkSendmail(t.Context(), config.Default(), strings.Replace(sound, c.old, c.changed, 1))), c.want)
		})
	}
}

func TestWhetherMailIsHeld(t *testing.T) {
	const rejects = "[actions]\nmalicious = 'reject'\nuncertain = 'accept'\nunscanned = 'tempfail'\n"
	for text, want := range map[string]bool{
		"": true, "milter.monitor_only = true": false, rejects: false,
		rejects + "[authenticated.actions]\nencrypted = 'quarantine'":                   true,
		rejects + "[[domains]]\nname = 'example.com'\nactions.uncertain = 'quarantine'": true,
	} {
		if got := holdsMail(configOf(t, text)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
