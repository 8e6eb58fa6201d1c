package train

import (
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/table"
)

func parsed(t *testing.T, texts ...string) (tables []*table.Table) {
	t.Helper()
	for _, text := range texts {
		read, err := table.Parse("rows", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		tables = append(tables, read)
	}
	return tables
}

func TestGatherGivesRowsToTheViewsTheyFit(t *testing.T) {
	views := []classify.View{{Name: "first", Columns: []string{"a", "b"}}, {Name: "second", Columns: []string{"c"}}, {Name: "third", Columns: []string{"d"}}}
	materials, err := Gather(parsed(t, "B,a,label\n2,1,benign\n9,9,\n", "c,a,b,label\n5,3,4,malicious\n"), views)
	if err != nil || len(materials) != 2 {
		t.Fatalf("got %v and %v", materials, err)
	}
	if first := materials[0].Set; !slices.Equal(slices.Concat(first.X...), []float64{1, 2, 3, 4}) || !slices.Equal(first.Y, []bool{false, true}) || len(materials[1].Set.X) != 1 {
		t.Errorf("got %+v", materials)
	}
	for want, text := range map[string]string{"no labelled row": "a,b\n1,2\n", `first needs "b"`: "a,label\n1,benign\n"} {
		if _, err := Gather(parsed(t, text), views); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if shared, err := ViewsFor(parsed(t, "x,y,z\n1,2,3\n", "Z,x\n1,2\n"), views); err != nil || !slices.Equal(shared[0].Columns, []string{"x", "z"}) {
		t.Errorf("tables of no known view give %+v and %v", shared, err)
	}
}
