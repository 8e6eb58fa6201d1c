package transfer

import (
	"bytes"
	"iter"
)

// UUBlock is a file that uuencode wrote into a text.
type UUBlock struct {
	Name   string
	Text   []byte // the lines between begin and end
	End    int    // of Text, in the whole text
	Base64 bool   // written by uuencode -m
}

// UUBlocks yields the blocks of text. One without an end line stops where the
// next begins.
func UUBlocks(text []byte) iter.Seq[UUBlock] {
	return func(yield func(UUBlock) bool) {
		for size := len(text); ; {
			at := bytes.Index(text, []byte("begin"))
			if at < 0 {
				return
			}
			startsLine := at == 0 || text[at-1] == '\n'
			block, ok := parseBegin(text[at:])
			_, text, _ = bytes.Cut(text[at:], []byte("\n"))
			if !ok || !startsLine {
				continue
			}
			end := blockEnd(text)
			block.Text, text = text[:end], text[end:]
			block.End = size - len(text)
			if !yield(block) {
				return
			}
		}
	}
}

// parseBegin reads a first line such as "begin 644 name". One without a mode
// counts if an encoded line follows it.
func parseBegin(text []byte) (UUBlock, bool) {
	text, ok := bytes.CutPrefix(text, []byte("begin"))
	if !ok {
		return UUBlock{}, false
	}
	line, next, _ := bytes.Cut(text, []byte("\n"))
	line, base64 := bytes.CutPrefix(line, []byte("-base64"))
	line, ok = bytes.CutPrefix(line, []byte(" "))
	line = bytes.TrimSpace(line)
	mode, name, _ := bytes.Cut(line, []byte(" "))
	if len(mode) == 0 || len(bytes.Trim(mode, "01234567")) > 0 {
		return UUBlock{Name: string(line)}, ok && StartsUULine(next)
	}
	return UUBlock{Name: string(bytes.TrimSpace(name)), Base64: base64}, ok
}

// StartsUULine reports whether text starts with a full line of uuencode's.
func StartsUULine(text []byte) bool {
	const fullLength = 61
	return len(text) >= fullLength && text[0] == 'M' && !bytes.ContainsFunc(text[:fullLength], func(r rune) bool { return r < ' ' || r > '`' })
}

func blockEnd(text []byte) int {
	end := 0
	for line := range bytes.Lines(text) {
		word := bytes.TrimSpace(line)
		if _, next := parseBegin(text[end:]); next || string(word) == "end" || string(word) == "====" {
			break
		}
		end += len(line)
	}
	return end
}

// UUDecode appends the decoded lines to dst. It skips lines of prose, and
// restores trailing blanks that a relay has trimmed.
func UUDecode(dst, text []byte) []byte {
	for line := range bytes.FieldsFuncSeq(text, isLineEnd) {
		if line[0] <= ' ' || line[0] >= '`' {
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

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }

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
	for line := range bytes.FieldsFuncSeq(text, isLineEnd) {
		room += int(line[0]-' ') & 63
	}
	return room
}
