package raw

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// pieces are what the patterns are made of. Strung together at random they
// meet in every odd way.
var pieces = strings.Split("obj|endobj|1 0 obj|12\r\n0\tobj|stream|endstream|\nstream\n|\nendstream |xref|startxref|trailer|%%EOF|%PDF-1.|"+
	" | | |\n|\v|\x00|\xff|_|x|7|-|.|[|]|[0 0 612 792]|[ -1.5 .5 +3. 4 ]|<|<<|<<|>|>>|/|#|/Height|/Height 20|/Width|/Width 30|"+
	"/Page|/Pages|/P#61ge|/#50age|/JS|/#4a#53|/#4AS|/J#53|/JavaScript|/AA|/A#41|/OpenAction|/Font|/F#6fnt|/AcroForm|/ObjStm|"+
	"/Encrypt|/Encoding|/JBIG2Decode|/RichMedia|/Launch|/EmbeddedFile|/XFA|/URI|/ProcSet|/Registry|/Resources|/www|/server|/Root|/BitsPerComponent", "|")

func jumble(seed uint64, n int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	var data []byte
	for range n {
		data = append(data, pieces[random.IntN(len(pieces))]...)
	}
	return data
}

func compareWithDefinitions(t *testing.T, data []byte) {
	t.Helper()
	scan := Pass(data)
	got := map[string]float64{}
	for i, name := range Columns {
		got[name] = scan.Columns[i]
	}
	if diff := cmp.Diff(byDefinition(data), got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Fatalf("columns of %.2000q (-want +got):\n%s", data, diff)
	}
	for _, match := range objPattern.FindAllIndex(data, -1) {
		if _, found := slices.BinarySearch(scan.Objects, match[1]-len("obj")); !found {
			t.Fatalf("the object at %d of %.2000q is missing", match[0], data)
		}
	}
}

func TestColumnsFollowTheirDefinitions(t *testing.T) {
	if len(Columns) != 48+29 || Columns[48] != "pdfsize" {
		t.Fatalf("columns: %v", Columns)
	}
	for seed := range uint64(600) {
		compareWithDefinitions(t, jumble(seed, int(seed/3)))
	}
}

func TestPatternsThatCrossABlock(t *testing.T) {
	const object = "\n1 0 obj<</Page /J#53[0 0 1 1]/Width 2/Height 3>>stream\nabc\nendstream endobj xref trailer startxref %%EOF"
	want := Pass([]byte(object))
	for shift := range len(object) {
		got := Pass(append(make([]byte, blockSize-shift), object...))
		for i, name := range Columns {
			if strings.HasPrefix(name, "count_") && got.Columns[i] != want.Columns[i] {
				t.Errorf("cut at %d: %s = %v, want %v", shift, name, got.Columns[i], want.Columns[i])
			}
		}
	}
}

func FuzzPass(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(jumble(seed, 40))
	}
	f.Add([]byte("<</Height 1\n/Height\n2/Width 3/Width>>/Height 4/Width 5>>"))
	f.Fuzz(compareWithDefinitions)
}

func TestObjectsAreFoundAsViewersFindThem(t *testing.T) {
	for text, want := range map[string]bool{
		"1 0 obj<<": true, "1 0obj": true, "1\x000\x00obj": true, "1\f0\fobj": true, "1 %a\n0 %b\r obj": true, "1\xff0\x80obj": true,
		"obj": false, "1 0 endobj": false, "an object": false, "/Xobject": false,
	} {
		if got := Pass([]byte(text)).Objects; slices.Equal(got, []int{strings.Index(text, "obj")}) != want {
			t.Errorf("objects of %q: %v", text, got)
		}
	}
}

func TestActiveNames(t *testing.T) {
	got := Pass([]byte("/JS(/JSON/#4f#70enAction/EmbeddedFiles/Page/AA#00x/AAPL/URI")).Names
	if want := []Name{{0, "JS"}, {9, "OpenAction"}, {43, "AA"}, {55, "URI"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNamesAreCappedAndStillCounted(t *testing.T) {
	scan := Pass(bytes.Repeat([]byte("/AA "), 2*MaxNames))
	if counted := scan.Columns[slices.Index(Columns, "AA")]; len(scan.Names) != MaxNames || counted != 2*MaxNames {
		t.Errorf("%d listed and %v counted", len(scan.Names), counted)
	}
}

func BenchmarkCompressedData(b *testing.B) {
	data := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Pass(data)
	}
}

// BenchmarkHostile should show about the same rate at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{"/", "/#", "[", "[1 1 1 ", "0 obj", " stream ", "/Height 1", "<</Height 1", "<</Width/Height 1>>", "/AA"} {
		for _, size := range []int{1 << 18, 1 << 22} {
			data := append([]byte("<<"), bytes.Repeat([]byte(unit), size/len(unit))...)
			b.Run(fmt.Sprintf("%q,%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					Pass(data)
				}
			})
		}
	}
}
