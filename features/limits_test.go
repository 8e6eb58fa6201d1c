package features

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

func TestAPassedLimitNamesItsSetting(t *testing.T) {
	zeros := pdftest.Deflate(make([]byte, 4<<20))
	bomb := func(entries string, data []byte) []byte {
		return []byte(opening + scriptIn5 + stream(5, entries, string(data)) + closing)
	}
	for _, c := range []struct {
		setting string
		file    []byte
		options Options
	}{
		{"limits.objects", pdftest.Ordinary(), Options{MaxObjects: 3}},
		{"limits.objects", pdftest.New().Bytes(pdftest.Disguises()[0]), Options{MaxObjects: 4}},
		{"limits.nesting", pdftest.New().Catalog("/X %s", strings.Repeat("[", 70)+strings.Repeat("]", 70)).Bytes(), Options{}},
		{"limits.nesting", []byte(opening + scriptIn5 + "5 0 obj 5 0 R endobj" + closing), Options{}},
		{"limits.decoded_bytes", bomb("/Filter/Fl", zeros), Options{Budget: &allowance{1 << 20}}},
		{"limits.decoded_bytes", bomb("/Filter[/Fl/Fl]", pdftest.Deflate(zeros)), Options{Budget: &allowance{1 << 20}}},
		{"limits.decoded_bytes", bomb("/Filter/RL", []byte(strings.Repeat("\x81 ", 1<<14))), Options{Budget: &allowance{1 << 20}}},
	} {
		if d := readPDF(c.file, c.options); !strings.Contains(d.Unread, c.setting) || len(d.Columns) != len(Columns) {
			t.Errorf("unread = %q, want it to name %s", d.Unread, c.setting)
		}
	}
}

func longDocument() *pdftest.Document {
	d := pdftest.New()
	for i := range 4998 {
		d.AddPage().OnClick("<< /S /URI /URI (https://www.example.com/%d) >>", i)
	}
	d.AddPage().OnClick("<< /S /Launch /F (cmd.exe) >>")
	return d
}

func TestTheLastOf5000PagesIsRead(t *testing.T) {
	for _, file := range [][]byte{longDocument().Bytes(), longDocument().Bytes(pdftest.Disguises()[0])} {
		if d := readPDF(file, Options{}); d.Unread != "" || !slices.Contains(ids(d), "launch-program") {
			t.Errorf("unread %q, found %v", d.Unread, ids(d))
		}
	}
}

// tangles returns files with n repetitions of something that invites a reader
// to do n times n work.
func tangles(n int) map[string]string {
	repeat := func(text string) string { return strings.Repeat(text, n) }
	numbered := func(format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i+10)
		}
		return text.String()
	}
	shared := func(user, value string) string {
		return numbered("%d 0 obj <<"+user+">> endobj\n") + "5 0 obj " + value + " endobj"
	}
	return map[string]string{
		"open strings":          numbered("%d 0 obj (\n"),
		"open arrays":           numbered("%d 0 obj [\n"),
		"open streams":          numbered("%d 0 obj <<>> stream\n"),
		"open stored PDFs":      numbered("%d 0 obj <<>> stream\n%%PDF-"),
		"open matrices":         "5 0 obj <<" + repeat("/FontMatrix [ ") + ">>",
		"open trailers":         repeat("trailer <<("),
		"headers in a comment":  numbered("%d 0 obj <<>> %% "),
		"numbers in a comment":  numbered("%d 0 obj 1 %% "),
		"versions":              repeat(scriptIn5 + "5 0 obj (1) endobj\n"),
		"versions of a length":  repeat("6 0 obj <</Length 5 0 R>> stream\nendstream 5 0 obj 9 endobj\n"),
		"next loop":             numbered("%d 0 obj <</S/GoTo/Next 5 0 R/AA 1>> endobj\n") + "3 0 obj <</Next 5 0 R>> 5 0 obj [" + numbered("%d 0 R ") + "]",
		"shared events":         shared("/AA 5 0 R", "<<"+numbered("/K%d 1")+">>"),
		"shared files":          shared("/EF 5 0 R", "<<"+numbered("/K%d 1")+">>"),
		"shared script":         shared("/JS 5 0 R", "("+repeat("a = 1; ")+")"),
		"shared link":           shared("/S/URI/URI 5 0 R", "(https://example.com/"+repeat("abcdefgh")+")"),
		"shared base":           shared("/URI 5 0 R", "<</Base("+repeat("abcdefgh")+")>>"),
		"long base":             shared("/S/URI/URI(a)", "<</URI<</Base(https://example.com/"+repeat("abcdefgh")+")>>>>"),
		"shared form":           shared("/XFA 5 0 R", "["+repeat("(a)")+"]"),
		"shared name tree":      shared("/JavaScript 5 0 R", "<</Names["+repeat("(a)")+"]>>"),
		"shared matrix":         shared("/FontMatrix 5 0 R", "["+repeat("1 ")+"]"),
		"shared filters":        numbered("%d 0 obj <</First 0/Filter 5 0 R/Length 0>> stream\nendstream\n") + "5 0 obj [" + repeat("1 ") + "]",
		"shared attachment":     numbered("%d 0 obj <</F(%[1]d.xml)/EF<</F 5 0 R>>>> endobj\n") + stream(5, "", repeat("<a>text</a> ")),
		"overlapping members":   stream(4, fmt.Sprintf("/N %d/First %d", n, 4*n), repeat("9 0 ")+"["+repeat("1 ")+"]"),
		"entries on one object": scriptIn5 + repeat(" ") + "5 0 obj (1) endobj xref " + repeat("5 1 170 0 n "),
	}
}

// Quadratic work on these would run for minutes; BenchmarkTangles shows the rest.
func TestTangledFilesAreReadOrRefused(t *testing.T) {
	for name, body := range tangles(4000) {
		d := readPDF([]byte(opening+body+closing), Options{Budget: &allowance{4 << 20}})
		if len(d.Columns) != len(Columns) || len(d.Doubts) > maxDoubts || len(d.Links) > maxLinks || len(d.Attachments) > 1 {
			t.Errorf("%s: %d doubts, %d links, %d attachments", name, len(d.Doubts), len(d.Links), len(d.Attachments))
		}
	}
}

// BenchmarkTangles should show the same speed for both sizes.
func BenchmarkTangles(b *testing.B) {
	for _, n := range []int{10_000, 40_000} {
		for name, body := range tangles(n) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) { benchmarkRead(b, []byte(opening+body+closing)) })
		}
	}
}

func Benchmark5000Pages(b *testing.B) { benchmarkRead(b, longDocument().Bytes(pdftest.Disguises()[0])) }

func benchmarkRead(b *testing.B, file []byte) {
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		readPDF(file, Options{})
	}
}
