package clamd

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/clamd/clamdtest"
	"pdfverdict/milterd/internal/dkim/dkimtest"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/sample"
	"pdfverdict/mime/mimetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const (
	accepted  = "stream: OK\x00"
	malicious = "stream: PDFVerdict.Malicious.link-blocked FOUND\x00"
	blocking  = "links.blocked = ['blocked.example']\n"
)

var blockedPDF = func() []byte {
	document := pdftest.New()
	document.Page().Annotate("<< /Subtype /Link /Rect [0 0 99 99] /A << /S /URI /URI (https://blocked.example/) >> >>")
	return document.Bytes()
}()

func startEngine(t *testing.T, settings string) *intaketest.Server {
	e := enginetest.New(t, blocking+settings)
	return start(t, intake.Settings{Judge: e.JudgeOrDefer, JudgeUnread: e.JudgeUnread, Limits: e.Config.Limits})
}

func mailed(files ...mimetest.File) []byte { return mimetest.Message("Invoice", "Attached.", files...) }

func TestEveryFormThatClientsSend(t *testing.T) {
	server := startEngine(t, "")
	for pdf, want := range map[string]string{string(pdftest.Ordinary()): accepted, string(blockedPDF): malicious} {
		file := mimetest.PDF("x FOUND.pdf", []byte(pdf))
		message := mailed(file)
		for name, data := range map[string][]byte{
			"message":             message,
			"line feeds":          bytes.ReplaceAll(message, []byte("\r\n"), []byte("\n")),
			"Exim's mbox":         slices.Concat([]byte("From a@example.org Mon Jan 04 10:00:00 2027\n"), message),
			"posing as a PDF":     slices.Concat([]byte("%PDF-1.4: x\r\n"), message),
			"long header":         slices.Concat(bytes.Repeat([]byte("Filler: x\r\n"), 10_000), message),
			"over a piece":        mailed(mimetest.File{Name: "notes.bin", Type: "application/octet-stream", Data: make([]byte, 3*maxPiece)}, file),
			"bare PDF":            file.Data,
			"posing as a message": slices.Concat([]byte("Note: x\n"), file.Data),
			"bare archive":        mimetest.Zip(file),
			"colon in a tar":      mimetest.Tar(mimetest.PDF("a:b.pdf", file.Data)),
		} {
			t.Run(name, func(t *testing.T) { wantReply(t, server, clamdtest.Stream(data), want) })
		}
	}
}

func TestALureCannotVouchForItsLinkInTheHeader(t *testing.T) {
	const held = "stream: PDFVerdict.Uncertain.lure-brand FOUND\x00"
	server, lure := startEngine(t, ""), mailed(mimetest.PDF("a.pdf", sample.Lure()))
	for _, field := range []string{"Cc", "To", "Delivered-To"} {
		wantReply(t, server, clamdtest.Stream(slices.Concat([]byte(field+": info@bakery.example\r\n"), lure)), held)
	}
	wantReply(t, startEngine(t, "links.trusted = ['bakery.example']"), clamdtest.Stream(lure), accepted)
}

func TestActionsAndExceptionsDecideWhatIsFound(t *testing.T) {
	locked := mimetest.File{Name: "a.zip", Data: mimetest.AESZip("not in the mail", mimetest.PDF("a.pdf", pdftest.Ordinary()))}
	blocked := mimetest.PDF("a.pdf", blockedPDF)
	exempt := fmt.Sprintf("[[exceptions]]\nsha256 = ['%x']", sha256.Sum256(blockedPDF))
	const encrypted = "stream: PDFVerdict.Encrypted.encrypted FOUND\x00"
	for name, c := range map[string]struct {
		settings string
		message  []byte
		want     string
	}{
		"accepted by default": {"", mailed(locked), accepted},
		"held":                {"actions.encrypted = 'quarantine'", mailed(locked), encrypted},
		"deferred":            {"actions.malicious = 'tempfail'", mailed(blocked), malicious},
		"too large":           {"limits.message_size = '1 KiB'", make([]byte, 2*maxPiece), "stream: PDFVerdict.Unscanned.limits.message_size FOUND\x00"},
		"exempt":              {exempt, mailed(blocked), accepted},
		"exempt, and another": {"actions.encrypted = 'quarantine'\n" + exempt, mailed(blocked, locked), encrypted},
		"needs an envelope":   {"[[exceptions]]\nrecipients = ['" + mimetest.To + "']", mailed(blocked), malicious},
	} {
		t.Run(name, func(t *testing.T) { wantReply(t, startEngine(t, c.settings), clamdtest.Stream(c.message), c.want) })
	}
}

func TestMailThatMayBeExemptIsDeferredWhileDNSFails(t *testing.T) {
	dns := dkimtest.Start(t)
	server := startEngine(t, fmt.Sprintf("dkim = {resolver = %q, time = '1m'}\nexceptions = [{signed_by = ['partner.example']}]", dns.Address))
	signedBy := func(domain string) string {
		return clamdtest.Stream(dns.Sign(enginetest.MailFrom("ann@"+domain, blockedPDF), domain, "relaxed"))
	}
	wantReply(t, server, signedBy("partner.example"), accepted)
	dns.Become(dkimtest.Failing)
	wantReply(t, server, signedBy("stranger.example"), malicious)
	wantFailure(t, server, signedBy("partner.example"))
	server.AwaitLog("DNS gave no answer")
}

func TestTheLogNamesTheMessage(t *testing.T) {
	server := start(t, intaketest.Passing())
	wantReply(t, server, clamdtest.Stream([]byte("From a@example.org\nMessage-Id: <1@example.org>\n\nHello\n")), accepted)
	server.AwaitLog("via=clamd message_id=<1@example.org> size=")
}
