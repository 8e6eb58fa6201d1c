package transfer

import (
	"bytes"
	"iter"
)

// UUBlock is a file that uuencode wrote into a text.
type UUBlock struct {
	Name   string
	Text   []byte // the lines between begin and end
	Base64 bool   // written by uuencode -m
}

// UUBlocks yields the blocks of text. One without an end line stops where the
// next begins.
func UUBlocks(text []byte) iter.Seq[UUBlock] {
	return func(yield func(UUBlock) bool) {
		for {
			at := bytes.Index(text, []byte("begin"))
			if at < 0 {
				return
			}
			startsLine := at == 0 || text[at-1] == '\n'
			var line []byte
			line, text, _ = bytes.Cut(text[at:], []byte("\n"))
			block, ok := parseBegin(line)
			if !ok || !startsLine {
				continue
			}
			end := blockEnd(text)
			block.Text, text = text[:end], text[end:]
			if !yield(block) {
				return
			}
		}
	}
}

// parseBegin reads a line such as "begin 644 name".
func parseBegin(line []byte) (UUBlock, bool) {
	line, ok := bytes.CutPrefix(line, []byte("begin"))
	if !ok {
		return UUBlock{}, false
	}
	line, base64 := bytes.CutPrefix(line, []byte("-base64"))
	line, ok = bytes.CutPrefix(line, []byte(" "))
	mode, name, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	if !ok || len(mode) == 0 || len(bytes.Trim(mode, "01234567")) > 0 {
		return UUBlock{}, false
	}
	return UUBlock{Name: string(bytes.TrimSpace(name)), Base64: base64}, true
}

func blockEnd(text []byte) int {
	end := 0
	for line := range bytes.Lines(text) {
		word := bytes.TrimSpace(line)
		if _, next := parseBegin(line); next || string(word) == "end" || string(word) == "====" {
			break
		}
		end += len(line)
	}
	return end
}

// UUDecode appends the decoded lines to dst. It skips lines of prose, and
// restores trailing blanks that a relay has trimmed.
func UUDecode(dst, text []byte) []byte {
	for line := range bytes.Lines(text) {
		line = bytes.TrimRight(line, "\r\n")
		if len(line) == 0 || line[0] <= ' ' || line[0] >= '`' {
			continue
		}
		size := int(line[0] - ' ')
		line = line[1:min(len(line), 1+(size+2)/3*4)]
		if !bytes.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '`' }) {
			dst = appendUULine(dst, line, size)
		}
	}
	return dst
}

func appendUULine(dst, line []byte, size int) []byte {
	var bits, count uint
	for i := 0; size > 0; i++ {
		bits, count = bits<<6, count+6
		if i < len(line) {
			bits |= uint(line[i]-' ') & 63
		}
		if count >= 8 {
			count -= 8
			dst, size = append(dst, byte(bits>>count)), size-1
		}
	}
	return dst
}

// UURoom returns the capacity with which UUDecode does not allocate. It can
// exceed the text's length, since each line states its own.
func UURoom(text []byte) int {
	room := 0
	for line := range bytes.Lines(text) {
		room += int(line[0]-' ') & 63
	}
	return room
}
