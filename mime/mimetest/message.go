// Package mimetest builds messages and containers for tests. Start with
// Message. The builders panic on a failure, which is a fault of the test.
package mimetest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"mime"
	"slices"
	"strings"
)

// File is an attachment or a member of a container. Type is used in messages
// only, and is application/octet-stream if empty.
type File struct {
	Name, Type string
	Data       []byte
}

// PDF returns a File of the type application/pdf.
func PDF(name string, data []byte) File { return File{Name: name, Type: "application/pdf", Data: data} }

// The addresses in the header of every Message.
const (
	From = "sender@example.org"
	To   = "recipient@example.com"
)

// Message returns a message with CRLF line ends, a text and the files in base64.
func Message(subject, text string, files ...File) []byte {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	body := Part("Content-Type: text/plain; charset=utf-8", []byte(text+"\r\n"))
	if len(files) > 0 {
		parts := [][]byte{body}
		for _, f := range files {
			parts = append(parts, Attachment(f))
		}
		body = Multipart("mixed", parts...)
	}
	return Envelop(subject, body)
}

// Envelop makes a message of a Part or a Multipart.
func Envelop(subject string, part []byte) []byte {
	header := fmt.Sprintf("From: %s\r\nTo: %s\r\nSubject: %s\r\nDate: Mon, 05 Jan 2026 09:00:00 +0000\r\nMIME-Version: 1.0\r\n",
		From, To, mime.QEncoding.Encode("utf-8", subject))
	return append([]byte(header), part...)
}

// Part joins a header, whose lines may end in a bare line feed, and a body.
func Part(header string, body []byte) []byte {
	return append([]byte(strings.ReplaceAll(header, "\n", "\r\n")+"\r\n\r\n"), body...)
}

// Attachment returns a part with the file in base64.
func Attachment(f File) []byte {
	header := "Content-Type: " + cmp.Or(f.Type, "application/octet-stream") + "\nContent-Transfer-Encoding: base64"
	if f.Name != "" {
		header += "\nContent-Disposition: " + mime.FormatMediaType("attachment", map[string]string{"filename": f.Name})
	}
	return Part(header, Base64(f.Data))
}

// Forwarded returns a part that holds a message.
func Forwarded(message []byte) []byte { return Part("Content-Type: message/rfc822", message) }

// Multipart returns a part of that subtype, such as "mixed", around the parts.
func Multipart(subtype string, parts ...[]byte) []byte {
	// A boundary made from the content differs from every one inside it.
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(part[:min(len(part), 1024)])
	}
	boundary := fmt.Sprintf("%x", hash.Sum(nil)[:12])
	out := bytes.NewBuffer(Part(fmt.Sprintf("Content-Type: multipart/%s; boundary=%q", subtype, boundary), nil))
	for _, part := range parts {
		out.WriteString("--" + boundary + "\r\n")
		out.Write(part)
		out.WriteString("\r\n")
	}
	out.WriteString("--" + boundary + "--\r\n")
	return out.Bytes()
}

// Base64 encodes data in lines of 76 characters.
func Base64(data []byte) []byte {
	text := make([]byte, 0, (len(data)/57+1)*78)
	for line := range slices.Chunk(data, 57) {
		text = append(base64.StdEncoding.AppendEncode(text, line), "\r\n"...)
	}
	return text
}

// UUEncode returns the file as uuencode writes it.
func UUEncode(f File) []byte {
	const alphabet = "`!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_"
	encoding := base64.NewEncoding(alphabet).WithPadding(base64.NoPadding)
	text := []byte("begin 644 " + f.Name + "\r\n")
	for line := range slices.Chunk(f.Data, 45) {
		padded := slices.Concat(line, make([]byte, (3-len(line)%3)%3))
		text = append(encoding.AppendEncode(append(text, alphabet[len(line)]), padded), "\r\n"...)
	}
	return append(text, "`\r\nend\r\n"...)
}

// Mbox returns an mbox of the messages.
func Mbox(messages ...[]byte) []byte {
	var box []byte
	for _, message := range messages {
		box = append(box, "From "+From+" Mon Jan  5 09:00:00 2026\n"...)
		for line := range bytes.Lines(message) {
			if bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
				box = append(box, '>')
			}
			box = append(box, line...)
		}
		box = append(box, '\n')
	}
	return box
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
