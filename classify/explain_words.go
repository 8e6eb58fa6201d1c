package classify

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// A term is a column in plain words.
type term struct {
	phrase string
	format func(value float64) string
}

func newReason(column string, value, typical, weight float64) Reason {
	t := termFor(column)
	effect := "raises"
	if weight < 0 {
		effect = "lowers"
	}
	is, usually := t.format(value), "typically "+t.format(typical)
	if is == t.format(typical) {
		usually = "as is typical"
	}
	text := fmt.Sprintf("%s: %s (%s); %s the score by %.2f", t.phrase, is, usually, effect, math.Abs(weight))
	return Reason{Weight: weight, Text: text}
}

func distanceText(distance, nearer float64) string {
	switch {
	case nearer > 0.99:
		return fmt.Sprintf("built very unusually: at distance %.1f it is stranger than 99%% of the model's ordinary examples", distance)
	case nearer >= 0.9:
		return fmt.Sprintf("built unusually: at distance %.1f it is stranger than %.0f%% of the model's ordinary examples", distance, nearer*100)
	}
	return fmt.Sprintf("built as usual: at distance %.1f, %.0f%% of the model's ordinary examples are stranger", distance, (1-nearer)*100)
}

// Phrase says in a few words what a column measures. A column that is not
// ours keeps its name.
func Phrase(column string) string { return termFor(column).phrase }

func termFor(column string) term {
	if phrase, ok := countedThings()[column]; ok {
		return term{phrase, asCount}
	}
	if name, ok := strings.CutSuffix(column, "_obs"); ok && countedThings()[name] != "" {
		return term{countedThings()[name] + " under disguised names", asCount}
	}
	if t, ok := measuredThings()[column]; ok {
		return t
	}
	if t, ok := letterTerms()[column]; ok {
		return t
	}
	return term{column, asCount}
}

func countedThings() map[string]string {
	return map[string]string{
		"count_obj": "objects", "obj": "objects",
		"count_endobj": "object endings", "endobj": "object endings",
		"count_stream": "data streams", "stream": "data streams",
		"count_endstream": "stream endings", "endstream": "stream endings",
		"count_xref": "cross-reference tables", "xref": "cross-reference tables",
		"count_trailer": "trailers", "trailer": "trailers",
		"count_startxref": "pointers to a cross-reference table", "startxref": "pointers to a cross-reference table",
		"count_page": "pages", "page_command": "pages",
		"count_objstm": "packed groups of objects", "ObjStm": "packed groups of objects",
		"count_js": "scripts", "JS": "scripts",
		"count_javascript": "JavaScript actions", "JavaScript": "JavaScript actions",

		"count_stream_diff": "streams that never end",
		"count_eof":         "end-of-file marks",
		"count_acroform":    "forms",
		"count_font":        "font entries",
		"count_action":      "automatic actions",
		"count_image_total": "images",
		"image_totalpx":     "pixels in all images",

		"Encrypt":          "encryption entries",
		"AA":               "actions tied to events",
		"OpenAction":       "actions on opening",
		"JBIG2Decode":      "JBIG2-compressed images",
		"RichMedia":        "Flash or video entries",
		"Launch":           "actions that start a program",
		"EmbeddedFile":     "attached files",
		"XFA":              "XML forms",
		"URI":              "web link entries",
		"Encoding":         "font encodings",
		"ProcSet":          "lists of drawing procedures",
		"Registry":         "character collections of fonts",
		"Resources":        "lists of page resources",
		"www":              "addresses that begin with www",
		"server":           "paths that begin with /server",
		"Root":             "pointers to the document's root",
		"BitsPerComponent": "image colour depths",
	}
}

func measuredThings() map[string]term {
	terms := map[string]term{
		"size":              {"file size", asBytes},
		"pdfsize":           {"file size", asKilobytes},
		"version":           {"PDF version", asVersion},
		"ratio_size_obj":    {"file size per object", asBytesEach},
		"ratio_size_stream": {"file size per stream", asBytesEach},
		"ratio_size_page":   {"file size per page", asBytesEach},
	}
	for column, thing := range map[string]string{"len_obj": "object", "len_stream": "stream"} {
		terms[column+"_min"] = term{"shortest " + thing, asBytes}
		terms[column+"_max"] = term{"longest " + thing, asBytes}
		terms[column+"_avg"] = term{"average length of " + thing + "s", asBytes}
	}
	for column, thing := range map[string]string{
		"pos_eof": "end-of-file mark", "pos_page": "page", "pos_acroform": "form", "pos_box": "rectangle",
	} {
		terms[column+"_min"] = term{"place of the first " + thing, asPosition}
		terms[column+"_max"] = term{"place of the last " + thing, asPosition}
		terms[column+"_avg"] = term{"average place of " + thing + "s", asPosition}
	}
	return terms
}

func asCount(v float64) string { return humanize.Commaf(math.Round(v*100) / 100) }

func asBytes(v float64) string { return humanize.Bytes(uint64(max(math.Round(v), 0))) }

func asKilobytes(v float64) string {
	if v < 1 {
		return "under 1 kB"
	}
	return asBytes(v * 1000)
}

// asBytesEach knows that the extractor divides by a millionth when it counts none.
func asBytesEach(v float64) string {
	if v >= 1e8 {
		return "none in plain sight"
	}
	return asBytes(v)
}

func asVersion(v float64) string {
	if v < 1 {
		return "1.0, 2.0 or not stated"
	}
	return fmt.Sprintf("1.%.0f", v)
}

func asPosition(v float64) string {
	if v < 0 {
		return "none in plain sight"
	}
	return fmt.Sprintf("%.3g%% into the file", v*100)
}
