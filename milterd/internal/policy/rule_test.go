package policy

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/scan"
)

var (
	today  = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)
	signed = Envelope{Recipients: []string{"bob@a.test"}, Signature: Signature{From: "ann@partner.test", Signers: []string{"mail.partner.test"}}}
)

func policyWith(t testing.TB, settings string, rules ...Rule) *Policy {
	t.Helper()
	cfg, err := config.Parse("", []byte(settings), []string{"packed", "launch"})
	if err != nil {
		t.Fatal(err)
	}
	for i := range rules {
		rules[i].ID = int64(i + 1)
	}
	return &Policy{Config: cfg, Classifier: toyModel{}, Rules: NewRuleSet(rules), Now: today}
}

func linking(url string) func(*scan.PDF) {
	return func(pdf *scan.PDF) { pdf.Targets = link.NewRules(nil, nil, nil).Targets([]link.Link{{URL: url}}) }
}

func giving(number string) func(*scan.PDF) {
	return func(pdf *scan.PDF) { pdf.Numbers = []string{number} }
}

func TestASenderRuleCoversWhatItWasMadeFor(t *testing.T) {
	script, launch := with("packed", finding.Suspicious), with("launch", finding.Dangerous)
	form, drawing := read(file(1, 0, script)), read(file(50, 0, doubted))
	lockedZip := scan.Result{Locked: []string{"a.zip"}}
	for name, c := range map[string]struct {
		settings    string
		first, next scan.Result
		passes      bool
	}{
		"the same finding":           {"", form, read(file(2, 0, script, another)), true},
		"and now the model's doubt":  {"", form, read(file(50, 0, script)), true},
		"and now its verdict":        {"", form, read(file(99, 0, script)), false},
		"the model alone":            {"", form, drawing, false},
		"another finding":            {"", form, read(file(1, 0, script, with("flash", finding.Suspicious))), false},
		"the model again":            {"", drawing, read(file(99, 0, doubted, another)), true},
		"a finding after the model":  {"", drawing, form, false},
		"a program":                  {"", form, read(file(1, 0, script, launch)), false},
		"a program in another file":  {"", form, read(file(1, 0, script), file(1, 0, launch, another)), false},
		"a program that is lowered":  {"findings.launch = 'suspicious'", read(file(1, 0, launch)), read(file(1, 0, launch)), false},
		"the finding made dangerous": {"", form, read(file(1, 0, with("packed", finding.Dangerous))), false},
		"a lure":                     {"", read(file(1, 0, lure)), read(file(1, 0, lure)), false},
		"a lure's link":              {"", read(file(1, 0, with("link-look-alike", finding.Suspicious))), read(file(1, 0, with("link-look-alike", finding.Suspicious))), false},
		"a doubted page with a link": {"", drawing, read(file(50, 0, with("link-shortened", finding.Note))), false},
		"a block":                    {"", form, read(file(1, 0, script, linking("https://evil.test/"))), false},
		"a file that was not read":   {"", form, read(file(1, 0, script, cutShort)), false},
		"a part that was not read":   {"", form, scan.Result{PDFs: form.PDFs, Unread: []string{"bomb"}}, false},
		"a locked file":              {"actions.encrypted = 'quarantine'", read(file(1, 0, locked)), lockedZip, true},
		"a newly locked file":        {"actions.encrypted = 'quarantine'", form, read(file(1, 0, script, locked)), false},
	} {
		t.Run(name, func(t *testing.T) {
			reasons := policyWith(t, c.settings).Judge(c.first, signed).SenderReasons
			p := policyWith(t, c.settings, Rule{Kind: AllowSender, Target: "ann@partner.test", Reasons: reasons}, Rule{Kind: BlockHost, Target: "evil.test"})
			report := p.Judge(c.next, signed)
			counted := slices.ContainsFunc(report.Hits, func(r *Rule) bool { return r.ID == 1 })
			if (report.Action == config.Accept) != c.passes || counted != c.passes || c.passes && report.Exception != "rule 1" {
				t.Errorf("a rule for %q gives %s by %q, with the hits %v", reasons, report.Action, report.Exception, report.Hits)
			}
		})
	}
}

func TestWhomASenderRuleCovers(t *testing.T) {
	form := read(file(1, 0, with("packed", finding.Suspicious)))
	for name, change := range map[string]func(*Rule, *Envelope){
		"unproven":       func(_ *Rule, e *Envelope) { e.Signature.Signers = nil },
		"a colleague":    func(_ *Rule, e *Envelope) { e.Signature.From = "eve@partner.test" },
		"expired":        func(r *Rule, _ *Envelope) { r.Expires = today },
		"another domain": func(_ *Rule, e *Envelope) { e.Recipients = []string{"bob@a.test", "cy@b.test"} },
		"no envelope":    func(_ *Rule, e *Envelope) { e.Recipients = nil },
	} {
		t.Run(name, func(t *testing.T) {
			rule := Rule{Kind: AllowSender, Target: "ann@partner.test", Reasons: []string{"packed"}, Domains: []string{"a.test"}, Expires: today.Add(time.Second)}
			envelope := signed
			expect(t, policyWith(t, "", rule).Judge(form, envelope), "uncertain accept")
			change(&rule, &envelope)
			expect(t, policyWith(t, "", rule).Judge(form, envelope), "uncertain quarantine")
		})
	}
}

func TestBlocksAndFileRules(t *testing.T) {
	host, number := Rule{Kind: BlockHost, Target: "evil.test"}, Rule{Kind: BlockNumber, Target: "18085550142"}
	url := Rule{Kind: BlockURL, Target: "https://bit.ly/a1"}
	block, allow := Rule{Kind: BlockFile, Target: digest}, Rule{Kind: AllowFile, Target: digest}
	wave, program := file(1, 0, linking("http://www.evil.test/x")), file(1, 0, with("launch", finding.Dangerous))
	const held, passes = "uncertain quarantine", "clean accept"
	for name, c := range map[string]struct {
		settings string
		rules    []Rule
		file     scan.PDF
		want     string
	}{
		"the file":             {"", []Rule{block}, file(1, 0), held},
		"another file":         {"", []Rule{block, host, url, number}, file(1, 0, another), passes},
		"the host":             {"", []Rule{host}, wave, held},
		"the URL":              {"", []Rule{url}, file(1, 0, linking("bit.ly/a1#bob")), held},
		"another URL":          {"", []Rule{url}, file(1, 0, linking("bit.ly/a12")), passes},
		"no country code":      {"", []Rule{number}, file(1, 0, giving("8085550142")), held},
		"digits after it":      {"", []Rule{number}, file(1, 0, giving("18085550142247")), held},
		"another area code":    {"", []Rule{number}, file(1, 0, giving("19085550142")), passes},
		"expired":              {"", []Rule{{Kind: BlockFile, Target: digest, Expires: today}}, file(1, 0), passes},
		"for another domain":   {"", []Rule{{Kind: BlockFile, Target: digest, Domains: []string{"b.test"}}}, file(1, 0), passes},
		"never refused":        {"actions = {uncertain = 'reject', malicious = 'discard'}", []Rule{host}, wave, held},
		"always held":          {"actions.uncertain = 'accept'", []Rule{host}, wave, held},
		"no softer for it":     {"actions.malicious = 'reject'", []Rule{block}, program, "malicious reject"},
		"the abuse mailbox":    {"exceptions = [{recipients = ['bob@a.test']}]", []Rule{host}, wave, "uncertain accept"},
		"a signed exception":   {"exceptions = [{signed_by = ['partner.test']}]", []Rule{host}, wave, held},
		"an allowed file":      {"", []Rule{allow}, program, "malicious accept"},
		"with a blocked host":  {"", []Rule{allow, host}, wave, passes},
		"blocked then allowed": {"", []Rule{block, allow}, file(1, 0), passes},
		"allowed then blocked": {"", []Rule{allow, block}, file(1, 0), held},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, policyWith(t, c.settings, c.rules...).Judge(read(c.file), signed), c.want)
		})
	}
	report := policyWith(t, "", host).Judge(read(wave, wave), signed)
	const why = "The PDF is like one that was reported here: rule 1 holds PDFs that link to the host evil.test. (rule-block in a.pdf)"
	if report.Why() != why || len(report.Hits) != 1 || !report.MayBeLure() {
		t.Errorf("got %q with the hits %v", report.Why(), report.Hits)
	}
}

func TestSignedExceptions(t *testing.T) {
	form, program := file(1, 0, with("packed", finding.Suspicious)), file(1, 0, with("launch", finding.Dangerous), another)
	for keys, c := range map[string]struct {
		read scan.Result
		want config.Action
	}{
		"signed_by = ['partner.test']":                           {read(program), config.Accept},
		"signed_by = ['rtner.test']":                             {read(form), config.Quarantine},
		"signed_by = ['partner.test'], until = 2030-06-01":       {read(form), config.Accept},
		"signed_by = ['partner.test'], until = 2030-05-31":       {read(form), config.Quarantine},
		"signed_by = ['partner.test'], verdicts = ['uncertain']": {read(form), config.Accept},
		"recipients = ['@a.test'], verdicts = ['uncertain']":     {read(form, program), config.Quarantine},
		"recipients = ['@a.test'], verdicts = ['malicious']":     {read(form, program), config.Quarantine},
		"recipients = ['@a.test'], verdicts = ['unscanned']":     {scan.Result{Unread: []string{"bomb"}}, config.Accept},
		"findings = ['launch'], verdicts = ['uncertain']":        {read(program), config.Quarantine},
		"sha256 = ['" + digest + "'], verdicts = ['uncertain']":  {read(file(50, 0, doubted, cutShort)), config.Quarantine},
	} {
		if got := policyWith(t, "exceptions = [{"+keys+"}]").Judge(c.read, signed).Action; got != c.want {
			t.Errorf("%s: got %s, want %s", keys, got, c.want)
		}
	}
}

func TestASignedExceptionForOneMailboxCoversNoOther(t *testing.T) {
	form := read(file(1, 0, with("packed", finding.Suspicious)))
	for sender, want := range map[string]string{
		"ann@partner.test": "uncertain accept", "boss@partner.test": "uncertain quarantine", "7@bounces.test": "uncertain accept",
	} {
		p := policyWith(t, "exceptions = [{signed_by = ['partner.test'], senders = ['ann@partner.test', 'boss@partner.test', '@bounces.test']}]")
		fromAnn := signed
		fromAnn.Sender = sender
		expect(t, p.Judge(form, fromAnn), want)
	}
}

func BenchmarkRules(b *testing.B) {
	message := read(file(1, 0, linking("https://pay.shop.example/invoice/7?a=1"), giving("442079460958")))
	for _, count := range []int{0, 10, 100_000} {
		rules := make([]Rule, count)
		for i := range rules {
			rules[i] = []Rule{
				{Kind: BlockHost, Target: fmt.Sprintf("h%d.example", i)}, {Kind: BlockFile, Target: fmt.Sprintf("%064x", i)},
				{Kind: BlockNumber, Target: fmt.Sprintf("1808%07d", i)}, {Kind: AllowSender, Target: fmt.Sprintf("a%d@b.example", i)},
			}[i%4]
		}
		p := policyWith(b, "", rules...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				p.Judge(message, signed)
			}
		})
	}
}
