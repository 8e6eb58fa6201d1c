package features

import (
	"fmt"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

// packedStream is a stream as pdfTeX writes one into an object stream.
func packedStream(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>stream\n%sendstream\n", entries, len(data), data)
}

// container is object stream 4, with the given header.
func container(count int, header, members string) string {
	return stream(4, fmt.Sprintf("/N %d/First %d/Filter/FlateDecode", count, len(header)), string(pdftest.Deflate([]byte(header+members))))
}

// packing numbers its members from 5.
func packing(members ...string) string {
	header, offset := "", 0
	for i, member := range members {
		header, offset = header+fmt.Sprintf("%d %d ", 5+i, offset), offset+len(member)
	}
	return container(len(members), header, strings.Join(members, ""))
}

func onePage(entries string) string {
	return "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n" +
		"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]" + entries + ">> endobj\n"
}

func TestAnUnusedStreamInAnObjectStreamIsPassedOver(t *testing.T) {
	thumbnail := packedStream("/Width 4/Height 4/BitsPerComponent 8/ColorSpace/DeviceGray", "\x9c(/x<\x01endstream\xfe")
	for name, objects := range map[string]string{
		"alone":         packing(thumbnail),
		"among others":  packing(thumbnail, thumbnail, "<</S/GoTo/D(top)>>\n", thumbnail),
		"usual endings": packing("<</Length 3>>\r\nstream\r\n(/a\r\nendstream\r\nendobj\r\n", "null"),
		"empty":         packing(packedStream("", ""), "null"),
	} {
		if d := readPDF([]byte(onePage("/Thumb 5 0 R")+objects+closing), Options{}); d.Unread != "" || len(d.Findings)+len(d.Doubts) > 0 {
			t.Errorf("%s: unread %q, found %v, doubts %q", name, d.Unread, ids(d), d.Doubts)
		}
	}
}

func TestAStreamInAnObjectStreamIsUnreadOnceItIsUsed(t *testing.T) {
	script, plain := packedStream("", packedAlert), onePage("")
	const drawn = "/Contents 9 0 R/Resources<</XObject<</X 5 0 R>>>>"
	for name, file := range map[string]string{
		"script":          opening + scriptIn5 + packing(script),
		"replaced script": opening + scriptIn5 + packing(script) + "5 0 obj (1) endobj\n",
		"script under another number": opening + scriptIn5 + "5 0 obj (1) endobj\n" + container(1, "9 0 ", script) +
			stream(6, "/Type/XRef/W[1 1 1]/Index[5 1]/Root 1 0 R", "\x02\x04\x00"),
		"script in a string": opening + scriptIn5 + container(2, "9 0 5 1 ", "("+script+")"),
		"form":               plain + "9 0 obj <</XFA[(template) 5 0 R]>> endobj\n" + packing(script),
		"attachment":         plain + "9 0 obj <</F(a.txt)/EF<</F 5 0 R>>>> endobj\n" + packing(script),
		"loose attachment":   plain + packing(packedStream("/Type/EmbeddedFile", "text")),
		"object stream":      plain + packing(packedStream("/N 1/First 4", "9 0 (1)")),
		"external data":      plain + packing(packedStream("/F(//files.example/a)", "")),
		"page content":       onePage("/Contents 5 0 R") + packing(packedStream("", "BT (Pay) Tj ET")),
		"picture":            onePage(drawn) + stream(9, "", "/X Do") + packing(packedStream("/Subtype/Image/Width 1/Height 1", "a")),
	} {
		if d := readPDF([]byte(file+closing), Options{}); !strings.Contains(d.Unread, "is a stream inside an object stream") {
			t.Errorf("%s: unread %q, found %v", name, d.Unread, ids(d))
		}
	}
}

func TestNothingHidesInAStreamInAnObjectStream(t *testing.T) {
	const more, misplaced = "holds more than", "in different places"
	hiding := packedStream("", "("+packedAlert+")")
	inside, size := strings.Index(hiding, "("), len(hiding)
	for name, c := range map[string]struct{ objects, want string }{
		"action in the data":     {packing("<</A>>", packedStream("", "/S/JavaScript/JS(1)>>")), "outside every object"},
		"member that runs on":    {packing("<</A]", hiding), misplaced},
		"length too short":       {packing("<</Length 1>>stream\n(1)endstream"), more},
		"length too long":        {packing("<</Length 99>>stream\n(1)endstream"), more},
		"indirect length":        {packing("<</Length 3 0 R>>stream\n(1)endstream"), more},
		"string after the end":   {packing(hiding + "(1)"), more},
		"member in the data":     {container(2, fmt.Sprintf("5 0 6 %d ", inside), hiding), more},
		"member that goes back":  {container(3, fmt.Sprintf("5 0 6 %d 7 %d ", size, inside), hiding+"null"), misplaced},
		"offset that wraps":      {container(2, fmt.Sprintf("5 0 6 %d 7 %d ", 1<<32+int64(inside), size), hiding+"null"), misplaced},
		"first offset not zero":  {container(2, fmt.Sprintf("5 9 6 %d ", 9+size), "         "+hiding+"null"), misplaced},
		"pair after a stray one": {container(1, fmt.Sprintf("5 0 x 6 %d ", inside), hiding), misplaced},
	} {
		if d := readPDF([]byte(onePage("")+c.objects+closing), Options{}); !strings.Contains(d.Unread, c.want) {
			t.Errorf("%s: unread %q, found %v", name, d.Unread, ids(d))
		}
	}
}
