package preview

import (
	"bytes"
	"errors"
	"image"
	"image/color/palette"
	imagedraw "image/draw"
	"image/png"
	"io"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/scan"
)

const (
	maxPages    = 2
	maxPageText = 3000
	// An A4 page fits these at 100 dots an inch.
	maxWidth, maxHeight = 1100, 1170
	// A larger picture, such as that of a photograph, is stored with fewer colours.
	roomyPNG = 300 << 10
	// wasmPages of 64 KiB are all the memory that PDFium gets.
	wasmPages = 4096
)

func compilePDFium() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // without it, PDFium gets the whole file system
		RuntimeConfig: wazero.NewRuntimeConfig().WithMemoryLimitPages(wasmPages).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
}

// viewer is an instance of PDFium with one file open. It runs no scripts.
type viewer struct {
	pdfium.Pdfium
	document  references.FPDF_DOCUMENT
	passwords []string
}

func draw(viewers pdfium.Pool, f file, passwords []string, d *cases.Document) {
	switch err := drawPages(viewers, f, passwords, d); {
	case errors.Is(err, pdfiumerrors.ErrPassword):
		d.Note = "This PDF cannot be drawn: it needs a password that the message does not give."
	case err != nil && d.Pages != nil:
		d.Note = "The next page cannot be drawn: it is damaged, or needs too much memory."
	case err != nil:
		d.Note = "This PDF cannot be drawn: it is damaged, or needs too much memory. Another viewer may still open it."
	case d.Pages == nil:
		d.Note = "This PDF has no pages."
	}
}

func drawPages(viewers pdfium.Pool, f file, passwords []string, d *cases.Document) error {
	instance, err := viewers.GetInstance(time.Minute)
	if err != nil {
		return err
	}
	defer instance.Close()
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &f.data, Password: &f.password})
	if err != nil {
		return err
	}
	v := viewer{instance, opened.Document, passwords}
	count, err := v.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: v.document})
	if err != nil {
		return err
	}
	d.PageCount = count.PageCount
	for index := range min(count.PageCount, maxPages) {
		page, err := v.page(requests.Page{ByIndex: &requests.PageByIndex{Document: v.document, Index: index}})
		if err != nil {
			return err
		}
		d.Pages = append(d.Pages, page)
	}
	return nil
}

func (v viewer) page(page requests.Page) (cases.Page, error) {
	drawn, err := v.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: maxWidth, Height: maxHeight, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true, Document: &v.document,
	})
	if err != nil {
		return cases.Page{}, err
	}
	// The drawn pixels are in PDFium's memory, which its next call may move.
	picture := image.NewRGBA(drawn.Result.RenderedImage.Bounds())
	imagedraw.Draw(picture, picture.Rect, image.White, image.Point{}, imagedraw.Src)
	imagedraw.Draw(picture, picture.Rect, drawn.Result.RenderedImage, image.Point{}, imagedraw.Over)
	drawn.Cleanup()

	text, err := v.GetPageText(&requests.GetPageText{Page: page})
	if err != nil {
		return cases.Page{}, err
	}
	masked := scan.Mask(text.Text, v.passwords)
	if masked != text.Text {
		if err := v.blackOutPasswords(page, picture); err != nil {
			return cases.Page{}, err
		}
	}
	encoded, err := encode(picture)
	return cases.Page{PNG: encoded, Text: clipLines(masked, maxPageText)}, err
}

func encode(picture *image.RGBA) ([]byte, error) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil || encoded.Len() <= roomyPNG {
		return encoded.Bytes(), err
	}
	// The web's palette has six levels of each colour, in order.
	plain := image.NewPaletted(picture.Rect, palette.WebSafe)
	level := func(value uint8) uint8 { return uint8((int(value) + 25) / 51) }
	for i := range plain.Pix {
		rgb := picture.Pix[4*i:]
		plain.Pix[i] = 36*level(rgb[0]) + 6*level(rgb[1]) + level(rgb[2])
	}
	encoded.Reset()
	err := png.Encode(&encoded, plain)
	return encoded.Bytes(), err
}
