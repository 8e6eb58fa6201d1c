//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/mime/mimetest"
)

// haproxyCfg is the one in docs/hosts.md, with other addresses.
const haproxyCfg = `defaults
    mode tcp
    timeout connect 2s
    timeout client 4h
    timeout server 4h
    retries 3
    option redispatch 1

listen pdfverdict
    bind %s
    balance leastconn
    server one %s check inter 2s
    server two %s check inter 2s
`

// startHosts starts two Postfix that reach two daemons through HAProxy, and one store for all.
func startHosts(t *testing.T) (hosts []operator, daemons []*rig.Daemon) {
	settings := fmt.Sprintf("store.postgres = %q\nreview.listen = '127.0.0.1:0'", casetest.StartPostgres(t).NewDatabase())
	daemons = []*rig.Daemon{rig.StartDaemon(t, settings), rig.StartDaemon(t, settings)}
	_, one := daemons[0].Endpoint()
	_, two := daemons[1].Endpoint()
	front := rig.Address(t)
	file := rig.WriteFile(t, rig.Dir(t), "haproxy.cfg", fmt.Sprintf(haproxyCfg, front, one, two))
	rig.Start(t, exec.Command("haproxy", "-db", "-n", "100", "-f", file)).AwaitSocket("tcp", front)
	for _, name := range []string{"mx1.example.test", "mx2.example.test"} {
		postfix := rig.StartPostfix(t, "inet:"+front, "myhostname="+name)
		hosts = append(hosts, operator{MTA: &postfix.MTA, t: t, config: daemons[0].ConfigPath, env: []string{"MAIL_CONFIG=" + postfix.ConfigDir}})
	}
	return hosts, daemons
}

// acceptedMail is a message that a host took charge of.
type acceptedMail struct {
	rig.Mail
	host    operator
	queueID string
	held    bool
}

// sendInsistently sends like a mail server: again after a temporary failure.
func sendInsistently(host operator, mail rig.Mail) (receipt rig.Receipt) {
	for range 100 {
		if receipt = host.Send(mail); receipt.Code/100 != 4 {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return receipt
}

// sendWhileKilling kills the daemon when a third of the mail is in.
func sendWhileKilling(t *testing.T, hosts []operator, victim *rig.Daemon) []acceptedMail {
	const clients, each = 8, 15
	all := make([]acceptedMail, clients*each)
	var sent atomic.Int32
	var group sync.WaitGroup
	for client := range clients {
		group.Go(func() {
			for i := client * each; i < (client+1)*each; i++ {
				m := acceptedMail{Mail: mailToHold("load"), host: hosts[client%2], held: i%3 == 0}
				if !m.held {
					m.Mail = rig.NewMail(mimetest.Message("load", "text", mimetest.PDF("a.pdf", pdftest.Ordinary())))
				}
				receipt := sendInsistently(m.host, m.Mail)
				if m.queueID = receipt.QueueID; !receipt.Accepted() {
					t.Errorf("refused: %+v", receipt)
				}
				if all[i] = m; sent.Add(1) == clients*each/3 {
					victim.Kill()
				}
			}
		})
	}
	group.Wait()
	return all
}

func TestHostsShareOneQuarantine(t *testing.T) {
	t.Parallel()
	hosts, daemons := startHosts(t)
	all := sendWhileKilling(t, hosts, daemons[0])
	if len(daemons[0].Output.Lines("malicious")) == 0 {
		t.Error("the killed daemon had no part in the load")
	}
	page := openReview(t, hosts[0])
	var held []acceptedMail
	for _, m := range all {
		if m.held {
			held = append(held, m)
		} else {
			m.host.expect(m.host.Sink.Await(m.ID).Header().Get("X-PDF-Verdict"), "clean")
			m.host.expectDeliveries(m.Mail, 1)
		}
	}
	hosts[0].expect(page.fetch("", nil), "mx1.example.test", "mx2.example.test")

	// The last message is mx2's, and is released by a command on mx1.
	last := len(held) - 1
	for i, m := range held[:last] {
		page.decide(m.queueID, []string{"release", "delete"}[i%2])
	}
	hosts[0].expect(hosts[0].run(0, "release", held[last].queueID), "the timer on mx2.example.test")
	waiting := hosts[1].Held()
	hosts[0].run(0, "apply")
	hosts[0].expectHeld()
	hosts[1].expectHeld(waiting...)
	hosts[1].run(0, "apply")
	hosts[1].expectHeld()
	for i, m := range held {
		if i%2 == 0 || i == last {
			m.host.expectDeliveries(m.Mail, 1)
		} else {
			m.host.expectDeliveries(m.Mail, 0)
		}
	}
	// A daemon that died between recording and answering left a case without mail.
	rig.Eventually(t, "every case to close", func() bool {
		hosts[0].run(0, "apply")
		hosts[1].run(0, "apply")
		return strings.Contains(page.fetch("", nil), "Nothing is waiting")
	})
}

// reviewPage is `milterd review`, logged in to.
type reviewPage struct {
	t        *testing.T
	url      string
	client   *http.Client
	password string
}

func openReview(t *testing.T, o operator) reviewPage {
	page := startReview(t, o)
	page.logIn()
	return page
}

func startReview(t *testing.T, o operator) reviewPage {
	password, err := o.command("review", "passwd", "ann").Output()
	rig.Check(t, err)
	server := rig.Start(t, o.command("review"))
	server.Await("the review page", func() bool { return len(server.Output.Lines("ready")) > 0 })
	jar, _ := cookiejar.New(nil)
	return reviewPage{t, regexp.MustCompile(`http://\S+/`).FindString(server.Output.String()), &http.Client{Jar: jar}, strings.TrimSpace(string(password))}
}

func (p reviewPage) logIn() { p.fetch("login", url.Values{"name": {"ann"}, "password": {p.password}}) }

func (p reviewPage) fetch(path string, form url.Values) string {
	p.t.Helper()
	send := p.client.Get
	if form != nil {
		send = func(url string) (*http.Response, error) { return p.client.PostForm(url, form) }
	}
	response, err := send(p.url + path)
	rig.Check(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		p.t.Fatalf("%s: %s %v\n%s", path, response.Status, err, body)
	}
	return string(body)
}

func (p reviewPage) decide(queueID, action string) {
	p.t.Helper()
	html := p.fetch("?q="+queueID, nil)
	if question := p.fetch("decide", fieldsOf(html, url.Values{"action": {action}})); strings.Contains(question, `name="plan"`) {
		p.fetch("confirm", fieldsOf(question, url.Values{}))
	}
}

// fieldsOf adds to a form what the page would send with all its cases ticked.
func fieldsOf(html string, form url.Values) url.Values {
	for _, match := range regexp.MustCompile(`name="(token|plan|case-\d+)" value="(\w+)"`).FindAllStringSubmatch(html, -1) {
		form.Set(match[1], match[2])
	}
	return form
}
