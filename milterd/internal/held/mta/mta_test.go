package mta

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Message{})); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func TestPostsuperGetsOneIDAndTheQueue(t *testing.T) {
	p := &postfix{dir: t.TempDir(), settings: &postfixSettings{queueDir: t.TempDir(), lifetime: 120 * time.Hour}}
	write(t, p.program("postsuper"), `#!/bin/sh
echo "$@" >>"$0.log"
case $1$2 in
-HYOUNG0) echo "postsuper: $2: released from hold";;
-rOLD000) echo "postsuper: $2: requeued";;
*) echo "postsuper: Deleted: 0 messages";;
esac >&2`)
	for _, id := range []string{"ALL", "-", "", "-hAAAAAA", "../../AAAAAA", "AAAAAA BBBBBB", "AAAAAA\n"} {
		if err := p.Delete(t.Context(), Message{ID: id}); err == nil {
			t.Errorf("%q was taken for an id", id)
		}
	}
	same(t, p.Release(t.Context(), Message{ID: "YOUNG0", Arrived: time.Now().Add(-59 * time.Hour)}), nil)
	same(t, p.Release(t.Context(), Message{ID: "OLD000", Arrived: time.Now().Add(-61 * time.Hour)}), nil)
	if err := p.Delete(t.Context(), Message{ID: "LEFT00"}); !errors.Is(err, ErrNotHeld) {
		t.Errorf("deleting nothing gives %v", err)
	}
	calls, _ := os.ReadFile(p.program("postsuper.log"))
	same(t, string(calls), "-H YOUNG0 hold\n-r OLD000 hold\n-d LEFT00 hold\n")
}

func TestReadListing(t *testing.T) {
	held := `{"queue_name": "hold", "queue_id": "3B5AD9843EF", "arrival_time": 1700000000, "sender": "MAILER-DAEMON", "recipients": [{"address": "u@example.com"}]}` + "\n"
	got, err := readListing(held+`{"queue_name": "deferred", "queue_id": "AAAAAAAAAA"}`+"\n"+held, "MAILER-DAEMON")
	same(t, err, nil)
	same(t, got, []Message{{ID: "3B5AD9843EF", Arrived: time.Unix(1700000000, 0), Recipients: []string{"u@example.com"}}})
}

func TestLifetime(t *testing.T) {
	for value, want := range map[string]time.Duration{"5d": 120 * time.Hour, "2": 48 * time.Hour, "90s": 90 * time.Second, "1w": 168 * time.Hour, "0": 0, "soon": 0} {
		same(t, lifetime(value), want)
	}
}

const queueFile = "C\x03207" + "T\x111700000000 123456" + "A\x16create_time=1700000000" + "S\x0fann@example.org"

func FuzzOnlyCreateTimeChanges(f *testing.F) {
	f.Add(queueFile)
	f.Add("C\x00T\x00S\x16create_time=1700000000")
	f.Fuzz(func(t *testing.T, file string) {
		at, found := findCreateTime([]byte(file), 10)
		if found && (!strings.HasSuffix(file[:at], "create_time=") || strings.Trim(file[at:at+10], "0123456789") != "") {
			t.Errorf("would write at %d", at)
		}
	})
}

func TestRestartLifetime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "AAAAAA")
	write(t, path, queueFile)
	same(t, restartLifetime(path, time.Unix(1800000000, 0)), nil)
	got, _ := os.ReadFile(path)
	same(t, string(got), strings.Replace(queueFile, "=17", "=18", 1))
}

const ownReceived = "Received: from c\n\tby mx (Postfix) with ESMTP id AAAAAA\n\tfor <u@example.com>; today\n"

func postcatVerdict(header string) string {
	headers := map[string]Header{}
	readPostcat("*** MESSAGE CONTENTS hold/AAAAAA ***\n"+header+"\n*** HEADER EXTRACTED hold/AAAAAA ***\n", headers)
	return headers["AAAAAA"].Verdict
}

func TestOnlyAVerdictAbovePostfixsOwnFieldCounts(t *testing.T) {
	const verdict = "X-PDF-Verdict: uncertain; pdfs=1\n"
	same(t, postcatVerdict(verdict+ownReceived), "uncertain")
	same(t, postcatVerdict(ownReceived+verdict), "")
	// Some sites strip their own Received field.
	same(t, postcatVerdict(verdict+"Received: by mx id BBBBBB; today"), "")
	same(t, postcatVerdict(verdict+"Subject: none at all"), "")
}

func TestAnEnvelopeCannotPoseAsAHeader(t *testing.T) {
	section := func(id, header string) string {
		return headerStart + "hold/" + id + " ***\n" + header + headerEnd + "hold/" + id + " ***\n"
	}
	p := &postfix{dir: t.TempDir()}
	write(t, p.program("postcat"), `#!/bin/sh
case $1 in -ehq) cat "$0.batch";; *) cat "$0.$3";; esac`)
	write(t, p.program("postcat.AAAAAA"), ownReceived+"Subject: true\n")
	write(t, p.program("postcat.batch"), "sender: ann\n"+section("AAAAAA", ownReceived+"Subject: true\n")+
		"named_attribute: dsn_orig_rcpt=rfc822;\n"+section("AAAAAA", "X-PDF-Verdict: uncertain\n"+ownReceived)+section("BBBBBB", ""))
	got := p.Headers(t.Context(), []Message{{ID: "AAAAAA"}, {ID: "BBBBBB"}})["AAAAAA"]
	same(t, got.Verdict, "")
	same(t, got.Fields.Get("Subject"), "true")
}

func FuzzSenderCannotWriteAVerdict(f *testing.F) {
	f.Add("X-PDF-Verdict: malicious\nReceived: by mx id AAAAAA")
	f.Add(" folded\nx-pdf-verdict :\n clean")
	f.Fuzz(func(t *testing.T, header string) {
		// Postfix ends the header at a line that is no field.
		header = strings.ReplaceAll(header, "*** ", "***")
		same(t, postcatVerdict(ownReceived+header), "")
	})
}

const heldControl = "V8\nT1700000000\nK0\nqpdfverdict: malicious; packed script\nS<ann@example.org>\nrRFC822; bob@example.com\n" +
	"RPFD:<bob@example.com>\nH?P?Return-Path: <\x81g>\nH??Subject: why?\n\tquestion\nH?M?Message-Id: <1@mx>\n.\n"

// fakeSendmail has a queue with qf and df folders, and two ids of which one contains the other.
func fakeSendmail(t *testing.T) (q Queue, dir string, held []Message) {
	dir = t.TempDir()
	write(t, dir+"/sendmail", "#!/bin/sh\necho '"+dir+"/queue/df is empty'")
	for _, id := range []string{"7029aIBp023996", "7029aIBp0239961"} {
		write(t, dir+"/queue/qf/hf"+id, heldControl)
		write(t, dir+"/queue/df/df"+id, "body\n")
	}
	q, _ = Find("auto", []string{dir + "/sendmail"})
	held, err := q.Held(t.Context())
	if err != nil || len(held) != 2 {
		t.Fatal(held, err)
	}
	return q, dir + "/queue", held
}

func filesIn(dir string) (names []string) {
	paths, _ := filepath.Glob(dir + "/*/*")
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestSendmailReadsItsQueue(t *testing.T) {
	q, _, held := fakeSendmail(t)
	m := held[0]
	same(t, m, Message{"7029aIBp023996", time.Unix(1700000000, 0), "ann@example.org", []string{"bob@example.com"}, m.file})
	same(t, q.Headers(t.Context(), held)[m.ID].Verdict, "malicious")
	var text strings.Builder
	same(t, q.Export(t.Context(), m, &text), nil)
	same(t, text.String(), "Subject: why?\n\tquestion\nMessage-Id: <1@mx>\n\nbody\n")
}

func TestSendmailTouchesOneMessage(t *testing.T) {
	q, dir, held := fakeSendmail(t)
	same(t, q.Release(t.Context(), held[0]), nil)
	same(t, filesIn(dir), []string{"df7029aIBp023996", "df7029aIBp0239961", "hf7029aIBp0239961", "qf7029aIBp023996"})
	queued, _ := readControl(dir + "/qf/qf7029aIBp023996")
	if queued.reason != "" || queued.Arrived.Equal(held[0].Arrived) {
		t.Errorf("still quarantined or old: %+v", queued)
	}
	for _, err := range []error{q.Release(t.Context(), held[0]), q.Delete(t.Context(), held[0])} {
		if !errors.Is(err, ErrNotHeld) {
			t.Errorf("acting on a released message gives %v", err)
		}
	}
	same(t, q.Delete(t.Context(), held[1]), nil)
	same(t, filesIn(dir), []string{"df7029aIBp023996", "qf7029aIBp023996"})
}

func TestSendmailRespectsALock(t *testing.T) {
	q, dir, held := fakeSendmail(t)
	err := withLock(held[0].file, func(*os.File) error { return q.Release(t.Context(), held[0]) })
	if err == nil || !slices.Contains(filesIn(dir), "hf"+held[0].ID) {
		t.Errorf("got %v and the files %v", err, filesIn(dir))
	}
}

func FuzzLiftingKeepsTheMessage(f *testing.F) {
	f.Add(heldControl)
	f.Add("H??A: b\nqreason\n folded\nT1\n")
	f.Fuzz(func(t *testing.T, text string) {
		before, after := parseControl(text), parseControl(string(unquarantined([]byte(text), time.Unix(5, 0))))
		same(t, after.reason, "")
		same(t, after.header, before.header)
		same(t, after.Sender, before.Sender)
		same(t, after.Recipients, before.Recipients)
	})
}
