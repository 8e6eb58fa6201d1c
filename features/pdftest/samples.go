package pdftest

// Sample is a kind of file, which can be written under any disguise.
type Sample struct {
	Name string
	// Finding is the id that it must raise. For a look-alike that is a note, or "" for none.
	Finding string
	Build   func(*Document)
}

// Bytes builds and writes the sample.
func (s Sample) Bytes(disguises ...Disguise) []byte {
	d := New()
	s.Build(d)
	return d.Bytes(disguises...)
}

const alert = "app.alert('This is a harmless test.');"

// Ordinary returns a one-page invoice with no active content.
func Ordinary() []byte { return New().Bytes() }

// PackedScript returns a PDF that unpacks and evaluates a script on open.
func PackedScript() []byte { return Sample{Build: scriptOnOpen(packed())}.Bytes() }

// Program returns the bare headers of a Windows program, which cannot run.
func Program() []byte {
	header := make([]byte, 256)
	copy(header, "MZ")
	header[0x3c] = 0x80
	copy(header[0x80:], "PE\x00\x00\x4c\x01")
	return header
}

// packed returns an alert in the wrapping that exploit kits use.
func packed() string { return "eval(unescape('" + escapeAll("%%%02x", alert) + "'));" }

func scriptOnOpen(source string) func(*Document) {
	return onOpen("<< /S /JavaScript /JS " + String(source) + " >>")
}

func onOpen(action string) func(*Document) {
	return func(d *Document) { d.OnOpen("%s", action) }
}

func onClick(action string) func(*Document) {
	return func(d *Document) { d.Page().OnClick("%v", d.Add("%s", action)) }
}

// inField puts a script on an event of a text field.
func inField(event, source string) func(*Document) {
	return func(d *Document) {
		action := d.Add("<< /S /JavaScript /JS %s >>", String(source))
		field := d.Page().Annotate("<< /Type /Annot /Subtype /Widget /FT /Tx /T (total) /Rect [72 600 200 620] /AA << /%s %v >> >>", event, action)
		d.Catalog("/AcroForm << /Fields [%v] >>", field)
	}
}

func inXFA(prologue, language, source string) func(*Document) {
	return func(d *Document) {
		head := d.AddStream("", []byte(prologue+`<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/">`))
		template := d.AddStream("", []byte(`<template><subform><field name="total"><event activity="initialize">`+
			`<script contentType="application/x-`+language+`">`+source+`</script></event></field></subform></template></xdp:xdp>`))
		d.Catalog("/AcroForm << /Fields [] /XFA [(preamble) %v (template) %v] >>", head, template)
	}
}

func attaching(name string, data []byte) func(*Document) {
	return func(d *Document) { d.Attach(name, data) }
}

func withFontMatrix(matrix string) func(*Document) {
	return func(d *Document) {
		d.Page().Resource("/ExtGState << /G << /Font [%v 12] >> >>", d.Add("<< /Type /Font /Subtype /Type3 /FontMatrix [%s] >>", matrix))
	}
}

func withSceneScript(name string, content []byte) func(*Document) {
	return func(d *Document) {
		spec := d.Add("<< /Type /Filespec /F %s /EF << /F %v >> >>", String(name), d.AddStream("/Type /EmbeddedFile", content))
		d.Page().Annotate("<< /Type /Annot /Subtype /RichMedia /Rect [72 400 372 600] /RichMediaContent << >> /RichMediaSettings << /Activation << /Scripts [%v] >> >> >>", spec)
	}
}

func withPlayer(name string, content []byte) func(*Document) {
	return func(d *Document) {
		spec := d.Add("<< /Type /Filespec /F %s /EF << /F %v >> >>", String(name), d.AddStream("/Type /EmbeddedFile", content))
		d.Page().Annotate("<< /Type /Annot /Subtype /RichMedia /Rect [72 400 372 600] /RichMediaContent << /Assets << /Names [(asset) %v] >> >> >>", spec)
	}
}
