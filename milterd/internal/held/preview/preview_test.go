package preview

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/mime/mimetest"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Command {
		if err := Main(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	m.Run()
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// pdfWith has one page, which can draw the forms as X0, X1 and so on.
func pdfWith(content string, forms ...string) []byte {
	var names, objects string
	for i, form := range forms {
		names += fmt.Sprintf("/X%d %d 0 R", i, 6+i)
		objects += fmt.Sprintf("%d 0 obj<</Subtype/Form/BBox[0 0 600 800]/Resources 5 0 R/Length %d>>stream\n%s\nendstream endobj\n", 6+i, len(form), form)
	}
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources 5 0 R>>endobj
4 0 obj<</Length %d>>stream
%s
endstream endobj
5 0 obj<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<<%s>>>>endobj
%strailer<</Root 1 0 R>>
%%%%EOF
`, len(content), content, names, objects)
}

func letter(text string) []byte { return pdfWith("BT /F 30 Tf 50 700 Td (" + text + ") Tj ET") }

func darkPixels(t *testing.T, page cases.Page) (count int) {
	picture, err := png.Decode(bytes.NewReader(page.PNG))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if red, _, _, _ := picture.At(x, y).RGBA(); red < 0x8000 {
				count++
			}
		}
	}
	return count
}

// The steps share one child, which is slow to start.
func TestMaker(t *testing.T) {
	maker := &Maker{Time: 5 * time.Minute, Scan: scan.Settings{
		Parts: 100, Nesting: 8, PDFs: 100, Objects: 10000, DecodedBytes: 1 << 26, PasswordGuesses: 20,
	}}
	defer maker.Close()
	ctx := t.Context()
	preview := func(t *testing.T, text string, worst []byte, files ...mimetest.File) cases.Preview {
		p, err := maker.Make(ctx, mimetest.Message("Hello", text, files...), []string{fmt.Sprintf("%x", sha256.Sum256(worst))})
		if err != nil || len(p.Documents) == 0 {
			t.Fatalf("got %+v: %v", p, err)
		}
		return p
	}
	t.Run("the worst PDF comes first", func(t *testing.T) {
		other, worst := mimetest.PDF("terms.pdf", letter("Terms")), letter("Pay now")
		p := preview(t, "Dear Bob", worst, other, other, other, mimetest.PDF("bill.pdf", worst))
		d := p.Documents[0]
		if len(d.Pages) != 1 || darkPixels(t, d.Pages[0]) < 500 {
			t.Fatalf("the page was not drawn: %s", d.Note)
		}
		same(t, []any{p.Text, p.Others, d.Name, d.PageCount, d.Pages[0].Text}, []any{"Dear Bob", 1, "bill.pdf", 1, "Pay now"})
	})
	t.Run("the child is confined", func(t *testing.T) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", maker.child.cmd.Process.Pid))
		if !bytes.Contains(status, []byte("Seccomp:\t2")) || bytes.Contains(status, []byte("Uid:\t0\t")) {
			t.Errorf("it lacks %v:\n%s", maker.Lacking, status)
		}
	})
	t.Run("passwords are masked", func(t *testing.T) {
		printed := letter("Tulip7731")
		plain := preview(t, "", printed, mimetest.PDF("key.pdf", printed)).Documents[0].Pages[0]
		locked := pdftest.Sample{Build: func(*pdftest.Document) {}}.Bytes(pdftest.Locked("Tulip7731"))
		p := preview(t, "The password is Tulip7731", printed, mimetest.PDF("key.pdf", printed), mimetest.PDF("pay.pdf", locked))
		masked := p.Documents[0].Pages[0]
		same(t, []string{p.Text, masked.Text, p.Documents[1].Note}, []string{"The password is ***", "***", ""})
		if before, after := darkPixels(t, plain), darkPixels(t, masked); after < 3*before || after > 8*before {
			t.Errorf("%d dark pixels became %d, which is not one bar over the word", before, after)
		}
		if note := preview(t, "", nil, mimetest.PDF("pay.pdf", locked)).Documents[0].Note; !strings.Contains(note, "needs a password") {
			t.Errorf("a locked PDF has the note %q", note)
		}
	})
	t.Run("a damaged PDF gets a note", func(t *testing.T) {
		p := preview(t, "", nil, mimetest.PDF("bad.pdf", []byte("%PDF-1.4\n1 0 obj<</A 1>>endobj\n")), mimetest.PDF("good.pdf", letter("Fine")))
		if !strings.Contains(p.Documents[0].Note, "damaged") || len(p.Documents[1].Pages) != 1 {
			t.Errorf("got %+v", p.Documents)
		}
	})
	t.Run("an endless page is given up", func(t *testing.T) {
		maker.Time = 4 * time.Second
		endless := pdfWith(strings.Repeat("/X0 Do ", 300), strings.Repeat("0 0 m 600 9 l 9 800 l f ", 500))
		p, err := maker.Make(ctx, mimetest.Message("Hello", "Dear Bob", mimetest.PDF("slow.pdf", endless)), nil)
		if err != nil || !strings.Contains(fmt.Sprint(p), "takes too long") || maker.child != nil {
			t.Errorf("got %.500v: %v", fmt.Sprint(p), err)
		}
	})
}

func TestChecks(t *testing.T) {
	header := readHeader([]byte(`X-Spam-Status: No, score=1.2
Received: by mx1
Authentication-Results: MX1; spf=fail (x; dmarc=pass) smtp.mailfrom="a;dkim=pass"@x.example;
	dkim=none; dmarc=fail header.from=bank.example
Authentication-Results: mx1; dmarc=pass
Authentication-Results: spf=pass
Received-SPF: Pass (forged)
X-Spam-Flag: NO

X-Spam: text`))
	same(t, checksIn(header), []cases.Check{
		{Kind: "Spam filter", Result: "No, score=1.2", Local: true},
		{Kind: "SPF", Result: "fail for @x.example", Server: "mx1"},
		{Kind: "DKIM", Result: "none", Server: "mx1"},
		{Kind: "DMARC", Result: "fail for bank.example", Server: "mx1"},
		{Kind: "SPF", Result: "pass", Server: "an unnamed server"},
		{Kind: "SPF", Result: "pass"},
	})
}
