//go:build corpus

package features

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/finding"
	"pdfverdict/features/payload"
	"pdfverdict/features/pdftest"
	"pdfverdict/features/reader"
	"pdfverdict/features/script"
)

func isHeld(d Document) bool {
	return d.Unread != "" || slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.Severity != finding.Note })
}

func isDoubted(d Document) bool {
	return len(d.Doubts) > 0 || slices.Contains(ids(d), "script-unrecognised")
}

func TestOrdinaryPDFsAreReadAndRecognised(t *testing.T) {
	files, held, doubted, locked := 0, 0, 0, 0
	eachOrdinaryPDF(t, "*", func(path string, data []byte) {
		d := readPDF(data, Options{})
		if files++; slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.Severity == finding.Dangerous }) {
			t.Errorf("%s is dangerous: %v", path, d.Findings)
		}
		switch {
		case isHeld(d):
			held++
			t.Logf("%s is held: %s %v", path, d.Unread, d.Findings)
		case d.Locked:
			locked++
		case isDoubted(d):
			doubted++
			t.Logf("%s is doubted: %q %v", path, d.Doubts, ids(d))
		}
	})
	t.Logf("of %d files, %d are held, %d doubted and %d locked", files, held, doubted, locked)
	if held*500 > files || doubted*100 > files {
		t.Error("want at most 0.2% held and 1% doubted")
	}
}

// Notes are logged: each names a form that the second opinion cannot clear.
func TestOrdinaryFilesRaiseNoScriptOrPayloadFinding(t *testing.T) {
	kinds := slices.Concat(script.Kinds, payload.Kinds)
	eachOrdinaryPDF(t, "*", func(path string, data []byte) {
		for _, f := range readPDF(data, Options{}).Findings {
			switch {
			case !slices.ContainsFunc(kinds, func(k finding.Kind) bool { return k.ID == f.ID }):
			case f.Severity == finding.Note:
				t.Logf("%s: %+v", path, f)
			default:
				t.Errorf("%s: %+v", path, f)
			}
		}
	})
}

// An attached PDF shows through wherever it is stored or will not compress.
func TestAnOrdinaryPDFCanBeAttached(t *testing.T) {
	eachOrdinaryPDF(t, "*", func(path string, data []byte) {
		for entries, encoded := range map[string][]byte{"": data, "/Filter /FlateDecode": pdftest.Deflate(data)} {
			d := pdftest.New()
			d.Page().Annotate("<< /Subtype /FileAttachment /FS << /F (a.pdf) /EF << /F %v >> >> >>", d.AddStream(entries, encoded))
			got := readPDF(d.Bytes(), Options{})
			if isHeld(got) || len(got.Doubts) > 0 || len(got.Attachments) != 1 || !bytes.Equal(got.Attachments[0].Data, data) {
				t.Errorf("%s as %q: unread %q, found %v, doubts %q, %d attachments", path, entries, got.Unread, ids(got), got.Doubts, len(got.Attachments))
			}
		}
	})
}

func TestAttacksInjectedIntoRealFilesAreFound(t *testing.T) {
	attacks, injected := pdftest.Attacks(), 0
	eachOrdinaryPDF(t, "*", func(path string, host []byte) {
		pages, ok := openForLures(host).Catalog()["Pages"].(types.IndirectRef)
		if !ok || bytes.Contains(host, []byte("/Encrypt")) {
			return
		}
		attack := attacks[injected%len(attacks)]
		injected++
		d := readPDF(pdftest.Inject(host, pdftest.Ref(pages.ObjectNumber), attack), Options{})
		carries := slices.ContainsFunc(d.Attachments, func(a Attachment) bool { return bytes.Equal(a.Data, pdftest.PackedScript()) })
		if !slices.Contains(ids(d), attack.Finding) && !carries {
			t.Errorf("%s in %s: found %v, unread %q", attack.Name, path, ids(d), d.Unread)
		}
	})
	t.Logf("%d files were injected", injected)
}

// Each object that pdfcpu's full reader finds must be among our versions.
func TestObjectsMatchPdfcpu(t *testing.T) {
	files, objects := 0, 0
	eachOrdinaryPDF(t, "*", func(path string, data []byte) {
		theirs, err := pdfcpu.Read(context.Background(), bytes.NewReader(data), model.NewStatelessConfiguration())
		if err != nil {
			return
		}
		files++
		ours := openForLures(data)
		for number, entry := range theirs.Table {
			ref := *types.NewIndirectRef(number, 0)
			want, err := theirs.Dereference(ref)
			if entry.Free || err != nil || want == nil {
				continue
			}
			objects++
			if !slices.ContainsFunc(ours.Versions(ref, 0), func(v reader.Value) bool { return agrees(ours, v.Object, want) }) {
				t.Errorf("%s: object %d is %.200v, want %.200v", path, number, fmt.Sprint(ours.Resolve(ref)), want.String())
				return
			}
		}
	})
	t.Logf("compared %d objects in %d files", objects, files)
}

// agrees compares structure, names and references. TestQpdfChangesNothing covers strings and data.
func agrees(f *reader.File, got, want types.Object) bool {
	switch want := want.(type) {
	case types.StreamDict, types.ObjectStreamDict, types.XRefStreamDict:
		return f.Stream(got) != nil
	case types.Dict:
		dict := f.Dict(got)
		for key, value := range want {
			if !agrees(f, dict[key], value) {
				return false
			}
		}
		return dict != nil
	case types.Array:
		return slices.EqualFunc(f.Array(got), want, func(a, b types.Object) bool { return agrees(f, a, b) })
	case types.IndirectRef:
		ref, _ := got.(types.IndirectRef)
		return ref.ObjectNumber == want.ObjectNumber
	case types.Name:
		return got == want
	}
	return true
}

// summary holds what must survive a rewrite, which drops superseded objects.
func summary(d Document) []string {
	facts := append(ids(d), d.Links...)
	for _, a := range d.Attachments {
		facts = append(facts, fmt.Sprintf("%s of %d bytes", a.Name, len(a.Data)))
	}
	return facts
}

func qpdf(t *testing.T, data []byte, args ...string) (out []byte, ok bool) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.pdf")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("qpdf", append(args, "--warning-exit-0", "--no-warn", path, "-")...)
	if cmd.Err != nil {
		t.Fatal(cmd.Err)
	}
	out, err := cmd.Output()
	return out, err == nil
}

func TestQpdfChangesNothing(t *testing.T) {
	compared := 0
	eachOrdinaryPDF(t, "*", func(path string, data []byte) {
		plain, ok := qpdf(t, data, "--decrypt", "--object-streams=disable", "--stream-data=preserve")
		if !ok {
			return
		}
		compared++
		ours, theirs := readPDF(data, Options{}), readPDF(plain, Options{})
		seen := summary(ours)
		missed := slices.DeleteFunc(summary(theirs), func(fact string) bool { return slices.Contains(seen, fact) })
		if ours.Locked || len(missed) > 0 && len(ours.Links) < maxLinks || isDoubted(theirs) && !isDoubted(ours) {
			t.Errorf("%s: locked %v; only after qpdf: %q, doubts %q", path, ours.Locked, missed, theirs.Doubts)
		}
	})
	t.Logf("compared %d files", compared)
}

func TestEveryLockOfQpdfOpens(t *testing.T) {
	attack := pdftest.New().Script(packedAlert).Attach("a.exe", pdftest.Program())
	want := summary(readPDF(attack.Bytes(), Options{}))
	for _, scheme := range []string{"40", "128 --use-aes=n", "128 --force-V4", "128 --use-aes=y", "128 --use-aes=y --cleartext-metadata", "256 --force-R5", "256"} {
		for _, c := range []struct{ user, guess, layout string }{{"", "", "--linearize"}, {"grüße", "grüße", "--object-streams=generate"}, {"x", "owner", "--qdf"}} {
			args := append([]string{"--allow-weak-crypto", c.layout, "--encrypt", c.user, "owner"}, strings.Fields(scheme+" --")...)
			file, _ := qpdf(t, attack.Bytes(), args...)
			d := readPDF(file, Options{Passwords: func() []string { return []string{"wrong", c.guess} }})
			if !slices.Equal(summary(d), want) || d.Password != c.guess || d.Unread != "" {
				t.Errorf("%v: read %q with %q, unread %q", args, summary(d), d.Password, d.Unread)
			}
		}
	}
}

// BenchmarkOrdinaryPDFs times one-page pictures apart, since they cost many times as much.
func BenchmarkOrdinaryPDFs(b *testing.B) {
	var text, pictures [][]byte
	eachOrdinaryPDF(b, "*", func(_ string, data []byte) {
		doc := readPDF(data, Options{})
		if doc.Close(); doc.Letter.Picture && doc.Letter.Pages == 1 {
			pictures = append(pictures, data)
		} else {
			text = append(text, data)
		}
	})
	b.Run("text", func(b *testing.B) { benchmarkFiles(b, text) })
	b.Run("pictures", func(b *testing.B) { benchmarkFiles(b, pictures) })
}

// benchmarkFiles reports CPU time, which other work on the machine changes less than the clock.
func benchmarkFiles(b *testing.B, files [][]byte) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var times []time.Duration
	var total time.Duration
	for b.Loop() {
		for _, data := range files {
			start := threadTime()
			readPDF(data, Options{}).Close()
			times = append(times, threadTime()-start)
			total += times[len(times)-1]
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "µs/median")
	b.ReportMetric(float64(total.Microseconds())/float64(len(times)), "µs/mean")
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "µs/p99")
}
