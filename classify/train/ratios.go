package train

import (
	"strings"

	"pdfverdict/classify"
)

// ratiosFor returns the ratios that help to tell a padded or hollow file, or a lure, as far as the columns allow.
func ratiosFor(columns []string) classify.Ratios {
	var ratios classify.Ratios
	for _, formula := range []string{
		// How much of the file its objects and its largest parts account for.
		"len_obj_avg count_obj / size", "len_stream_avg count_stream / size",
		"len_obj_max / size", "len_stream_max / size", "len_stream_max / len_obj_max",
		// Keywords that come in pairs in a well-made file.
		"count_obj / count_endobj", "count_startxref / count_eof", "count_xref / count_trailer",
		// Scripts, however spelt, and against the content that they could serve.
		"count_js count_javascript count_js_obs count_javascript_obs /",
		"count_javascript / count_js", "count_javascript / count_acroform", "count_javascript / count_obj",
		// What there is on a page.
		"count_font / count_page", "count_font / count_stream", "count_stream / count_obj", "count_obj / count_page",
		// Whether there is a page at all, and anything to draw. Object streams may hide both.
		"count_page count_objstm /", "count_font count_objstm count_image_total /",
		// The same for the keywords, and links against the pages that carry them.
		"obj / endobj", "stream / endstream", "xref / trailer", "stream / obj", "obj / page_command", "pdfsize / stream",
		"URI / page_command", "URI / obj", "BitsPerComponent / stream", "Encoding / page_command",
	} {
		above, below, _ := strings.Cut(formula, "/")
		over, missingOver := classify.Locate(strings.Fields(above), columns)
		under, missingUnder := classify.Locate(strings.Fields(below), columns)
		if missingOver == nil && missingUnder == nil {
			ratios = append(ratios, classify.Ratio{Over: over, Under: under})
		}
	}
	return ratios
}
