package review

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

func TestARuleIsFoundByWhatPeopleSee(t *testing.T) {
	v := loggedIn(t)
	if _, err := v.store.AddRules(t.Context(), []cases.Rule{
		{Rule: policy.Rule{Kind: policy.BlockNumber, Target: "18085550142"}},
		{Rule: policy.Rule{Kind: policy.BlockHost, Target: "bakery.example"}},
		{Rule: policy.Rule{Kind: policy.BlockURL, Target: "https://short.example/A1"}},
		{Rule: policy.Rule{Kind: policy.AllowSender, Target: "ann@partner.example"}},
	}); err != nil {
		t.Fatal(err)
	}
	for search, want := range map[string]string{
		"(808) 555-0142": "1", "+1 8 0 8 - 5 5 5 - 0 1 4 2": "1", "001 808 555 0142": "1", "808-555-0143": "", "+": "",
		"hxxps://www[.]bakery[.]example/view/1": "2", "www.bakery.example": "2", "https://thebakery.example/": "",
		"https://short.example/A1": "3", "https://short.example/B2": "", "<Ann@partner.example>": "4", "Rule 3": "3", "rule x": "",
	} {
		var found []string
		for _, match := range regexp.MustCompile(`<b>Rule (\d)`).FindAllStringSubmatch(v.get("/rules?q="+url.QueryEscape(search)).Body.String(), -1) {
			found = append(found, match[1])
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%q finds the rules %q, want %q", search, got, want)
		}
	}
}

func TestALoginLeadsOnToTheRules(t *testing.T) {
	v := loggedIn(t)
	v.cookie = nil
	next := v.field(v.follow(v.get("/rules?q=bakery")), "next")
	form := url.Values{"name": {"ann"}, "password": {password}, "next": {next}}
	v.want(v.do("POST", "/login", strings.NewReader(form.Encode())), 303, "rules?before=0&q=bakery")
}
