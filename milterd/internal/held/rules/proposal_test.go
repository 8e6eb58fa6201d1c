package rules

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/dkim/dkimtest"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/sample"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/mime/mimetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

// site is an engine with a store and a DNS server.
type site struct {
	t       *testing.T
	dns     *dkimtest.Server
	engine  *engine.Engine
	watcher *Watcher
	held    int
}

func newSite(t *testing.T, settings string) *site {
	s := &site{t: t, dns: dkimtest.Start(t), watcher: NewWatcher(casetest.Store(t), t.TempDir(), &testLog{})}
	s.engine = enginetest.New(t, fmt.Sprintf("dkim = {resolver = %q, time = '1m'}\n%s", s.dns.Address, settings))
	s.engine.Rules = s.watcher.Rules
	return s
}

func (s *site) judge(message []byte) policy.Report {
	s.t.Helper()
	to := []string{pdftest.Recipient}
	report, err := s.engine.Judge(s.t.Context(), scan.Input{Data: message, Message: true, Recipients: to}, policy.Envelope{Recipients: to})
	check(s.t, err)
	return report
}

func (s *site) want(message []byte, action config.Action, what string) {
	s.t.Helper()
	if report := s.judge(message); report.Action != action {
		s.t.Errorf("%s: got %s (%s), want %s", what, report.Action, report.Reason, action)
	}
}

// hold returns the message's case as the store gives it back.
func (s *site) hold(message []byte) cases.Details {
	s.t.Helper()
	s.held++
	m := casetest.Message(fmt.Sprint("QUEUE", s.held))
	m.Report = s.judge(message)
	for i := range m.Report.PDFs {
		m.Report.PDFs[i].Columns = nil // the test's store has other columns
	}
	return casetest.Reload(s.t, s.watcher.store, casetest.Hold(s.t, s.watcher.store, m))
}

// make stores a proposal, and returns its rules' kinds and targets, without hashes.
func (s *site) make(propose func(*Proposal) error) string {
	s.t.Helper()
	p := &Proposal{Config: s.engine.Config}
	check(s.t, propose(p))
	_, err := s.watcher.store.AddRules(s.t.Context(), p.Rules)
	check(s.t, err)
	check(s.t, s.watcher.refresh(s.t.Context()))
	var words []string
	for _, r := range p.Rules {
		if r.Expires.IsZero() != (r.Kind == policy.AllowFile) {
			s.t.Errorf("%s expires at %v", r.Kind, r.Expires)
		}
		if words = append(words, string(r.Kind)); !strings.HasSuffix(string(r.Kind), "file") {
			words = append(words, r.Target)
		}
	}
	return strings.Join(words, " ")
}

const partner = "ann@partner.example"

func (s *site) signed(pdf []byte) []byte {
	return s.dns.Sign(enginetest.MailFrom(partner, pdf), "partner.example", "relaxed")
}

func form(version string) *pdftest.Document {
	return pdftest.New().Script("updateTotals('" + version + "');")
}

func TestThePartnersNextVersionPasses(t *testing.T) {
	_, classifier, err := engine.LoadClassifier(config.Default())
	check(t, err)
	doubted, err := sample.Uncertain(classifier, policy.ModelThresholds(config.Default().Thresholds))
	check(t, err)
	for name, versions := range map[string][2][]byte{
		"held by a finding": {form("first").Bytes(), form("second version").Bytes()},
		"held by the model": {doubted, append(slices.Clone(doubted), "% second\n"...)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "")
			s.want(s.signed(versions[1]), config.Quarantine, "before the rule")
			d := s.hold(s.signed(versions[0]))
			if got := s.make(func(p *Proposal) error { return p.Allow(d) }); got != "allow-sender "+partner {
				t.Fatalf("made %q for %s", got, d.Why)
			}
			s.want(s.signed(versions[1]), config.Accept, "the next version")
			s.want(enginetest.MailFrom(partner, versions[1]), config.Quarantine, "unsigned")
			s.want(s.signed(form("first").Attach("setup.exe", pdftest.Program()).Bytes()), config.Quarantine, "with a program")
			s.want(s.signed(pdftest.Lure().Document().Bytes()), config.Quarantine, "a lure")
		})
	}
}

func TestWithoutProofOnlyTheFileIsAllowed(t *testing.T) {
	s := newSite(t, "")
	changed := append([]byte("List-Id: <talk.example>\r\n"), append(s.signed(form("first").Bytes()), "Unsubscribe\r\n"...)...)
	program := s.signed(form("first").Attach("setup.exe", pdftest.Program()).Bytes())
	for note, message := range map[string][]byte{"mailing list": changed, "dangerous finding": program} {
		d := s.hold(message)
		got := s.make(func(p *Proposal) error {
			err := p.Allow(d)
			if !strings.Contains(strings.Join(p.Notes, " "), note) {
				t.Errorf("no %q in %q", note, p.Notes)
			}
			return err
		})
		if s.want(message, config.Accept, note); got != "allow-file" {
			t.Errorf("made %q", got)
		}
	}
	s.want(s.signed(form("second").Bytes()), config.Quarantine, "the next version")
}

func TestNoRuleForWhatWasNotRead(t *testing.T) {
	s := newSite(t, "limits.pdfs = 1")
	d := s.hold(mimetest.Message("Forms", "", mimetest.PDF("a.pdf", form("a").Bytes()), mimetest.PDF("b.pdf", form("b").Bytes())))
	if p := (&Proposal{Config: s.engine.Config}); p.Allow(d) == nil {
		t.Errorf("proposed %v", p.Rules)
	}
}

func TestAnAllowedFileDoesNotCoverWhatFollowsItInAnotherMessage(t *testing.T) {
	pdf := form("a").Bytes()
	piece := append([]byte("Content-Type: message/partial; id=a; number=1; total=2\r\n\r\nContent-Type: application/pdf\r\n\r\n"), pdf...)
	s := newSite(t, "")
	d := s.hold(enginetest.MailFrom(partner, pdf))
	s.make(func(p *Proposal) error { return p.Allow(d) })
	for _, s := range []*site{s, newSite(t, fmt.Sprintf("exceptions = [{sha256 = [%q]}]", d.Report.PDFs[0].SHA256))} {
		s.want(enginetest.MailFrom(partner, pdf), config.Accept, "the whole file")
		if report := s.judge(piece); report.PDFs[0].Exception == "" || report.Action != config.Quarantine {
			t.Errorf("the first piece got %+v", report)
		}
	}
}

func TestOnlyTheFilesThatStoppedTheMailAreAllowed(t *testing.T) {
	exempt := form("a").Bytes()
	s := newSite(t, fmt.Sprintf("exceptions = [{recipients = [%q], sha256 = ['%x']}]", pdftest.Recipient, sha256.Sum256(exempt)))
	d := s.hold(mimetest.Message("Forms", "", mimetest.PDF("a.pdf", exempt), mimetest.PDF("b.pdf", form("b").Bytes())))
	if got := s.make(func(p *Proposal) error { return p.Allow(d) }); got != "allow-file" {
		t.Errorf("made %q", got)
	}
}

func TestDNSIsAskedOnlyWhereItMatters(t *testing.T) {
	s := newSite(t, "actions = {uncertain = 'reject', malicious = 'reject'}\nexceptions = [{signed_by = ['partner.example'], findings = ['script-on-open']},\n"+
		"{signed_by = ['partner.example'], verdicts = ['uncertain']}]")
	s.want(s.signed(pdftest.Ordinary()), config.Accept, "clean mail")
	s.want(s.signed(pdftest.PackedScript()), config.Reject, "mail that no rule covers")
	s.want(s.dns.Sign(enginetest.MailFrom("eve@other.example", pdftest.Lure().Document().Bytes()), "other.example", "relaxed"), config.Reject, "a stranger's mail")
	if asked := s.dns.Asked(); len(asked) > 0 {
		t.Errorf("asked for %q", asked)
	}
	covered := s.signed(pdftest.Lure().Document().Bytes())
	s.want(covered, config.Accept, "covered mail")
	s.want(bytes.Replace(covered, []byte("Notice"), []byte("Forged"), 1), config.Reject, "a forgery")
	s.dns.Become(dkimtest.Failing)
	s.want(covered, config.Quarantine, "while DNS fails")
}

func TestMonitoredMailThatWouldBeRefusedGivesASenderRule(t *testing.T) {
	s := newSite(t, "milter.monitor_only = true\nactions = {uncertain = 'reject', malicious = 'reject'}")
	d := s.hold(s.signed(form("first").Bytes()))
	if got := s.make(func(p *Proposal) error { return p.Allow(d) }); got != "allow-sender "+partner {
		t.Errorf("made %q", got)
	}
}

func TestABlockHoldsTheRestOfAWave(t *testing.T) {
	honest := func(text, url string) []byte {
		return enginetest.MailFrom("office@birch-roofing.example", pdftest.Letter{Text: "Birch Roofing, 14 Mill Lane, Leeds\nInvoice 2291, due 14 March\n" + text, URL: url}.Document().Bytes())
	}
	for _, lure := range pdftest.LureLetters() {
		s := newSite(t, "findings = {lure-brand = 'off', lure-link = 'off', lure-qr = 'off', lure-callback = 'off'}")
		reported := enginetest.MailFrom(lure.From, lure.Document().Bytes())
		want, next := "block-file block-host tolvira.example", honest("[Pay by card]", "https://www.tolvira.example/other")
		switch {
		case lure.Finding == "lure-callback":
			want, next = "block-file block-number 18085550142", honest("Any trouble, ring us on 808.555.0142.", "")
		case lure.URL == pdftest.Lure().URL:
			want, next = "block-file block-host bakery.example", honest("QR", "https://bakery.example/other")
		case lure.From == "it@sso-keep.example":
			want, next = "block-file block-host sso-keep.example", honest("QR", "https://sso-keep.example/other")
		}
		s.want(next, config.Accept, lure.Name+", before the block")
		if got := s.make(func(p *Proposal) error { p.BlockReported("a.eml", s.judge(reported)); return nil }); got != want {
			t.Errorf("%s: made %q, want %q", lure.Name, got, want)
		}
		s.want(reported, config.Quarantine, lure.Name)
		s.want(next, config.Quarantine, lure.Name+", another file")
		s.want(honest("[Pay by card]", "https://invoice.stripe.com/i/5f2b"), config.Accept, lure.Name+", honest mail")
		s.engine.Close()
	}
}

func TestABlockSparesHonestFilesAndKnownDomains(t *testing.T) {
	s := newSite(t, "domains = [{name = 'mail.ours.example'}]\nbrands = [{name = 'Acme', domains = ['acme.provider.example']}]")
	for _, host := range []string{"www.ours.example", "provider.example", "app.link"} {
		lure := pdftest.Lure()
		lure.URL = "https://" + host + "/view/1"
		d := s.hold(mimetest.Message("Notice", "", mimetest.PDF("terms.pdf", pdftest.Ordinary()), mimetest.PDF("a.pdf", lure.Document().Bytes())))
		if got := s.make(func(p *Proposal) error { return p.BlockCase(d) }); got != "block-file" {
			t.Errorf("%s: made %q", host, got)
		}
	}
	s.want(enginetest.MailFrom(partner, pdftest.Ordinary()), config.Accept, "the file that travelled with the lure")
}
