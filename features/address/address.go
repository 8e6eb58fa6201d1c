// Package address is the one parser of URLs, file paths and Windows shares.
// Start at [Parse]. [Address.Hops] looks through redirectors, and [InText]
// finds the addresses that a page prints. Nothing is fetched or looked up.
//
// URLs are split as the WHATWG URL standard has browsers do it. net/url refuses
// or misreads just the forms that lures rely on: backslashes, missing slashes,
// stray percent signs and escapes in the host.
package address

import (
	"encoding/hex"
	"path"
	"slices"
	"strings"
)

// An Address is a URL or a path, split into its parts.
type Address struct {
	Server          // the zero value if it names none
	Scheme   string // in lower case; empty for a relative link or a local path
	Guessed  bool   // the scheme was left out, as in example.com/pay
	Rest     string // all that follows the scheme
	User     string
	Path     string // with forward slashes
	Query    string
	Fragment string

	share bool
}

// Web reports whether a browser would fetch the address from a server.
func (a Address) Web() bool { return a.Scheme == "http" || a.Scheme == "https" }

// Share reports whether Windows would connect to a file server for it.
func (a Address) Share() bool { return a.share }

// RemoteShare reports a share whose server is named in full, by its IP address
// or as WebDAV. Documents often keep paths on their author's own file server,
// whose name has no dots.
func (a Address) RemoteShare() bool {
	return a.share && (strings.Contains(a.Host, ".") || a.IP.IsValid() || a.User != "")
}

// Local reports whether it is a file on the reader's machine, or a link
// relative to the document.
func (a Address) Local() bool { return a.Scheme == "" || a.Scheme == "file" && !a.share }

// Parse reads text as a link. Like viewers and phones, it takes
// example.com/pay and //example.com for web addresses.
func Parse(text string) Address {
	text = withoutIgnored(text)
	if strings.HasPrefix(text, "//") || startsWithHost(text) {
		a := split("http", text)
		a.Guessed = true
		return a
	}
	return ParsePath(text)
}

// ParsePath reads text as the name of a file, which may be a URL too. Here
// example.com/pay is in a local folder, and //example.com is a share.
func ParsePath(text string) Address {
	return split(cutScheme(withoutIgnored(text)))
}

// withoutIgnored drops what browsers ignore.
func withoutIgnored(text string) string {
	text = strings.TrimSpace(strings.TrimFunc(text, func(r rune) bool { return r <= ' ' }))
	for _, ignored := range [...]string{"\t", "\n", "\r"} {
		text = strings.ReplaceAll(text, ignored, "")
	}
	return text
}

// cutScheme does not take a drive letter for a scheme.
func cutScheme(text string) (scheme, rest string) {
	scheme, rest, found := strings.Cut(text, ":")
	if !found || len(scheme) < 2 || !isLetter(scheme[0]) || !consistsOf(scheme, inScheme) {
		return "", text
	}
	return strings.ToLower(scheme), rest
}

func split(scheme, rest string) Address {
	a := Address{Scheme: scheme, Rest: rest}
	a.Path, a.Fragment, _ = strings.Cut(rest, "#")
	a.Path, a.Query, _ = strings.Cut(a.Path, "?")
	a.Path = slashed(a.Path)
	switch scheme {
	case "http", "https", "ftp":
		authority, path, _ := strings.Cut(strings.TrimLeft(a.Path, "/"), "/")
		if at := strings.LastIndexByte(authority, '@'); at >= 0 {
			a.User, authority = authority[:at], authority[at+1:]
		}
		a.Server, a.Path = ParseHost(withoutPort(authority)), withoutDotSegments("/"+path)
	case "", "file", "smb":
		a.findShare()
	}
	return a
}

func slashed(text string) string { return strings.ReplaceAll(text, `\`, "/") }

func withoutPort(authority string) string {
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		return authority[:colon]
	}
	return authority
}

// withoutDotSegments turns /a/../b into /b, as a browser does before it asks.
func withoutDotSegments(written string) string {
	plain := strings.ReplaceAll(strings.ReplaceAll(written, "%2e", "."), "%2E", ".")
	if !strings.Contains(plain+"/", "/./") && !strings.Contains(plain+"/", "/../") {
		return written
	}
	return path.Clean(plain)
}

// startsWithHost tells example.com/pay from the relative link terms.pdf.
func startsWithHost(text string) bool {
	end := strings.IndexAny(text, `/?#`)
	if end < 0 {
		end = len(text)
	}
	name, port, hasPort := strings.Cut(text[:end], ":")
	if strings.HasPrefix(name, ".") || strings.ContainsAny(name, `@\ `) || hasPort && !consistsOf(port, isDigit) {
		return false
	}
	s := ParseHost(name)
	switch top := s.topLevel(); {
	case s.IP.IsValid():
		return !s.Disguised
	case top == s.Host:
		return false
	case strings.HasPrefix(text[end:], "/"):
		return top != "" && !consistsOf(top, isDigit)
	default:
		return strings.HasPrefix(s.Host, "www.") || s.Registrable() && !isFileEnding(top)
	}
}

// isFileEnding lists the top-level domains that far more often end a file's name.
func isFileEnding(top string) bool {
	switch top {
	case "zip", "mov", "cab", "one", "java", "map", "md", "py", "sh", "so", "ps", "pm", "mk", "tf":
		return true
	}
	return false
}

// Parameters returns the decoded values that the query has under the names.
func (a Address) Parameters(names ...string) (values []string) {
	for pair := range strings.SplitSeq(a.Query, "&") {
		if name, value, _ := strings.Cut(pair, "="); value != "" && slices.Contains(names, strings.ToLower(Unescape(name))) {
			values = append(values, Unescape(value))
		}
	}
	return values
}

// Unescape undoes percent-encoding, and leaves a stray percent sign alone.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := [1]byte{text[i]}
		if c[0] == '%' && i+2 < len(text) {
			if _, err := hex.Decode(c[:], []byte(text[i+1:i+3])); err == nil {
				i += 2
			}
		}
		plain = append(plain, c[0])
	}
	return string(plain)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func inScheme(c byte) bool { return isLetter(c) || isDigit(c) || c == '+' || c == '-' || c == '.' }

// consistsOf reports whether text is not empty and has only bytes of the alphabet.
func consistsOf(text string, inAlphabet func(byte) bool) bool {
	for i := range len(text) {
		if !inAlphabet(text[i]) {
			return false
		}
	}
	return text != ""
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
