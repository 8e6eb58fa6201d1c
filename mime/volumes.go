package mime

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/container"
)

var errNoFirstVolume = errors.New("is a volume of a file whose other volumes are not in the message")

// volume is a piece of a file that was split, such as a.7z.001 or a.z01.
type volume struct {
	whole  string // the name of the file
	number int
	file
	at Location
}

// lastVolume numbers the one that ends a zip archive and has its name.
const lastVolume = math.MaxInt

func volumeOf(f file) *volume {
	ending := extension(f.name)
	if len(ending) != len(".001") {
		return nil
	}
	stem := f.name[:strings.LastIndexByte(strings.TrimRight(f.name, ". \t\x00"), '.')]
	digits, isZip := strings.CutPrefix(ending[1:], "z")
	number, err := strconv.ParseUint(digits, 10, 16)
	switch {
	case ending == ".zip" && archive.IsLastZipVolume(f.data):
		return &volume{whole: stem + ".zip", number: lastVolume}
	case err != nil:
		return nil
	case isZip:
		return &volume{whole: stem + ".zip", number: int(number)}
	}
	// Logs are numbered in the same way.
	if named := (file{name: stem}); named.claimsContainer() || isPDFName(stem) || number <= 1 && (startsAsPDF(f.data) || f.format() != noFormat) {
		return &volume{whole: stem, number: int(number)}
	}
	return nil
}

// keepVolume puts a volume aside until the others have been seen.
func (w *Walker) keepVolume(f file, at Location) bool {
	v := volumeOf(f)
	if v == nil {
		v = w.laterVolume(f)
	}
	if v == nil || w.visitor.text != nil || w.joining {
		return false
	}
	if err := w.meter.chargeMemory(int64(len(f.data))); err != nil {
		w.report(Unread, f, at, err)
		return true
	}
	v.file, v.at = f, at
	v.data = bytes.Clone(f.data)
	w.volumes = append(w.volumes, *v)
	return true
}

// laterVolume recognises a.002 by the a.001 that came just before it.
func (w *Walker) laterVolume(f file) *volume {
	if len(w.volumes) == 0 {
		return nil
	}
	last := w.volumes[len(w.volumes)-1]
	if number, err := strconv.Atoi(strings.TrimPrefix(f.name, last.whole+".")); err == nil && number-1 == last.number {
		return &volume{whole: last.whole, number: number}
	}
	return nil
}

// joinVolumes walks the files that the volumes make up.
func (w *Walker) joinVolumes() {
	all := w.volumes
	w.volumes, w.joining = nil, true
	slices.SortStableFunc(all, func(a, b volume) int {
		return cmp.Or(slices.Compare(a.at.Inside, b.at.Inside), strings.Compare(a.whole, b.whole), cmp.Compare(a.number, b.number))
	})
	for len(all) > 0 {
		count := 1
		for count < len(all) && all[count].follows(all[count-1]) {
			count++
		}
		w.join(all[:count])
		all = all[count:]
	}
}

func (v volume) follows(before volume) bool {
	isNext := v.number-1 == before.number || v.number == lastVolume && before.number < lastVolume
	// Rotated logs and old versions are whole files, though they are named as volumes.
	isWhole := v.format() == compressedFormat || startsAsPDF(v.data) && endsAsPDF(before.data)
	return v.whole == before.whole && slices.Equal(v.at.Inside, before.at.Inside) && isNext && !isWhole
}

func (w *Walker) join(volumes []volume) {
	first := &volumes[0]
	f, at := file{name: first.whole}, first.at.closed()
	pieces := make([][]byte, len(volumes))
	for i := range volumes {
		pieces[i], volumes[i].data = volumes[i].data, nil
	}
	f.data = slices.Concat(pieces...)
	if first.number > 1 && f.format() == noFormat && !startsAsPDF(f.data) {
		w.report(Unread, file{name: first.name}, at, errNoFirstVolume)
	}
	if !endsAsPDF(f.data) {
		at.continues = container.ErrElsewhere
	}
	before := w.pdfs
	if w.file(f, at); w.pdfs == before {
		w.meter.Refund(int64(len(f.data)))
	}
}
