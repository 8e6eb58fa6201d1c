package transfer_test

import (
	"bytes"
	"mime/quotedprintable"
	"slices"
	"testing"

	"pdfverdict/mime/mimetest"
	"pdfverdict/mime/transfer"
)

func TestBase64(t *testing.T) {
	for text, want := range map[string]struct {
		data string
		sure int
	}{
		"YWJj":          {"abc", 3},
		"YQ":            {"a", 1},
		"YQ====\r\nYmM": {"abc", 1},
		"=Y=W*J j\x80Z": {"abc", 3},
	} {
		if got, sure := transfer.EndsGroup.Decode(nil, []byte(text)); string(got) != want.data || sure != want.sure {
			t.Errorf("%q gives %q, sure of %d", text, got, sure)
		}
	}
}

func TestWaysToTakeInnerPadding(t *testing.T) {
	for padding, text := range map[transfer.Padding]string{transfer.EndsGroup: "YQ===YmM=ZA", transfer.FillsGroup: "YQ==Yg==YwA=", transfer.IsSkipped: "YW=JjZ=A"} {
		want := map[bool]string{true: "abc\x00", false: "abcd"}[padding == transfer.FillsGroup]
		if got, _ := padding.Decode(nil, []byte(text)); string(got) != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestQuotedPrintable(t *testing.T) {
	text, want := "a=3d=\r\nb \t\r\n=ZZ= \nc=", "a=b\r\n=ZZc"
	if got := transfer.QuotedPrintable(nil, []byte(text)); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUUDecodeRestoresTrimmedBlanks(t *testing.T) {
	if got := transfer.UUDecode(nil, []byte("#80\r\nsome prose\n")); string(got) != "a\x00\x00" {
		t.Errorf("got %q", got)
	}
}

// FuzzBase64 checks that a foreign character changes nothing, wherever it is.
func FuzzBase64(f *testing.F) {
	f.Add([]byte("seventeen letters"), uint16(1000), uint16(8190), byte('-'))
	f.Fuzz(func(t *testing.T, piece []byte, repeats, at uint16, foreign byte) {
		room := transfer.Base64Room(len(piece))
		if got := transfer.Base64(make([]byte, 0, room), piece); cap(got) != room {
			t.Error("the buffer grew")
		}
		if bytes.IndexByte([]byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="), foreign) >= 0 {
			foreign = ' '
		}
		data := bytes.Repeat(piece, int(repeats)%1024)
		text := mimetest.Base64(data)
		text = slices.Insert(text, min(int(at), len(text)), foreign)
		if got := transfer.Base64(nil, text); !bytes.Equal(got, data) {
			t.Errorf("%d bytes came back as %d others", len(data), len(got))
		}
	})
}

func FuzzQuotedPrintable(f *testing.F) {
	f.Add([]byte("a = b \r\n\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(transfer.QuotedPrintable(nil, data)) > len(data) {
			t.Error("the text grew")
		}
		var text bytes.Buffer
		w := quotedprintable.NewWriter(&text)
		w.Binary = true
		_, _ = w.Write(data)
		_ = w.Close()
		if got := transfer.QuotedPrintable(nil, text.Bytes()); !bytes.Equal(got, data) {
			t.Errorf("%q came back as %q", data, got)
		}
	})
}

func FuzzUUDecode(f *testing.F) {
	f.Add([]byte("begin 644 a\n_\nM\nend"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for block := range transfer.UUBlocks(data) {
			if len(transfer.UUDecode(nil, block.Text)) > transfer.UURoom(block.Text) {
				t.Error("more than its room")
			}
		}
		blocks := slices.Collect(transfer.UUBlocks(mimetest.UUEncode(mimetest.File{Name: "a b", Data: data})))
		if len(blocks) != 1 || blocks[0].Name != "a b" || !bytes.Equal(transfer.UUDecode(nil, blocks[0].Text), data) {
			t.Errorf("%q came back as %v", data, blocks)
		}
	})
}
