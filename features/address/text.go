package address

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// InText returns the web addresses that running text prints, in order and as
// written: https://shop.example/pay, www.shop.example, shop.example/pay and
// shop.example. It leaves out file names, mail addresses, and sentences that
// lack the space after their full stop.
func InText(text string) (found []string) {
	for {
		dot := strings.IndexByte(text, '.')
		if dot < 0 {
			return found
		}
		if next, _ := utf8.DecodeRuneInString(text[dot+1:]); !inLabel(next) {
			text = text[dot+1:]
			continue
		}
		start, end := len(strings.TrimRightFunc(text[:dot], inURL)), len(text)-len(strings.TrimLeftFunc(text[dot:], inURL))
		if word := text[start:end]; strings.ContainsFunc(word, unicode.IsLetter) { // most are sums and dates
			found = appendPrinted(found, word)
		}
		text = text[end:]
	}
}

// InLines is InText for the lines of a page, where a host may be broken in two.
func InLines(text string) (found []string) {
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		if start := brokenHost(line); start != "" {
			after := strings.TrimLeftFunc(rest, inHost)
			if end := rest[:len(rest)-len(after)]; isWholeHost(start+end) && end == strings.ToLower(end) && !strings.HasPrefix(after, "@") {
				next, others, _ := strings.Cut(rest, "\n")
				line, rest = line+next, others
			}
		}
		found, text = append(found, InText(line)...), rest
	}
	return found
}

// brokenHost returns the part of a host with which a line ends, as in "https://pay.my-" or "www.shop.".
func brokenHost(line string) string {
	before := strings.TrimRightFunc(line, inHost)
	host := line[len(before):]
	if (strings.HasSuffix(before, "://") || hasPrefixFold(host, "www.")) && strings.ContainsAny(host, ".-") && !isWholeHost(host) {
		return host
	}
	return ""
}

func isWholeHost(host string) bool {
	s := ParseHost(host)
	return s.IP.IsValid() || s.Registrable() && !strings.HasPrefix(s.Site, "www.")
}

func inHost(r rune) bool { return r == '.' || inLabel(r) }

// appendPrinted adds the addresses in a word, which may have a label or other
// addresses glued to it, as in "Web:a.example,b.example".
func appendPrinted(found []string, word string) []string {
	for word != "" {
		start := strings.IndexFunc(word, func(r rune) bool { return r != '-' && inLabel(r) })
		if start < 0 {
			break
		}
		inPath := strings.ContainsAny(word[:start], `@/\$%`)
		word = word[start:]
		after := strings.TrimLeftFunc(word, func(r rune) bool { return r == '.' || r == '_' || inLabel(r) })
		name := word[:len(word)-len(after)]
		if scheme := schemeAtEnd(name); scheme != "" && strings.HasPrefix(after, "://") {
			if url := trimPunctuation(word[len(name)-len(scheme):]); Parse(url).Host != "" {
				return append(found, url)
			}
			break
		}
		if dots := strings.LastIndex(strings.TrimRight(name, "."), ".."); dots >= 0 { // a row of leader dots
			word, name = word[dots+2:], name[dots+2:]
		}
		host, path := strings.TrimRight(name, ".-_"), startsPath(after)
		switch {
		case inPath && !hasPrefixFold(host, "www."), strings.HasPrefix(after, "@"), strings.HasPrefix(after, "("):
		case path && host == name && plausibleHost(host, true):
			return append(found, trimPunctuation(word))
		case plausibleHost(host, false):
			found = append(found, host)
		}
		word = after
	}
	return found
}

func schemeAtEnd(name string) string {
	for _, scheme := range [...]string{"https", "http", "ftp"} {
		if start := len(name) - len(scheme); start >= 0 && strings.EqualFold(name[start:], scheme) {
			return scheme
		}
	}
	return ""
}

// startsPath reports whether a path or query follows a host, perhaps after a port.
func startsPath(after string) bool {
	if port, ok := strings.CutPrefix(after, ":"); ok {
		return port != "" && isDigit(port[0]) && strings.HasPrefix(strings.TrimLeft(port, "0123456789"), "/")
	}
	return strings.HasPrefix(after, "/") || len(after) > 1 && (after[0] == '?' || after[0] == '#')
}

// plausibleHost asks most of a name that has neither www. before it nor a path
// after it, since hundreds of everyday words are top-level domains.
func plausibleHost(name string, hasPath bool) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot < 1 || len(name)-dot < 3 || len(name) > maxHost || isDigit(name[dot+1]) {
		return false
	}
	written := name[dot+1:]
	top := strings.ToLower(written)
	switch {
	case hasPrefixFold(name, "www."):
		return dot > len("www") && ParseHost(name).Registrable()
	case strings.Contains(name, "_"), isFileEnding(top):
		return false
	case written != top && top != "com" && (top == "net" || name != strings.ToUpper(name) || !hasPath && len(top) == 2):
		return false // end.Next, ASP.NET, TEL.NO
	case !hasPath && (len(top) > 2 && !usualSuffix(top) || dot < 3 || !strings.ContainsFunc(name[:dot], unicode.IsLetter)):
		return false
	}
	s := ParseHost(name)
	_, suffix := s.Name()
	return s.Registrable() && suffix != ""
}

// usualSuffix lists the top-level domains, other than countries', that people
// print without anything else to mark an address.
func usualSuffix(top string) bool {
	switch top {
	case "com", "net", "org", "edu", "gov", "info", "biz", "app", "dev", "online", "site", "website", "xyz", "top", "shop", "store",
		"cloud", "club", "live", "tech", "icu", "sbs", "cfd", "vip", "example", "test", "invalid":
		return true
	}
	return false
}

// trimPunctuation drops the sentence's marks from the end of a URL, and keeps a
// bracket that closes one inside it.
func trimPunctuation(url string) string {
	unopened := strings.Count(url, ")") - strings.Count(url, "(")
	for {
		url = strings.TrimRight(url, `.,;:!?'*]([`)
		if unopened <= 0 || !strings.HasSuffix(url, ")") {
			return url
		}
		url, unopened = url[:len(url)-1], unopened-1
	}
}

// inLabel takes letters only from the alphabets up to Armenian, which hold the
// twins of Latin letters. Chinese and Japanese put no space around an address.
func inLabel(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || isDigit(byte(r)) || r == '-'
	}
	return r < 0x590 && unicode.IsLetter(r)
}

func inURL(r rune) bool {
	switch r {
	case '<', '>', '"', '`', '{', '}', '|':
		return false
	}
	return ' ' < r && r < 0x7f || inLabel(r)
}
