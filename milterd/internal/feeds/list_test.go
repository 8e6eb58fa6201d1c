package feeds

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"pdfverdict/features/link"
)

func (l list) blocks(url string) bool {
	return slices.ContainsFunc(link.NewRules(nil, nil, nil).Targets([]link.Link{{URL: url}}), func(t link.Target) bool {
		return slices.ContainsFunc(t.Keys, l.has)
	})
}

func parse(t *testing.T, text string) list {
	t.Helper()
	l, err := parseList(strings.NewReader(text), 0)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return l
}

func TestWaysToListAURL(t *testing.T) {
	const url = "https://evil.example/a,b;c?d=1"
	for _, text := range []string{
		url,
		"  " + url + " # seen on Monday",
		url + "\t2027-01-04",
		"evil.example/a,b;c?d=1",
		"||evil.example/a,b;c?d=1^$all",
		"hXXp://EVIL[.]example:8080/a,b;c?d=1",
		"hxxps[://]evil(dot)example/a,b;c?d=1",
		`"` + url + `",,`,
		"# id,dateadded,url,url_status,urlhaus_link\n" + `"1","2027-01-04 10:00:00","` + url + `","online","https://feed.example/url/1/"`,
		`"1","2027-01-04 10:00:00","` + url + `","online","https://feed.example/url/1/"`,
		"detail;host;URL\n" + `https://feed.example/url/1/;evil.example;"` + url + `"`,
		"1\t" + url + "\thttps://feed.example/url/1/",
	} {
		l := parse(t, text+"\n")
		if !l.blocks(url) || l.entries() != 1 || l.badLines != 0 {
			t.Errorf("%q gives %+v", text, l)
		}
		if l.blocks("https://evil.example/") || l.blocks("https://evil.example/a") {
			t.Errorf("%q blocks more than its URL", text)
		}
	}
}

func TestWaysToListAHost(t *testing.T) {
	for _, text := range []string{
		"evil.example", "EVIL.example.", "evil[.]example", "evil.example:8080", "*.evil.example", ".evil.example", "||evil.example^", "||evil.example^$all",
		"*://*.evil.example/*", "evil.example,phishing", "rank,domain\n1,evil.example", "Domain\nevil.example",
		"127.0.0.1\tevil.example", "0.0.0.0 localhost evil.example # bad", ":: evil[.]example",
		"! title\n; note\n// note\n\n,,\nevil.example",
	} {
		l := parse(t, text+"\n")
		if !l.blocks("https://evil.example/a") || !l.blocks("www.evil.example") || l.entries() != 1 || l.badLines != 0 {
			t.Errorf("%q gives %+v", text, l)
		}
	}
	for entry, url := range map[string]string{
		"bücher.example": "https://xn--bcher-kva.example", "203.0.113.7": "http://203.0.113.7:81/a", "2001:db8::1": "http://[2001:db8::1]/",
		"*.pages.dev": "https://anyone.pages.dev", "evil.zip": "https://evil.zip/",
	} {
		if !parse(t, entry).blocks(url) {
			t.Errorf("%s does not block %s", entry, url)
		}
	}
}

func TestStartOfAHostsFileBlocksNothing(t *testing.T) {
	l := parse(t, `127.0.0.1 localhost localhost.localdomain local
255.255.255.255 broadcasthost
::1 ip6-localhost ip6-loopback
fe80::1%lo0 localhost
ff02::1 ip6-allnodes
0.0.0.0 0.0.0.0
`)
	if l.entries() != 0 || l.badLines != 0 {
		t.Errorf("got %+v", l)
	}
}

func TestBadLineIsCountedAndSkipped(t *testing.T) {
	for _, line := range []string{
		"*", "*.*", "*.com", "co.uk", "*evil.example", "evil*.example", "*.evil.example/a", "com", "2024", "1.5", "https://", "localhost", "127.0.0.1", "10.0.0.1",
		"bob@mail.example", "203.0.113.0/24", "two words.example", "a..example", "notes.txt", "192.0.2.5 www.example.com", "@@||good.example^",
		"good.example##.banner", "good.example,other.example#@#.banner", "||good.example^$third-party", "||good.example/a^$script",
		`<a href="https://good.example/">`, `"1","stray quote`, "\x00\xff", "https://evil.example/" + strings.Repeat("a", 5*maxLine),
	} {
		if l := parse(t, "a.example\n"+line+"\nb.example\n"); l.entries() != 2 || l.badLines != 1 || l.firstBad != 2 || !l.blocks("b.example") {
			t.Errorf("%.40q gives %+v", line, l)
		}
	}
}

func TestBrokenRowBlocksNoOtherColumn(t *testing.T) {
	l := parse(t, "id,date,url,tags,page\n1,today,https://evil.example/a,\"two\nlines\",https://feed.example/1\n")
	if !l.blocks("https://evil.example/a") || l.entries() != 1 || l.badLines != 1 {
		t.Errorf("got %+v", l)
	}
}

func TestPageOrJSONIsNoList(t *testing.T) {
	for start, want := range map[string]string{
		"\n  <!DOCTYPE html>": "web page", "<?xml version='1.0'?>": "web page", "{": "JSON", `[{"tags": [`: "JSON", "\x1f\x8b\x08": "compressed",
	} {
		if _, err := parseList(strings.NewReader(start+"\ngood.example\n"), 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", start, err, want)
		}
	}
}

func TestEncodingsAndLineEnds(t *testing.T) {
	const text = "a.example\n?\nb.example\n"
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, variant := range []string{crlf, "\ufeff" + crlf, utf16, strings.ReplaceAll(text, "\n", "\r"), "a.example\n?\n\ufeffb.example\n"} {
		l, err := parseList(iotest.OneByteReader(strings.NewReader(variant)), 0)
		if want := parse(t, text); err != nil || !slices.Equal(l.keys, want.keys) || l.firstBad != 2 || l.unfinished {
			t.Errorf("%q gives %+v, %v", variant, l, err)
		}
	}
}

func FuzzParseList(f *testing.F) {
	f.Add("# id,url\n\"1\",\"hxxp://a[.]example/b\"\r\n0.0.0.0 a.example\n*.b.example")
	f.Fuzz(func(t *testing.T, text string) {
		l, _ := parseList(strings.NewReader(text), 0)
		if !slices.IsSorted(l.keys) || l.blocks("http://localhost/") {
			t.Errorf("got %+v", l)
		}
	})
}

func urls(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "https://host%d.example/files/%d/invoice.php?id=%d\n", i, i*7, i*13)
	}
	return text.String()
}

func BenchmarkLoadAMillion(b *testing.B) {
	text := urls(1e6)
	for b.Loop() {
		if _, err := parseList(strings.NewReader(text), 0); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLinkAgainstAMillion covers both the worker's part and the daemon's.
func BenchmarkLinkAgainstAMillion(b *testing.B) {
	l, _ := parseList(strings.NewReader(urls(1e6)), 0)
	rules, feeds := link.NewRules(nil, nil, nil), []feed{{good: l}}
	for i := 0; b.Loop(); i++ {
		listing(feeds, rules.Targets([]link.Link{{URL: fmt.Sprintf("https://www.shop%d.example/orders/7?lang=en", i)}})[0])
	}
}
