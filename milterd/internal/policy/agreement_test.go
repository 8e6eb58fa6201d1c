package policy

import (
	"fmt"
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

func TestPassesAt(t *testing.T) {
	p := &Policy{Config: config.Default(), Classifier: toyModel{}}
	for _, test := range []struct {
		read scan.Result
		want string
	}{
		{read(), "[0 0.5 0.9]"},
		{read(file(1, 0, doubted)), "[0 0.5 0.9]"},
		{read(file(1, 0), file(20, 0, doubted)), "[0 0.5]"},
		{read(file(40, 0, doubted)), "[0]"},
		{read(file(40, 0)), "[0 0.5 0.9]"}, // by the second opinion
		{read(file(1, 0, with("launch", finding.Dangerous))), "[]"},
		{scan.Result{Unread: []string{"too large"}}, "[]"},
	} {
		report := p.Judge(test.read, Envelope{})
		if got := fmt.Sprint(p.PassesAt([]float64{0, 0.5, 0.9}, report, Envelope{})); got != test.want {
			t.Errorf("%s (%s) passes at %s, want %s", report.Verdict, report.Reason, got, test.want)
		}
	}
	if p.Config.Thresholds != config.Default().Thresholds {
		t.Error("the settings in force have changed")
	}
}

func TestEveryKindOfReasonIsDescribed(t *testing.T) {
	for want, result := range map[string]scan.Result{
		"model":               read(file(40, 0, doubted)),
		"script-on-open":      read(file(1, 0, with("script-on-open", finding.Suspicious))),
		"lure-callback":       read(file(1, 0, with("lure-callback", finding.Suspicious))),
		"limits.message_size": {Unread: []string{scan.TooLarge}},
		"unscanned":           {Unread: []string{"secret.zip: damaged"}},
		"encrypted":           {Locked: []string{"secret.zip"}},
	} {
		if id := judge(t, "actions.encrypted = 'reject'", result, Envelope{}).Cause.ID; id != want || DescribeReason(id) == "" {
			t.Errorf("got %q, %q, want %s", id, DescribeReason(id), want)
		}
	}
}

func TestPassesAtHeedsStoredRules(t *testing.T) {
	p := &Policy{Config: config.Default(), Classifier: toyModel{}, Rules: NewRuleSet([]Rule{{Kind: AllowFile, Target: digest}})}
	if got := p.PassesAt([]float64{0.5, 0.9}, p.Judge(read(file(40, 0, doubted)), Envelope{}), Envelope{}); len(got) != 2 {
		t.Errorf("an allowed file passes only at %v", got)
	}
}
