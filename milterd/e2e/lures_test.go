//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

// letterPost sends letters through Postfix, in mail that has no text.
type letterPost struct {
	t       *testing.T
	daemon  *rig.Daemon
	postfix *rig.Postfix
}

func newLetterPost(t *testing.T) letterPost {
	t.Parallel()
	daemon := rig.StartDaemon(t, "")
	return letterPost{t, daemon, rig.StartPostfix(t, daemon.Socket)}
}

func (p letterPost) send(name, from string, pdf []byte, wantHeld bool) {
	message := mimetest.Message("Notice", "", mimetest.PDF("notice.pdf", pdf))
	mail := rig.NewMail(bytes.Replace(message, []byte(mimetest.From), []byte(from), 1))
	mail.Recipients = []string{pdftest.Recipient}
	client := rig.Dial(p.postfix.Addr)
	defer client.Quit()
	receipt := client.Send(mail)
	if !receipt.Accepted() {
		p.t.Fatalf("%s: %+v", name, receipt)
	}
	if p.postfix.IsHeld(receipt.QueueID) != wantHeld {
		p.t.Errorf("%s: %s", name, p.daemon.AwaitLog("queue_id="+receipt.QueueID))
	}
}

// flattened returns the letter as one picture, which poppler draws. A button's link covers it all.
func flattened(t *testing.T, letter pdftest.Letter) *pdftest.Document {
	t.Helper()
	poppler := exec.Command("pdftoppm", "-png", "-r", "120", "-")
	poppler.Stdin = bytes.NewReader(letter.Document().Bytes())
	drawn, err := poppler.Output()
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(drawn))
	if err != nil {
		t.Fatal(err)
	}
	grey := image.NewGray(picture.Bounds())
	draw.Draw(grey, grey.Rect, picture, image.Point{}, draw.Src)
	document := pdftest.Empty()
	page := document.AddPage().Picture(grey, "0 0 612 792")
	if strings.Contains(letter.Text, "[") {
		page.Link("0 0 612 792", letter.URL)
	}
	return document
}

func withBlankPages(document *pdftest.Document) *pdftest.Document {
	for range 12 {
		document.AddPage()
	}
	return document
}

func TestLureLettersAreHeld(t *testing.T) {
	post := newLetterPost(t)
	for _, lure := range pdftest.LureLetters() {
		post.send(lure.Name, lure.From, lure.Document().Bytes(), true)
		post.send(lure.Name+", blank pages", lure.From, withBlankPages(lure.Document()).Bytes(), true)
		if to, _ := url.Parse(lure.URL); to.Host != "" {
			post.send(lure.Name+", from the link's host", "notice@"+to.Host, lure.Document().Bytes(), true)
		}
		for _, disguise := range pdftest.Disguises() {
			post.send(lure.Name+", "+disguise.Name, lure.From, lure.Document().Bytes(disguise), true)
		}
	}
}

func TestLuresThatArePicturesAreHeld(t *testing.T) {
	post, disguises := newLetterPost(t), pdftest.Disguises()
	for i, lure := range pdftest.LureLetters() {
		picture := flattened(t, lure)
		post.send(lure.Name, lure.From, picture.Bytes(), true)
		// OCR is slow, so the lures share the disguises among them.
		for k := i; k < len(disguises); k += len(pdftest.LureLetters()) {
			post.send(lure.Name+", "+disguises[k].Name, lure.From, picture.Bytes(disguises[k]), true)
		}
		post.send(lure.Name+", blank pages", lure.From, withBlankPages(picture).Bytes(), true)
	}
}

func TestHonestLettersAreDeliveredAsTextAndAsPictures(t *testing.T) {
	post := newLetterPost(t)
	for _, honest := range pdftest.HonestLetters() {
		post.send(honest.Name, honest.From, honest.Document().Bytes(), false)
		post.send(honest.Name+", as a picture", honest.From, flattened(t, honest).Bytes(), false)
	}
}
