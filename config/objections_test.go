package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func isFreeMail(domain string) bool { return domain == "free.test" }

func TestObjections(t *testing.T) {
	rule := func(networks string) string { return "[[exceptions]]\nnetworks = [" + networks + "]\n" }
	const signed = "[[exceptions]]\nsigned_by = ['a.test', 'Free.test']\n"
	const wide = "line 2: exceptions[0].networks: these networks cover the whole internet, so the rule accepts every message"
	for text, want := range map[string]string{
		rule("'0.0.0.0/0'"):                                wide,
		rule("'192.0.2.1/0'"):                              wide,
		rule("'10.0.0.0/8', '::/0'"):                       wide,
		rule("'2000::/4', '3000::/4'"):                     wide,
		rule("'128.0.0.0/1', '0.0.0.0/1'"):                 wide,
		rule("'0.0.0.0/2', '64.0.0.0/2', '128.0.0.0/1'"):   wide,
		rule("'0.0.0.0/1'") + rule("'128.0.0.0/1'"):        "line 4: exceptions[1].networks: with those of earlier rules",
		rule("'::/0'") + "senders = ['@a.test']":           "every message that forges the sender",
		"[[exceptions]]\nsenders = ['*']":                  "line 2: exceptions[0].senders[0]: a wildcard would match every message",
		"[[exceptions]]\nrecipients = ['a@a.test', '*@*']": "line 2: exceptions[0].recipients[1]: a wildcard",
		"[[exceptions]]\nname = 'x'":                       "line 1: exceptions[0]: the rule has no condition",
		"exceptions = [{verdicts = ['malicious']}]":        "every message with these verdicts",
		rule("'0.0.0.0/0'") + "verdicts = ['malicious']":   wide,
		"links.blocked = ['a.test', 'URLhaus.txt']":        `line 1: links.blocked[1]: "urlhaus.txt" blocks nothing: it looks like a file, not a domain; name the file's whole path in links.blocked_files`,
		signed: "line 2: exceptions[0].signed_by[1]: anyone can have a mailbox at free.test",
		signed + "senders = ['a@free.test', '@a.test']":  "anyone can have a mailbox at free.test",
		signed + "verdicts = ['uncertain', 'malicious']": "anyone can have a mailbox at free.test",

		signed + "senders = ['a@free.test']":                "<nil>",
		signed + "recipients = ['a@a.test']":                "<nil>",
		"[[exceptions]]\nsigned_by = ['a.test']":            "<nil>",
		rule("'0.0.0.0/1', '10.0.0.0/8', '8000::/1'"):       "<nil>",
		rule("'0.0.0.0/2', '64.0.0.0/3', '128.0.0.0/1'"):    "<nil>",
		rule("'0.0.0.0/0'") + "recipients = ['a@a.test']":   "<nil>",
		"links.blocked = ['txt.example', 'a.zip', 'b.map']": "<nil>",
	} {
		if got := fmt.Sprint(errors.Join(mustParse(t, text).Objections(isFreeMail)...)); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRuleWithoutAConditionIsIgnored(t *testing.T) {
	c := mustParse(t, "[[exceptions]]\nname = 'x'\n[[exceptions]]\nusers = ['a']")
	if len(c.Exceptions) != 1 || c.Exceptions[0].Name != "" {
		t.Errorf("exceptions = %+v", c.Exceptions)
	}
}

func TestWildcardMatchesNoAddress(t *testing.T) {
	sender := mustParse(t, "[[exceptions]]\nsenders = ['@*']").Exceptions[0].Senders[0]
	for _, address := range []string{"", "a@a.test", "*@*"} {
		if sender.Matches(address) {
			t.Errorf("the wildcard matches %q", address)
		}
	}
}
