package pdftest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Quirks returns ways of writing a document on which viewers differ, from one
// another or from the standard. Some viewer gets the content of each. Unlike a
// disguise, a quirk may rightly leave a file unread. Those about streams show
// most with the disguises "object stream" and "scripts in streams".
func Quirks() []Disguise {
	return slices.Concat(extentQuirks(), filterQuirks(), syntaxQuirks(), cipherQuirks())
}

// Named returns the disguise or quirk of that name.
func Named(name string) Disguise {
	all := slices.Concat(Disguises(), Quirks())
	return all[slices.IndexFunc(all, func(d Disguise) bool { return d.Name == name })]
}

func extentQuirks() []Disguise {
	// A script goes on after what a careless reader takes for the end of its stream.
	falseEnd := func(lead string) func(*object) {
		return func(o *object) {
			if strings.TrimSpace(o.body) == "<<  >>" {
				o.data = append([]byte(lead), o.data...)
			}
		}
	}
	const inComment = "1;// endstream endobj 99 0 obj\n"
	return []Disguise{
		inStreams("length in another object", falseEnd(inComment), func(o *object) { o.lengthElsewhere = true }),
		inStreams("endstream inside a word", falseEnd("1;//xendstreamx\n"), func(o *object) { o.length = "0" }),
		inStreams("length that stops at a false end", falseEnd("1;//endstreamx\n"), func(o *object) { o.length = "4" }),
		inStreams("second length", falseEnd(inComment), func(o *object) { o.length = fmt.Sprintf("4 /Length %d.0", len(o.data)) }),
		inStreams("text after the keyword", func(o *object) { o.afterKeyword = " 1;//" }),
	}
}

func filterQuirks() []Disguise {
	const predictor = "<< /Predictor 2 /Columns 100 >>"
	asItIs := func(data []byte) []byte { return data }
	return []Disguise{
		filtered("predictor on a filter that takes none", "/Filter /AHx /DecodeParms "+predictor, encodeHex),
		filtered("parameters in an array", "/Filter /FlateDecode /DecodeParms ["+predictor+"]", Deflate),
		filtered("parameters outside an array", "/Filter [/FlateDecode] /DecodeParms "+predictor, Deflate),
		filtered("parameters under a short key, ignored", "/Filter /FlateDecode /DP "+predictor, Deflate),
		filtered("parameters under a short key", "/Filter /FlateDecode /DP << /Predictor 12 >>", encodePredicted),
		filtered("predictor as a real", "/Filter /FlateDecode /DecodeParms << /Predictor 2.0 /Columns 100 >>", Deflate),
		filtered("short key for bits", "/Filter /FlateDecode /DecodeParms << /Predictor 2 /BPC 16 /Columns 100 >>", encodeWords(100)),
		filtered("predictor of 16 bits", "/Filter /FlateDecode /DecodeParms << /Predictor 2 /BitsPerComponent 16 /Columns 7 >>", encodeWords(7)),
		filtered("predictor of 1 bit", "/Filter /FlateDecode /DecodeParms << /Predictor 2 /BitsPerComponent 1 /Columns 16 >>", encodeBits),
		filtered("filter under a short key, ignored", "/F /AHx", asItIs),
		filtered("filter switched off by a null", "/Filter /AHx /Filter null", asItIs),
		filtered("filter switched off by a short key", "/Filter /AHx /F null", asItIs),
		filtered("filter that fails", "/Filter /FlateDecode", asItIs),
		filtered("filter that gives nothing", "/Filter /A85", func(data []byte) []byte { return append([]byte("~0;"), data...) }),
		filtered("stray bytes as zeros", "/Filter /AHx", func(data []byte) []byte { return bytes.ReplaceAll(encodeHex(data), []byte("0"), []byte("x")) }),
		filtered("Brotli", "/Filter /BrotliDecode", encodeBrotli),
		filtered("Brotli, ignored", "/Filter /BrotliDecode", asItIs),
	}
}

func syntaxQuirks() []Disguise {
	manyKeys := "" // enough for poppler to sort the dictionary
	for i := range 32 {
		manyKeys += fmt.Sprintf("/A%d 0 ", i)
	}
	replacing := func(name, pattern, with string) Disguise {
		return editing(name, nameStage, func(d *Document) { d.replace(pattern, with) })
	}
	return []Disguise{
		editing("byte 0x80 after names", nameStage, rewritingNames(func(name string) string { return name + "\x80" })),
		replacing("byte 0xff in references", `(\d+) 0 R`, "$1\xff0\xffR"),
		replacing("references with a fraction", `(\d+) 0 R`, "$1.5 0 R"),
		replacing("references with a minus", `(\d+) 0 R`, "0-$1 0 R"),
		replacing("references too long for PDFium", `\b(\d) 0 R`, strings.Repeat("0", 255)+"${1}9 0 R"),
		replacing("references with a minus and byte 0xff", `/JS (\d+) 0 R`, "/JS $1- 0\xffR"),
		replacing("stream's header among entries", `<< /S `, "<< 99 0 obj stream /S "),
		replacing("half an escape in names", `/JavaScript\b`, "/JavaScri#7xt"),
		replacing("entries inside an array", `<< (/S .*) >>`, "<< /X [ x $1 ] >>"),
		replacing("bracket for a value", `<< (/S|/F) `, "<< /X >> $1 "),
		replacing("entries inside a string", `<< (/S [^(]*) >>`, "<< ($1 ) >>"),
		replacing("word stream among entries", `<< /S `, "<< stream /S "),
		replacing("script between two others", `/JS (`+stringPattern+`|\d+ 0 R)`, "/JS (1) "+manyKeys+"/JS $1 /JS (2)"),
		editing("stray bytes in hexadecimal strings", stringStage, rewritingStrings(func(text []byte) string { return strings.ReplaceAll(inHex(text), "0", "x") })),
		{"byte 0x80 in object headers", func(w *writer) { w.gap = "\x80" }},
		{"streams in an object stream", func(w *writer) { w.packed, w.packsStreams = true, true }},
	}
}

func cipherQuirks() []Disguise {
	const plainMetadata = " /EncryptMetadata false"
	const rc4, filters = "/V 2 /R 3 /Length 128", "/Length 128 /StmF /StdCF /StrF /StdCF /CF << /StdCF << /Length 16 /CFM "
	lockedAs := func(name string, recipe lockRecipe, edits ...func(*object)) Disguise {
		return Disguise{name, func(w *writer) { w.lock, w.streamEdits = recipe.lock(), append(w.streamEdits, edits...) }}
	}
	usual := lockRecipe{revision: 4}
	return []Disguise{
		lockedAs("crypt filter that viewers ignore", usual, adding("/Filter /Crypt")),
		lockedAs("streams typed as tables", usual, adding("/W [1 1 1] /Type /XRef")),
		lockedAs("another filter for files", lockRecipe{revision: 4, entries: "/V 4 /R 4 /EFF /Identity " + filters + "/AESV2 >> >>"}),
		lockedAs("no method, but RC4", lockRecipe{revision: 3, entries: "/V 4 /R 4 " + filters + "/None >> >>"}),
		lockedAs("metadata flag hashed too early", lockRecipe{revision: 3, entries: rc4 + plainMetadata, hashesFlag: true}),
		lockedAs("metadata flag left out", lockRecipe{revision: 4, entries: "/V 4 /R 4 " + filters + "/AESV2 >> >>" + plainMetadata}),
		lockedAs("wrong padding", lockRecipe{revision: 4, wrongPadding: true}),
		lockedAs("letter stuck to the version", lockRecipe{revision: 4, entries: "/V 4x /R 4 " + filters + "/AESV2 >> >>"}),
		lockedAs("letter stuck to the key's length", lockRecipe{revision: 3, entries: "/V 2 /R 3 /Length 16x", keySize: 2}),
		lockedAs("long owner entry", lockRecipe{revision: 3, ownerSize: 40}),
		lockedAs("old version with revision 4", lockRecipe{revision: 3, entries: "/V 2 /R 4 /Length 128", hashesFlag: true}),
		lockedAs("old version with revision 5", lockRecipe{revision: 3, entries: "/V 2 /R 5 /Length 128", hashesFlag: true}),
		lockedAs("new version with an old revision", lockRecipe{revision: 5, entries: "/V 5 /R 4 " + filters + "/AESV3 >> >>"}),
		lockedAs("revision past the last", lockRecipe{revision: 5, entries: "/V 5 /R 7 /Length 256 /StmF /StdCF /StrF /StdCF /CF << /StdCF << /CFM /AESV3 >> >>"}),
		{"lock inside a string", func(w *writer) { w.lock, w.buriesTrailer = usual.lock(), true }},
		lockedAs("key of two bytes", lockRecipe{revision: 3, entries: "/V 2 /R 3 /Length 16", keySize: 2}),
		lockedAs("lock on nothing", lockRecipe{revision: 4, password: "unknown", unused: true, entries: "/V 4 /R 4 /CF << >> /StmF /Identity /StrF /Identity"}),
		lockedAs("lock that poppler does not know", lockRecipe{revision: 3, password: "unknown", unused: true, entries: "/V 3 /R 3 /Length 128"}),
		lockedAs("open lock that poppler does not know", lockRecipe{revision: 3, unused: true, entries: "/V 3 /R 3 /Length 128"}),
	}
}

// inStreams changes every stream but the cross-reference table, before it is encrypted.
func inStreams(name string, edits ...func(*object)) Disguise {
	return Disguise{name, func(w *writer) { w.streamEdits = append(w.streamEdits, edits...) }}
}

func filtered(name, entries string, encode func([]byte) []byte) Disguise {
	return inStreams(name, func(o *object) {
		if !o.hasFilter() {
			adding(entries)(o)
			o.data = encode(o.data)
		}
	})
}

func adding(entries string) func(*object) {
	return func(o *object) { o.body = strings.TrimSuffix(o.body, ">>") + entries + " >>" }
}
