// Package sample makes harmless files with a known verdict, for an operator
// who tries an installation and for the health check.
package sample

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-message/mail"

	"pdfverdict/classify"
	"pdfverdict/features/letter"
	"pdfverdict/features/raw"
)

const invoice = "BT /F1 12 Tf 72 720 Td (Invoice 1042: 3 hours of gardening, 120.00 EUR) Tj ET\n"

// Clean returns an invoice.
func Clean() []byte { return new(document).write(invoice) }

// Malicious returns a PDF whose script unpacks itself, only to show an alert.
func Malicious() []byte {
	var packed strings.Builder
	for _, c := range []byte("app.alert('This is a harmless test.');") {
		fmt.Fprintf(&packed, "%%%02x", c)
	}
	var d document
	d.catalog = "/OpenAction " + d.add(`<< /S /JavaScript /JS (eval\(unescape\('`+packed.String()+`'\)\);) >>`)
	return d.write(invoice)
}

// Lure returns a page that poses as a signing request. Its link leads to a reserved name.
func Lure() []byte {
	var d document
	d.annotate("<< /Type /Annot /Subtype /Link /Rect [68 668 300 688] /A << /S /URI /URI (https://bakery.example/view/8841) >> >>")
	return d.write(`BT /F1 12 Tf 72 740 Td (DocuSign) Tj ET
BT /F1 12 Tf 72 718 Td (You have received a document to review and sign.) Tj ET
BT /F1 12 Tf 72 696 Td (This request expires in 24 hours.) Tj ET
BT /F1 12 Tf 72 674 Td (Review document) Tj ET
`)
}

// Uncertain returns a PDF on which the trees disagree under t, but which is
// clean if min_agreement is zero. That depends on the model, so it is searched for.
func Uncertain(classifier *classify.Classifier, t classify.Thresholds) ([]byte, error) {
	majority := classify.Thresholds{MaliciousScore: t.MaliciousScore}
	for pages := range 30 {
		for fields := range 30 {
			for _, scripted := range []bool{false, true} {
				pdf := oddDocument(pages, fields, scripted)
				columns := slices.Concat(raw.Pass(pdf).Columns, make([]float64, len(letter.Columns))) // it asks for nothing
				if classifier.Classify(columns, t).Verdict == classify.Uncertain && classifier.Classify(columns, majority).Verdict == classify.Clean {
					return pdf, nil
				}
			}
		}
	}
	return nil, errors.New("this model and these thresholds are sure of every sample; use the malicious one")
}

// oddDocument has an action of no known type. It does nothing and raises no
// finding, but the second opinion cannot vouch for it.
func oddDocument(blankPages, fields int, scripted bool) []byte {
	d := document{blankPages: blankPages}
	d.catalog = "/OpenAction " + d.add("<< /S /Sample >>")
	for range fields {
		d.annotate(`<< /Subtype /Widget /FT /Tx /AA << /F << /S /JavaScript /JS (AFDate_Format\(1\)) >> >> >>`)
	}
	if scripted {
		d.catalog += " /Names << /JavaScript << /Names [(print) " + d.add(`<< /S /JavaScript /JS (this.print\(\);) >>`) + "] >> >>"
	}
	return d.write(invoice)
}

// Message returns a mail from and to address with the PDF attached.
func Message(address, name string, pdf []byte) ([]byte, error) {
	var header mail.Header
	header.SetDate(time.Now())
	header.SetSubject("pdfverdict sample: " + name)
	header.SetAddressList("From", []*mail.Address{{Address: address}})
	header.SetAddressList("To", []*mail.Address{{Address: address}})
	var attachment mail.AttachmentHeader
	attachment.SetContentType("application/pdf", nil)
	attachment.SetFilename(name)

	var message bytes.Buffer
	parts, err := mail.CreateWriter(&message, header)
	if err != nil {
		return nil, err
	}
	part, err := parts.CreateAttachment(attachment)
	if err != nil {
		return nil, err
	}
	_, err = part.Write(pdf)
	err = errors.Join(err, part.Close(), parts.Close())
	return message.Bytes(), err
}
