//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/clamd/clamdtest"
	"pdfverdict/mime/mimetest"
)

// startRspamd replaces each old text in the snippet that we ship with a new
// one, and installs it as its first lines say.
func startRspamd(t *testing.T, clamd string, oldNew ...string) *rig.Rspamd {
	t.Helper()
	shipped, err := os.ReadFile("../../systemd/clients/rspamd.conf")
	rig.Check(t, err)
	snippet := strings.NewReplacer(append(oldNew, "127.0.0.1:7374", clamd)...).Replace(string(shipped))
	lines := func(pattern string) string {
		return strings.Join(regexp.MustCompile(pattern).FindAllString(snippet, -1), "")
	}
	return rig.StartRspamd(t, map[string]string{
		"local.d/pdfverdict.conf": snippet,
		"rspamd.conf.local":       lines(`\.include.*\n`),
		"local.d/options.inc":     lines(`\w+_timeout = .*\n`),
		"local.d/antivirus.conf":  "enabled = false;\n", // as in docker-mailserver
	})
}

func listeningOn(clamd string) string { return fmt.Sprintf("clamd.listen = 'inet:%s'\n", clamd) }

// wantResult checks the action, and that symbol is our only one.
func wantResult(t *testing.T, result rig.RspamdResult, symbol, action string) {
	t.Helper()
	var ours []string
	for name := range result.Symbols {
		if strings.HasPrefix(name, "PDFVERDICT_") {
			ours = append(ours, name)
		}
	}
	if strings.Join(ours, " ") != symbol || result.Action != action {
		t.Errorf("got %+v, want %q and %s", result, symbol, action)
	}
	if action == "add header" && result.Score != 0 {
		t.Errorf("a doubt scores %g", result.Score)
	}
}

func TestRspamdMakesASymbolOfEachStoppedVerdict(t *testing.T) {
	t.Parallel()
	clamd := rig.Address(t)
	daemon := rig.StartDaemon(t, listeningOn(clamd)+"actions.encrypted = 'quarantine'\nlimits.pdfs = 1")
	rspamd := startRspamd(t, clamd)

	invoice := mimetest.PDF("invoice.pdf", pdftest.Ordinary())
	locked := mimetest.File{Name: "a.zip", Data: mimetest.AESZip("not in the mail", invoice)}
	filler := mimetest.File{Name: "film.bin", Data: make([]byte, 24<<20)} // past the max_size of rspamd's examples
	malicious, uncertain := maliciousMail(), pdfMail(uncertainPDF(t))
	for _, c := range []struct {
		message        []byte
		symbol, action string
	}{
		{textMail().Data, "", "no action"},
		{cleanMail().Data, "", "no action"},
		{malicious.Data, "PDFVERDICT_MALICIOUS", "reject"},
		{mimetest.Message("Large", "", filler, mimetest.PDF("a.pdf", pdftest.PackedScript())), "PDFVERDICT_MALICIOUS", "reject"},
		{uncertain.Data, "PDFVERDICT_UNCERTAIN", "add header"},
		{mimetest.Message("Two", "", invoice, mimetest.PDF("b.pdf", pdftest.New().Bytes())), "PDFVERDICT_UNSCANNED", "add header"},
		{mimetest.Message("Locked", "", locked), "PDFVERDICT_ENCRYPTED", "add header"},
	} {
		wantResult(t, rspamd.Scan(c.message), c.symbol, c.action)
	}
	daemon.AwaitLog("via=clamd message_id=" + malicious.ID)

	postfix := rig.StartPostfix(t, rspamd.Socket)
	wantRefused(t, postfix.Send(malicious), 554, "an attachment looks malicious")
	if header := postfix.Deliver(uncertain).Header(); header.Get("X-Spam") != "Yes" {
		t.Errorf("uncertain mail was delivered with %v", header)
	}

	daemon.Reload(listeningOn(clamd) + "milter.monitor_only = true")
	wantResult(t, rspamd.Scan(malicious.Data), "", "no action")
}

// startUpload returns a connection whose unfinished stream counts against the daemon's limits.
// The stream is longer than the sockets' buffers, so the write ends only after the daemon has begun to read.
func startUpload(t *testing.T, clamd string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", clamd)
	rig.Check(t, err)
	t.Cleanup(func() { conn.Close() })
	rig.Check(t, conn.(*net.TCPConn).SetWriteBuffer(64<<10))
	stream := clamdtest.Stream(make([]byte, 8<<20))
	_, err = io.WriteString(conn, stream[:len(stream)-1])
	rig.Check(t, err)
	return conn
}

func TestRspamdDefersMailWhenWeGiveNoVerdict(t *testing.T) {
	t.Parallel()
	clamd := rig.Address(t)
	daemon := rig.StartDaemon(t, listeningOn(clamd)+"limits.connections = 1")
	rspamd, message := startRspamd(t, clamd), cleanMail().Data

	uploading := startUpload(t, clamd)
	wantResult(t, rspamd.Scan(message), "PDFVERDICT_FAIL", "soft reject")
	uploading.Close()

	daemon.Stop()
	wantRefused(t, rig.StartPostfix(t, rspamd.Socket).Send(cleanMail()), 451, "The attachment filter is unavailable")
	wantResult(t, rspamd.Scan(message), "PDFVERDICT_FAIL", "soft reject")

	daemon.Start()
	wantResult(t, rspamd.Scan(message), "", "no action")
}

func TestRspamdDefersMailWhicheverTimeoutComesFirst(t *testing.T) {
	t.Parallel()
	clamd := rig.Address(t)
	daemon := rig.StartDaemon(t, listeningOn(clamd))
	daemon.Signal(syscall.SIGSTOP)
	defer daemon.Signal(syscall.SIGCONT)
	wantResult(t, startRspamd(t, clamd, "= 45s", "= 1s").Scan(cleanMail().Data), "PDFVERDICT_FAIL", "soft reject")
	wantResult(t, startRspamd(t, clamd, "= 50s", "= 1s").Scan(cleanMail().Data), "", "soft reject")
}

// A daemon that is killed during a scan leaves an orderly close without a reply.
func TestRspamdDefersMailWhenTheConnectionJustEnds(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Check(t, err)
	defer listener.Close()
	message := cleanMail().Data
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.CopyN(io.Discard, conn, int64(len(clamdtest.Stream(message))))
			conn.Close()
		}
	}()
	wantResult(t, startRspamd(t, listener.Addr().String()).Scan(message), "PDFVERDICT_FAIL", "soft reject")
}
