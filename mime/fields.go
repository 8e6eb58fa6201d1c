package mime

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// firstWord returns the type or keyword that a field starts with, in lower case.
func firstWord(field string) string {
	field = strings.TrimLeft(field, " \t\"'")
	for strings.HasPrefix(field, "(") {
		_, field, _ = strings.Cut(field, ")")
		field = strings.TrimLeft(field, " \t\"'")
	}
	if end := strings.IndexAny(field, " \t;,(\"'"); end >= 0 {
		field = field[:end]
	}
	return strings.ToLower(field)
}

func isMultipart(contentType string) bool {
	return strings.HasPrefix(firstWord(contentType), "multipart/")
}

// content is what the fields of a part say about its body.
type content struct {
	mediaType  string
	parameters map[string]string
	name       string
	// attached says that clients offer it as a file, and do not show it as text.
	attached  bool
	encodings []encoding
	// disputed says that clients may disagree on the type or on the boundary.
	disputed bool
}

// content gives the part defaultType if it declares none.
func (p *part) content(defaultType string) content {
	c := content{mediaType: defaultType, encodings: p.encodings()}
	types, dispositions := p.Values("Content-Type"), p.Values("Content-Disposition")
	var typeErr, dispositionErr error
	if len(types) > 0 {
		// A field that go-message refuses still tells the type by its first word.
		c.mediaType, c.parameters, typeErr = p.ContentType()
		c.mediaType = firstWord(c.mediaType)
		c.disputed = len(types) > 1 || isMultipart(c.mediaType) && !hasPlainBoundary(types[0], c.parameters["boundary"])
	}
	var names []string
	if len(dispositions) > 0 {
		_, parameters, err := p.ContentDisposition()
		names, dispositionErr = append(names, parameters["filename"]), err
	}
	c.name = likeliestName(append(names, c.parameters["name"]))
	if c.name == "" || typeErr != nil || dispositionErr != nil || len(types) > 1 || len(dispositions) > 1 {
		c.name = likeliestName(append(namesIn(slices.Concat(dispositions, types)), c.name))
	}
	c.attached = c.name != "" || slices.ContainsFunc(dispositions, func(field string) bool { return firstWord(field) == "attachment" }) ||
		!isBodyType(c.mediaType) && !isMultipart(c.mediaType)
	for _, field := range types {
		if word := firstWord(field); !isBodyType(word) && !isMultipart(word) && len(types) > 1 {
			c.attached = true
			if isPDFType(word) {
				c.mediaType = word
			}
		}
	}
	return c
}

// hasPlainBoundary reports whether every client takes the same boundary from the field.
func hasPlainBoundary(field, boundary string) bool {
	return strings.Count(strings.ToLower(field), "boundary") == 1+strings.Count(strings.ToLower(boundary), "boundary") &&
		!strings.ContainsAny(field, `\(*`) && !strings.Contains(field, "=?") && strings.TrimSpace(boundary) == boundary
}

// encodings returns each that the part declares, since clients disagree on
// which of two fields counts.
func (p *part) encodings() (all []encoding) {
	for _, field := range p.Values("Content-Transfer-Encoding") {
		if e := parseEncoding(field); !slices.Contains(all, e) {
			all = append(all, e)
		}
	}
	if all == nil {
		return []encoding{identity}
	}
	return all
}

// likeliestName returns the first name; or of several, one that ends in .pdf.
func likeliestName(names []string) (chosen string) {
	for _, name := range names {
		if chosen == "" || isPDFName(name) && !isPDFName(chosen) {
			chosen = name
		}
	}
	return chosen
}

var nameParameter = regexp.MustCompile(`(?i)name(\*[0-9]*\*?)?\s*=\s*(?:"([^"\r\n]*)|([^;\r\n]*))`)

// namesIn picks file names out of text that go-message refuses, such as
// name=my file.pdf, or one in RFC 2231's form that is not in UTF-8.
func namesIn(texts []string) (names []string) {
	const maxTexts, maxMatches, maxLength = 8, 32, 8 << 10
	for _, text := range texts[:min(len(texts), maxTexts)] {
		if !strings.Contains(strings.ToLower(text), "name") {
			continue
		}
		var sections string
		for _, match := range nameParameter.FindAllStringSubmatch(text[:min(len(text), maxLength)], maxMatches) {
			if value := match[2] + strings.TrimSpace(match[3]); match[1] == "" {
				names = append(names, DecodeHeader(value))
			} else {
				sections += value
			}
		}
		if pieces := strings.SplitN(sections, "'", 3); len(pieces) == 3 {
			plain, _ := url.PathUnescape(pieces[2])
			sections = toUTF8([]byte(plain), pieces[0])
		}
		names = append(names, sections)
	}
	return names
}
