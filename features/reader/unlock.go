package reader

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/raw"
)

// unlock finds the key, or marks the file as locked. A locked file is delivered,
// so it must be one that no viewer opens without a password.
func (f *File) unlock() {
	settings, id := f.encryption()
	if settings == nil {
		return
	}
	s := f.schemeOf(settings)
	l := f.newLock(s, id)
	key := f.findKey(l)
	switch {
	case key != nil:
		f.crypts = s.crypts(key)
		for _, e := range f.entries {
			e.parsed = nil // its strings were read without the key
		}
	case l == nil:
		f.Locked = true
	case s.isIgnoredBySome():
		f.PartlyLocked = true
	default:
		f.Locked = true
	}
	// Only the trailers and what the lock depends on have been parsed yet.
	if l != nil && (f.gluedNumber || s.mixesRevisions() || key == nil && !l.regular) {
		f.fail("its encryption dictionary breaks the standard, and viewers make different keys of it")
	}
}

// findHiddenTrailers adds the trailers with /Encrypt that lie inside a string, or
// inside a stream if the tables are damaged. A viewer gets there by startxref or
// by searching, and would decrypt what is noise to us.
func (f *File) findHiddenTrailers(names []raw.Name) {
	inStream := sync.OnceValue(f.streams)
	connected := sync.OnceValue(func() bool { return f.sectionsConnect(f.headerOffset()) })
	floor, before := 0, len(f.trailers)
	for _, name := range names {
		holdsName := func(e *entry) bool {
			return e.offset <= name.Offset && name.Offset < e.offset+e.size && e.marks&markEncrypted != 0
		}
		if name.Kind != "Encrypt" || !f.Afford(len(f.trailers)+len(f.nestedEntries)) {
			continue
		}
		between := f.data[floor:name.Offset]
		floor = name.Offset
		if slices.ContainsFunc(f.trailers, holdsName) || streamAround(inStream(), name.Offset) != nil && connected() {
			continue
		}
		if i := slices.IndexFunc(f.nestedEntries, holdsName); i >= 0 && f.nestedEntries[i].dataStart > 0 {
			f.trailers = append(f.trailers, f.nestedEntries[i])
		} else if at := bytes.LastIndex(between, []byte("trailer")); at >= 0 {
			f.addTrailer(name.Offset-len(between)+at+len("trailer"), len(f.data))
		}
	}
	if len(f.trailers) > before {
		slices.SortStableFunc(f.trailers, func(a, b *entry) int { return cmp.Compare(a.offset, b.offset) })
	}
}

// encryption returns the encryption dictionary and the file's ID. A locked file
// is delivered, so a decoy must not pass for the lock: every trailer that a
// viewer could start from has to agree.
func (f *File) encryption() (settings types.Dict, id types.Object) {
	var locks []string
	for _, trailer := range f.liveTrailers() {
		for _, reading := range f.readings(trailer) {
			dict := f.Dict(reading)
			if dict["Root"] == nil && dict["Encrypt"] == nil {
				continue
			}
			lock := ""
			if dict["Encrypt"] != nil {
				if settings = f.Dict(f.resolveUnique(dict["Encrypt"], nil)); settings == nil {
					f.fail("its encryption dictionary is missing")
				}
				if dict["ID"] != nil || dict["Root"] != nil { // the last trailer of a linearized file has neither
					id = f.resolveUnique(dict["ID"], nil)
				}
				lock = settings.PDFString() + string(f.firstID(id))
			}
			if locks = append(locks, lock); lock != locks[0] || !f.Afford(len(lock)) {
				f.fail("its trailers disagree on its encryption")
				return nil, nil
			}
		}
	}
	return settings, id
}

func (f *File) firstID(id types.Object) []byte {
	if ids := f.Array(id); len(ids) > 0 {
		return f.Bytes(f.resolveUnique(ids[0], nil))
	}
	return nil
}

// liveTrailers leaves out those before the one that startxref leads to, which
// some producers carry over from before they changed the encryption. It returns
// none for a file that no trailer calls encrypted.
func (f *File) liveTrailers() []*entry {
	if !slices.ContainsFunc(f.trailers, func(e *entry) bool { return e.marks&markEncrypted != 0 }) {
		return nil
	}
	start := 0
	if origin := f.headerOffset(); f.sectionsConnect(origin) {
		start = origin + f.startOffset()
	}
	return slices.DeleteFunc(slices.Clone(f.trailers), func(e *entry) bool { return e.offset < start })
}

func (f *File) findKey(l *lock) []byte {
	if l == nil {
		return nil
	}
	if key := f.tryPassword(l, "", true); key != nil || f.options.Passwords == nil {
		return key
	}
	// Mail hardly ever gives the owner's password, and trying it triples the cost.
	const likeliest = 3
	for i, password := range f.options.Passwords() {
		if key := f.tryPassword(l, password, i < likeliest); key != nil {
			f.Password = password
			return key
		}
	}
	return nil
}

func (f *File) tryPassword(l *lock, password string, asOwner bool) []byte {
	for _, secret := range l.encodings(password) {
		if key := l.open(secret, asOwner); key != nil {
			if l.hasAnotherKey(secret, key) {
				f.fail("one password gives two keys, and viewers choose differently")
			}
			return key
		}
	}
	return nil
}
