//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/dkim/dkimtest"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/mime/mimetest"
)

func contract(version string) *pdftest.Document {
	return pdftest.New().Script("updateTotals('" + version + "');")
}

// awkwardFields are those that an MTA may not pass to a milter as they came. We remove the last.
var awkwardFields = []string{"Keywords:tight", "Comments:\r\n\tfolded  at once ", "Organization:   spaced", "X-Tab:\ttab", "X-Empty:", "X-PDF-Verdict: forged"}

func (o operator) signedMail(canonicalisation string, document *pdftest.Document) rig.Mail {
	mail := pdfMail(document.Bytes(), awkwardFields...)
	mail.Data = o.daemon.DNS.Sign(mail.Data, "example.org", canonicalisation)
	return mail
}

func (o operator) rules(args ...string) string {
	o.t.Helper()
	output, err := o.command(append([]string{"rules"}, args...)...).CombinedOutput()
	if err != nil {
		o.t.Fatalf("rules %q: %v\n%s", args, err, output)
	}
	return string(output)
}

// patientDNS keeps a busy machine from making a working DNS server look silent.
const patientDNS = "dkim.time = '1m'\n"

func TestReleaseAndAllowAPartner(t *testing.T) {
	onEachMTA(t, patientDNS, func(t *testing.T, o operator) {
		first := o.signedMail("simple", contract("first"))
		id := o.Hold(first)
		o.expect(o.run(0, "show", id), "proves the From address "+mimetest.From)
		o.expect(o.run(0, "release", "--allow", id), "delivers signed mail from "+mimetest.From, "script-on-open", id+": released", "Made rule 1")
		o.expectDeliveries(first, 1)
		o.daemon.AwaitLog("rules loaded")

		for _, canonicalisation := range []string{"simple", "relaxed"} {
			delivery := o.Deliver(o.signedMail(canonicalisation, contract(canonicalisation)))
			if verdictOf(t, delivery) == "clean" || !bytes.Contains(delivery.Data, []byte("X-PDF-Verdict: ")) || bytes.Contains(delivery.Data, []byte("X-PDF-Verdict:  ")) {
				t.Errorf("delivered with the header\n%v", delivery.Header())
			}
		}
		o.Hold(o.signedMail("relaxed", contract("third").Attach("setup.exe", pdftest.Program())))
		forged := pdfMail(contract("forged").Bytes(), "Authentication-Results: mx.example.test; dkim=pass header.d=example.org")
		o.expect(o.run(0, "show", o.Hold(forged)), "no DKIM signature")
		forged = o.signedMail("relaxed", contract("listed"))
		forged.Data = slices.Concat([]byte("List-Id: <talk.example.net>\r\n"), forged.Data, []byte("Unsubscribe\r\n"))
		o.expect(o.run(0, "show", o.Hold(forged)), "mailing list")

		o.daemon.Stop()
		o.expect(o.rules("list"), "Rule 1 delivers", "2 hits", "case "+id)
	})
}

func TestSignaturesOfOpenDKIMAndTroubleWithDNS(t *testing.T) {
	t.Parallel()
	const settings = "actions.malicious = 'reject'\nexceptions = [{signed_by = ['example.org']}]"
	o, _ := onPostfix(t, settings)
	for _, canonicalisation := range []string{"simple", "relaxed"} {
		signer := startSigner(t, canonicalisation)
		origin := rig.StartPostfix(t, signer.socket)
		signed := func() rig.Mail {
			mail := maliciousMail(awkwardFields...)
			mail.Data = origin.Deliver(mail).Data
			return mail
		}
		o.daemon.Reload(patientDNS + settings)
		o.daemon.DNS.Become(dkimtest.Working)
		o.daemon.DNS.Publish(keyName, signer.key)
		wantVerdict(t, o.Deliver(signed()), "malicious")
		o.daemon.Reload(settings)
		o.daemon.DNS.Become(dkimtest.Silent)
		o.expect(o.run(0, "show", o.Hold(signed())), "DNS gave no answer")
	}
	wantRefused(t, o.Send(maliciousMail()), 550, "looks malicious")
}

func TestABlockHoldsAWaveOnEveryHost(t *testing.T) {
	t.Parallel()
	database := casetest.StartPostgres(t)
	settings := fmt.Sprintf("store.postgres = %q\nactions.uncertain = 'reject'\nfindings = {lure-brand = 'off', lure-link = 'off'}", database.NewDatabase())
	first, _ := onPostfix(t, settings)
	second, _ := onPostfix(t, settings)
	copyOf := func(number int) rig.Mail {
		lure := pdftest.Lure()
		lure.URL = fmt.Sprint("https://bakery.example/view/", number)
		return pdfMail(lure.Document().Bytes())
	}
	reported := first.Deliver(copyOf(1))
	first.expect(first.rules("block", rig.WriteFile(t, t.TempDir(), "reported.eml", string(reported.Data))), "host bakery.example", "Made rules 1 2")
	for _, host := range []operator{first, second} {
		host.daemon.AwaitLog("rules loaded")
		wantLogged(t, host.daemon, host.Hold(copyOf(2)), "rule-block")
		host.Deliver(cleanMail())
	}
	rig.Eventually(t, "the hits of both hosts", func() bool { return strings.Contains(first.rules("list"), "2 hits") })

	database.Stop()
	first.daemon.AwaitLog("the last rules stay in force")
	first.Hold(copyOf(3))
	second.daemon.Stop()
	second.daemon.Start()
	second.Hold(copyOf(4))

	database.Start()
	first.rules("remove", "1", "2")
	second.daemon.AwaitLog("rules=0")
	second.Deliver(copyOf(5))
}
