package dkim

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	msgauth "github.com/emersion/go-msgauth/dkim"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/policy"
)

// Verifier checks signatures. It is safe for concurrent use.
type Verifier struct {
	resolver *net.Resolver
	patience time.Duration
}

// NewVerifier asks DNS nothing yet.
func NewVerifier(settings config.DKIM) *Verifier {
	v := &Verifier{resolver: &net.Resolver{PreferGo: true}, patience: settings.Time.Std()}
	if settings.Resolver != "" {
		v.resolver.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, string(settings.Resolver))
		}
	}
	return v
}

// Verify asks DNS only for the keys of signatures that are aligned with the From address.
func (v *Verifier) Verify(ctx context.Context, c Claim) policy.Signature {
	result := policy.Signature{From: c.from, Problem: c.problem}
	ctx, cancel := context.WithTimeout(ctx, v.patience)
	defer cancel()
	for _, signed := range c.aligned {
		if slices.Contains(result.Signers, signed.domain) {
			continue
		}
		switch err := v.check(ctx, c, signed); {
		case err == nil:
			result.Signers = append(result.Signers, signed.domain)
		case errors.Is(err, errDNS):
			result.Undecided = true
			result.Problem = fmt.Sprintf("The DKIM signature of %s could not be checked, because DNS gave no answer.", signed.domain)
		case result.Problem == "":
			result.Problem = c.explain(signed, err)
		}
	}
	switch {
	case result.Proves():
		result.Problem = ""
	case result.Problem == "" && len(c.others) > 0:
		result.Problem = fmt.Sprintf("The message is signed by %s, and not by the domain of its From address.", c.others[0]) + c.whoChangedIt()
	case result.Problem == "":
		result.Problem = "The message has no DKIM signature."
	}
	return result
}

var errDNS = errors.New("DNS failed")

// check verifies one signature. go-msgauth itself refuses one that leaves out
// From or a part of the body (l=), or that has a weak key or hash.
func (v *Verifier) check(ctx context.Context, c Claim, signed signature) error {
	dnsFailed := false
	options := &msgauth.VerifyOptions{MaxVerifications: 1, LookupTXT: func(name string) ([]string, error) {
		records, err := v.resolver.LookupTXT(ctx, name+".") // the dot keeps the search domains out
		if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.IsNotFound {
			return nil, errors.New("DNS has none")
		}
		dnsFailed = err != nil
		return records, err
	}}
	// The library takes the first signature, so ours moves to the top.
	header := slices.Concat(c.fields[signed.field:][:1], c.fields[:signed.field], c.fields[signed.field+1:], [][]byte{[]byte("\r\n")})
	results, err := msgauth.VerifyWithOptions(&pieces{append(header, c.body)}, options)
	switch {
	case dnsFailed:
		return errDNS
	case len(results) != 1:
		return errors.Join(errors.New("it cannot be read"), err)
	case results[0].Err == nil && string(config.DomainOf("@"+results[0].Domain)) != signed.domain:
		return errors.New("its domain is ambiguous")
	}
	return results[0].Err
}

// explain goes by the library's text, since it has no error values for these causes.
func (c Claim) explain(signed signature, err error) string {
	start, cause := "The DKIM signature of "+signed.domain, strings.TrimPrefix(err.Error(), "dkim: ")
	switch {
	case strings.HasPrefix(cause, "body hash did not verify"):
		return start + " is broken: the body is not the one that was signed." + c.whoChangedIt()
	case strings.HasPrefix(cause, "signature did not verify"):
		return start + " is broken: it is forged, or a signed header field was changed." + c.whoChangedIt()
	case strings.Contains(cause, "body length"):
		return start + " does not count, because it need not cover the whole body (l=)."
	}
	return fmt.Sprintf("%s is not valid: %.100s.", start, cause)
}

// pieces reads the byte slices one after another.
type pieces struct{ rest [][]byte }

func (p *pieces) Read(into []byte) (int, error) {
	for len(p.rest) > 0 && len(p.rest[0]) == 0 {
		p.rest = p.rest[1:]
	}
	if len(p.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(into, p.rest[0])
	p.rest[0] = p.rest[0][n:]
	return n, nil
}

// WriteTo hands the body to the library in chunks, as it copies each write twice.
// A run of line ends stays in one chunk: the library copies the run so far with
// every further write, which would take minutes for a body of blank lines.
func (p *pieces) WriteTo(w io.Writer) (written int64, err error) {
	const chunkSize = 64 << 10
	for _, rest := range p.rest {
		for len(rest) > 0 && err == nil {
			size := len(rest) - len(bytes.TrimLeft(rest[min(len(rest), chunkSize):], "\r\n"))
			size, err = w.Write(rest[:size])
			rest, written = rest[size:], written+int64(size)
		}
	}
	p.rest = nil
	return written, err
}
