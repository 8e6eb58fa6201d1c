package raw

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file restates the package comment as plainly as it can, at any cost in time.

func pattern(expression string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(expression, `\s`, `[ \t\n\v\f\r]`))
}

const number = `[-+]?(?:\d+\.?\d*|\.\d+)`

var (
	objPattern     = pattern(`\d+\s+\d+\s+(obj)`)
	boxPattern     = pattern(`\[\s*(` + number + `)(?:\s+` + number + `){3}\s*\]`)
	imagePattern   = pattern(`<<[^<]*?/Height\s+(\d+).*?>>`)
	widthPattern   = pattern(`/Width\s+(\d+)`)
	versionPattern = pattern(`%PDF-1\.(\d?)`)
	spacePattern   = pattern(`\s`)
	nonWordPattern = pattern(`\W`)
	anyPattern     = pattern(``)
)

// namePatterns holds each counted name, written plainly and in any spelling.
var namePatterns = func() map[string][2]*regexp.Regexp {
	patterns := map[string][2]*regexp.Regexp{}
	for column, names := range map[string]string{
		"page": "Page", "objstm": "ObjStm", "js": "JS", "javascript": "JavaScript", "acroform": "AcroForm", "font": "Font", "action": "OpenAction|AA",
	} {
		anyForm := pattern(`\w`).ReplaceAllStringFunc(names, func(letter string) string { return fmt.Sprintf("(?:%s|#(?i:%[1]x))", letter) })
		patterns[column] = [2]*regexp.Regexp{pattern(`(/)(?:` + names + `)\W`), pattern(`(/)(?:` + anyForm + `)\W`)}
	}
	return patterns
}()

// starts returns where the first group of each match starts, plus shift.
func starts(re *regexp.Regexp, data []byte, shift int) (offsets []int) {
	for _, match := range re.FindAllSubmatchIndex(data, -1) {
		offsets = append(offsets, match[2]+shift)
	}
	return offsets
}

// between returns the offsets of a word whose neighbours match.
func between(data []byte, before *regexp.Regexp, word string, after *regexp.Regexp) (offsets []int) {
	for at := range data {
		end := at + len(word)
		if bytes.HasPrefix(data[at:], []byte(word)) && before.Match(data[max(0, at-1):at]) && after.Match(data[end:min(end+1, len(data))]) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

type row map[string]float64

func (r row) summarise(name string, values []int, unit, none float64) {
	r[name+"_min"], r[name+"_max"], r[name+"_avg"] = none, none, none
	if len(values) == 0 {
		return
	}
	r[name+"_min"], r[name+"_max"], r[name+"_avg"] = float64(slices.Min(values))/unit, float64(slices.Max(values))/unit, 0
	for _, value := range values {
		r[name+"_avg"] += float64(value) / unit / float64(len(values))
	}
}

func byDefinition(data []byte) map[string]float64 {
	size := float64(len(data))
	r := row{"size": size, "version": 0}
	if match := versionPattern.FindSubmatch(data); match != nil {
		r["version"], _ = strconv.ParseFloat(string(match[1]), 64)
	}
	for column, patterns := range namePatterns {
		r["count_"+column] = float64(len(starts(patterns[0], data, 0)))
		r["count_"+column+"_obs"] = float64(len(starts(patterns[1], data, 0))) - r["count_"+column]
	}
	for _, word := range []string{"xref", "trailer", "startxref"} {
		r["count_"+word] = float64(len(between(data, nonWordPattern, word, nonWordPattern)))
	}
	r["count_eof"] = float64(bytes.Count(data, []byte("%EOF")))
	r.summarise("pos_eof", starts(pattern(`(%)EOF`), data, 1), size, 0)
	r.summarise("pos_page", starts(namePatterns["page"][0], data, 1), size, -1)
	r.summarise("pos_acroform", starts(namePatterns["acroform"][0], data, 0), size, -1)
	r.summarise("pos_box", starts(boxPattern, data, 0), size, -1)
	r.objects(data)
	r.streams(data)
	r.images(data)
	r.keywords(data)
	for _, name := range []string{"obj", "stream", "page"} {
		r["ratio_size_"+name] = size / (r["count_"+name] + 0.000001)
	}
	return r
}

func (r row) objects(data []byte) {
	opened, closed := starts(objPattern, data, 0), between(data, anyPattern, "endobj", anyPattern)
	r["count_obj"] = float64(len(opened))
	r["count_endobj"] = float64(len(between(data, spacePattern, "endobj", spacePattern)))
	var lengths []int
	for i, start := range opened {
		if i < len(closed) && closed[i] > start {
			lengths = append(lengths, closed[i]-start)
		}
	}
	r.summarise("len_obj", lengths, 1, 0)
}

func (r row) streams(data []byte) {
	opened, closed := between(data, nonWordPattern, "stream", spacePattern), between(data, nonWordPattern, "endstream", spacePattern)
	r["count_stream"], r["count_endstream"] = float64(len(opened)), float64(len(closed))
	r["count_stream_diff"] = r["count_stream"] - r["count_endstream"]
	var lengths []int
	done := 0
	for _, start := range opened {
		if i := slices.IndexFunc(closed, func(end int) bool { return end >= start+8 }); i >= 0 && start > done {
			lengths, done = append(lengths, closed[i]-start), closed[i]
		}
	}
	r.summarise("len_stream", lengths, 1, 0)
}

func (r row) images(data []byte) {
	side := func(digits []byte) float64 {
		n, _ := strconv.ParseFloat(string(digits), 64)
		return min(n, 1e15)
	}
	r["count_image_total"], r["image_totalpx"] = 0, 0
	for _, image := range imagePattern.FindAllSubmatch(data, -1) {
		if widths := widthPattern.FindAllSubmatch(image[0], -1); widths != nil {
			r["count_image_total"]++
			r["image_totalpx"] += side(image[1]) * side(widths[len(widths)-1][1])
		}
	}
}

func (r row) keywords(data []byte) {
	count := func(text string) float64 { return float64(bytes.Count(data, []byte(text))) }
	r["pdfsize"] = float64(len(data) / 1000)
	r["trailer"] = count("trailer")
	r["page_command"] = count("/Page") - count("/Pages")
	for word, longer := range map[string]string{"obj": "endobj", "stream": "endstream", "xref": "startxref"} {
		r[word], r[longer] = count(word)-count(longer), count(longer)
	}
	for name := range strings.FieldsSeq("Encrypt ObjStm JS JavaScript AA OpenAction JBIG2Decode RichMedia Launch EmbeddedFile " +
		"XFA URI Encoding ProcSet Registry Resources www server Root BitsPerComponent") {
		r[name] = count("/" + name)
	}
}
