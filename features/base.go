package features

import "pdfverdict/features/address"

// resolveLinks adds what viewers make of each link under the catalog's /Base.
// For each link that gains readings, it returns their indexes and its own.
func (in *inspection) resolveLinks() (readings [][]int) {
	if len(in.linkBases) == 0 {
		return nil
	}
	for i, written := range in.links {
		indexes := []int{i}
		for _, base := range in.linkBases {
			const copies, overhead = 4, 200
			if !in.affordCopy(copies * (len(base) + len(written.URL) + overhead)) {
				return readings
			}
			for _, url := range address.Resolve(base, written.URL) {
				if reading := written; url != written.URL {
					reading.URL = url
					indexes, in.links = append(indexes, len(in.links)), append(in.links, reading)
				}
			}
		}
		readings = append(readings, indexes)
	}
	return readings
}

// shareCover gives all the readings of a link the part of the page that was
// measured for one of them.
func (in *inspection) shareCover(readings [][]int) {
	for _, indexes := range readings {
		var cover float64
		var front bool
		for _, i := range indexes {
			cover, front = max(cover, in.links[i].Cover), front || in.links[i].Front
		}
		for _, i := range indexes {
			in.links[i].Cover, in.links[i].Front = cover, front
		}
	}
}
