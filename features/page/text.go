package page

import (
	"math"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// textState is the part of the graphics state that concerns text.
type textState struct {
	fontObject               types.Object
	font                     *font // loaded when it is first shown
	fontSize, stretch        float64
	charSpacing, wordSpacing float64
	leading, rise            float64
	mode                     int
}

// A typesetter holds the position of the next glyph, and the word in the making.
type typesetter struct {
	line        matrix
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
		in.fontObject, in.font, in.fontSize = in.resource("Font", 2), nil, in.number(1)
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

// A pen says where and how the glyphs of one operator go.
type pen struct {
	origin, step Point // of the line, and one unit of advance along it
	style        word  // what a new word starts from
	gap          float64
}

func (in *interpreter) newPen() (p pen) {
	m := in.ctm.after(in.line)
	p.origin, p.step = m.apply(Point{0, in.rise}), m.x.Times(in.stretch)
	if in.font.vertical {
		p.step = m.y.Times(-1)
	}
	unit := p.step.Length()
	em := math.Abs(in.fontSize) * in.font.height
	p.style.along = p.step.Times(math.Copysign(1/unit, in.fontSize))
	p.style.size = math.Abs(m.x.Cross(m.y)) / m.x.Length() * em
	p.gap = wordGap * em

	const stroked, unpainted = 1, 3
	with := in.fill
	if mode := in.mode & 3; mode == stroked || mode != 0 && (!in.shows(with) || with.like(paper)) {
		with = in.stroke
	}
	p.style.colour = with.colour
	legible := p.style.size >= in.page.tiny() && unit*em >= in.page.tiny()/2
	p.style.clips = in.mode >= firstClipMode && legible
	p.style.hidden = in.mode&3 == unpainted || !in.shows(with) || !legible
	return p
}

// show shows the strings among the operands from the first on, and moves by the numbers.
func (in *interpreter) show(first int) {
	if in.font == nil {
		in.font = in.doc.font(in.fontObject)
	}
	if in.mode >= firstClipMode && in.glyphClip == 0 {
		in.glyphClip, in.oddClip = len(in.page.words)+1, true
	}
	p, joined := in.newPen(), false
	for i := first; i < len(in.operands); i++ {
		switch token := in.token(i); token[0] {
		case '(', '<':
			in.codes = reader.AppendString(in.codes[:0], token)
			joined = in.showCodes(&p, in.codes, joined)
		case '[', ']', '/':
		default:
			by := -parseNumber(token) / 1000 * in.fontSize
			if in.font.vertical {
				by = -by
			}
			in.advance += by
			joined = joined && math.Abs(by+in.charSpacing) < p.gap
		}
	}
}

// showCodes adds glyphs to the words. Joined says that the next glyph follows
// the last without a gap, which spares the comparison of their positions.
func (in *interpreter) showCodes(p *pen, codes []byte, joined bool) bool {
	if !in.affordText(codes) {
		return false
	}
	w, tight := &in.word, math.Abs(in.charSpacing) < p.gap
	for len(codes) > 0 {
		g, length := in.font.next(codes)
		width := g.width * in.fontSize
		if g.space {
			in.endWord()
			in.spaced, joined = true, false
		} else {
			if !joined {
				in.positionGlyph(p)
			}
			in.page.text = append(in.page.text, g.text...)
			w.to = p.origin.Plus(p.step.Times(in.advance + width))
			if w.glyphs++; g.text == unknownText {
				w.unknown++
			}
			joined = tight
		}
		if in.advance += width + in.charSpacing; length == 1 && codes[0] == ' ' {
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
