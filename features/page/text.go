package page

import (
	"math"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// textState is the part of the graphics state that concerns text.
type textState struct {
	font                     *chosenFont
	fontSize, stretch        float64
	charSpacing, wordSpacing float64
	leading, rise            float64
	mode                     int
}

// A chosenFont is loaded when it is first shown.
type chosenFont struct {
	name   []byte // in the content that chose it
	object types.Object
	*font
}

// A typesetter holds the position of the next glyph, and the word in the making.
type typesetter struct {
	line        matrix
	pen         pen
	advance     float64 // from the start of the line, in its units
	word        word    // has no glyphs between words
	wordClip    Box     // the clip at its start
	spaced      bool    // the last glyph was a space
	shown       int     // bytes of strings
	likelyWords int     // words that are probably visible
	// After enoughWords the text is skipped.
	enoughWords int
}

const (
	// maxCodes bounds the bytes of the strings that one page shows.
	maxCodes = 1 << 20
	// From this mode of rendering on, glyphs are added to the clip.
	firstClipMode = 4
)

// beginText jumps to the end of a text object once there are enough words.
// It may set colours for what follows, so it is read if the page is painted.
func (in *interpreter) beginText() {
	in.startLine(identity)
	if in.likelyWords < in.enoughWords || in.paintShape != nil || in.lacksET {
		return
	}
	from := in.at
	in.page.textSkipped, in.lacksET = true, !in.skipTo("ET")
	in.doc.work -= in.at - from
}

func (in *interpreter) startLine(line matrix) { in.line, in.advance = line, 0 }

func (in *interpreter) moveLine(by Point) { in.line.origin, in.advance = in.line.apply(by), 0 }

// typeset carries out a text operator.
func (in *interpreter) typeset(operator []byte) {
	if in.likelyWords >= in.enoughWords {
		in.page.textSkipped = true
		return
	}
	switch string(operator) {
	case "Tf":
		in.font, in.fontSize = in.chooseFont(), in.number(1)
	case "Tc":
		in.charSpacing = in.number(1)
	case "Tw":
		in.wordSpacing = in.number(1)
	case "Tz":
		in.stretch = in.number(1) / 100
	case "TL":
		in.leading = in.number(1)
	case "Ts":
		in.rise = in.number(1)
	case "Tr":
		in.mode = int(in.number(1))
	case "Tm":
		in.startLine(in.matrix())
	case "TD":
		in.leading = -in.number(1)
		fallthrough
	case "Td":
		in.moveLine(in.point(2))
	case "T*":
		in.moveLine(Point{0, -in.leading})
	case `"`:
		in.wordSpacing, in.charSpacing = in.number(3), in.number(2)
		fallthrough
	case "'":
		in.moveLine(Point{0, -in.leading})
		fallthrough
	case "Tj":
		in.show(max(len(in.operands)-1, 0))
	case "TJ":
		if in.overflowed {
			in.page.fail("a line of text has too many parts")
		}
		in.show(0)
	}
}

// chooseFont remembers the first few names, because many producers choose a font for every word.
func (in *interpreter) chooseFont() *chosenFont {
	const few = 16
	name := in.operand(2)
	for _, known := range in.fonts {
		if string(known.name) == string(name) {
			return known
		}
	}
	chosen := &chosenFont{name: name, object: in.resource("Font", 2)}
	if len(in.fonts) < few {
		in.fonts = append(in.fonts, chosen)
	}
	return chosen
}

// show shows the strings among the operands from the first on, and moves by the numbers.
func (in *interpreter) show(first int) {
	if in.font.font == nil {
		in.font.font = in.doc.font(in.font.object)
	}
	if in.mode >= firstClipMode && in.glyphClip == 0 {
		in.glyphClip, in.oddClip = len(in.page.words)+1, true
	}
	in.placePen()
	in.inkPen()
	joined := false
	for i := first; i < len(in.operands); i++ {
		switch token := in.token(i); token[0] {
		case '(', '<':
			in.codes = reader.AppendString(in.codes[:0], token)
			joined = in.showCodes(in.codes, joined)
		case '[', ']', '/':
		default:
			by := -in.operands[i].number / 1000 * in.fontSize
			if in.font.vertical {
				by = -by
			}
			in.advance += by
			joined = joined && math.Abs(by+in.charSpacing) < in.pen.gap
		}
	}
}

// showCodes adds glyphs to the words. Joined says that the next glyph follows
// the last without a gap, which spares the comparison of their positions.
func (in *interpreter) showCodes(codes []byte, joined bool) bool {
	if !in.affordText(codes) {
		return false
	}
	f, p, w := in.font.font, &in.pen, &in.word
	tight := math.Abs(in.charSpacing) < p.gap
	for len(codes) > 0 {
		code, length := uint32(codes[0]), 1
		if f.codes != nil {
			code, length = f.codes.firstCode(codes)
		}
		g := f.glyph(code)
		width := g.width * in.fontSize
		if g.space {
			in.endWord()
			in.spaced, joined = true, false
		} else {
			if !joined {
				in.positionGlyph()
			}
			in.addGlyph(g)
			w.to, joined = p.at(in.advance+width), tight
		}
		if in.advance += width + in.charSpacing; length == 1 && code == ' ' {
			in.advance += in.wordSpacing
			joined = false
		}
		codes = codes[length:]
	}
	return joined
}

func (in *interpreter) affordText(codes []byte) bool {
	if in.shown += len(codes); in.shown > maxCodes {
		in.page.fail(tooMuchText)
		return false
	}
	return in.doc.afford(glyphCost * len(codes))
}
