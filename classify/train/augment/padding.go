package augment

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"pdfverdict/classify/train/dataset"
)

// A padding works out the layout columns of the malicious file m after it was made
// to resemble the benign file b. It may change both rows. It returns nil if the copy
// would show no trace of the attack, and so only teach doubt of ordinary files.
type padding func(m, b record, rng *rand.Rand) []float64

// Padded returns up to n copies of the set's malware, disguised as its benign
// files. A padding that is named more often gets a larger share of them.
func Padded(set dataset.Set, n int, rng *rand.Rand) dataset.Set {
	return padded(set, n, rng, mimic, inject, mimic, evolve, mimic, inject, overlay)
}

// padded returns up to n padded copies of the set's malware, taking the paddings in turn.
func padded(set dataset.Set, n int, rng *rand.Rand, paddings ...padding) dataset.Set {
	malicious, benign := set.Class(true), set.Class(false)
	attacks, models, wrap := dataset.NewSampler(malicious), dataset.NewSampler(benign), records(set.Columns)
	copies := dataset.Set{Columns: set.Columns}
	n = min(n, len(set.X))
	for try := 0; try < 10*n && len(copies.X) < n; try++ {
		pad := paddings[len(copies.X)%len(paddings)]
		if row := pad(wrap(malicious.X[attacks.One(rng)]), wrap(benign.X[models.One(rng)]), rng); row != nil {
			copies.Add(row, true)
		}
	}
	return copies
}

// standsOut tells whether the malicious file's script would show in the benign file.
// The scripts of a form do not, if they are as many as an honest form has.
func standsOut(m, b record) bool {
	likeForm := m.count("acroform") > 0 && m.count("js") >= versionCheckScripts
	return m.scripted() && m.count("js") > 0 && !likeForm && !b.scripted()
}

func scriptCounts() []string { return []string{"count_js", "count_javascript"} }

func contentCounts() []string {
	return []string{
		"count_obj", "count_endobj", "count_stream", "count_endstream", "count_page", "count_font",
		"count_acroform", "count_action", "count_image_total", "image_totalpx",
	}
}

func namePositions() []string { return []string{"pos_page", "pos_acroform", "pos_box"} }

func fileCounts() []string {
	return []string{"count_xref", "count_trailer", "count_startxref", "count_eof"}
}

// mimic is the mimicry attack: bare keywords and blanks go in before the last trailer,
// until the counts and size are the benign file's. Half of the time they only go
// part of the way, as in a gradient attack.
func mimic(m, b record, rng *rand.Rand) []float64 {
	const bareObjects = 20 // with more objects, a file without a script already looks ordinary
	if !m.scripted() && m.get("count_obj") > bareObjects {
		return nil
	}
	partly := rng.IntN(2) == 0
	shortfall := func(name string) float64 {
		gap := max(b.get(name)-m.get(name), 0)
		if partly {
			gap = math.Round(gap * rng.Float64())
		}
		return gap
	}
	const keywordBytes = 10
	added, stuffing := map[string]float64{}, 0.0
	for _, name := range slices.Concat(contentCounts(), fileCounts(), scriptCounts(), []string{"count_objstm"}) {
		added[name] = shortfall(name)
		if name != "image_totalpx" {
			stuffing += added[name] * keywordBytes
		}
	}
	added["count_box"] = b.spread("pos_box").n * max(b.get("count_page"), 1)
	own := m.get("size")
	size := own + max(stuffing, shortfall("size"), 1)
	for _, name := range []string{"page", "acroform", "box", "eof"} {
		inserted := repeated((own+stuffing*rng.Float64())/size, added["count_"+name])
		m.setSpread("pos_"+name, m.spread("pos_"+name).moved(0, own/size).with(inserted))
	}
	m.setSpread("pos_eof", m.spread("pos_eof").endingAt(1-5/size))
	for _, name := range []string{"obj", "stream"} {
		if rng.IntN(2) == 0 { // whether the added keywords pair up depends on their order
			m.setSpread("len_"+name, m.spread("len_"+name).with(repeated(keywordBytes+stuffing*rng.Float64()/2, min(added["count_"+name], 1))))
		}
	}
	for name, n := range added {
		m.raise(n, name)
	}
	m.set("size", size)
	m.set("version", b.get("version"))
	return m.finish()
}

// evolve is a genetic attack: some of the benign file's objects join the malicious
// file's, which is written anew.
func evolve(m, b record, rng *rand.Rand) []float64 {
	if !standsOut(m, b) {
		return nil
	}
	share := math.Pow(30, rng.Float64()) / 15
	size := m.get("size") + math.Round(share*b.get("size"))
	own := m.get("size") / size
	start := float64(rng.IntN(2)) // the malicious objects come first or last
	for _, prefix := range namePositions() {
		m.setSpread(prefix, m.spread(prefix).moved(start*(1-own), own).with(b.spread(prefix).moved((1-start)*own, 1-own)))
	}
	for _, prefix := range []string{"len_obj", "len_stream"} {
		m.setSpread(prefix, m.spread(prefix).with(b.spread(prefix)))
	}
	for _, name := range contentCounts() {
		m.raise(math.Round(share*b.get(name)*math.Exp(rng.NormFloat64()/2)), name)
	}
	for _, name := range fileCounts() {
		m.set(name, 1)
	}
	for _, name := range []string{"js", "javascript", "action", "acroform", "page", "font"} {
		m.set("count_"+name, m.count(name))
		m.set("count_"+name+"_obs", 0)
	}
	m.set("count_endobj", m.get("count_obj"))
	m.set("count_endstream", m.get("count_stream"))
	m.setSpread("pos_eof", repeated(1-5/size, 1))
	m.set("size", size)
	m.set("version", float64(3+rng.IntN(5)))
	return m.finish()
}

// overlay raises the benign file's counts and greatest lengths to the malicious
// file's. No real file is made so: it stands for the attacks not thought of.
func overlay(m, b record, _ *rand.Rand) []float64 {
	if !standsOut(m, b) {
		return nil
	}
	for name := range m.place {
		if strings.HasPrefix(name, "count_") || name == "size" || name == "len_obj_max" || name == "len_stream_max" {
			b.set(name, max(b.get(name), m.get(name)))
		}
	}
	return b.finish()
}

// inject is reverse mimicry: the script and its payload go into the benign file,
// as an incremental update or by writing the file anew.
func inject(m, b record, rng *rand.Rand) []float64 {
	if !standsOut(m, b) {
		return nil
	}
	payload := max(m.get("len_stream_max"), 200)
	objects, streams := float64(1+rng.IntN(8)), float64(rng.IntN(3))
	size := b.get("size") + payload + 100*objects
	for _, prefix := range namePositions() {
		b.setSpread(prefix, b.spread(prefix).moved(0, b.get("size")/size))
	}
	b.setSpread("len_obj", b.spread("len_obj").with(repeated(payload+60, 1)))
	b.setSpread("len_stream", b.spread("len_stream").with(repeated(payload, min(streams, 1))))
	if update := rng.IntN(2) == 0; update {
		b.setSpread("pos_eof", b.spread("pos_eof").moved(0, b.get("size")/size).with(repeated(1-5/size, 1)))
		pages := float64(rng.IntN(2))
		for _, prefix := range []string{"pos_page", "pos_box"} {
			b.setSpread(prefix, b.spread(prefix).with(repeated(1-400/size, pages)))
		}
		b.raise(pages, "count_page")
		b.raise(1, fileCounts()...)
	}
	for _, name := range []string{"js", "javascript", "action"} {
		b.raise(m.count(name), "count_"+name)
	}
	b.raise(objects, "count_obj", "count_endobj")
	b.raise(streams, "count_stream", "count_endstream")
	b.set("size", size)
	return b.finish()
}

// BlankFiles returns benign rows with a size and no trace of a PDF, such as an
// error page saved under the wrong name. Unless some trees have seen them, the
// model takes such a file for certain malware instead of doubting it.
func BlankFiles(columns []string) dataset.Set {
	blanks, wrap := dataset.Set{Columns: columns}, records(columns)
	for size := 100.0; size < 1e6; size *= 1.1 {
		blank := wrap(make([]float64, len(columns)))
		blank.set("size", math.Round(size))
		for _, prefix := range namePositions() {
			blank.setSpread(prefix, repeated(-1, 1))
		}
		blanks.Add(blank.finish(), false)
	}
	return blanks
}
