package page

import (
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// graphicsState is what q saves and Q restores.
type graphicsState struct {
	ctm          matrix // the current transformation matrix, from the content's coordinates to Page.Box
	clip         Box
	fill, stroke ink
	lineWidth    float64
	capped       bool // lines reach beyond their ends
	// What is painted may leave its ground visible, because of a clip that is no
	// rectangle, a soft mask, a blend mode, or any of those outside this form.
	oddClip, masked, blended, inherited bool
	// glyphClip is 1 more than the index of the first word whose glyphs are the clip, or 0.
	glyphClip  int
	groupAlpha float64
	textState
}

// A frame is what belongs to one content stream.
type frame struct {
	lexer
	resources     types.Dict
	fonts         []*chosenFont
	base          matrix // the ctm at its start, to which patterns refer
	floor         int    // how many of the saved states are those of outer streams
	droppedStates bool   // some of its own saved states were dropped
	nesting       int    // of marked content
	lacksET       bool   // the rest of the stream ends no text object
	hiddenAt      int    // the nesting at which a hidden layer began, or 0
}

// An interpreter follows the operators of one page.
type interpreter struct {
	frame
	graphicsState
	*scratch
	typesetter
	contentMeter
	doc  *Document
	page *Page

	pageResources types.Dict
	noFont        chosenFont       // serves until one is chosen
	open          []*reader.Stream // the forms that are being drawn
	clipping      bool             // the path will become the clip
	shapes        int              // painted so far
	curves        int              // small filled outlines with curves

	// untilPainted ends the reading at the first visible thing. With trustsSize,
	// a form that is too long to be blank counts as visible without being read.
	untilPainted, trustsSize bool
	// These are set when the page is painted. Otherwise shapes are only roughly followed.
	paintShape func(*Shape)
	paintImage func(*Image)
}

const (
	maxSaved = 1 << 10 // in one stream
	maxForms = 40      // inside one another

	tooMuchText = "a page has far more text than it shows"
	tooMuchWork = "a page takes far more work than what it shows"
)

func (p *Page) newInterpreter(enoughWords int) *interpreter {
	in := &interpreter{doc: p.doc, page: p, scratch: p.doc.scratch, contentMeter: contentMeter{sample: sampleSize, whole: p.whole}}
	in.enoughWords, in.saved, in.patches = enoughWords, in.saved[:0], in.patches[:0]
	clear(in.decoded)
	return in
}

func (in *interpreter) resetState() {
	black := ink{alpha: 1, colour: colour{known: true}}
	in.graphicsState = graphicsState{
		ctm: in.page.ctm, clip: in.page.Box, fill: black, stroke: black, lineWidth: 1, groupAlpha: 1,
		textState: textState{font: &in.noFont, stretch: 1},
	}
}

func (in *interpreter) runPage() {
	before := in.doc.work
	in.resetState()
	in.pageResources = in.doc.file.Resources(in.page.source)
	in.operands = in.pageOperands
	in.run(in.decode(in.page.streams...), in.pageResources)
	in.drawAnnotations()
	in.endWord()
	in.pageOperands = in.operands
	if in.cut || in.doc.work < 0 {
		in.page.Dense = in.isDense(before - in.doc.work)
	}
	if in.doc.work < 0 && !in.page.Dense {
		in.page.fail(tooMuchWork)
	}
}

func (in *interpreter) stopped() bool { return in.doc.work < 0 || in.untilPainted && in.page.painted }

// run follows a content stream, and then restores the state.
func (in *interpreter) run(content []byte, resources types.Dict) {
	outer, state := in.frame, in.graphicsState
	in.frame = frame{lexer: lexer{content: content, operands: in.operands}, resources: resources, base: in.ctm, floor: len(in.saved)}
	in.path.clear()
	in.doc.work -= streamCost
	for !in.stopped() {
		start := in.at
		operator := in.next()
		if in.doc.work -= in.at - start; operator == nil {
			break
		}
		in.execute(operator)
	}
	// The operator that drew this stream has no more use for its operands.
	outer.operands, in.saved = in.operands[:0], in.saved[:in.floor]
	in.frame, in.graphicsState = outer, state
}

func (in *interpreter) execute(operator []byte) {
	switch operator[0] {
	case 'T', '\'', '"':
		in.typeset(operator)
	default:
		if !in.buildPath(operator) && !in.endPath(operator) && !in.changeState(operator) {
			in.changeColour(operator)
		}
	}
}

func (in *interpreter) changeState(operator []byte) bool {
	switch string(operator) {
	case "q":
		in.save()
	case "Q":
		in.restore()
	case "cm":
		in.ctm = in.ctm.after(in.matrix())
	case "w":
		in.lineWidth = in.number(1)
	case "J":
		in.capped = in.number(1) != 0
	case "gs":
		in.setParameters(in.doc.file.Dict(in.resource("ExtGState", 1)))
	case "BT":
		in.beginText()
	case "BMC", "BDC", "EMC":
		in.markContent(operator)
	case "Do":
		in.drawObject(in.doc.file.Stream(in.resource("XObject", 1)))
	case "BI":
		in.drawInline(in.inlineImage())
	case "sh":
		in.addPatch(in.clip, ink{alpha: in.fill.alpha}, false)
	default:
		return false
	}
	return true
}

// save drops the oldest states at the limit, because some producers never restore them.
func (in *interpreter) save() {
	if len(in.saved)-in.floor == maxSaved {
		in.saved, in.droppedStates = slices.Delete(in.saved, in.floor, in.floor+maxSaved/2), true
	}
	in.saved = append(in.saved, in.graphicsState)
}

func (in *interpreter) restore() {
	if last := len(in.saved) - 1; last >= in.floor {
		in.graphicsState, in.saved = in.saved[last], in.saved[:last]
	} else if in.droppedStates {
		in.page.fail("a page saves its graphics state too many times in a row")
	}
}

// resource looks up the name that is so many operands back. Viewers fall back
// on the page's resources.
func (in *interpreter) resource(kind string, back int) types.Object {
	name := reader.ContentName(in.operand(back))
	in.doc.work -= lookUpCost
	if o := in.doc.file.Dict(in.resources[kind])[string(name)]; o != nil {
		return o
	}
	return in.doc.file.Dict(in.pageResources[kind])[string(name)]
}

func (in *interpreter) setParameters(parameters types.Dict) {
	d := in.doc
	in.fill.alpha = d.number(parameters["ca"], in.fill.alpha)
	in.stroke.alpha = d.number(parameters["CA"], in.stroke.alpha)
	in.lineWidth = d.number(parameters["LW"], in.lineWidth)
	if mask := parameters["SMask"]; mask != nil {
		in.masked = d.file.Dict(mask) != nil
	}
	if mode := parameters["BM"]; mode != nil {
		in.blended = d.file.Name(mode) != "Normal" && d.file.Name(mode) != "Compatible"
	}
	if font := d.file.Array(parameters["Font"]); len(font) == 2 {
		in.font, in.fontSize = &chosenFont{object: font[0]}, d.number(font[1], 0)
	}
}

// shows reports whether painting with the ink changes the page.
func (in *interpreter) shows(with ink) bool {
	const faintest = 0.04
	return with.alpha*in.groupAlpha >= faintest && in.hiddenAt == 0
}

// covers reports whether painting with the ink hides what is under it.
func (in *interpreter) covers(with ink) bool {
	const opaque = 0.96
	return with.alpha*in.groupAlpha >= opaque && !in.oddClip && !in.masked && !in.blended && !in.inherited
}
