package payload

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// StaticPage reports whether a whole file is a web page that only shows text:
// it runs nothing, loads nothing and asks for nothing. Such a page can do no
// more than a PDF's own, so the caller judges its links as it does those.
func StaticPage(name string, data []byte) (links []string, static bool) {
	const largest = 4 << 20
	file := parseName(name)
	// Under another ending a browser may parse it as XML, and so find other tags.
	if file.ending != "html" && file.ending != "htm" || file.cutShort != file.ending || file.reversed || len(data) > largest {
		return nil, false
	}
	text := decodeText(data)
	if hasControls(text) || judgeContent(file, data).what != plainPage || contains(lower(text), "utf-7") {
		return nil, false
	}
	tokens, inStyle := html.NewTokenizer(bytes.NewReader(text)), false
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if !isStaticToken(token, inStyle) {
			return nil, false
		}
		if token.Type != html.TextToken {
			inStyle = token.Data == "style" && token.Type != html.EndTagToken
		}
		links = append(links, linksOf(token)...)
	}
	return links, errors.Is(tokens.Err(), io.EOF) && !slices.ContainsFunc(links, hasActiveScheme)
}

// hasControls includes escape, with which some charsets hide tags.
func hasControls(text []byte) bool {
	return slices.ContainsFunc(bytes.TrimRight(text, "\x00"), func(c byte) bool { return c < '\t' || '\r' < c && c < ' ' })
}

func isStaticToken(token html.Token, inStyle bool) bool {
	switch token.Type {
	case html.TextToken:
		return !inStyle || isStaticStyle(token.Data)
	case html.CommentToken, html.DoctypeToken:
		return !strings.Contains(token.Data, "<") // Internet Explorer obeys tags in comments
	}
	return slices.Contains(staticElements, token.Data) &&
		!slices.ContainsFunc(token.Attr, func(a html.Attribute) bool { return !isStaticAttribute(token.Data, a) })
}

var (
	staticElements = strings.Fields(`html head title meta style body header footer main nav section article aside div span p br hr wbr
		h1 h2 h3 h4 h5 h6 a img figure figcaption ul ol li dl dt dd table caption colgroup col thead tbody tfoot tr th td
		b i u s em strong small big sub sup code tt pre kbd samp var abbr cite q mark del ins time address blockquote center font details summary`)
	staticAttributes = strings.Fields(`id class name title lang xml:lang xmlns dir role type media charset content alt target rel summary scope headers abbr
		width height align valign border cellpadding cellspacing colspan rowspan span nowrap start value color bgcolor text link vlink alink size face clear noshade`)

	inlinePicture = regexp.MustCompile(`^data:image/(png|jpeg|gif);base64,`)
	activeStyle   = regexp.MustCompile(`(?i)\\|@import|(url|src|image|image-set|expression)\s*\(|(behavior|binding|filter|script)\s*:`)
	styleComment  = regexp.MustCompile(`(?s)/\*.*?\*/`)
	scheme        = regexp.MustCompile(`^[a-z][a-z0-9+.-]+:`)
)

func isStaticAttribute(element string, a html.Attribute) bool {
	switch a.Key {
	case "href":
		return element == "a"
	case "src":
		return element == "img" && inlinePicture.MatchString(a.Val)
	case "style":
		return isStaticStyle(a.Val)
	case "http-equiv":
		return strings.HasPrefix(strings.ToLower(a.Val), "content-") // and so not a refresh
	}
	return slices.Contains(staticAttributes, a.Key) || strings.HasPrefix(a.Key, "aria-") || strings.HasPrefix(a.Key, "data-")
}

// isStaticStyle rules out what fetches a file or runs code, and escapes that could spell it.
func isStaticStyle(css string) bool {
	return !activeStyle.MatchString(css) && !activeStyle.MatchString(styleComment.ReplaceAllString(css, ""))
}

// linksOf drops the white space that browsers drop, and links within the page.
func linksOf(token html.Token) (links []string) {
	for _, a := range token.Attr {
		if a.Key != "href" {
			continue
		}
		url := strings.TrimFunc(strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(a.Val), func(r rune) bool { return r <= ' ' })
		if url != "" && url[0] != '#' {
			links = append(links, url)
		}
	}
	return links
}

func hasActiveScheme(url string) bool {
	return !slices.Contains([]string{"", "http:", "https:", "mailto:", "tel:", "file:"}, scheme.FindString(strings.ToLower(url)))
}
