package cli

import (
	"strings"
	"testing"

	"pdfverdict/milterd/internal/held/cases/casetest"
)

func TestMarkingACaseMaliciousRemovesItsAllowRule(t *testing.T) {
	h := newMailHost(t)
	casetest.Hold(t, h.store, casetest.Message("AAAAAA"))
	h.fillQueue()
	h.run("", "quarantine", "allow", "AAAAAA")
	if got := h.run("", "quarantine", "keep", "--malicious", "AAAAAA"); !strings.Contains(got, "rule 1, which allowed such mail, is removed") {
		t.Errorf("got %q", got)
	}
	if left := h.run("", "rules", "list"); left != "" {
		t.Errorf("left %q", left)
	}
}
