package doctor

import (
	"fmt"
	"strings"
	"testing"

	"pdfverdict/config"
)

func expect(t *testing.T, problems []Problem, want string) {
	t.Helper()
	if want == "" && len(problems) > 0 || want != "" && (len(problems) != 1 || !strings.Contains(fmt.Sprint(problems), want)) {
		t.Errorf("got %v, want one problem with %q", problems, want)
	}
}

func TestPostfix(t *testing.T) {
	const (
		mainCF = `queue_directory = /var/spool/postfix
message_size_limit = 10240000
milter_default_action = accept
smtpd_milters = inet:localhost:11332, { inet:localhost:7371, default_action = tempfail }
non_smtpd_milters = {inet:127.0.0.1:7371,default_action=tempfail}
`
		masterCF = `smtp inet n - y - - smtpd
submission inet n - y - - smtpd -o syslog_name=submission
cleanup unix n - y - 0 cleanup
qmgr unix n - n 300 1 qmgr
`
		returnPort = "127.0.0.1:10025 inet n - n - - smtpd -o content_filter="
		deferring  = "milter_default_action = tempfail\n"
	)
	for name, c := range map[string]struct{ listen, main, master, want string }{
		"sound":      {},
		"absent":     {main: "smtpd_milters = inet:localhost:11332", want: "postconf -e 'smtpd_milters = inet:localhost:11332, { inet:127.0.0.1:7371, default_action=tempfail }'"},
		"not last":   {main: "smtpd_milters = inet:127.0.0.1:7371 inet:localhost:8891", want: "smtpd_milters = inet:localhost:8891, { inet:127.0.0.1:7371"},
		"fails open": {main: "smtpd_milters = inet:127.0.0.1:7371", want: "gets the action accept"},
		"local mail": {main: "non_smtpd_milters =", want: "submitted on this machine is not judged"},
		"large":      {main: "message_size_limit = 1000000000", want: "over 200 MiB will be unscanned"},
		"unlimited":  {main: "message_size_limit = 0", want: "any size"},

		"overridden":        {master: "465 inet n - y - - smtpd -o smtpd_milters=inet:localhost:8891", want: "on 465/inet is not judged"},
		"overridden well":   {master: "465 inet n - y - - smtpd -o { smtpd_milters = { inet:localhost:7371, default_action=tempfail } }"},
		"no milters":        {master: "465 inet n - y - - smtpd -o receive_override_options=no_milters", want: "skips all milters"},
		"return port":       {master: returnPort, want: "postconf -P '127.0.0.1:10025/inet/smtpd_milters='"},
		"public, no filter": {master: "submission inet n - y - - smtpd -o content_filter="},
		"public, unjudged":  {master: "10.0.0.1:587 inet n - y - - smtpd -o content_filter= -o smtpd_milters=", want: "is not judged"},
		"fixed return":      {master: returnPort + " -o smtpd_milters="},
		"return, no milter": {master: returnPort + " -o receive_override_options=no_header_body_checks,no_milters"},

		"relative socket": {listen: "/var/spool/postfix/p/s", main: deferring + "smtpd_milters = unix:p/s\nnon_smtpd_milters = unix:/p/s"},
		"socket beyond the chroot": {
			listen: "/var/spool/postfix/p/s", main: deferring + "smtpd_milters = unix:/var/spool/postfix/p/s\nnon_smtpd_milters = unix:p/s",
			want: "{ unix:p/s, default_action=tempfail }",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := config.Default()
			if c.listen != "" {
				cfg.Milter.Listen = config.Socket{Network: "unix", Address: c.listen}
			}
			expect(t, Postfix(cfg, mainCF+c.main, masterCF+c.master), c.want)
		})
	}
}

func TestSendmail(t *testing.T) {
	const sound = "O MaxMessageSize=50000000\nO InputMailFilters=dkim, pdf\nXdkim, S=inet:8891@localhost\nXpdf, S=inet:7371@127.0.0.1, F=T, T=S:1m;R:5m;E:5m\n"
	for _, c := range []struct{ old, changed, want string }{
		{"", "", ""},
		{"7371", "7000", "S=inet:7371@127.0.0.1, F=T"},
		{"dkim, pdf", "dkim", "not judged"},
		{"dkim, pdf", "pdf, dkim", "not the last"},
		{"F=T, ", "", "not deferred"},
		{"O MaxMessageSize", "#O MaxMessageSize", "confMAX_MESSAGE_SIZE"},
	} {
		expect(t, Sendmail(config.Default(), strings.Replace(sound, c.old, c.changed, 1)), c.want)
	}
}
