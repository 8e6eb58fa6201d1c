//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

// The page is behind HAProxy, which adds TLS and serves it under /held/.
func TestQuarantineRecipientAsksThroughAProxy(t *testing.T) {
	t.Parallel()
	front, back := rig.Address(t), rig.Address(t)
	public := "https://" + front + "/held/"
	o := onSendmail(t, fmt.Sprintf("quarantine.alert_to = 'desk@example.com'\nquarantine.notify_recipients = ['example.com']\n"+
		"limits.message_size = '2 KiB'\nreview.url = %q\nreview.listen = %q", public, back))
	page := startReview(t, o)
	page.url, page.client.Transport = public, startTLSProxy(t, front, back)
	page.logIn()
	mail := mailToHold("Too large")
	mail.Data = append(mail.Data, strings.Repeat("epilogue\r\n", 200)...)
	id := o.Hold(mail)
	o.run(0, "apply")
	o.expectNotices(id, "desk@example.com", rig.DefaultRecipient)

	ticket := strings.TrimPrefix(o.linkInMail(public+"request"), public+"request?t=")
	o.expect(page.fetch("request?t="+ticket, nil), "Too large", "too large to be checked")
	o.expect(page.fetch("request", url.Values{"t": {ticket}, "action": {"ask"}, "note": {"We expect it."}}), "You have asked")
	o.expect(o.run(0, "apply"), id+": alert sent")
	o.expect(page.fetch(strings.TrimPrefix(o.linkInMail(public+"case"), public), nil), "We expect it.")
	page.decide(id, "release")
	o.run(0, "apply")
	o.expectDeliveries(mail, 1)
	o.expect(page.fetch("request?t="+ticket, nil), "has been delivered")
}

func (o operator) linkInMail(prefix string) string {
	o.t.Helper()
	for _, delivery := range o.Sink.All() {
		_, body, _ := strings.Cut(strings.ReplaceAll(string(delivery.Data), "\r\n", "\n"), "\n\n")
		text, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
		if link := regexp.MustCompile(regexp.QuoteMeta(prefix) + `\S+`).Find(text); link != nil {
			return string(link)
		}
	}
	o.t.Fatalf("no mail links to %s", prefix)
	return ""
}

func startTLSProxy(t *testing.T, front, back string) http.RoundTripper {
	dir := rig.Dir(t)
	certificate := filepath.Join(dir, "site.pem")
	rig.Run(t, "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=review",
		"-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", certificate+".key")
	proxy := rig.Start(t, exec.Command("haproxy", "-db", "-f", rig.WriteFile(t, dir, "haproxy.cfg", fmt.Sprintf(`listen review
	mode http
	bind %s ssl crt %s
	http-request deny unless { path_beg /held/ }
	http-request replace-path /held(/.*) \1
	server page %s
`, front, certificate, back))))
	proxy.AwaitSocket("tcp", front)
	pem, err := os.ReadFile(certificate)
	rig.Check(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	return &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
}
