// Package dkimtest signs messages, and serves the keys from a DNS server on loopback.
package dkimtest

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	msgauth "github.com/emersion/go-msgauth/dkim"
	"golang.org/x/net/dns/dnsmessage"
)

// Server is a DNS server that has only TXT records.
type Server struct {
	Address string

	t       testing.TB
	mu      sync.Mutex
	records map[string]string
	asked   []string
	state   State
}

// State is how a Server behaves.
type State int

// The states.
const (
	Working State = iota
	Failing       // it answers SERVFAIL
	Silent
)

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	s := &Server{Address: socket.LocalAddr().String(), t: t, records: map[string]string{}}
	go func() {
		for packet := make([]byte, 1500); ; {
			size, client, err := socket.ReadFrom(packet)
			if err != nil {
				return
			}
			if answer := s.answer(packet[:size]); answer != nil {
				_, _ = socket.WriteTo(answer, client) // the test notices a lost answer
			}
		}
	}()
	return s
}

func (s *Server) answer(packet []byte) []byte {
	var m dnsmessage.Message
	if m.Unpack(packet) != nil || len(m.Questions) != 1 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	question := m.Questions[0]
	name := strings.ToLower(strings.TrimSuffix(question.Name.String(), "."))
	s.asked = append(s.asked, name)
	m.Response, m.Authoritative, m.RecursionAvailable, m.Additionals = true, true, true, nil
	switch record, found := s.records[name]; {
	case s.state == Silent:
		return nil
	case s.state == Failing:
		m.RCode = dnsmessage.RCodeServerFailure
	case !found:
		m.RCode = dnsmessage.RCodeNameError
	default:
		text := &dnsmessage.TXTResource{}
		for piece := range slices.Chunk([]byte(record), 255) {
			text.TXT = append(text.TXT, string(piece))
		}
		m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: text}}
	}
	answer, _ := m.Pack() // it was just unpacked
	return answer
}

// Publish adds a TXT record.
func (s *Server) Publish(name, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[name] = text
}

// Become changes how the server behaves.
func (s *Server) Become(state State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = state
}

// Asked returns the names that were asked for since the last call.
func (s *Server) Asked() (names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	names, s.asked = s.asked, nil
	return names
}

// Sign publishes a key for the domain, and signs all the fields and the body of
// a message. The canonicalisation is "simple" or "relaxed".
func (s *Server) Sign(message []byte, domain, canonicalisation string) []byte {
	s.t.Helper()
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	s.Publish("test._domainkey."+domain, "v=DKIM1; k=ed25519; p="+base64.StdEncoding.EncodeToString(key.Public().(ed25519.PublicKey)))
	var signed bytes.Buffer
	if err := msgauth.Sign(&signed, bytes.NewReader(message), &msgauth.SignOptions{
		Domain: domain, Selector: "test", Signer: key,
		HeaderCanonicalization: msgauth.Canonicalization(canonicalisation), BodyCanonicalization: msgauth.Canonicalization(canonicalisation),
	}); err != nil {
		s.t.Fatal(err)
	}
	return signed.Bytes()
}
