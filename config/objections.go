package config

import (
	"net/netip"
	"reflect"
	"slices"
	"strings"
)

// Objections lists the settings that are valid, but can hardly be what the
// operator wants. They fail a check, but must not keep the daemon from starting.
// isFreeMail tells the domains at which anyone can have a mailbox.
func (c *Config) Objections(isFreeMail func(domain string) bool) []error {
	all := slices.Clone(c.objections)
	for _, signer := range c.trustedSigners {
		if isFreeMail(string(signer.domain)) {
			all = append(all, signer.objections...)
		}
	}
	return all
}

// trustedSigner is a domain whose signature is enough for an exception to accept any message.
type trustedSigner struct {
	domain     DomainName
	objections []error // which stand if it is free mail
}

func (m *mistakes) trustedSigners(rules []Exception) (signers []trustedSigner) {
	for i, rule := range rules {
		// No signature covers the envelope, so a whole domain in senders keeps nobody out.
		if slices.ContainsFunc(rule.Senders, func(a Address) bool { return a.Local == "" }) {
			rule.Senders = nil
		}
		if !slices.Equal(conditions(rule), []string{"signed_by"}) {
			continue
		}
		for j, domain := range rule.SignedBy {
			m.add(indexed(join(indexed("exceptions", i), "signed_by"), j),
				"anyone can have a mailbox at %s, and the rule accepts all their messages; name each sender's whole address in senders", domain)
			signers = append(signers, trustedSigner{domain, m.take()})
		}
	}
	return signers
}

const useBlockedFiles = "it looks like a file, not a domain; name the file's whole path in links.blocked_files"

func (m *mistakes) object(c *Config) {
	for i, name := range c.Links.Blocked {
		if isFileName(string(name)) {
			m.add(indexed("links.blocked", i), "%q blocks nothing: %s", name, useBlockedFiles)
		}
	}
	for i, rule := range c.Exceptions {
		m.objectToWildcard(join(indexed("exceptions", i), "senders"), rule.Senders)
		m.objectToWildcard(join(indexed("exceptions", i), "recipients"), rule.Recipients)
	}
	m.objectToWideRules(c.Exceptions)
	c.Exceptions = slices.DeleteFunc(c.Exceptions, func(rule Exception) bool { return len(conditions(rule)) == 0 })
}

// isFileName knows only endings that are no top-level domain, so it leaves out zip.
func isFileName(name string) bool {
	endings := []string{"txt", "text", "csv", "tsv", "list", "lst", "hosts", "blocklist", "blacklist", "json", "conf", "cfg", "dat", "db", "gz"}
	ending := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	isEnding := slices.Contains(endings, ending)
	return isEnding && !strings.Contains(name, "://") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "file:")
}

func (m *mistakes) objectToWildcard(path string, addresses []Address) {
	if i := slices.Index(addresses, wildcard); i >= 0 {
		m.add(indexed(path, i), `a wildcard would match every message, so it is ignored; write "user@example.com" or "@example.com"`)
	}
}

// conditions returns the keys by which a rule tells one message from another.
// Verdicts that include the worst keep no attacker out, so they do not count.
func conditions(rule Exception) (keys []string) {
	if rule.Covers("malicious") {
		rule.Verdicts = nil
	}
	for key, field := range KeysOf(reflect.TypeOf(rule)) {
		if key != "name" && key != "until" && !reflect.ValueOf(rule).FieldByIndex(field.Index).IsZero() {
			keys = append(keys, key)
		}
	}
	return keys
}

// objectToWideRules finds exceptions that accept every message, alone or together.
func (m *mistakes) objectToWideRules(rules []Exception) {
	const fix = "list only your own networks, or set milter.monitor_only to deliver everything"
	const narrow = "add sha256, findings, recipients, networks, users or signed_by"
	var earlier []Network
	for i, rule := range rules {
		path := indexed("exceptions", i)
		switch keys := conditions(rule); {
		case len(keys) == 0 && len(rule.Verdicts) > 0:
			m.add(path, "the rule would accept every message with these verdicts, from anyone, so it is ignored; %s", narrow)
		case len(keys) == 0:
			m.add(path, "the rule has no condition and would accept every message, so it is ignored; %s", narrow)
		case slices.Equal(keys, []string{"networks", "senders"}) && coverInternet(rule.Networks):
			m.add(join(path, "networks"), "these networks cover the whole internet, so the rule accepts every message that forges the sender; list only the sender's own networks")
		case !slices.Equal(keys, []string{"networks"}):
		case coverInternet(rule.Networks):
			m.add(join(path, "networks"), "these networks cover the whole internet, so the rule accepts every message; %s", fix)
		default:
			if earlier = append(earlier, rule.Networks...); coverInternet(earlier) {
				m.add(join(path, "networks"), "with those of earlier rules, these networks cover the whole internet, so the rules accept every message; %s", fix)
				earlier = nil
			}
		}
	}
}

// coverInternet reports whether the networks hold every public address of IPv4 or of IPv6.
func coverInternet(networks []Network) bool {
	in := func(prefix string) bool { return cover(networks, netip.MustParsePrefix(prefix)) }
	return in("0.0.0.0/1") && in("128.0.0.0/2") && in("192.0.0.0/3") || in("2000::/3")
}

func cover(networks []Network, target netip.Prefix) bool {
	var inside []Network
	for _, network := range networks {
		if !network.Overlaps(target) {
			continue
		}
		if network.Bits() <= target.Bits() {
			return true
		}
		inside = append(inside, network)
	}
	if len(inside) < 2 {
		return false
	}
	upper := target.Addr().AsSlice()
	upper[target.Bits()/8] |= 0x80 >> (target.Bits() % 8)
	middle, _ := netip.AddrFromSlice(upper)
	return cover(inside, netip.PrefixFrom(target.Addr(), target.Bits()+1)) && cover(inside, netip.PrefixFrom(middle, target.Bits()+1))
}
