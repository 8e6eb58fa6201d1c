//go:build e2e

package review

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

var screenshots = flag.String("screenshots", "", "write a picture of each page to this folder")

type css = chromedp.CSS

type browser struct {
	t   *testing.T
	ctx context.Context
	url string
}

// startBrowser opens the login page, which is served with TLS and under a path, as a proxy would.
func startBrowser(t *testing.T, v *visitor) browser {
	server := httptest.NewTLSServer(http.StripPrefix("/mail", v.site))
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.NoSandbox, chromedp.IgnoreCertErrors,
		chromedp.WSURLReadTimeout(3*time.Minute), chromedp.Flag("disable-back-forward-cache", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := browser{t, ctx, server.URL + "/mail/"}
	b.open("Log in", chromedp.Navigate(b.url))
	return b
}

func (b browser) logIn(text string) {
	b.t.Helper()
	b.open(text, chromedp.SendKeys(css("[name=name]"), "ann"), chromedp.SendKeys(css("[name=password]"), password+"\r"))
}

func ask[T any](b browser, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

// open takes steps that end on a new page, which must have the text.
func (b browser) open(text string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
	if got := ask(b, chromedp.Evaluate[string]("document.body.innerText")); !strings.Contains(got, text) {
		b.t.Fatalf("no %q in:\n%s", text, got)
	}
}

// inspect checks that the page fits a phone and a desktop.
func (b browser) inspect(name string) {
	b.t.Helper()
	for _, width := range []int64{360, 1100} {
		ask(b, chromedp.EmulateViewport(width, 600))
		if over := ask(b, chromedp.Evaluate[int]("document.documentElement.scrollWidth - innerWidth")); over > 0 {
			b.t.Errorf("at %d pixels, the %s page is %d too wide", width, name, over)
		}
		if *screenshots != "" {
			path := filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, width))
			if err := os.WriteFile(path, ask(b, chromedp.FullScreenshot(100)), 0o644); err != nil {
				b.t.Fatal(err)
			}
		}
	}
}

func holdExamples(t *testing.T, store *cases.Store) (held []cases.Case) {
	for i, example := range []struct {
		subject, sender, reason string
		verdict                 policy.Verdict
	}{
		{"Timesheet for week 14", "hr@agency.example.net", "timesheet.pdf: the model is in doubt", policy.Uncertain},
		{"Scans from the site visit", "copier@example.com", "scans.pdf: reading took more than limits.scan_time", policy.Unscanned},
		{"Your parcel is waiting", "noreply@delivery.example.org", "label.pdf: payload-program", policy.Malicious},
		{"Invoice 2291, due in 14 days", "billing@supplier.example.org", "invoice.pdf: script-on-open", policy.Uncertain},
	} {
		m := casetest.Message(fmt.Sprintf("4F2A81C0D%d", i))
		m.Subject, m.Envelope.Sender, m.Report.Reason, m.Report.Verdict = example.subject, example.sender, example.reason, example.verdict
		pdf := &m.Report.PDFs[0]
		pdf.Name, pdf.Reason, _ = strings.Cut(example.reason, ": ")
		if pdf.Verdict = example.verdict; !strings.Contains(pdf.Reason, " ") {
			pdf.Findings[0].ID = pdf.Reason
		}
		m.Host, m.HeldAt = fmt.Sprintf("mx%d.example.com", i%2+1), time.Now().Add(-time.Duration(50/(1+i*i*i))*time.Hour)
		held = append(held, casetest.Hold(t, store, m))
	}
	return held
}

func examplePreview(t *testing.T) cases.Preview {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewAlpha(image.Rect(0, 0, 827, 1170))); err != nil {
		t.Fatal(err)
	}
	page := cases.Page{PNG: picture.Bytes(), Text: "Invoice 2291"}
	return cases.Preview{
		From: "Supplier Ltd <billing@supplier.example.org>", Text: "Dear Bob,\nour invoice is attached.",
		Checks: []cases.Check{{Kind: "DKIM", Result: "pass for supplier.example.org", Server: "mx1"}, {Kind: "Spam filter", Result: "No, score=0.4"}},
		Documents: []cases.Document{
			{Name: "invoice.pdf", PageCount: 3, Pages: []cases.Page{page, page}}, {Name: "terms.pdf", Note: "This PDF cannot be drawn: it takes too long."},
		},
	}
}

func TestInChromium(t *testing.T) {
	v := loggedIn(t)
	held := holdExamples(t, v.store)
	v.grant(cases.Rights{View: true})
	v.prepare(held[3], examplePreview(t))
	b := startBrowser(t, v)
	b.inspect("login")
	b.logIn("4 waiting")
	b.inspect("list")

	b.open("Invoice 2291", chromedp.SendKeys(css("[name=q]"), "SUPPLIER\r"))
	b.open("hxxps", chromedp.Click(css(".what a")))
	if ask(b, chromedp.Evaluate[int](`document.querySelector(".sheets img").naturalWidth`)) == 0 {
		t.Error("the page's picture is not shown")
	}
	b.inspect("case")
	b.open("1 message will be released", chromedp.Click(css("[value=release]")))
	v.wantStatus(held[3], "release pending")

	b.inspect("outcome")
	b.open("Timesheet", chromedp.SetValue(css("[name=q]"), "bob"), chromedp.SetValue(css("[name=host]"), "mx1.example.com"), chromedp.Click(css("[role=search] button")))
	b.open("Delete 2 messages?", chromedp.Click(css("#all")), chromedp.Click(css("[value=delete]")))
	b.inspect("confirm")
	b.open("Timesheet", chromedp.Click(css("#cancel")))
	b.open("Delete 2 messages?", chromedp.Click(css("[value=delete]")))
	b.open("2 messages will be deleted", chromedp.Click(css("#yes")))
	for i, want := range []string{"delete pending", "held", "delete pending"} {
		v.wantStatus(held[i], want)
	}

	hostile := casetest.Message("BBBBBB")
	hostile.Subject = "<script>document.title='run'</script>" + strings.Repeat("W", 400)
	hostile.Envelope.Sender, hostile.Report.Reason, hostile.Report.PDFs[0].Name = hostile.Subject, hostile.Subject, hostile.Subject
	casetest.Hold(t, v.store, hostile)
	b.open("<script>", chromedp.Navigate(b.url))
	b.inspect("hostile-list")
	b.open("<script>", chromedp.Click(css(".what a")))
	b.inspect("hostile-case")
	const inject = `document.body.append(Object.assign(document.createElement("script"), {text: "document.title = 'run'"})); document.title`
	if ask(b, chromedp.Evaluate[string](inject)) == "run" {
		t.Error("the content policy lets an inline script run")
	}
	b.open("no such case", chromedp.Navigate(b.url+"case?id=1"))
	b.inspect("problem")
	b.open("Log in", chromedp.Click(css("header button")))
}

// Without its back/forward cache, a browser loads the list anew and restores the ticks.
func TestTicksDoNotMoveAfterBack(t *testing.T) {
	v := loggedIn(t)
	held := holdExamples(t, v.store)
	b := startBrowser(t, v)
	b.logIn("4 waiting")
	chosen := fmt.Sprint(tickPrefix, held[2].ID)
	b.open("History", chromedp.Click(css("[name="+chosen+"]")), chromedp.Click(css(".what a")))
	v.hold("HONEST")
	b.open("5 waiting", chromedp.Evaluate[chromedp.Void]("history.back()"))
	ticks := ask(b, chromedp.Evaluate[string](`[...document.querySelectorAll(".pick :checked")].map(box => box.name).join()`))
	if ticks != "" && ticks != chosen {
		t.Errorf("%s was ticked, and now %s is", chosen, ticks)
	}
}

func TestALongListInChromium(t *testing.T) {
	v := loggedIn(t)
	casetest.Fill(t, v.store, 70)
	b := startBrowser(t, v)
	b.logIn("70 waiting")
	// Focus moves up the list, as with Shift+Tab.
	const hidden = `[...document.querySelectorAll(".cases input, .cases a")].reverse().filter(item => {
		item.focus();
		return item.getBoundingClientRect().top < document.querySelector(".bar").getBoundingClientRect().bottom;
	}).length`
	const cutOff = `[...document.querySelectorAll(".what .quiet")].filter(line => line.scrollWidth > line.clientWidth).length`
	for _, width := range []int64{360, 1100} {
		ask(b, chromedp.EmulateViewport(width, 600))
		if under, cut := ask(b, chromedp.Evaluate[int](hidden)), ask(b, chromedp.Evaluate[int](cutOff)); under+cut > 0 {
			t.Errorf("at %d pixels, the focus is under the bar %d times, and %d recipients are cut off", width, under, cut)
		}
	}
	b.open("Release 70 messages?", chromedp.Click(css("#every")), chromedp.Click(css("[value=release]")))
	b.open("70 waiting", chromedp.Click(css("#cancel")))
	b.inspect("campaign")
	b.open("Release 70 messages?", chromedp.Click(css("[value=release]")))
	b.open("70 messages will be released", chromedp.Click(css("#yes")))
}

func TestARecipientsLinkInChromium(t *testing.T) {
	v := loggedIn(t)
	v.server.SelfRelease = true
	c := holdExamples(t, v.store)[3]
	b := startBrowser(t, v)
	link := b.url + "request?" + v.ticket(c, time.Hour)
	b.open("Deliver it now", chromedp.Navigate(link))
	b.inspect("request")
	b.open("You have asked", chromedp.SendKeys(css("[name=note]"), "We ordered this."), chromedp.Click(css("[value=ask]")))

	// The operator follows the link in an alert.
	b.open("Log in", chromedp.Navigate(fmt.Sprint(b.url, "case?id=", c.ID)))
	b.logIn("We ordered this.")
	b.open("release requested", chromedp.Click(css("#back")))
	b.inspect("requested")
	b.open("Deliver it now", chromedp.Navigate(link))
	b.open("is released", chromedp.Click(css("[value=release]")))
	v.wantStatus(c, "release pending")
}

func TestReportInChromium(t *testing.T) {
	v := loggedIn(t)
	b := startBrowser(t, v)
	b.logIn("Nothing is waiting")
	b.open("No mail has been counted", chromedp.Click(css("[href=report]")))
	b.inspect("report-empty")
	fillMonth(t, v.store, 150)
	b.open("Commonest reasons", chromedp.Click(css("[href=report]")))
	if fill := ask(b, chromedp.Evaluate[string](`getComputedStyle(document.querySelector("rect.ink-malicious")).fill`)); fill != "rgb(198, 47, 38)" {
		t.Errorf("a column is filled with %s", fill)
	}
	b.inspect("report")
	b.open("Mark benign", chromedp.Navigate(b.url+"?state=monitored"))
	b.inspect("monitored")
}
