package raw

import "bytes"

// Columns names the values of Scan.Columns: 48 layout columns, then 29 keyword
// columns.
var Columns = func() (names []string) {
	var empty pass
	empty.measure(func(name, suffix string, _ float64) { names = append(names, name+suffix) })
	return names
}()

// A sink takes columns in order. Their names come in two parts so that no
// string is built for each file.
type sink func(name, suffix string, value float64)

func (put sink) count(name string, n int) { put(name, "", float64(n)) }

func (put sink) tally(name string, t tally) {
	put.count(name, t.plain.count)
	put(name, "_obs", float64(t.anyForm.count-t.plain.count))
}

// series gives the least, greatest and mean value in the unit, or none.
func (put sink) series(name string, s series, unit, none float64) {
	least, most, mean := none, none, none
	if s.count > 0 {
		least, most = float64(s.least)/unit, float64(s.most)/unit
		mean = float64(s.sum) / float64(s.count) / unit
	}
	put(name, "_min", least)
	put(name, "_max", most)
	put(name, "_avg", mean)
}

func (p *pass) columns() []float64 {
	values := make([]float64, 0, len(Columns))
	p.measure(func(_, _ string, value float64) { values = append(values, value) })
	return values
}

// measure is the one list of the columns, which keeps names and values in step.
func (p *pass) measure(put sink) {
	p.layoutCounts(put)
	p.layoutProportions(put)
	p.keywordCounts(put)
}

func (p *pass) layoutCounts(put sink) {
	put.count("size", len(p.data))
	put.count("version", p.version())
	put.count("count_obj", p.obj.apart)
	put.count("count_endobj", p.endobj.apart)
	put.count("count_stream", p.stream.apart)
	put.count("count_endstream", p.endstream.apart)
	put.count("count_stream_diff", p.stream.apart-p.endstream.apart)
	put.count("count_xref", p.xref.apart)
	put.count("count_trailer", p.trailer.apart)
	put.count("count_startxref", p.startxref.apart)
	put.count("count_eof", p.eofs.count)
	put.tally("count_page", p.tallies[pageTally])
	put.tally("count_objstm", p.tallies[objStmTally])
	put.tally("count_js", p.tallies[jsTally])
	put.tally("count_javascript", p.tallies[javaScriptTally])
	put.tally("count_acroform", p.tallies[acroFormTally])
	put.tally("count_font", p.tallies[fontTally])
	put.tally("count_action", p.tallies[actionTally])
	put.count("count_image_total", p.images.count)
	put("image_totalpx", "", p.images.pixels)
}

func (p *pass) layoutProportions(put sink) {
	size := float64(len(p.data))
	put.series("len_obj", p.objectLengths.series, 1, 0)
	put.series("len_stream", p.streamLengths, 1, 0)
	put.series("pos_eof", p.eofs, size, 0)
	put.series("pos_page", p.pages, size, -1)
	put.series("pos_acroform", p.acroForms, size, -1)
	put.series("pos_box", p.boxes, size, -1)
	const nearlyNone = 0.000001
	put("ratio_size", "_obj", size/(float64(p.obj.apart)+nearlyNone))
	put("ratio_size", "_stream", size/(float64(p.stream.apart)+nearlyNone))
	put("ratio_size", "_page", size/(float64(p.pages.count)+nearlyNone))
}

func (p *pass) keywordCounts(put sink) {
	put.count("pdfsize", len(p.data)/1000)
	put.count("obj", p.obj.anywhere)
	put.count("endobj", p.endobj.anywhere)
	put.count("stream", p.stream.anywhere)
	put.count("endstream", p.endstream.anywhere)
	put.count("xref", p.xref.anywhere)
	put.count("startxref", p.startxref.anywhere)
	put.count("trailer", p.trailer.anywhere)
	pages := 0
	for i, name := range knownNames {
		switch name.text {
		case "Page":
			pages += p.names[i]
		case "Pages":
			pages -= p.names[i]
		case "AcroForm", "Font", "Height": // only the layout columns use these
		default:
			put.count(name.text, p.names[i])
		}
	}
	put.count("page_command", pages)
}

func (p *pass) version() int {
	const header = "%PDF-1."
	if i := bytes.Index(p.data, []byte(header)); i >= 0 && p.is(i+len(header), digit) {
		return int(p.data[i+len(header)] - '0')
	}
	return 0
}
