// Package page reads what the first pages of a PDF show: words, pictures and
// shapes. Start at [Read], which chooses the pages (document.go).
//
// One interpreter (interpreter.go) follows the content of a page, of its forms
// and of its annotations. It keeps the words (text.go, pen.go, words.go), the areas
// that were painted under and over them (ground.go), the images (image.go) and the small
// squares that may be a QR code (shapes.go). Then lines.go puts the words in the
// order of the page. Nothing is rendered unless a caller asks for pixels (picture.go).
//
// # Text
//
// Characters come from what a font declares: its ToUnicode map, its encoding and
// glyph names, or the character map of an embedded TrueType font. A font is read
// only as far as its glyphs are shown, and is believed even if it draws other
// characters. Glyphs that nothing explains are counted as unknown.
//
// Text that no one sees is kept apart, and does not make a page look long. That is
// text which is
//
//   - unpainted, transparent or on a layer that is switched off;
//   - of the colour of its ground, such as white on white;
//   - smaller than 1/250 of the page's shorter side, which is 2.4 points on A4;
//   - outside the page or clipped away;
//   - under a later opaque rectangle or picture.
//
// Text on a picture counts as visible, whatever its colour.
//
// # Pictures
//
// Images may be raw, Flate, LZW, run-length, JPEG or CCITT (Group 4 and
// one-dimensional Group 3). Strips, tiles and masks are put together as they are on
// the page (compose.go). Decoded images and content are charged to the budget.
//
// # Limits
//
// A page that passes a limit, or whose content cannot be decoded, is Unread, so
// padding hides nothing. The exception is a page that draws as densely as a map or
// a plan. It is no letter, and only its first MiB as stored is read (content.go).
package page
