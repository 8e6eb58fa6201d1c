package scan

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/features"
	"pdfverdict/features/finding"
	"pdfverdict/features/pdftest"
	mt "pdfverdict/mime/mimetest"
)

var defaults = Settings{Parts: 100000, Nesting: 64, PDFs: 2000, Objects: 2000000, DecodedBytes: 256 << 20, UnpackedBytes: 1 << 30, PasswordGuesses: 40}

func named(name string, data []byte) mt.File { return mt.File{Name: name, Data: data} }

func mail(text string, files ...mt.File) Input {
	return Input{Data: mt.Message("Files", text, files...), Message: true}
}

func holding(name string, data []byte) []byte { return pdftest.New().Attach(name, data).Bytes() }

func places(r Result) (all []string) {
	for _, p := range r.PDFs {
		all = append(all, strings.Join(append(slices.Clone(p.Inside), p.Name), "/"))
	}
	return all
}

func isAlarming(p PDF) bool {
	return slices.ContainsFunc(p.Findings, func(f finding.Finding) bool { return f.Severity != finding.Note })
}

// losses returns every reason why something was not read.
func losses(r Result) string {
	all := slices.Concat(r.Unread, r.Locked)
	for _, p := range r.PDFs {
		all = append(all, p.Unread)
	}
	return strings.Join(all, "")
}

func TestPDFInZipInPDF(t *testing.T) {
	bad := pdftest.PackedScript()
	got := New(defaults).Scan(mail("", named("outer.pdf", holding("a.zip", mt.Zip(named("inner.pdf", bad))))))
	if diff := cmp.Diff([]string{"outer.pdf", "outer.pdf/a.zip/inner.pdf"}, places(got)); diff != "" || losses(got) != "" {
		t.Fatal(diff, losses(got))
	}
	inner := got.PDFs[1]
	if !isAlarming(inner) || inner.Size != len(bad) || inner.SHA256 != fmt.Sprintf("%x", sha256.Sum256(bad)) || len(inner.Columns) != len(features.Columns) {
		t.Errorf("got %+v", inner)
	}
}

func TestEmbeddedArchivesCountAgainstTheirPDF(t *testing.T) {
	notes, program := named("notes.txt", []byte("Notes")), named("run.exe", append([]byte("MZ"), make([]byte, 9000)...))
	for name, c := range map[string]struct {
		file            mt.File
		alarms, doubted bool
	}{
		"harmless":          {named("a.zip", mt.Zip(notes, named("b.pdf", pdftest.Ordinary()))), false, false},
		"program":           {named("a.zip", mt.Zip(notes, program)), true, false},
		"nested program":    {named("a.tgz", mt.Gzip(mt.Tar(named("b.7z", mt.SevenZip(program))))), true, false},
		"program in a mail": {named("a.eml", mt.Message("s", "t", program)), true, false},
		"locked program":    {named("a.zip", mt.LockedZip("unknown", program)), true, true},
		"locked":            {named("a.7z", mt.LockedSevenZip("unknown", false, notes)), false, true},
		"damaged":           {named("a.7z", mt.SevenZip(notes)[:50]), false, true},
	} {
		t.Run(name, func(t *testing.T) {
			host := New(defaults).Scan(mail("", named("a.pdf", holding(c.file.Name, c.file.Data)))).PDFs[0]
			if isAlarming(host) != c.alarms || len(host.Doubts) > 0 != c.doubted {
				t.Errorf("findings %v, doubts %q", host.Findings, host.Doubts)
			}
		})
	}
}

func TestFilesAreToldByContent(t *testing.T) {
	pdf := pdftest.Ordinary()
	for _, c := range []struct {
		in     Input
		want   []string
		unread bool
	}{
		{Input{Name: "a.txt", Data: pdf}, []string{"a.txt"}, false},
		{Input{Name: "1234", Data: mail("", named("a.pdf", pdf)).Data}, []string{"a.pdf"}, false},
		{Input{Name: "a", Data: mt.Zip(named("b", pdf))}, []string{"a/b"}, false},
		{Input{Name: "a.txt", Data: []byte("Hello")}, nil, false},
		{Input{Name: "a.pdf", Data: []byte("Hello")}, []string{"a.pdf"}, true},
		{Input{Name: "a.pdf"}, []string{"a.pdf"}, true},
	} {
		got := New(defaults).Scan(c.in)
		if !slices.Equal(places(got), c.want) || losses(got) != "" != c.unread {
			t.Errorf("%s: found %q, lost %q", c.in.Name, places(got), losses(got))
		}
	}
}

func TestLimitsSpanArchivesAndPDFs(t *testing.T) {
	deep := pdftest.Ordinary()
	for range 6 {
		deep = holding("a.zip", mt.Zip(named("a.pdf", deep)))
	}
	large := holding("a.txt", bytes.Repeat([]byte("text "), 200000))
	zipped := named("a.zip", mt.Zip(named("a.pdf", append(pdftest.Ordinary(), make([]byte, 1<<20)...))))
	for setting, c := range map[string]struct {
		lower func(*Settings)
		in    Input
	}{
		"limits.nesting":       {func(s *Settings) { s.Nesting = 10 }, mail("", named("a.pdf", deep))},
		"limits.pdfs":          {func(s *Settings) { s.PDFs = 6 }, mail("", named("a.pdf", deep))},
		"limits.parts":         {func(s *Settings) { s.Parts = 10 }, mail("", named("a.pdf", deep))},
		"limits.objects":       {func(s *Settings) { s.Objects = 2 }, mail("", named("a.pdf", deep))},
		"limits.decoded_bytes": {func(s *Settings) { s.DecodedBytes = 1500000 }, mail("", zipped, named("b.pdf", large), zipped)},
	} {
		settings := defaults
		if got := losses(New(settings).Scan(c.in)); got != "" {
			t.Errorf("%s: lost %q by default", setting, got)
		}
		c.lower(&settings)
		if got := losses(New(settings).Scan(c.in)); !strings.Contains(got, setting) {
			t.Errorf("%s: lost %q", setting, got)
		}
	}
}

func TestRecipients(t *testing.T) {
	s := New(defaults)
	var got []string
	s.read = func(_ []byte, o features.Options) features.Document {
		got = o.Recipients
		return features.Document{}
	}
	in := mail("", named("a.pdf", pdftest.Ordinary()))
	if s.Scan(in); !slices.Equal(got, []string{mt.To}) {
		t.Errorf("without an envelope: %q", got)
	}
	in.Recipients = []string{"bcc@example.com"}
	if s.Scan(in); !slices.Equal(got, in.Recipients) {
		t.Errorf("with an envelope: %q", got)
	}
}

func TestPanicCostsOnePDF(t *testing.T) {
	s := New(defaults)
	s.read = func(data []byte, o features.Options) features.Document {
		if bytes.Equal(data, pdftest.Ordinary()) {
			panic("a slip")
		}
		return features.Read(data, o)
	}
	got := s.Scan(mail("", named("a.pdf", pdftest.Ordinary()), named("b.pdf", pdftest.PackedScript())))
	if len(got.PDFs) != 2 || !strings.Contains(got.PDFs[0].Unread, "a slip") || !isAlarming(got.PDFs[1]) {
		t.Errorf("got %+v", got)
	}
}

func TestPasswordsAreMasked(t *testing.T) {
	const ofZip, ofPDF = "Zx81", "Zx81-long"
	s := New(defaults)
	s.read = func(_ []byte, o features.Options) features.Document {
		if !slices.Contains(o.Passwords(), ofPDF) {
			t.Errorf("candidates %q", o.Passwords())
		}
		return features.Document{
			Password: ofPDF, Unread: ofPDF, Links: []string{ofPDF}, Doubts: []string{ofPDF},
			Findings: []finding.Finding{{Detail: ofPDF, Excerpt: ofZip}},
		}
	}
	got := s.Scan(mail("Password: Zx81 and then Zx81-long",
		named("Zx81.zip", mt.AESZip(ofZip, named("Zx81.pdf", pdftest.Ordinary()))),
		named("Zx81.rar", mt.LockedRAR("other", false, named("a.pdf", []byte("x")), named("b", []byte("x"))))))
	if !slices.Equal(got.Passwords, []string{ofPDF, ofZip}) || len(got.PDFs) != 1 || len(got.Locked) != 1 || len(got.Skipped) != 1 {
		t.Fatalf("got %+v", got)
	}
	got.Passwords = nil
	if text := fmt.Sprint(got); strings.Contains(text, ofZip) || strings.Contains(text, "long") {
		t.Errorf("not masked: %s", text)
	}
}

func TestResultOutlivesItsInput(t *testing.T) {
	s := New(defaults)
	in := mail("", named("a.pdf", holding("b.pdf", pdftest.PackedScript())))
	got := s.Scan(in)
	want := fmt.Sprint(got)
	clear(in.Data)
	s.Scan(mail("", named("c.pdf", pdftest.Ordinary())))
	if fmt.Sprint(got) != want {
		t.Errorf("the result changed from %s to %v", want, got)
	}
}
