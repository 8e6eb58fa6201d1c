package config

import (
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Socket is where the milter listens, in the terms of net.Listen.
type Socket struct {
	Network string // "tcp" or "unix"
	Address string
}

// UnmarshalText reads Postfix's and Sendmail's notations.
func (s *Socket) UnmarshalText(text []byte) error {
	kind, address, _ := strings.Cut(string(text), ":")
	switch strings.ToLower(kind) {
	case "unix", "local":
		if address != "" {
			*s = Socket{"unix", address}
			return nil
		}
	case "inet", "inet6":
		if port, host, found := strings.Cut(address, "@"); found {
			address = net.JoinHostPort(strings.Trim(host, "[]"), port)
		}
		if isHostPort(address) {
			*s = Socket{"tcp", address}
			return nil
		}
	}
	return errors.New(`write "inet:127.0.0.1:7371", "inet:7371@127.0.0.1" or "unix:/path"`)
}

// String gives Postfix's notation.
func (s Socket) String() string {
	if s.Network == "unix" {
		return "unix:" + s.Address
	}
	return "inet:" + s.Address
}

// MarshalText writes what UnmarshalText reads.
func (s Socket) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// OptionalSocket is a Socket, or the zero value for none.
type OptionalSocket Socket

// UnmarshalText also takes the empty text.
func (s *OptionalSocket) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*s = OptionalSocket{}
		return nil
	}
	if (*Socket)(s).UnmarshalText(text) != nil {
		return errors.New(`write "inet:127.0.0.1:7374" or "unix:/path", or leave it empty`)
	}
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (s OptionalSocket) MarshalText() ([]byte, error) {
	if s.Address == "" {
		return nil, nil
	}
	return Socket(s).MarshalText()
}

// HostPort is a TCP address, or empty.
type HostPort string

// UnmarshalText insists on a host, so that no port is opened to the world by accident.
func (h *HostPort) UnmarshalText(text []byte) error {
	if len(text) > 0 && !isHostPort(string(text)) {
		return errors.New(`write a host and a port, such as "127.0.0.1:7372"`)
	}
	*h = HostPort(text)
	return nil
}

func isHostPort(address string) bool {
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" {
		return false
	}
	_, err = strconv.ParseUint(port, 10, 16)
	return err == nil
}

// Network is a range of client addresses.
type Network struct{ netip.Prefix }

// UnmarshalText reads a prefix or a single address.
func (n *Network) UnmarshalText(text []byte) error {
	if address, err := netip.ParseAddr(string(text)); err == nil {
		n.Prefix = netip.PrefixFrom(address, address.BitLen())
		return nil
	}
	if err := n.Prefix.UnmarshalText(text); err != nil || !n.IsValid() {
		return errors.New(`write an address or a network, such as "192.0.2.0/24"`)
	}
	return nil
}

// DomainName is a domain in lower-case ASCII.
type DomainName string

// UnmarshalText refuses a public suffix, which would cover strangers' domains.
func (d *DomainName) UnmarshalText(text []byte) error {
	name, err := idna.Lookup.ToASCII(strings.TrimSuffix(string(text), "."))
	if err != nil || name == "" || name[0] == '.' {
		return errors.New(`write a bare domain, such as "example.com"`)
	}
	if suffix, listed := publicsuffix.PublicSuffix(name); listed && suffix == name {
		return errors.New("anyone can register a name under this suffix; write a whole domain")
	}
	*d = DomainName(name)
	return nil
}

// DomainOf returns the domain of a mail address, or "" if it has none.
func DomainOf(address string) DomainName {
	at := strings.LastIndexByte(address, '@')
	name, err := idna.Lookup.ToASCII(strings.TrimSuffix(address[at+1:], "."))
	if at < 0 || err != nil {
		return ""
	}
	return DomainName(name)
}

// Mailbox is one address or local user that we write into a header, or empty.
type Mailbox string

// UnmarshalText refuses a list or a display name.
func (m *Mailbox) UnmarshalText(text []byte) error {
	if strings.ContainsAny(string(text), "<>,; \t\r\n") {
		return errors.New(`write one bare address, such as "postmaster@example.com"; an alias can reach several people`)
	}
	*m = Mailbox(text)
	return nil
}

// Address is a mail address, or every address of a domain.
type Address struct {
	Local  string // empty for the whole domain
	Domain DomainName
}

// wildcard stands for "*" and the like. It matches no address, and Objections says so.
var wildcard = Address{Local: "*", Domain: "*"}

// UnmarshalText reads user@domain or @domain.
func (a *Address) UnmarshalText(text []byte) error {
	if len(text) > 0 && strings.Trim(string(text), "*@.") == "" {
		*a = wildcard
		return nil
	}
	local, domain, _ := strings.Cut(string(text), "@")
	if a.Domain.UnmarshalText([]byte(domain)) != nil || strings.ContainsAny(local, "<* ") {
		return errors.New(`write "user@example.com" or "@example.com"`)
	}
	a.Local = local
	return nil
}

func (a Address) String() string { return a.Local + "@" + string(a.Domain) }

// MarshalText writes what UnmarshalText reads.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// Matches reports whether a covers the address, in any letter case.
func (a Address) Matches(address string) bool {
	return a.Domain == DomainOf(address) &&
		(a.Local == "" || strings.EqualFold(a.Local, address[:strings.LastIndexByte(address, '@')]))
}
