package augment

import (
	"math"
	"math/rand/v2"

	"pdfverdict/classify/train/dataset"
)

// The tables have few forms, benign or malicious, so training makes some up.

// ScriptedForms returns copies of benign rows with scripts on 4 to 200 fields.
// Malware seldom has so many, but a model that has met no such form cannot know.
// The given share has Acrobat's version check instead.
func ScriptedForms(set dataset.Set, n int, checkShare float64, rng *rand.Rand) dataset.Set {
	hosts := matching(set, false, func(r record) bool {
		// The keywords do not show a form, so any file but the smallest will do.
		return r.get("count_acroform") > 0 || r.get("obj") > 20
	})
	return altered(hosts, min(n, len(hosts.X)), rng, func(form record) {
		scripts := math.Round(4 * math.Pow(50, rng.Float64()))
		if checkShare > 0 && rng.Float64() < checkShare && form.get("count_js") == 0 {
			addVersionCheck(form, rng)
			return
		}
		form.raise(scripts, "count_js", "count_javascript", "JS", "JavaScript")
		form.raise(math.Round(scripts/2)*float64(rng.IntN(2)), "count_action", "AA")
		form.raise(math.Round(2*scripts*rng.Float64()), "count_obj", "count_endobj", "obj", "endobj")
	})
}

// versionCheckScripts is the number of scripts with which a form from Adobe's
// designer asks for a newer viewer.
const versionCheckScripts = 3

func addVersionCheck(form record, rng *rand.Rand) {
	form.raise(versionCheckScripts, "count_js", "count_javascript", "count_stream", "count_endstream")
	form.raise(2*versionCheckScripts+1, "count_obj", "count_endobj")
	if rng.IntN(4) > 0 { // else the catalogue's entry for them is in an object stream
		form.raise(1, "count_javascript")
	}
}

// PlainForms returns copies of small benign rows with a few fields and no script.
// Without them the model takes any small form for an XFA exploit.
func PlainForms(set dataset.Set, n int, rng *rand.Rand) dataset.Set {
	const mostObjects, fieldBytes = 60, 200
	hosts := matching(set, false, func(r record) bool { return r.count("acroform") == 0 && r.get("count_obj") < mostObjects })
	return altered(hosts, min(n, len(hosts.X)), rng, func(form record) {
		addForm(form, rng)
		addObjects(form, float64(rng.IntN(6)), fieldBytes)
	})
}

// XFAExploits returns copies of small malware whose script has moved into a
// compressed XFA form, where no column counts it. The tables have many rows of
// that kind but few families, too few to learn what they have in common.
func XFAExploits(set dataset.Set, n int, rng *rand.Rand) dataset.Set {
	const mostObjects, leastPayload = 30, 2000
	attacks := matching(set, true, func(r record) bool {
		return r.get("count_obj") <= mostObjects && r.get("len_stream_max") >= leastPayload && r.count("objstm") == 0
	})
	return altered(attacks, min(n, len(attacks.X)), rng, func(m record) {
		m.remove("js", "javascript", "action")
		if rng.IntN(3) == 0 { // the form is drawn without them
			m.remove("page", "font")
			m.setSpread("pos_page", repeated(-1, 1))
		}
		if m.count("acroform") == 0 {
			addForm(m, rng)
		}
		m.set("version", float64(5+rng.IntN(3))) // XFA came with PDF 1.5
		growPayload(m, math.Pow(10, rng.Float64()), rng)
		if rng.IntN(2) == 0 {
			addPackets(m, rng)
		}
	})
}

// addPackets splits a form into a stream for each packet, and gives it default fonts, as a designer does.
func addPackets(r record, rng *rand.Rand) {
	packets, length := float64(3+rng.IntN(7)), 100+600*rng.Float64()
	r.setSpread("len_stream", r.spread("len_stream").with(repeated(length, packets)))
	r.raise(packets, "count_stream", "count_endstream")
	r.raise(float64(rng.IntN(3)), "count_font")
	addObjects(r, packets, length+70)
}

// addForm names a form in the catalogue, which is near one end of the file.
func addForm(r record, rng *rand.Rand) {
	position := rng.Float64() * 500 / max(r.get("size"), 500)
	if rng.IntN(2) == 0 {
		position = 1 - position
	}
	r.set("count_acroform", 1)
	r.setSpread("pos_acroform", repeated(position, 1))
}

func addObjects(r record, n, bytesEach float64) {
	const betweenObjects = 20
	r.setSpread("len_obj", r.spread("len_obj").with(repeated(bytesEach-betweenObjects, n)))
	r.raise(n, "count_obj", "count_endobj")
	r.raise(math.Round(n*bytesEach), "size")
}

// growPayload lengthens the longest stream by a factor, before or after the other objects.
func growPayload(m record, factor float64, rng *rand.Rand) {
	growth := math.Round(m.get("len_stream_max") * (factor - 1))
	m.raise(growth, "size", "len_stream_max", "len_obj_max")
	m.raise(growth/max(m.get("count_obj"), 1), "len_obj_avg")
	m.raise(growth/max(m.get("count_stream"), 1), "len_stream_avg")
	if m.get("count_stream") == 1 {
		m.raise(growth, "len_stream_min")
	}
	own := 1 - growth/max(m.get("size"), 1)
	start := float64(rng.IntN(2)) * (1 - own)
	for _, prefix := range namePositions() {
		m.setSpread(prefix, m.spread(prefix).moved(start, own))
	}
}
