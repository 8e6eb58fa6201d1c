package page

import (
	"math"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

func (in *interpreter) drawObject(object *reader.Stream) {
	switch {
	case object == nil || in.hiddenAt > 0 || in.doc.switchedOff(object.Dict["OC"]):
	case in.doc.file.Name(object.Dict["Subtype"]) == "Image":
		in.drawImage(&Image{Object: object.Number, stream: object, dict: object.Dict}, object.Size())
	default:
		in.drawForm(object, in.ctm.after(in.doc.matrix(object.Dict["Matrix"])))
	}
}

// drawForm draws a form, a pattern's cell or an annotation's appearance.
func (in *interpreter) drawForm(form *reader.Stream, ctm matrix) {
	switch {
	case in.stopped() || slices.Contains(in.open, form):
		return
	case in.trustsSize && form.Size() > longestBlank:
		in.page.painted = true
		return
	case len(in.open) == maxForms:
		in.page.fail("a page has too many forms inside one another")
		return
	}
	state, resources := in.graphicsState, in.doc.file.Dict(form.Dict["Resources"])
	if resources == nil {
		resources = in.resources
	}
	if in.ctm = ctm; form.Dict["BBox"] != nil {
		in.clip = in.clip.clippedTo(ctm.around(in.doc.box(form.Dict["BBox"])))
		in.oddClip = in.oddClip || !ctm.keepsBoxes()
	}
	if form.Dict["Group"] != nil {
		in.groupAlpha, in.fill.alpha, in.stroke.alpha = in.groupAlpha*in.fill.alpha, 1, 1
		in.inherited = in.inherited || in.masked || in.blended
	}
	in.open = append(in.open, form)
	in.run(in.decode(form), resources)
	in.open, in.graphicsState = in.open[:len(in.open)-1], state
}

// drawPattern draws the one cell of a tiling pattern that is in the middle of
// the area. Browsers place pictures in this way.
func (in *interpreter) drawPattern(pattern *reader.Stream, area Box) {
	d, state := in.doc, in.graphicsState
	ctm := in.base.after(d.matrix(pattern.Dict["Matrix"]))
	back := ctm.inverse()
	offset := back.apply(area.Centre()).Minus(d.box(pattern.Dict["BBox"]).Centre())
	whole := func(length, step float64) float64 {
		if step == 0 {
			return 0
		}
		return math.Round(length/step) * step
	}
	ctm.origin = ctm.apply(Point{whole(offset.X, d.number(pattern.Dict["XStep"], 0)), whole(offset.Y, d.number(pattern.Dict["YStep"], 0))})
	in.clip, in.fill, in.inherited = in.clip.clippedTo(area), ink{alpha: in.fill.alpha}, true
	in.drawForm(pattern, ctm)
	in.graphicsState = state
}

func (in *interpreter) drawAnnotations() {
	// A page of text with more annotations is a form, and these are its fields.
	const few, large = 8, 0.1
	p := in.page
	fields := in.likelyWords >= in.enoughWords/4 && len(p.Annotations()) > few
	if in.stopped() || fields && !in.doc.options.HasLinks {
		return
	}
	for _, a := range p.Annotations() {
		if in.doc.afford(streamCost) && (!fields || p.AreaOf(a).area() > large*p.Box.area()) {
			in.resetState()
			in.drawAnnotation(in.doc.file.Dict(a))
		}
	}
}

func (in *interpreter) drawAnnotation(annotation types.Dict) {
	const hidden, noView = 1 << 1, 1 << 5
	d, f := in.doc, in.doc.file
	if d.integer(annotation["F"], math.MaxInt32)&(hidden|noView) != 0 || d.switchedOff(annotation["OC"]) {
		return
	}
	normal := f.Dict(annotation["AP"])["N"]
	form := f.Stream(normal)
	if form == nil {
		form = f.Stream(f.Dict(normal)[f.Name(annotation["AS"])])
	}
	if form == nil {
		in.showUnstyled(annotation)
		return
	}
	// The appearance is stretched to fill the rectangle.
	own, target := d.matrix(form.Dict["Matrix"]), d.box(annotation["Rect"])
	if bounds := own.around(d.box(form.Dict["BBox"])); !bounds.empty() {
		fit := matrix{x: Point{target.Size().X / bounds.Size().X, 0}, y: Point{0, target.Size().Y / bounds.Size().Y}}
		fit.origin = target.Min.Minus(fit.applyLinear(bounds.Min))
		own = fit.after(own)
	}
	in.groupAlpha, in.inherited = d.number(annotation["CA"], 1), f.Name(annotation["Subtype"]) == "Highlight"
	in.drawForm(form, in.ctm.after(own))
}

// showUnstyled adds the text for which viewers make up an appearance.
func (in *interpreter) showUnstyled(annotation types.Dict) {
	f := in.doc.file
	show := func(o types.Object) {
		if text := f.Bytes(o); len(text) > 0 {
			in.showIn(in.page.AreaOf(annotation), text)
		}
	}
	switch f.Name(annotation["Subtype"]) {
	case "FreeText":
		show(annotation["Contents"])
	case "Widget":
		show(annotation["V"])
		if annotation["AS"] == nil { // a check box has a symbol for a caption
			show(f.Dict(annotation["MK"])["CA"])
		}
	}
}

// markContent follows marked content as far as it switches layers off.
func (in *interpreter) markContent(operator []byte) {
	if operator[0] == 'E' {
		if in.nesting == in.hiddenAt {
			in.hiddenAt = 0
		}
		in.nesting = max(in.nesting-1, 0)
		return
	}
	in.nesting++
	if in.hiddenAt == 0 && string(in.operand(2)) == "/OC" && in.doc.switchedOff(in.resource("Properties", 1)) {
		in.hiddenAt = in.nesting
	}
}

// switchedOff reports whether optional content is off when the file is opened.
func (d *Document) switchedOff(layer types.Object) bool {
	if layer == nil {
		return false
	}
	if d.layers == nil {
		d.readLayers()
	}
	isOn := func(o types.Object) bool {
		ref, _ := o.(types.IndirectRef)
		return !d.layers[ref]
	}
	membership := d.file.Dict(layer)
	if membership["OCGs"] == nil {
		return !isOn(layer)
	}
	members := d.file.Array(membership["OCGs"])
	if members == nil {
		members = types.Array{membership["OCGs"]}
	}
	if len(members) == 0 || !d.afford(lookUpCost*len(members)) {
		return false
	}
	anyOn, anyOff := slices.ContainsFunc(members, isOn), slices.ContainsFunc(members, func(o types.Object) bool { return !isOn(o) })
	switch d.file.Name(membership["P"]) {
	case "AllOn":
		return anyOff
	case "AnyOff":
		return !anyOff
	case "AllOff":
		return anyOn
	}
	return !anyOn
}

func (d *Document) readLayers() {
	d.layers = map[types.IndirectRef]bool{}
	set := func(list types.Object, off bool) {
		for _, o := range d.file.Array(list) {
			if ref, ok := o.(types.IndirectRef); ok {
				d.layers[ref] = off
			}
		}
	}
	properties := d.file.Dict(d.file.Catalog()["OCProperties"])
	initial := d.file.Dict(properties["D"])
	set(properties["OCGs"], d.file.Name(initial["BaseState"]) == "OFF")
	set(initial["ON"], false)
	set(initial["OFF"], true)
}
