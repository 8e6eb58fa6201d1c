package rig

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"net"
	"net/textproto"
	"regexp"
	"slices"
	"time"
)

// The envelope of a Mail that names none.
const (
	DefaultSender    = "sender@example.org"
	DefaultRecipient = "recipient@example.com"
)

// Mail is a message and its envelope.
type Mail struct {
	Sender     string
	Recipients []string
	// ID is the Message-ID, by which a Sink finds the message.
	ID   string
	Data []byte
}

// NewMail gives a message a Message-ID of its own, and puts the header lines on top.
func NewMail(message []byte, headers ...string) Mail {
	if old := headerOf(message).Get("Message-ID"); old != "" {
		message = withoutLine(message, old)
	}
	id := "<" + rand.Text() + "@example.org>"
	var top []byte
	for _, line := range slices.Concat([]string{"Message-ID: " + id}, headers) {
		top = append(top, line+"\r\n"...)
	}
	return Mail{ID: id, Data: append(top, message...)}
}

func withoutLine(message []byte, holding string) []byte {
	before, after, _ := bytes.Cut(message, []byte(holding))
	_, after, _ = bytes.Cut(after, []byte("\n"))
	return slices.Concat(before[:bytes.LastIndexByte(before, '\n')+1], after)
}

// Receipt is an MTA's last reply about a message. Code is zero if the
// connection failed, and Text then says how.
type Receipt struct {
	Code    int
	Text    string
	QueueID string
}

// Accepted reports whether the MTA took charge of the message.
func (r Receipt) Accepted() bool { return r.Code == 250 }

var queueID = regexp.MustCompile(`queued as (\w+)|(\w+) Message accepted`)

// Client is an SMTP session. After a refusal or failure its commands do nothing
// until Receipt is called.
type Client struct {
	conn net.Conn
	text *textproto.Conn
	last Receipt
	err  error
}

// Dial opens a session. A failure shows in the first Receipt.
func Dial(address string) *Client {
	c := &Client{}
	if c.conn, c.err = net.Dial("tcp", address); c.err == nil {
		c.text = textproto.NewConn(c.conn)
		c.expect(220)
		c.Command(250, "EHLO client.example.org")
	}
	return c
}

// Send sends a message in a session of its own.
func Send(address string, mail Mail) Receipt {
	c := Dial(address)
	defer c.Quit()
	return c.Send(mail)
}

// Send sends one message.
func (c *Client) Send(mail Mail) Receipt {
	c.Begin(mail)
	return c.Finish(mail.Data)
}

// Envelope sends the sender and the recipients.
func (c *Client) Envelope(mail Mail) {
	c.Command(250, "MAIL FROM:<"+cmp.Or(mail.Sender, DefaultSender)+">")
	if len(mail.Recipients) == 0 {
		mail.Recipients = []string{DefaultRecipient}
	}
	for _, recipient := range mail.Recipients {
		c.Command(250, "RCPT TO:<"+recipient+">")
	}
}

// Begin sends the envelope and DATA.
func (c *Client) Begin(mail Mail) {
	c.Envelope(mail)
	c.Command(354, "DATA")
}

// Write sends whole lines of a message.
func (c *Client) Write(lines []byte) {
	if c.err == nil {
		stuffed := bytes.ReplaceAll(slices.Concat([]byte("\n"), lines), []byte("\n."), []byte("\n.."))
		_, c.err = c.conn.Write(stuffed[1:])
	}
}

// Finish sends the rest of a message and the final dot.
func (c *Client) Finish(rest []byte) Receipt {
	if c.Write(rest); !bytes.HasSuffix(rest, []byte("\n")) && len(rest) > 0 {
		c.Write([]byte("\r\n"))
	}
	c.Command(250, ".")
	return c.Receipt()
}

// Command sends a command and expects a reply code.
func (c *Client) Command(code int, line string) {
	if c.err == nil {
		c.err = c.text.PrintfLine("%s", line)
		c.expect(code)
	}
}

func (c *Client) expect(code int) {
	if c.err == nil {
		_ = c.conn.SetDeadline(time.Now().Add(patience)) // the read reports a closed connection
		c.last.Code, c.last.Text, c.err = c.text.ReadResponse(code)
	}
}

// Receipt returns the last reply. After a refusal the session can be used again.
func (c *Client) Receipt() Receipt {
	if _, refused := errors.AsType[*textproto.Error](c.err); refused {
		c.err = nil
	} else if c.err != nil {
		return Receipt{Text: c.err.Error()}
	}
	receipt := c.last
	if match := queueID.FindStringSubmatch(receipt.Text); match != nil {
		receipt.QueueID = match[1] + match[2]
	}
	return receipt
}

// Quit ends the session politely.
func (c *Client) Quit() {
	c.Command(221, "QUIT")
	c.Drop()
}

// Drop closes the connection without a word.
func (c *Client) Drop() {
	if c.conn != nil {
		c.conn.Close()
	}
}
