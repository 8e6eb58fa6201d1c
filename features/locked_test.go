package features

import (
	"bytes"
	"context"
	"slices"
	"testing"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"pdfverdict/features/pdftest"
)

func guessing(candidates ...string) Options {
	return Options{Passwords: func() []string { return candidates }}
}

// pdfcpu does the locking, so that a slip which the reader shares with pdftest shows.
func TestEveryLockOfPdfcpuOpens(t *testing.T) {
	for _, c := range []struct {
		version string
		aes     bool
		bits    int
	}{{"1.7", false, 40}, {"1.7", false, 128}, {"1.7", true, 128}, {"1.7", true, 256}, {"2.0", true, 256}} {
		for user, guess := range map[string]string{"": "", "4711": "4711", "unknown": "owner"} {
			settings := model.NewStatelessConfiguration()
			settings.UserPW, settings.OwnerPW, settings.EncryptUsingAES, settings.EncryptKeyLength = user, "owner", c.aes, c.bits
			var locked bytes.Buffer
			plain := bytes.Replace(pdftest.PackedScript(), []byte("1.7"), []byte(c.version), 1)
			if err := api.Encrypt(context.Background(), bytes.NewReader(plain), &locked, settings); err != nil {
				t.Fatal(err)
			}
			d := readPDF(locked.Bytes(), guessing("wrong", guess))
			if d.Locked || d.Unread != "" || d.Password != guess || !slices.Contains(ids(d), "script-built-code") {
				t.Errorf("%+v with %q: locked %v, unread %q, password %q, found %v", c, guess, d.Locked, d.Unread, d.Password, ids(d))
			}
		}
	}
}

func TestCandidatesAreAskedForOnlyWhenNeeded(t *testing.T) {
	for _, file := range [][]byte{pdftest.Ordinary(), pdftest.New().Bytes(pdftest.Locked(""))} {
		readPDF(file, Options{Passwords: func() []string {
			t.Error("candidates were asked for")
			return nil
		}})
	}
}

func TestALockedPayslipIsOnlyLocked(t *testing.T) {
	payslip := pdftest.New().Attach("hours.csv", []byte("day,hours\n1,8\n"))
	payslip.Page().OnClick("<< /S /URI /URI (https://pay.example/) >>")
	for _, file := range [][]byte{payslip.Bytes(pdftest.Locked("4711")), payslip.Bytes(pdftest.Locked("4711"), pdftest.Disguises()[0])} {
		d := readPDF(file, guessing("wrong"))
		if !d.Locked || d.Unread != "" || d.Password != "" || len(d.Findings)+len(d.Links)+len(d.Attachments) > 0 {
			t.Errorf("read %+v", d)
		}
	}
}

func TestWhatIsVisibleOfALockedFileIsJudged(t *testing.T) {
	for want, d := range map[string]*pdftest.Document{
		"launch-on-open": pdftest.New().OnOpen("<< /S /Launch /F (cmd.exe) >>"),
		"script-locked":  pdftest.New().Script(packedAlert),
	} {
		if got := readPDF(d.Bytes(pdftest.Locked("4711")), Options{}); !got.Locked || !slices.Contains(ids(got), want) {
			t.Errorf("locked %v, found %v, want %s", got.Locked, ids(got), want)
		}
	}
}

func TestAWrongKeyLengthDoesNotLockAnOpenFile(t *testing.T) {
	file := pdftest.New().Script(packedAlert).Bytes(pdftest.Locked(""))
	wrong := bytes.Replace(file, []byte("/Filter /Standard"), []byte("/Filter /Standard /Length 64"), 1)
	if d := readPDF(bytes.Replace(wrong, []byte("/Length 128"), nil, 1), Options{}); len(wrong) == len(file) || d.Locked || !slices.Contains(ids(d), "script-built-code") {
		t.Errorf("locked %v, found %v", d.Locked, ids(d))
	}
}

func TestAStaleTrailerDoesNotHideTheLock(t *testing.T) {
	d := pdftest.New()
	d.AddStream("/Type /XRef /W [1 2 1] /Size 0 /Root 1 0 R", nil)
	if got := readPDF(d.Bytes(pdftest.Locked("4711")), guessing("4711")); got.Password != "4711" || got.Unread != "" {
		t.Errorf("password %q, unread %q", got.Password, got.Unread)
	}
}
