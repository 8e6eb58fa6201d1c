package miltertest

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	gomilter "github.com/emersion/go-milter"
)

// Reply is all that a milter says at the end of a message.
type Reply struct {
	Action gomilter.ActionCode
	// Text is the SMTP reply, if Action is ActReplyCode.
	Text string
	// Quarantine is the reason for a hold; empty if there is none.
	Quarantine string
	Added      []Header // in the order that they would have in the message
	Changed    []Header
	// Progress counts the signs of life before the verdict.
	Progress int
}

// Header is a header that a milter adds, or changes at an index.
type Header struct {
	Index       int
	Name, Value string
}

// End sends the end of the message, with a last chunk if there is one, and reads the reply.
func (m *MTA) End(lastChunk []byte) (Reply, error) {
	m.Write(gomilter.CodeEOB, lastChunk)
	var reply Reply
	for m.err == nil && reply.Action == 0 {
		reply.add(m.read())
	}
	for i, h := range reply.Added {
		var spaced bool
		if reply.Added[i].Value, spaced = strings.CutPrefix(h.Value, " "); spaced != (m.Steps&gomilter.OptHeaderLeadingSpace != 0) {
			return reply, fmt.Errorf("the header %s would not have one space after its colon", h.Name)
		}
	}
	return reply, m.err
}

func (r *Reply) add(code byte, payload []byte) {
	switch gomilter.ModifyActCode(code) {
	case 'p':
		r.Progress++
	case gomilter.ActQuarantine:
		r.Quarantine = cString(payload)
	case gomilter.ActAddHeader:
		r.Added = append(r.Added, header(0, payload))
	case gomilter.ActInsertHeader:
		index := binary.BigEndian.Uint32(payload)
		r.Added = slices.Insert(r.Added, min(int(index), len(r.Added)), header(index, payload[4:]))
	case gomilter.ActChangeHeader:
		r.Changed = append(r.Changed, header(binary.BigEndian.Uint32(payload), payload[4:]))
	default:
		r.Action, r.Text = gomilter.ActionCode(code), cString(payload)
	}
}

// header keeps any NUL inside the value, so that a test sees it.
func header(index uint32, payload []byte) Header {
	name, value, _ := strings.Cut(cString(payload), "\x00")
	return Header{int(index), name, value}
}

func cString(payload []byte) string { return strings.TrimSuffix(string(payload), "\x00") }
