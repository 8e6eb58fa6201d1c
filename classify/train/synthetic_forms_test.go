package train

import (
	"math"
	"strings"
	"testing"
)

func TestMadeUpFormsAreFormsAndStayPossible(t *testing.T) {
	set, rng := referenceSet(t, "layout"), Options{}.random("test", 0)
	wrap := records(set.Columns)
	for _, c := range []struct {
		name      string
		forms     Set
		malicious bool
		fits      func(record) bool
	}{
		{"scripted", scriptedForms(set, 50, 0.5, rng), false, func(r record) bool { return r.count("js") >= versionCheckScripts }},
		{"plain", plainForms(set, 50, rng), false, func(r record) bool { return r.get("count_acroform") == 1 }},
		{"XFA", xfaExploits(set, 50, rng), true, func(r record) bool { return !r.scripted() && r.count("js")+r.count("action") == 0 }},
	} {
		if n := len(c.forms.class(c.malicious).X); n != 50 {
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
	none, rng := Set{Columns: defaultView(t, "layout").Columns}, Options{}.random("test", 0)
	forms := join(scriptedForms(none, 9, 0.5, rng).weighing(1), plainForms(none, 9, rng).weighing(1), xfaExploits(none, 9, rng).weighing(1))
	if len(forms.X) > 0 {
		t.Errorf("made %v", forms.X)
	}
}
