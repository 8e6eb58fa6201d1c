package mime_test

import (
	"strings"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

func TestCoverSender(t *testing.T) {
	for field, want := range map[string][2]string{
		`Ann Lee <Ann@Example.org>`:                    {"Ann Lee", "ann@example.org"},
		`=?koi8-r?b?896j1A==?= <a@example.org>`:        {"Счёт", "a@example.org"},
		`"=?utf-8?q?Caf=C3=A9?=" <a@example.org>`:      {"Café", "a@example.org"},
		`Lee, Ann <a@example.org>`:                     {"Lee, Ann", "a@example.org"},
		`help@bank.example <a@example.org>`:            {"help@bank.example", "a@example.org"},
		`"Bank <help@bank.example>" <a@example.org> x`: {"Bank <help@bank.example>", "a@example.org"},
		`Billing a@example.org`:                        {"Billing", "a@example.org"},
		`Billing <>`:                                   {"Billing", ""},
	} {
		got := mime.ReadCover([]byte("stray line\r\nFrom: " + field + "\r\n\r\n"))
		if got.FromName != want[0] || got.From != want[1] {
			t.Errorf("%s gives %q and %q, want %q", field, got.FromName, got.From, want)
		}
	}
}

func TestCoverDMARC(t *testing.T) {
	for results, want := range map[string]bool{
		"mx.example; spf=pass;\r\n DMARC=fail (p=none)":                    true,
		"a.example; dmarc=pass\r\nAuthentication-Results: b; dmarc = fail": true,
		"mx.example; dmarc=pass (was dmarc=fail)":                          false,
	} {
		if got := mime.ReadCover([]byte("Authentication-Results: " + results + "\r\n\r\n")); got.FailsDMARC != want {
			t.Errorf("%q gives %v", results, got.FailsDMARC)
		}
	}
}

func TestCoverWords(t *testing.T) {
	plain := mt.Part("Content-Type: text/plain\nContent-Transfer-Encoding: quoted-printable", []byte("See the in=\r\nvoice --"))
	html := mt.Part("Content-Type: text/html\nContent-Transfer-Encoding: base64", mt.Base64([]byte("<style>p {a: b}</style><p class=x>See&nbsp;the <b>new</b> invoice</p>")))
	notes := mt.Attachment(mt.File{Name: "a.txt", Type: "text/plain", Data: []byte("not counted")})
	for want, body := range map[int][]byte{
		0:  mt.Multipart("mixed", notes, mt.Forwarded(mt.Message("s", "not counted"))),
		3:  plain,
		4:  mt.Multipart("mixed", mt.Multipart("alternative", plain, html), notes),
		7:  mt.Multipart("mixed", plain, notes, html),
		20: mt.Part("X: y", []byte(strings.Repeat("word ", 500))),
	} {
		if got := mime.ReadCover(mt.Envelop("Grüße", body)); got.Words != want || got.Subject != "Grüße" {
			t.Errorf("got %+v, want %d words", got, want)
		}
	}
}

func BenchmarkReadCover(b *testing.B) {
	message := mt.Message("Invoice", strings.Repeat("Please find the invoice attached.\n", 10), mt.PDF("a.pdf", noise(100<<10)))
	for b.Loop() {
		mime.ReadCover(message)
	}
}
