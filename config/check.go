package config

import (
	"reflect"
	"slices"
	"strings"
)

// checkRules finds the mistakes that no single value shows.
func (m *mistakes) checkRules(c *Config, findings []string) {
	for id := range c.Findings {
		m.checkFinding(join("findings", id), id, findings)
	}
	if Socket(c.Clamd.Listen) == c.Milter.Listen {
		m.add("clamd.listen", "milter.listen has the same address; choose another")
	}
	if c.Limits.BufferedBytes < c.Limits.MessageSize {
		m.add("limits.message_size", "a message of %s would be deferred for ever; raise limits.buffered_bytes to at least that", c.Limits.MessageSize)
	}
	if c.Quarantine.NoticeFrom == "" {
		m.add("quarantine.notice_from", "notices need a From address; give one or remove the key")
	}
	for i, name := range c.Links.Trusted {
		if slices.Contains(c.Links.Blocked, name) {
			m.add(indexed("links.trusted", i), "%s is blocked too; take it off one list", name)
		}
	}
	for i, path := range c.Links.BlockedFiles {
		if path == "" || strings.Contains(path, "://") {
			m.add(indexed("links.blocked_files", i), "write the path of a file; nothing is fetched, so download the list with cron or a timer")
		}
	}
	for i, domain := range c.Domains {
		if domain.Name == "" {
			m.add(indexed("domains", i), `the entry has no name; add name = "example.com"`)
		} else if slices.ContainsFunc(c.Domains[:i], func(d Domain) bool { return d.Name == domain.Name }) {
			m.add(indexed("domains", i), "%s has an entry already; merge the two", domain.Name)
		}
	}
	for i, brand := range c.Brands {
		m.checkBrand(indexed("brands", i), brand, c.Brands[:i])
	}
	for i, rule := range c.Exceptions {
		m.checkException(indexed("exceptions", i), rule, findings)
	}
}

func (m *mistakes) checkBrand(path string, brand Brand, earlier []Brand) {
	if strings.TrimSpace(brand.Name) == "" {
		m.add(path, `the entry has no name; add name = "Example Bank"`)
	} else if len(brand.Domains) == 0 {
		m.add(path, `the entry has no domains; add domains = ["bank.example"]`)
	}
	for i, name := range brand.Domains {
		if slices.ContainsFunc(earlier, func(b Brand) bool { return slices.Contains(b.Domains, name) }) {
			m.add(indexed(join(path, "domains"), i), "%s is in an earlier entry too; keep it in one", name)
		}
	}
}

func (m *mistakes) checkException(path string, rule Exception, findings []string) {
	for i, id := range rule.Findings {
		m.checkFinding(indexed(join(path, "findings"), i), id, findings)
	}
	if m.checkEmptyLists(path, rule) {
		return
	}
	knowsClient := len(rule.Networks)+len(rule.Users)+len(rule.SignedBy) > 0
	switch {
	case slices.Contains(rule.Users, ""):
		m.add(join(path, "users"), "an empty name would match every client that did not log in; remove it")
	case knowsClient:
	case slices.ContainsFunc(rule.Senders, func(a Address) bool { return a != wildcard }):
		m.add(join(path, "senders"), "anyone can forge a sender; add networks or users to the rule, or signed_by")
	}
}

// checkEmptyLists keeps a rule from growing wider when a list loses its last entry.
func (m *mistakes) checkEmptyLists(path string, rule Exception) (found bool) {
	for key, field := range KeysOf(reflect.TypeOf(rule)) {
		if value := reflect.ValueOf(rule).FieldByIndex(field.Index); value.Kind() == reflect.Slice && !value.IsNil() && value.Len() == 0 {
			m.add(join(path, key), "the list is empty; remove the rule, or remove this key to match everything")
			found = true
		}
	}
	return found
}

func (m *mistakes) checkFinding(path, id string, findings []string) {
	if !slices.Contains(findings, id) {
		m.add(path, "no finding is called %q; 'milterd findings' lists them", id)
	}
}
