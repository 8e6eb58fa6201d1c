// Package raw measures a PDF without parsing it. Start at [Pass], which yields
// the model's columns and the offsets at which package reader should look.
//
// Nothing is inflated or decrypted, so text inside a stream counts, and text inside
// a compressed object stream does not. The malicious training rows come from other
// people's extractors, so each column is computed exactly as they did it, quirks
// included. Otherwise the model would learn that whatever we extract is benign.
// The tests compare the fast code with these definitions as regular expressions.
//
// Below, space is one or more of space, tab, LF, VT, FF and CR. A break is any byte
// other than an ASCII letter, a digit or _. The two ends of the file are neither.
//
// # Layout columns
//
//	size               the file's length in bytes
//	version            the digit that follows the first %PDF-1., or 0
//	count_obj          occurrences of digits, space, digits, space, obj
//	count_endobj       occurrences of space, endobj, space
//	count_stream       occurrences of a break, stream, space
//	count_endstream    the same for endstream
//	count_stream_diff  count_stream less count_endstream
//	count_xref         occurrences of a break, xref, a break
//	count_trailer      the same for trailer
//	count_startxref    the same for startxref
//	count_eof          occurrences of %EOF
//	count_image_total  the number of images
//	image_totalpx      the sum of their heights times their widths
//	ratio_size_X       size / (count_X + 0.000001), for obj, stream and page
//
// The columns count_page, count_objstm, count_js, count_javascript, count_acroform
// and count_font count /Page, /ObjStm, /JS, /JavaScript, /AcroForm and /Font before
// a break, and count_action counts /OpenAction and /AA together. The break cannot
// begin the next occurrence, so "/Font/Font " counts once. With _obs, each says how
// many more there are if letters may be written as #xx.
//
// An image is a <<, then any bytes except <, then /Height, space and digits, then
// the rest of that line up to the first >>. It must contain /Width, space and
// digits, and of several widths the last is taken. Images do not overlap. A side
// is capped at 10^15.
//
// Six series each give a _min, a _max and an _avg column. Distances run between the
// first bytes of the keywords, and offsets are divided by size. An empty series
// gives 0 in the first three, and -1 in the others.
//
//	len_obj       the distance from the n-th counted obj to the n-th endobj,
//	              counted or not, where that is positive
//	len_stream    the distance from a counted stream to the first counted endstream
//	              that starts 8 or more bytes later; a stream between them is skipped
//	pos_eof       the offset of the E of each %EOF
//	pos_page      the offset of the P of each counted /Page
//	pos_acroform  the offset of the / of each counted /AcroForm
//	pos_box       the offset of the first number in each pair of square brackets
//	              that holds exactly four decimal numbers with space between them
//
// # Keyword columns
//
// These count substrings, whatever stands next to them, so /JSON adds to JS. They
// know nothing of #xx.
//
//	pdfsize            the file's length in whole thousands of bytes
//	endobj, endstream, startxref, trailer
//	                   occurrences of that text
//	obj, stream, xref  occurrences that do not end endobj, endstream or startxref
//	page_command       occurrences of /Page that do not begin /Pages
//
// The others count a slash and their name: AA, BitsPerComponent, EmbeddedFile,
// Encoding, Encrypt, JBIG2Decode, JS, JavaScript, Launch, ObjStm, OpenAction,
// ProcSet, Registry, Resources, RichMedia, Root, URI, XFA, server and www.
package raw
