// Package qr reads the QR codes on a PDF's first pages. Start at [Find].
//
// A code is in an image (image.go) or a drawing (drawing.go), and package page
// makes a grey bitmap of either. In a bitmap, finder.go locates the corners and
// grid.go reads the modules. Codes may be rotated, inverted, coloured, transparent
// or as small as one pixel to a module.
//
// Decoding is the main cost, so only these are searched:
//
//   - A one-page picture of up to page.ScreenshotPixels. For a larger one the caller
//     decides, and calls [InPicture].
//   - An image that is about square on the page and large enough to scan, if it has
//     few pixels or is flat. A flat image compresses as generated artwork does.
//   - A flat image of another shape, on an only page that says little.
//   - Any image in a short letter that speaks of a QR code, until one is found.
//   - Rectangles, paths and thick lines, in forms and patterns too.
//
// The constants in image.go give the limits. The search of one document ends after
// about 8 million pixels of work, and takes the smallest images first.
//
// It does not find a code that is set in text characters, drawn through a clipping
// path or seen in perspective, or whose corner squares are broken into dots. A code
// that is cut into several images is found only in a one-page picture.
package qr
