package notice

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"time"

	"pdfverdict/milterd/internal/held/cases"
)

// Ticket is what the link in a notice allows: one recipient, one case, for a time.
type Ticket struct {
	Case      cases.ID `json:"c"`
	Recipient string   `json:"r"`
	// Sole says that the queue had the message for nobody else.
	Sole    bool  `json:"s,omitempty"`
	Expires int64 `json:"e"`
}

// ErrBadTicket is returned for a link that we did not make, or that has expired.
var ErrBadTicket = errors.New("the link is damaged or has expired")

// Sign returns the ticket as it stands in a link.
func (t Ticket) Sign(key []byte) string {
	content, _ := json.Marshal(t) // strings and numbers always encode
	return base64.RawURLEncoding.EncodeToString(append(signature(key, content), content...))
}

// ReadTicket is the reverse of Sign.
func ReadTicket(key []byte, signed string, now time.Time) (t Ticket, err error) {
	data, err := base64.RawURLEncoding.Strict().DecodeString(signed)
	if err != nil || len(data) < sha256.Size {
		return Ticket{}, ErrBadTicket
	}
	content := data[sha256.Size:]
	if !hmac.Equal(data[:sha256.Size], signature(key, content)) || json.Unmarshal(content, &t) != nil || now.Unix() >= t.Expires {
		return Ticket{}, ErrBadTicket
	}
	return t, nil
}

func signature(key, content []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(content)
	return mac.Sum(nil)
}
