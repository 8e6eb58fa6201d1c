package augment

import (
	"math"
	"strings"
	"testing"

	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/traintest"
)

func TestMadeUpFormsAreFormsAndStayPossible(t *testing.T) {
	set, rng := traintest.ReferenceSet(t, "layout"), learn.Options{}.Random("test", 0)
	wrap := records(set.Columns)
	for _, c := range []struct {
		name      string
		forms     dataset.Set
		malicious bool
		fits      func(record) bool
	}{
		{"scripted", ScriptedForms(set, 50, 0.5, rng), false, func(r record) bool { return r.count("js") >= versionCheckScripts }},
		{"plain", PlainForms(set, 50, rng), false, func(r record) bool { return r.get("count_acroform") == 1 }},
		{"XFA", XFAExploits(set, 50, rng), true, func(r record) bool { return !r.scripted() && r.count("js")+r.count("action") == 0 }},
	} {
		if n := len(c.forms.Class(c.malicious).X); n != 50 {
			t.Errorf("%s: %d of 50 rows have the right label", c.name, n)
		}
		for _, row := range c.forms.X {
			if form := wrap(row); form.count("acroform") == 0 || !c.fits(form) {
				t.Fatalf("%s: %v is no such form", c.name, row)
			}
			for column, x := range row {
				if position := strings.HasPrefix(set.Columns[column], "pos_"); math.IsNaN(x-x) || position && (x > 1 || x < 0 && x != -1) {
					t.Fatalf("%s: %s is %v", c.name, set.Columns[column], x)
				}
			}
		}
	}
}

func TestNoFormIsMadeWithoutARowToMakeItFrom(t *testing.T) {
	none, rng := dataset.Set{Columns: traintest.DefaultView(t, "layout").Columns}, learn.Options{}.Random("test", 0)
	forms := dataset.Join(ScriptedForms(none, 9, 0.5, rng).WithTotalWeight(1), PlainForms(none, 9, rng).WithTotalWeight(1), XFAExploits(none, 9, rng).WithTotalWeight(1))
	if len(forms.X) > 0 {
		t.Errorf("made %v", forms.X)
	}
}
