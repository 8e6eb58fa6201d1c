// Package sample makes harmless files with a known verdict, for an operator
// who tries an installation and for the health check.
package sample

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/emersion/go-message/mail"

	"pdfverdict/classify"
	"pdfverdict/features/letter"
	"pdfverdict/features/pdftest"
	"pdfverdict/features/raw"
)

// Clean returns an invoice.
func Clean() []byte { return pdftest.Ordinary() }

// Malicious returns a PDF whose script unpacks itself, only to show an alert.
func Malicious() []byte { return pdftest.PackedScript() }

// Lure returns a page that poses as a signing request.
func Lure() []byte { return pdftest.Lure().Document().Bytes() }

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
func oddDocument(pages, fields int, scripted bool) []byte {
	document := pdftest.New().OnOpen("<< /S /Sample >>")
	for range pages {
		document.AddPage()
	}
	for range fields {
		document.Page().Annotate("<< /Subtype /Widget /FT /Tx /AA << /F << /S /JavaScript /JS (AFDate_Format\\(1\\)) >> >> >>")
	}
	if scripted {
		document.Script("this.print();")
	}
	return document.Bytes()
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
