package train

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A padding works out the layout columns of a malicious file after it was made
// to resemble a benign one. It may change both rows.
type padding func(malicious, benign layout, rng *rand.Rand) []float64

// padded returns n padded copies of the set's scripted malware. Other malware
// would leave no trace in a padded copy, which would only teach the model to
// doubt ordinary files.
func padded(set Set, n int, rng *rand.Rand, paddings ...padding) Set {
	wrap := layouts(set.Columns)
	malicious := set.Subset(set.where(func(row int) bool { return set.Y[row] && wrap(set.X[row]).scripted() }))
	benign := set.Subset(set.where(func(row int) bool { return !set.Y[row] && !wrap(set.X[row]).scripted() }))
	copies := Set{Columns: set.Columns}
	if len(malicious.X) == 0 || len(benign.X) == 0 {
		return copies
	}
	attacks, models := newUrn(malicious), newUrn(benign)
	for i := range n {
		attack, model := wrap(malicious.X[attacks.one(rng)]), wrap(benign.X[models.one(rng)])
		copies.X = append(copies.X, paddings[i%len(paddings)](attack, model, rng))
		copies.Y = append(copies.Y, true)
	}
	return copies
}

func contentCounts() []string {
	return []string{
		"count_obj", "count_endobj", "count_stream", "count_endstream", "count_page", "count_font",
		"count_acroform", "count_action", "count_image_total", "image_totalpx",
	}
}

func fileCounts() []string {
	return []string{"count_xref", "count_trailer", "count_startxref", "count_eof"}
}

// stuff is mimicry: bare keywords and blanks go in before the last trailer,
// until the counts and size are the benign file's. Half of the time they only go
// part of the way, as in a gradient attack.
func stuff(m, b layout, rng *rand.Rand) []float64 {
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
	for _, name := range slices.Concat(contentCounts(), fileCounts(), []string{"count_objstm"}) {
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
		m.add(name, n)
	}
	m.set("size", size)
	m.set("version", b.get("version"))
	return m.settle()
}

// breed is a genetic attack: some of the benign file's objects join the malicious
// file's, which is written anew.
func breed(m, b layout, rng *rand.Rand) []float64 {
	share := math.Pow(30, rng.Float64()) / 15
	size := m.get("size") + math.Round(share*b.get("size"))
	own := m.get("size") / size
	start := float64(rng.IntN(2)) // the malicious objects come first or last
	for _, prefix := range []string{"pos_page", "pos_acroform", "pos_box"} {
		m.setSpread(prefix, m.spread(prefix).moved(start*(1-own), own).with(b.spread(prefix).moved((1-start)*own, 1-own)))
	}
	for _, prefix := range []string{"len_obj", "len_stream"} {
		m.setSpread(prefix, m.spread(prefix).with(b.spread(prefix)))
	}
	for _, name := range contentCounts() {
		m.add(name, math.Ceil(share*b.get(name)))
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
	return m.settle()
}

// graft is reverse mimicry: the script and its payload go into the benign file,
// as an incremental update or by writing the file anew.
func graft(m, b layout, rng *rand.Rand) []float64 {
	payload := max(m.get("len_stream_max"), 200)
	objects, streams := float64(1+rng.IntN(8)), float64(rng.IntN(3))
	size := b.get("size") + payload + 100*objects
	for _, prefix := range []string{"pos_page", "pos_acroform", "pos_box"} {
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
		b.add("count_page", pages)
		for _, name := range fileCounts() {
			b.add(name, 1)
		}
	}
	for _, name := range []string{"js", "javascript", "action"} {
		b.add("count_"+name, m.count(name))
	}
	b.add("count_obj", objects)
	b.add("count_endobj", objects)
	b.add("count_stream", streams)
	b.add("count_endstream", streams)
	b.set("size", size)
	return b.settle()
}

// endingAt returns the positions with the last one moved to end.
func (s spread) endingAt(end float64) spread {
	if s.n <= 1 {
		return repeated(end, s.n)
	}
	return spread{s.least, s.mean + (end-s.greatest)/s.n, end, s.n}
}
