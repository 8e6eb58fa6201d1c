package mime

import (
	"io"
	stdmime "mime"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	textencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// go-message takes the character sets of encoded words from this variable.
func init() {
	message.CharsetReader = func(name string, input io.Reader) (io.Reader, error) {
		return charset(name).NewDecoder().Reader(input), nil
	}
}

// DecodeHeader returns the value of a header field as one line of valid UTF-8,
// with its encoded words decoded. Encoded control characters come through, so
// the result must still be quoted wherever it is written.
func DecodeHeader(value string) string {
	value = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(value), "\r", ""), "\n", "")
	decoder := stdmime.WordDecoder{CharsetReader: message.CharsetReader}
	if decoded, err := decoder.DecodeHeader(value); err == nil {
		value = decoded
	}
	return strings.ToValidUTF8(value, "\uFFFD")
}

// charset returns the named character set. An unknown one leaves the bytes as
// they are, which keeps their ASCII legible.
func charset(name string) textencoding.Encoding {
	if known, err := htmlindex.Get(name); err == nil {
		return known
	}
	return textencoding.Nop
}

func toUTF8(text []byte, charsetName string) string {
	// Decoders replace what they cannot read; they do not fail on it.
	decoded, _ := charset(charsetName).NewDecoder().Bytes(text)
	return string(decoded)
}

const maxRecipients = 100

// Recipients stands in for the envelope of a message that has none. It returns the
// addresses that the last delivery recorded, and those in To and Cc but the sender's
// own: mail to blind copies is often addressed to its sender, whose domain would pass for ours.
func Recipients(message []byte) []string {
	p := readMessage(trimLead(message))
	addressed := addressesIn(slices.Concat(p.Values("To"), p.Values("Cc"))...)
	if from := addressesIn(p.Get("From")); len(from) > 0 {
		sender := from[len(from)-1] // a display name may quote another address
		addressed = slices.DeleteFunc(addressed, func(to string) bool { return strings.EqualFold(to, sender) })
	}
	return append(addressesIn(p.Get("Delivered-To"), p.Get("X-Original-To"), p.Get("Envelope-To")), addressed...)
}

// addressesIn lets no malformed address hide the others.
func addressesIn(fields ...string) (addresses []string) {
	isSeparator := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`<>(),;:"`, r) }
	for _, field := range fields {
		for word := range strings.FieldsFuncSeq(field, isSeparator) {
			if strings.Index(word, "@") > 0 && len(addresses) < maxRecipients {
				addresses = append(addresses, strings.Trim(word, "'"))
			}
		}
	}
	return addresses
}
