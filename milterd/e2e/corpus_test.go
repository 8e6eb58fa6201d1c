//go:build e2e && corpus

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/e2e/rig"
)

type judgement struct{ Path, Verdict, Action string }

// scanned returns what milterd scan says of each file.
func scanned(t *testing.T, daemon *rig.Daemon, paths []string) (judgements []judgement) {
	out, _ := daemon.Command(append([]string{"scan", "--json"}, paths...)...).Output() // status 1 if any is held
	for line := range bytes.Lines(out) {
		var j judgement
		rig.Check(t, json.Unmarshal(line, &j))
		judgements = append(judgements, j)
	}
	if len(judgements) != len(paths) {
		t.Fatalf("scan judged %d of %d files", len(judgements), len(paths))
	}
	return judgements
}

func TestOrdinaryPDFsFareInTheMailAsScanSays(t *testing.T) {
	data := os.Getenv("PDFVERDICT_DATA")
	if data == "" {
		t.Fatal("set $PDFVERDICT_DATA to the folder that holds pdf/")
	}
	daemon := rig.StartDaemon(t, "")
	files := scanned(t, daemon, rig.PDFsIn(t, filepath.Join(data, "pdf")))
	postfix := rig.StartPostfix(t, daemon.Socket)
	postfix.Sink.DropBodies.Store(true)

	before, verdicts := daemon.CPU(), map[string]int{}
	for _, file := range files {
		pdf, err := os.ReadFile(file.Path)
		rig.Check(t, err)
		mail := pdfMail(pdf)
		verdicts[file.Verdict]++
		if id := postfix.Accept(mail); postfix.IsHeld(id) {
			wantLogged(t, daemon, id, "verdict="+file.Verdict+" action="+file.Action)
			t.Logf("held as %s: %s", file.Verdict, strings.TrimPrefix(file.Path, data))
		} else if got := verdictOf(t, postfix.Sink.Await(mail.ID)); got != file.Verdict || file.Action != "accept" {
			t.Errorf("delivered as %s: %+v", got, file)
		}
	}
	each, held := (daemon.CPU()-before)/time.Duration(len(files)), len(postfix.Held())
	t.Logf("%d mailed, %d held (%.2f%%), %v; %s of CPU each", len(files), held, 100*float64(held)/float64(len(files)), verdicts, each)
}
