// Package dkim finds out whether a message really comes from its From address.
// go-msgauth verifies the signatures, and this package decides which ones count.
// No Authentication-Results field is believed.
//
// Start with ReadClaim, which asks nobody, and go on to Verifier.Verify.
package dkim

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-message/textproto"

	"pdfverdict/config"
	"pdfverdict/features/address"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/mime"
)

// These bound the work that a sender can cause. go-msgauth searches all the
// fields for each name that a signature lists.
const (
	maxHeaderSize    = 1 << 20
	maxFields        = 1000
	maxSignatureSize = 4 << 10
	maxSignatures    = 3
)

const signatureField = "DKIM-Signature"

// Claim is what a message says of its author, none of which is checked yet.
type Claim struct {
	from    string
	problem string // why nothing can prove it

	header  textproto.Header
	fields  [][]byte
	body    []byte
	aligned []signature
	others  []string // the domains of the other signatures
}

type signature struct {
	domain string
	field  int
}

// ReadClaim reads a message's header. The Claim refers to the message's bytes.
func ReadClaim(message []byte) (c Claim) {
	if !c.readHeader(message) {
		c.problem = "The message's header is malformed or too long for its signature to be checked."
		return c
	}
	// With two, a client may show the one that is not signed.
	authors, err := mail.ParseAddressList(c.header.Get("From"))
	if err != nil || len(authors) != 1 || len(c.header.Values("From")) != 1 || config.DomainOf(authors[0].Address) == "" {
		c.problem = "The message does not have exactly one From address in the standard form, so no signature can prove it."
		return c
	}
	c.from = strings.ToLower(authors[0].Address)
	if strings.Contains(strings.ToLower(c.header.Get("List-Post")), "mailto:"+c.from) {
		c.problem = "The From address is a mailing list's, which signs for all who write to it."
		return c
	}
	c.findSignatures()
	return c
}

func (c *Claim) readHeader(message []byte) (ok bool) {
	message = mime.TrimSeparator(message)
	head := bytes.NewReader(message[:min(len(message), maxHeaderSize)])
	buffered := bufio.NewReader(head)
	var err error
	c.header, err = textproto.ReadHeader(buffered)
	size := int(head.Size()) - head.Len() - buffered.Buffered()
	if err != nil || size == maxHeaderSize || c.header.Len() > maxFields {
		return false
	}
	c.body = message[size:]
	for field := c.header.Fields(); field.Next(); {
		raw, err := field.Raw()
		if err != nil {
			return false
		}
		c.fields = append(c.fields, raw)
	}
	return true
}

var domainTag = regexp.MustCompile(`(?:^|;)\s*d\s*=([^;]*)`)

// aligns is DMARC's default, a shared registered domain, but one name must also be within
// the other. Many providers give out names side by side, as under onmicrosoft.com.
func aligns(signer, author address.Server) bool {
	return signer.Site == author.Site && (signer.Under(author.Host) || author.Under(signer.Host))
}

func (c *Claim) findSignatures() {
	author := address.ParseHost(string(config.DomainOf(c.from)))
	for i, field := 0, c.header.Fields(); field.Next(); i++ {
		if !strings.EqualFold(field.Key(), signatureField) || len(c.fields[i]) > maxSignatureSize {
			continue
		}
		tag := domainTag.FindStringSubmatch(field.Value())
		if tag == nil {
			continue
		}
		switch domain := string(config.DomainOf("@" + strings.TrimSpace(tag[1]))); {
		case domain == "":
		case !aligns(address.ParseHost(domain), author):
			c.others = append(c.others, domain)
		case len(c.aligned) < maxSignatures:
			c.aligned = append(c.aligned, signature{domain, i})
		}
	}
}

// IfValid is what Verify would return if every signature were valid.
func (c Claim) IfValid() policy.Signature {
	s := policy.Signature{From: c.from}
	for _, signed := range c.aligned {
		s.Signers = append(s.Signers, signed.domain)
	}
	return s
}

// whoChangedIt returns a sentence on what usually breaks a signature, if the header shows a sign of it.
func (c Claim) whoChangedIt() string {
	has := c.header.Has
	switch {
	case has("List-Post") || has("List-Id") || has("Mailing-List"):
		return " It came through a mailing list, and lists often add a footer or change the subject."
	case has("X-Spam") || has("X-Spamd-Result") || has("X-Rspamd-Action") || has("X-Rspamd-Queue-Id") ||
		has("X-Spam-Flag") || strings.Contains(c.header.Get("Subject"), "*** SPAM ***"):
		return " It passed rspamd or another spam filter, which breaks the signature when it rewrites the subject or the body."
	}
	return ""
}
