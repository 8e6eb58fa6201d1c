//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

type shownReport struct {
	Messages           int
	Verdicts, Outcomes map[string]int
	Latest             []listedMail
	Thresholds         []struct{ Stopped int }
}

func (o operator) report() (r shownReport) {
	o.t.Helper()
	out, err := o.command("report", "--json").Output()
	rig.Check(o.t, err)
	rig.Check(o.t, json.Unmarshal(out, &r))
	return r
}

func TestFirstWeekUnderMonitorOnly(t *testing.T) {
	t.Parallel()
	o, _ := onPostfix(t, "milter.monitor_only = true\nquarantine.alert_to = 'admin@example.com'\nquarantine.notify_recipients = ['example.com']")
	store := filepath.Join(o.daemon.StateDir, "cases.db")
	rig.Check(t, os.Mkdir(store, 0o700))
	wantVerdict(t, o.Deliver(mailToHold("while the store is down")), "malicious")
	o.daemon.AwaitLog("until the store is back")
	rig.Check(t, os.Remove(store))
	doubted := o.Accept(pdfMail(uncertainPDF(t)))
	rig.Eventually(t, "both cases", func() bool { return len(o.report().Latest) == 2 })
	o.Deliver(textMail())
	o.Deliver(cleanMail())
	o.daemon.Stop()

	r := o.report()
	if r.Messages != 4 || r.Outcomes["monitored"] != 2 || r.Verdicts["clean"] != 1 || r.Latest[1].Subject != "while the store is down" || r.Thresholds[2].Stopped != 2 {
		t.Errorf("the report is %+v", r)
	}
	if done := o.run(0, "apply") + o.run(0, "digest") + o.run(0, "list"); done != "" {
		t.Errorf("something is held: %s", done)
	}
	o.expect(o.run(2, "release", doubted)+o.run(2, "delete", doubted), "delivered under monitor_only")
	o.expect(o.run(0, "keep", "--benign", doubted), "marked as benign")
	o.expect(o.run(0, "list", "--monitored"), doubted, "monitored, benign", "while the store is down")
	o.expect(o.run(0, "export"), ",benign\n")
	if o.AwaitEmpty(); o.Sink.Count() != 4 || strings.Contains(o.run(0, "show", doubted), "hold queue") {
		t.Errorf("%d deliveries, and the case is:\n%s", o.Sink.Count(), o.run(0, "show", doubted))
	}
}
