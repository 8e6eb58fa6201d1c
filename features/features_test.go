package features

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"testing"

	"pdfverdict/features/finding"
	"pdfverdict/features/pdftest"
)

// readPDF makes each limit that is left out generous.
func readPDF(data []byte, o Options) Document {
	if o.Budget == nil {
		o.Budget = &allowance{256 << 20}
	}
	o.MaxObjects, o.MaxNesting = cmp.Or(o.MaxObjects, 2_000_000), cmp.Or(o.MaxNesting, 64)
	return Read(data, o)
}

type allowance struct{ left int64 }

func (a *allowance) Remaining() int64 { return max(a.left, 0) }

func (a *allowance) Spend(n int64) error {
	if a.left -= n; a.left < 0 {
		return errors.New("more is inflated than limits.decoded_bytes allows")
	}
	return nil
}

func TestKindsAreDistinctAndDescribed(t *testing.T) {
	seen := map[string]bool{}
	for _, kind := range Kinds() {
		if seen[kind.ID] || kind.Summary == "" || kind.Severity == "" {
			t.Errorf("%+v is repeated or incomplete", kind)
		}
		seen[kind.ID] = true
	}
}

func TestWithoutActiveContentLeavesTheRest(t *testing.T) {
	columns := readPDF(pdftest.PackedScript(), Options{}).Columns
	calm := WithoutActiveContent(columns)
	var changed []string
	for i, name := range Columns {
		if calm[i] != columns[i] {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	if want := []string{"JS", "JavaScript", "OpenAction", "count_action", "count_javascript", "count_js"}; !slices.Equal(changed, want) {
		t.Errorf("changed %v, want %v", changed, want)
	}
}

func TestWhatIsNotRecognisedIsDoubted(t *testing.T) {
	for name, d := range map[string]*pdftest.Document{
		"unknown action":       pdftest.New().OnOpen("<< /S /Unheard >>"),
		"unknown menu item":    pdftest.New().OnOpen("<< /S /Named /N /AcroSendMail:SendMail >>"),
		"file opened on open":  pdftest.New().OnOpen("<< /S /GoToR /F (other.pdf) >>"),
		"unknown attachment":   pdftest.New().Attach("data.xyz", []byte{1, 2, 3}),
		"name in a plain page": withContent("the words /JavaScript and /Launch, in a page's content"),
	} {
		if got := readPDF(d.Bytes(), Options{}); len(got.Doubts) == 0 {
			t.Errorf("%s: no doubt; found %v", name, ids(got))
		}
	}
}

// A doubt would outlast the operator's decision to let the finding pass.
func TestAnUnknownScriptHasAFindingAndNoDoubt(t *testing.T) {
	d := pdftest.New()
	d.Page().OnClick("<< /S /JavaScript /JS (unheardOf\\(1\\)) >>")
	if got := readPDF(d.Bytes(), Options{}); !slices.Equal(ids(got), []string{"script-unrecognised"}) || len(got.Doubts) > 0 {
		t.Errorf("found %v, doubts %q", ids(got), got.Doubts)
	}
}

func TestAFormsButtonsMayRunMenuItems(t *testing.T) {
	for item, doubted := range map[string]bool{"AcroSendMail:SendMail": false, "Quit": false, "TwoColumns": false, "Unheard": true} {
		d := pdftest.New()
		d.Page().Annotate("<< /Subtype /Widget /FT /Btn /AA << /U << /S /Named /N /%s >> >> >>", item)
		if got := readPDF(d.Bytes(), Options{}); len(got.Doubts) > 0 != doubted {
			t.Errorf("%s: doubts %q", item, got.Doubts)
		}
	}
}

func withContent(operators string) *pdftest.Document {
	d := pdftest.New()
	d.AddStream("", []byte(operators))
	return d
}

func TestASignedFileWithUpdatesAndEscapedNamesIsOrdinary(t *testing.T) {
	d := pdftest.New()
	signature := d.Add("<< /Type /Sig /Filter /Adobe.PPKLite /ByteRange [0 1 2 3] /Contents <%04096d> /Prop_Build << /App << /Name /Acrobat#20Reader#20DC >> >> >>", 0)
	field := d.Page().Annotate("<< /Subtype /Widget /FT /Sig /T (Signature1) /V %v /AS /Gepr#C3#BCft /A %v >>", signature, d.Add("<< /S /GoTo /D [0 /Fit] >>"))
	d.Catalog("/AcroForm << /Fields [%v] /SigFlags 3 >>", field)
	update := slices.DeleteFunc(pdftest.Disguises(), func(d pdftest.Disguise) bool { return d.Name != "superseded actions" })
	if got := readPDF(d.Bytes(update[0]), Options{}); got.Unread != "" || len(got.Findings)+len(got.Doubts) > 0 {
		t.Errorf("unread %q, found %v, doubts %q", got.Unread, ids(got), got.Doubts)
	}
}

func TestABookletsImagesAreNotDecoded(t *testing.T) {
	d := pdftest.New()
	image := d.AddStream("/Subtype /Image /Width 3000 /Height 3000 /BitsPerComponent 8 /ColorSpace /DeviceGray /Filter /FlateDecode", pdftest.Deflate(make([]byte, 3000*3000)))
	for range 40 {
		d.AddPage().Resource("/XObject << /I %v >>", image).Draw("/I Do")
	}
	if got := readPDF(d.Bytes(), Options{Budget: &allowance{1000}}); got.Unread != "" {
		t.Errorf("unread: %s", got.Unread)
	}
}

func TestASharedStreamIsDecodedOnce(t *testing.T) {
	const size, budget = 100_000, 1 << 20
	d := pdftest.New()
	file := d.AddStream("/Filter /FlateDecode", pdftest.Deflate(make([]byte, size)))
	for range 5 {
		d.Add("<< /F (zeros.dat) /EF << /F %v /UF %[1]v >> >>", file)
	}
	left := &allowance{budget}
	if got := readPDF(d.Bytes(), Options{Budget: left}); len(got.Attachments) != 1 || budget-left.Remaining() != size {
		t.Errorf("%d attachments for %d bytes", len(got.Attachments), budget-left.Remaining())
	}
}

func FuzzRead(f *testing.F) {
	disguises := pdftest.Disguises()
	for i, sample := range slices.Concat(pdftest.Attacks(), pdftest.LookAlikes()) {
		f.Add(sample.Bytes(disguises[i%len(disguises)]))
	}
	for _, body := range tangles(3) {
		f.Add([]byte(opening + body + closing))
	}
	known := Kinds()
	f.Fuzz(func(t *testing.T, data []byte) {
		original := slices.Clone(data)
		d := readPDF(data, Options{Budget: &allowance{1 << 20}})
		again := readPDF(data, Options{Budget: &allowance{1 << 20}})
		defer again.Close() // the next input then gets used memory
		if d.file = again.file; !reflect.DeepEqual(d, again) {
			t.Errorf("read %+v, then %+v", d, again)
		}
		if len(d.Columns) != len(Columns) || !slices.Equal(data, original) {
			t.Error("columns are missing, or the input was changed")
		}
		for _, id := range ids(d) {
			if !slices.ContainsFunc(known, func(kind finding.Kind) bool { return kind.ID == id }) {
				t.Errorf("%s is not among Kinds", id)
			}
		}
	})
}
