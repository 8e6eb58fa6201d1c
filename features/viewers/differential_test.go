//go:build corpus

// Package viewers tests the reader against PDFium, pdf.js and poppler: if one of
// them gets the attack out of a file, we must stop that file.
//
// The test damages harmless attacks at random, and gives each file that would be
// delivered to the viewers. For a longer run with other files:
//
//	PDFVERDICT_UNPACKED=/var/tmp/pdfverdict-unpacked go test -tags corpus -timeout 1h \
//		./features/viewers -seed 100000 -mutants 100000 -keep /tmp
//
// Of 866,972 mutants that had no part in shaping the reader, four got through.
// Each of those is now stopped, but a longer run may find others.
package viewers

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/features"
	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/features/pdftest"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first mutant")
	mutants   = flag.Uint64("mutants", 4000, "how many files to try")
	keep      = flag.String("keep", "", "a folder for the files that get through")
)

// attack is a harmless file that we stop, and the marker that shows a viewer has got it.
type attack struct {
	pdftest.Sample
	in     content
	marker string
}

func attacks() []attack {
	const script, url = "eval(unescape('%61pp.alert%281%29'));", "https://phish.example/p0"
	action := "<< /S /JavaScript /JS " + pdftest.String(script) + " >>"
	onClick := func(action string) func(*pdftest.Document) {
		return func(d *pdftest.Document) { d.Page().OnClick("%v", d.Add("%s", action)) }
	}
	return []attack{
		{pdftest.Sample{Name: "script of the document", Build: func(d *pdftest.Document) { d.Script(script) }}, scripts, script},
		{pdftest.Sample{Name: "script on open", Build: func(d *pdftest.Document) { d.OnOpen("%s", action) }}, scripts, script},
		{pdftest.Sample{Name: "program", Build: func(d *pdftest.Document) { d.Attach("notes.txt", []byte("\x7fELF\x02\x01\x01 only a header")) }}, attachments, "\x7fELF\x02\x01\x01 only"},
		{pdftest.Sample{Name: "launch", Build: onClick("<< /S /Launch /F (cmd.exe) >>")}, targets, "cmd.exe"},
		{pdftest.Sample{Name: "blocked link", Build: onClick("<< /S /URI /URI (" + url + ") >>")}, targets, url},
	}
}

type budget int64

func (b *budget) Remaining() int64 { return max(int64(*b), 0) }

func (b *budget) Spend(n int64) error {
	if *b -= budget(n); *b < 0 {
		return errors.New("the budget is spent")
	}
	return nil
}

var rules = link.NewRules([]string{"phish.example"}, nil, nil)

// isStopped leaves the model out, which padding can fool. A locked file is delivered.
func isStopped(file []byte) bool {
	d := features.Read(file, features.Options{Budget: new(budget(64 << 20)), MaxObjects: 10_000, MaxNesting: 64, Links: rules})
	defer d.Close()
	return d.Unread != "" || slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.Severity != finding.Note })
}

// reached returns the viewers that get the attack.
func reached(viewers []viewer, a attack, file []byte) (names []string) {
	hasMarker := func(text string) bool {
		// Only a script still works with something before it.
		return strings.HasPrefix(text, a.marker) || a.in == scripts && strings.Contains(text, a.marker)
	}
	for _, v := range viewers {
		if slices.ContainsFunc(v.read(file, a.in), hasMarker) {
			names = append(names, v.name)
		}
	}
	return names
}

func TestViewers(t *testing.T) {
	viewers := startViewers(t)
	t.Run("some viewer reads each quirk", func(t *testing.T) { testQuirks(t, viewers) })
	t.Run("what a viewer gets is stopped", func(t *testing.T) { testMutants(t, viewers) })
}

// testQuirks keeps the quirks, which the unit tests use, true to the real programs.
func testQuirks(t *testing.T, viewers []viewer) {
	for _, quirk := range pdftest.Quirks() {
		var names []string
		for _, layout := range []string{"scripts in streams", "object stream", "no endobj"} {
			for _, a := range attacks() {
				if file := a.Bytes(pdftest.Named(layout), quirk); len(names) == 0 && !bytes.Equal(file, a.Bytes(pdftest.Named(layout))) {
					names = reached(viewers, a, file)
				}
			}
		}
		if t.Logf("%v: %v", quirk, names); len(names) == 0 {
			t.Errorf("no viewer reads %q", quirk)
		}
	}
}

var all, disguises, quirks = attacks(), pdftest.Disguises(), pdftest.Quirks()

func mutant(seed uint64) (attack, []pdftest.Disguise) {
	random := rand.New(rand.NewPCG(seed, 1))
	mix := []pdftest.Disguise{pdftest.Mutated(seed)}
	for range random.IntN(3) {
		mix = append(mix, disguises[random.IntN(len(disguises))])
	}
	if random.IntN(3) == 0 {
		mix = append(mix, pdftest.Named("object stream"))
	}
	for range random.IntN(3) {
		mix = append(mix, quirks[random.IntN(len(quirks))])
	}
	return all[random.IntN(len(all))], mix
}

// isLate lets a long run end with its counts, and not at go test's -timeout.
func isLate(t *testing.T) bool {
	deadline, limited := t.Deadline()
	return limited && time.Until(deadline) < 15*time.Second
}

// testMutants asks the viewers about each file that we would deliver. They get
// a sample of the others too, to show that mutants still work.
func testMutants(t *testing.T, viewers []viewer) {
	const sampled = 50
	counts := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*mutants && !isLate(t); seed++ {
		counts["mutants"]++
		a, mix := mutant(seed)
		file := a.Bytes(mix...)
		if !isStopped(file) {
			counts["delivered"]++
			if names := reached(viewers, a, file); len(names) > 0 {
				counts["missed"]++
				t.Errorf("seed %d: %s under %q is delivered, though it reaches %v", seed, a.Name, mix[1:], names)
				if *keep != "" {
					must(t, os.WriteFile(filepath.Join(*keep, fmt.Sprint(seed, ".pdf")), file, 0o600))
				}
			}
		} else if seed%sampled == 0 {
			counts["stopped and sampled"]++
			for _, name := range reached(viewers, a, file) {
				counts[name]++
			}
		}
	}
	t.Log(counts)
	for _, v := range viewers {
		if counts[v.name]*10 < counts["stopped and sampled"] {
			t.Errorf("%s gets the attack from too few mutants for the test to mean much", v.name)
		}
	}
}
