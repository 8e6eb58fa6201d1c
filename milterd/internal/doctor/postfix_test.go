//go:build corpus

package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	mainCF = `compatibility_level = 3.6
myhostname = mx.example.test
queue_directory = /var/spool/postfix
inet_protocols = all
milter_default_action = accept
ours = { inet:localhost:7371, default_action=tempfail }
smtpd_milters = inet:localhost:11332, $ours
non_smtpd_milters = {inet:127.0.0.1:7371,{ default_action = tempfail }}
`
	masterCF = `smtp inet n - y - - smtpd
submission inet n - y - - smtpd -o syslog_name=submission
pickup unix n - y 60 1 pickup
cleanup unix n - y - 0 cleanup
spamc unix - n n - - pipe user=nobody argv=/usr/bin/spamc
`
	amavis       = "content_filter = smtp:[127.0.0.1]:10024\n"
	proxy        = "smtpd_proxy_filter = 127.0.0.1:10024\n"
	returnPort   = "127.0.0.1:10025 inet n - n - - smtpd -o content_filter= -o smtpd_proxy_filter="
	otherPort    = "465 inet n - y - - smtpd "
	deferring    = "milter_default_action = tempfail\n"
	cidrMap      = "smtpd_milter_maps = cidr:DIR/map\n"
	headerChecks = "header_checks = regexp:DIR/map\n"
	inQueue      = "milter.listen = 'unix:/var/spool/postfix/p/s'"
)

// postfixCase adds lines to a sound main.cf and master.cf. table is the file DIR/map.
type postfixCase struct{ config, main, master, table, want string }

var postfixCases = map[string]postfixCase{
	"sound":                {},
	"absent":               {main: "smtpd_milters = inet:localhost:11332", want: "postconf -e 'smtpd_milters = inet:localhost:11332, { inet:127.0.0.1:7371, default_action=tempfail }'"},
	"Sendmail's notation":  {main: "smtpd_milters = inet:7371@127.0.0.1", want: "SMTP mail is not judged"},
	"another address":      {main: "smtpd_milters = inet:127.0.0.2:7371", want: "SMTP mail is not judged"},
	"not last":             {main: "smtpd_milters = $ours inet:localhost:8891", want: "smtpd_milters = inet:localhost:8891, { inet:127.0.0.1:7371"},
	"not last, no holding": {main: "smtpd_milters = $ours inet:localhost:8891", config: "milter.monitor_only = true"},
	"listed twice":         {main: "smtpd_milters = $ours inet:localhost:8891 inet:127.0.0.1:7371", want: "'smtpd_milters = inet:localhost:8891, { inet:127.0.0.1:7371, default_action=tempfail }'"},
	"twice in monitoring":  {main: "smtpd_milters = $ours $ours", config: "milter.monitor_only = true", want: "in smtpd_milters 2 times"},
	"fails open":           {main: "smtpd_milters = inet:127.0.0.1:7371", want: "SMTP mail is delivered unjudged"},
	"bounces while down":   {main: "smtpd_milters = { inet:127.0.0.1:7371, default_action=Reject }", want: "refused for good"},
	"holds while down":     {main: "smtpd_milters = { inet:127.0.0.1:7371, default_action=quarantine }"},
	"old protocol":         {main: "milter_protocol = 2 no_header_reply"},
	"unknown protocol":     {main: "ours = { inet:localhost:7371, default_action=tempfail, protocol=5 }", want: `no milter protocol "5"`},
	"large":                {main: "message_size_limit = 1000000000", want: "over 200 MiB will be unscanned"},
	"unlimited on a port":  {master: otherPort + "-o message_size_limit=0", want: "give 465/inet -o { message_size_limit = 209715200 }"},
	"only clamd":           {config: "clamd.listen = 'inet:127.0.0.1:7374'", main: "smtpd_milters =\nnon_smtpd_milters =", want: "note: clamd.listen"},

	"overridden":            {master: otherPort + "-o smtpd_milters=inet:localhost:8891", want: "on 465/inet is not judged"},
	"overridden well":       {master: otherPort + "-o { smtpd_milters = { inet:localhost:7371, default_action=tempfail } }"},
	"overridden indirectly": {master: otherPort + "-o ours=", want: "SMTP mail is not judged"},
	"no milters":            {master: otherPort + "-o receive_override_options=no_milters", want: "skips all milters"},
	"disabled":              {main: "master_service_disable = !smtp/inet, inet", master: otherPort + "-o smtpd_milters="},
	"spared":                {main: "master_service_disable = !465/inet, inet", master: otherPort + "-o smtpd_milters=", want: "not judged"},
	"behind postscreen":     {main: amavis, master: "smtpd pass - - y - - smtpd -o content_filter= -o smtpd_milters=", want: "on smtpd/pass is not judged"},

	"local mail":           {main: "non_smtpd_milters =", want: "submitted on this machine is not judged"},
	"no local mail":        {main: "non_smtpd_milters =\nauthorized_submit_users ="},
	"no milters on pickup": {master: "pickup2 unix n - y 60 1 pickup -o receive_override_options=no_milters", want: "pickup2/unix is not judged"},
	"no milters on qmqpd":  {master: "628 inet n - y - - qmqpd -o receive_override_options=no_milters", want: "628/inet is not judged"},
	"cleanup for SMTP":     {master: "tidy unix n - y - 0 cleanup -o non_smtpd_milters=\n" + otherPort + "-o cleanup_service_name=tidy"},
	"cleanup for pickup":   {main: "cleanup_service_name = tidy", master: "tidy unix n - y - 0 cleanup -o non_smtpd_milters=", want: "on tidy/unix is not judged"},

	"judged before a filter": {main: amavis, master: returnPort + " -o smtpd_milters="},
	"return without milters": {main: amavis, master: returnPort + " -o receive_override_options=no_header_body_checks,no_milters"},
	"judged after a filter":  {main: amavis + "smtpd_milters =\nnon_smtpd_milters =", master: returnPort + " -o smtpd_milters=$ours"},
	"judged twice":           {main: amavis, master: returnPort, want: "postconf -P '127.0.0.1:10025/inet/smtpd_milters='"},
	"twice, no holding":      {main: amavis, master: returnPort, config: "milter.monitor_only = true"},
	"judged on neither side": {main: amavis + "smtpd_milters =", master: returnPort, want: "SMTP mail is not judged"},
	"filter on another host": {main: amavis, master: "10025 inet n - n - - smtpd -o content_filter= -o smtpd_milters= -o smtpd_client_restrictions=permit_mynetworks,reject"},
	"open port, no filter":   {main: amavis, master: "2525 inet n - y - - smtpd -o content_filter= -o smtpd_milters=", want: "is not judged"},
	"public, no filter":      {main: amavis, master: otherPort + "-o content_filter="},
	"return from nowhere":    {master: returnPort + " -o smtpd_milters=", want: "note: no content_filter leads there"},
	"local port, no milters": {master: "127.0.0.1:2525 inet n - y - - smtpd -o smtpd_milters=", want: "is not judged"},
	"two filters in a row": {main: amavis, master: "127.0.0.1:10025 inet n - n - - smtpd -o content_filter=smtp:[127.0.0.1]:10026 -o smtpd_milters=\n" +
		"127.0.0.1:10027 inet n - n - - smtpd -o content_filter= -o smtpd_milters="},
	"pipe, judged twice": {master: otherPort + "-o content_filter=spamc", want: "take pdfverdict out of the milters of 465/inet"},
	"pipe, judged after": {master: otherPort + "-o content_filter=spamc -o smtpd_milters="},

	"proxy":                 {master: otherPort + "-o smtpd_proxy_filter=127.0.0.1:10024", want: "under smtpd_proxy_filter"},
	"proxy, judged after":   {main: proxy, master: returnPort},
	"proxy, judged nowhere": {master: otherPort + "-o smtpd_proxy_filter=127.0.0.1:10024\n" + returnPort + " -o smtpd_milters=", want: "under smtpd_proxy_filter"},
	"proxy, two ways back": {
		master: otherPort + "-o smtpd_proxy_filter=127.0.0.1:10024\n" + returnPort + "\n[::1]:10027 inet n - n - - smtpd -o smtpd_milters=",
		want:   "note: not on every port",
	},

	"map disables":     {main: cidrMap, table: "# ours\n\n192.0.2.0/24\n  disable\n", want: "mail from 192.0.2.0/24 is not judged"},
	"map names others": {main: cidrMap, table: "if 192.0.2.0/24\n192.0.2.1 inet:localhost:8891\nendif", want: "give 192.0.2.1 the result inet:localhost:8891, { inet"},
	"map names us":     {main: cidrMap, table: "192.0.2.0/24 inet:localhost:8891,\r\n\t{ inet:localhost:7371, default_action=tempfail }\r\n"},
	"map fails open":   {main: cidrMap, table: "192.0.2.0/24 inet:localhost:7371", want: "delivered unjudged"},
	"map covers all":   {main: cidrMap + deferring + "smtpd_milters =", table: "0.0.0.0/0 inet:localhost:7371\n::/0 inet:localhost:7371"},
	"map misses IPv6":  {main: cidrMap + deferring + "smtpd_milters =", table: "0.0.0.0/0 inet:localhost:7371", want: "SMTP mail is not judged"},
	"hashed map":       {main: "smtpd_milter_maps = proxy:hash:DIR/map", table: "192.0.2.1 DISABLE", want: "mail from 192.0.2.1 is not judged"},
	"inline map":       {main: "smtpd_milter_maps = inline:{ { 192.0.2.1 = $ours }, 192.0.2.2=DISABLE }", want: "mail from 192.0.2.2 is not judged"},
	"inline patterns":  {main: "smtpd_milter_maps = cidr:{ {192.0.2.0/24 DISABLE} }", want: "mail from 192.0.2.0/24 is not judged"},
	"static map":       {main: "smtpd_milter_maps = static:DISABLE", want: "is not judged"},
	"unlisted map":     {main: "smtpd_milter_maps = fail:database", want: "note: cannot be listed"},

	"sound checks":     {main: headerChecks, table: "/^Subject: a PASS b/ REJECT PASS\n/^X: y/ HOLD\n/^X: z/ FILTER smtp:[::1]:26"},
	"header passes":    {main: headerChecks, table: "/^From: a b/i\n pass friend", want: "matches /^From: a b/i in regexp:"},
	"body redirects":   {main: "body_checks = regexp:{ {/a b/ redirect junk@example.com} }", want: "REDIRECT skips all milters"},
	"passes on a port": {master: "tidy unix n - y - 0 cleanup -o mime_header_checks=static:PASS\n" + otherPort + "-o cleanup_service_name=tidy", want: "PASS skips"},
	"checks are off":   {main: headerChecks + "receive_override_options = no_header_body_checks", table: "/./ PASS"},
	"unlisted checks":  {main: "header_checks = fail:database", want: "note: cannot be listed"},

	"relative socket":            {config: inQueue, main: deferring + "smtpd_milters = unix:p/s\nnon_smtpd_milters = unix:/p/s"},
	"address left behind":        {config: inQueue, main: deferring + "smtpd_milters = unix:p/s", want: "'non_smtpd_milters = { unix:p/s, default_action=tempfail }'"},
	"old address beside the new": {config: inQueue, main: deferring + "smtpd_milters = unix:p/s inet:127.0.0.1:7371\nnon_smtpd_milters = unix:p/s", want: "'smtpd_milters = { unix:p/s, default_action=tempfail }'"},
	"socket beyond the chroot":   {config: inQueue, main: deferring + "smtpd_milters = unix:/var/spool/postfix/p/s\nnon_smtpd_milters = unix:p/s", want: "{ unix:p/s, default_action=tempfail }"},
}

// TestPostfix has the real postconf and postmap read each configuration.
func TestPostfix(t *testing.T) {
	for name, c := range postfixCases {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range map[string]string{"main.cf": mainCF + c.main, "master.cf": masterCF + c.master, "map": c.table} {
				writeSettled(t, filepath.Join(dir, file), strings.ReplaceAll(text, "DIR", dir)+"\n")
			}
			t.Setenv("MAIL_CONFIG", dir)
			if strings.Contains(c.main, "hash:") {
				if out, err := exec.Command("/usr/sbin/postmap", "hash:"+dir+"/map").CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
			}
			_, problems := checkMTA(t.Context(), configOf(t, c.config))
			expect(t, problems, c.want)
		})
	}
}

// writeSettled dates the file back, since Postfix waits for a fresh one to settle.
func writeSettled(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		t.Fatal(err)
	}
}
