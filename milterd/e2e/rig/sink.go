package rig

import (
	"bufio"
	"bytes"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Sink is the SMTP server that an MTA delivers to.
type Sink struct {
	Addr string
	// DropBodies saves memory when there is much mail.
	DropBodies atomic.Bool
	// Defer has every recipient refused for now.
	Defer atomic.Bool

	t    testing.TB
	mu   sync.Mutex
	all  []Delivery
	byID map[string][]Delivery
}

// Delivery is a message that reached the Sink.
type Delivery struct {
	Sender     string
	Recipients []string
	// Data is the message, byte for byte.
	Data []byte
}

// Header returns the headers of the message.
func (d Delivery) Header() mail.Header { return headerOf(d.Data) }

func headerOf(message []byte) mail.Header {
	header, _ := textproto.NewReader(bufio.NewReader(bytes.NewReader(message))).ReadMIMEHeader()
	return mail.Header(header) // as far as it can be read
}

// StartSink listens until the test ends.
func StartSink(t testing.TB) *Sink {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	t.Cleanup(func() { listener.Close() })
	s := &Sink{Addr: listener.Addr().String(), t: t, byID: map[string][]Delivery{}}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(textproto.NewConn(conn))
		}
	}()
	return s
}

// All returns the deliveries so far.
func (s *Sink) All() []Delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.all)
}

// Count returns the number of deliveries so far.
func (s *Sink) Count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.all)
}

// Of returns the deliveries so far of the message with this Message-ID.
func (s *Sink) Of(messageID string) []Delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.byID[messageID])
}

// Await waits for the message with this Message-ID.
func (s *Sink) Await(messageID string) Delivery {
	s.t.Helper()
	Eventually(s.t, "the delivery of "+messageID, func() bool { return len(s.Of(messageID)) > 0 })
	return s.Of(messageID)[0]
}

func (s *Sink) serve(conn *textproto.Conn) {
	defer conn.Close()
	var delivery Delivery
	for reply := "220 sink.example.test ESMTP"; conn.PrintfLine("%s", reply) == nil; {
		line, err := conn.ReadLine()
		if err != nil {
			return
		}
		verb, argument, _ := strings.Cut(line, " ")
		_, address, _ := strings.Cut(argument, "<")
		address, _, _ = strings.Cut(address, ">")
		reply = "250 ok"
		switch strings.ToUpper(verb) {
		case "EHLO":
			reply = "250-sink.example.test\r\n250-8BITMIME\r\n250 SMTPUTF8"
		case "MAIL":
			delivery = Delivery{Sender: address}
		case "RCPT":
			delivery.Recipients = append(delivery.Recipients, address)
			if s.Defer.Load() {
				reply = "451 try again later"
			}
		case "DATA":
			if delivery.Data, err = readData(conn); err != nil {
				return
			}
			s.add(delivery)
		case "QUIT":
			reply = "221 bye"
		}
	}
}

// readData keeps the line ends, which textproto's own reader changes.
func readData(conn *textproto.Conn) (data []byte, err error) {
	if err := conn.PrintfLine("354 go on"); err != nil {
		return nil, err
	}
	for {
		line, err := conn.R.ReadBytes('\n')
		if err != nil || string(line) == ".\r\n" {
			return data, err
		}
		data = append(data, bytes.TrimPrefix(line, []byte("."))...)
	}
}

func (s *Sink) add(delivery Delivery) {
	if s.DropBodies.Load() {
		head, _, _ := bytes.Cut(delivery.Data, []byte("\r\n\r\n"))
		delivery.Data = slices.Concat(head, []byte("\r\n\r\n"))
	}
	id := delivery.Header().Get("Message-ID")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, delivery)
	s.byID[id] = append(s.byID[id], delivery)
}
