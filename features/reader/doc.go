// Package reader finds every object of a PDF, whether or not a cross-reference
// table lists it, and parses those that are asked for. Start with [Open], then
// [File.Active].
//
// Open takes the obj keywords that package raw found, and makes an entry of each
// (index.go). It skims their syntax for active names (skim.go), finds the key
// (unlock.go) and unpacks the object streams (objstm.go). It reads the tables
// only if they could change the result (xref.go). An object is parsed when it is
// first asked for: normalise.go rewrites it as strict syntax, and pdfcpu parses that.
// Values that only serve the drawing wait until they are asked for too (unparsed.go).
//
// # Where viewers differ
//
// PDFium, pdf.js and poppler repair a faulty file in different ways, and attackers
// build on that. So where a number has several definitions, a key several values,
// syntax several readings (dialect.go) or a stream several ends, ciphers or filters
// (decoding.go), [File.Versions] returns them all. Whatever decides if a file is
// harmful goes through it. [File.Resolve] returns only the likeliest, and serves
// the reading of pages.
//
// Where a viewer's reading cannot be predicted, File.Unread says why:
//
//   - A script, attachment, form or object stream cannot be decoded, or has stray
//     bytes in its encoding (stream.go).
//   - An object stream gives fewer objects than it declares, or holds more than it
//     lists (objstm.go).
//   - A stream inside an object stream is used for something that is judged. One
//     that holds a page's thumbnail does no harm (packedstream.go).
//   - An object with active content has unbalanced brackets (parse.go), or repeats
//     its keys so that a viewer may use other values than all the first or all the
//     last (repeats.go).
//   - An active name stands where a viewer may take it for part of an object. Inside
//     an image, a string or a URL, or in bytes that no viewer reads, it counts for
//     nothing (stray.go).
//   - A number is so long that PDFium cuts it short (dialect.go).
//   - A stream's encoding depends on an object with two definitions that viewers may
//     both use (revisions.go).
//   - The encryption dictionary mixes revisions, or breaks the standard and no
//     password opens it (unlock.go).
//
// # Filters and ciphers
//
// The filters are Flate, LZW, Brotli, run length, ASCII85 and hexadecimal, with the
// PNG predictors and the TIFF predictor for 1, 8 or 16 bits. The ciphers are RC4
// and AES in revisions 2 to 7 of the standard security handler. A password is
// tried in UTF-8, PDFDocEncoding and Windows-1252.
package reader
