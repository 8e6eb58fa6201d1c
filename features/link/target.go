package link

import (
	"encoding/hex"
	"strings"
)

// A target is a URL, split as the WHATWG URL standard has browsers do it.
// net/url refuses or misreads just the forms that lures rely on: backslashes,
// missing slashes, stray percent signs and escapes in the host.
type target struct {
	place
	scheme   string // in lower case; empty for a relative link
	rest     string // all that follows the scheme
	user     string
	path     string
	query    string
	fragment string
}

func (t target) web() bool { return t.scheme == "http" || t.scheme == "https" }

func parse(url string) (t target) {
	url = strings.TrimFunc(url, func(r rune) bool { return r <= ' ' })
	for _, ignored := range [...]string{"\t", "\n", "\r"} {
		url = strings.ReplaceAll(url, ignored, "")
	}
	t.scheme, t.rest = splitScheme(url)
	t.path, t.fragment, _ = strings.Cut(t.rest, "#")
	t.path, t.query, _ = strings.Cut(t.path, "?")
	t.path = strings.ReplaceAll(t.path, `\`, "/")

	trimmed := strings.TrimLeft(t.path, "/")
	slashes := len(t.path) - len(trimmed)
	authority, path, _ := strings.Cut(trimmed, "/")
	switch t.scheme {
	case "http", "https", "ftp":
		if at := strings.LastIndexByte(authority, '@'); at >= 0 {
			t.user, authority = authority[:at], authority[at+1:]
		}
	case "file", "smb":
		if slashes != 2 && slashes < 4 {
			return t // a local file
		}
		// Windows reads host@SSL and host@8080 as WebDAV.
		authority, t.user, _ = strings.Cut(authority, "@")
	default:
		return t
	}
	t.place, t.path = parseHost(withoutPort(authority)), "/"+path
	return t
}

// splitScheme supplies the scheme that viewers and phones assume where it is
// left out.
func splitScheme(url string) (scheme, rest string) {
	scheme, rest, found := strings.Cut(url, ":")
	switch {
	case strings.HasPrefix(url, `\\`):
		return "file", url
	case strings.HasPrefix(url, "//"), startsWithHost(url):
		return "http", url
	case !found || !consistsOf(scheme, inScheme):
		return "", url
	}
	return strings.ToLower(scheme), rest
}

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || 'A' <= c && c <= 'Z' }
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

// startsWithHost tells example.com/pay from the relative link terms.pdf.
func startsWithHost(url string) bool {
	end := strings.IndexAny(url+"/", "/?#")
	name, port, hasPort := strings.Cut(url[:end], ":")
	if !strings.Contains(strings.Trim(name, "."), ".") || strings.ContainsAny(name, `@\ `) ||
		hasPort && !consistsOf(port, isDigit) {
		return false
	}
	p := parseHost(name)
	if p.ip.IsValid() {
		return !p.disguised
	}
	last := p.host[strings.LastIndexByte(p.host, '.')+1:]
	if strings.HasPrefix(url[end:], "/") {
		return last != "" && !consistsOf(last, isDigit)
	}
	return strings.HasPrefix(p.host, "www.") || p.registrable() && fileKindOf(last) == otherFile
}

func withoutPort(authority string) string {
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		return authority[:colon]
	}
	return authority
}

// unescape undoes percent-encoding, and leaves a stray percent sign alone.
func unescape(text string) string {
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
