//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
)

// dovecotStore is a mailbox that the real Dovecot wrote, with a malicious PDF, a
// clean one that is longer than a block of any compression, and a text.
type dovecotStore struct {
	t               *testing.T
	dir, home, conf string
}

func newDovecotStore(t *testing.T, format, settings string) dovecotStore {
	dir := rig.Dir(t)
	s := dovecotStore{t: t, dir: dir, home: rig.OwnedDir(t, dir, "home", "nobody")}
	if strings.Contains(settings, "mail_crypt") {
		key := rig.WriteFile(t, dir, "key", rig.Run(t, "openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:prime256v1"))
		rig.WriteFile(t, dir, "public", rig.Run(t, "openssl", "pkey", "-in", key, "-pubout"))
	}
	ids := rig.Credential(t, "nobody")
	s.conf = rig.WriteFile(t, dir, "dovecot.conf", strings.ReplaceAll(fmt.Sprintf(
		"base_dir = DIR/run\nssl = no\nstats_writer_socket_path =\nmail_uid = %d\nmail_gid = %d\nmail_location = %s:~/mail\nnamespace inbox {\ninbox = yes\n}\n%s\n",
		ids.Uid, ids.Gid, format, settings), "DIR", dir))
	for _, mail := range []rig.Mail{maliciousMail(), pdfMail(withScan(pdftest.New(), 1<<20).Bytes()), textMail()} {
		s.doveadm(mail.Data, "save", "-m", "INBOX")
	}
	return s
}

func (s dovecotStore) doveadm(stdin []byte, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("doveadm", append([]string{"-c", s.conf}, args...)...)
	cmd.Env, cmd.Stdin = append(os.Environ(), "USER=nobody", "HOME="+s.home), bytes.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil || bytes.Contains(out, []byte("Error")) {
		s.t.Fatalf("doveadm %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (s dovecotStore) scan(folder string) (output string, status int) {
	cmd := exec.Command(rig.Binary(), "--config", os.DevNull, "scan", "--stopped", filepath.Join(s.home, folder))
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (s dovecotStore) wantAllJudged(folder string) (output string) {
	s.t.Helper()
	output, status := s.scan(folder)
	want := regexp.MustCompile(`^.*: malicious, quarantine .*; from .*; subject .*\n` +
		`Total: 3 judged \(1 malicious, 1 clean, 1 without a PDF\); 1 would be stopped; \d+ index files skipped\.\n$`)
	if status != 1 || !want.MatchString(output) {
		s.t.Errorf("exit status %d:\n%s", status, output)
	}
	return output
}

func compressedWith(method string) string {
	return "mail_plugins = zlib\nplugin {\nzlib_save = " + method + "\n}"
}

func TestScanReadsDovecotsStores(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"maildir", "mbox", "sdbox", "mdbox"} {
		t.Run(format, func(t *testing.T) {
			s := newDovecotStore(t, format, "")
			output := s.wantAllJudged("mail")
			if !strings.HasSuffix(format, "dbox") {
				return
			}
			guid := regexp.MustCompile(`guid (\w+)`).FindStringSubmatch(output)
			if guid == nil || !strings.HasSuffix(s.doveadm(nil, "search", "guid", guid[1]), " 1\n") {
				t.Errorf("doveadm does not find the message of\n%s", output)
			}
		})
	}
	for _, format := range []string{"maildir", "mdbox"} {
		for _, method := range []string{"gz", "bz2", "zstd", "lz4"} {
			t.Run(format+"+"+method, func(t *testing.T) { newDovecotStore(t, format, compressedWith(method)).wantAllJudged("mail") })
		}
	}
	// Dovecot still reads the xz of its earlier releases, but no longer writes it.
	t.Run("maildir+xz", func(t *testing.T) {
		s := newDovecotStore(t, "maildir", "")
		rig.Run(t, "sh", "-ec", `for f in "$0"/mail/new/*; do xz "$f"; mv "$f.xz" "$f"; done`, s.home)
		s.wantAllJudged("mail")
	})
}

func TestScanNamesTheCommandForMailThatOnlyDovecotCanRead(t *testing.T) {
	t.Parallel()
	const encrypted = "mail_plugins = mail_crypt\nplugin {\nmail_crypt_global_private_key = <DIR/key\nmail_crypt_global_public_key = <DIR/public\nmail_crypt_save_version = 2\n}"
	for _, c := range []struct{ format, settings, want string }{
		{"maildir", encrypted, "mail_crypt; 3 messages"},
		{"mdbox", encrypted, "mail_crypt; 3 messages"},
		{"sdbox", "mail_attachment_dir = DIR/home/attachments\nmail_attachment_min_size = 100", "attachments apart; 2 messages"},
	} {
		t.Run(c.format, func(t *testing.T) {
			s := newDovecotStore(t, c.format, c.settings)
			output, status := s.scan("mail")
			command := regexp.MustCompile(`'doveadm ([^']*)'`).FindStringSubmatch(output)
			if status != 2 || !strings.Contains(output, c.want) || command == nil {
				t.Fatalf("exit status %d:\n%s", status, output)
			}
			// Without -u, doveadm needs no running server, and goes by $USER.
			s.doveadm(nil, strings.Fields(strings.NewReplacer("-u USER", "", "NEW-FOLDER", s.home+"/copy").Replace(command[1]))...)
			s.wantAllJudged("copy")
		})
	}
}
