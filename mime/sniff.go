package mime

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// headSize is how much of a file is looked at before the rest is unpacked.
// Acrobat and Chrome want a PDF's header in the first 1024 bytes.
const headSize = 8 << 10

// longestMagic is enough of a file to tell its kind.
const longestMagic = 16

const byteOrderMark = "\xef\xbb\xbf"

func headOf(data []byte) []byte { return data[:min(len(data), headSize)] }

// trimLead drops what editors and exports put before the first line.
func trimLead(data []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(data, []byte(byteOrderMark)), " \t\r\n")
}

// extension returns the ending of a name in lower case. Windows drops final
// dots and blanks when it saves a file.
func extension(name string) string {
	return strings.ToLower(path.Ext(strings.TrimRight(name, ". \t\x00")))
}

func isPDFName(name string) bool { return extension(name) == ".pdf" }

func isPDFType(mediaType string) bool {
	_, subtype, _ := strings.Cut(mediaType, "/")
	return subtype == "pdf" || subtype == "x-pdf" || subtype == "acrobat" || subtype == "vnd.pdf"
}

// isBodyType reports whether clients show an unnamed part of this type as the
// text of the message.
func isBodyType(mediaType string) bool { return mediaType == "text/plain" || mediaType == "text/html" }

func isMessageType(mediaType string) bool {
	return mediaType == "message/rfc822" || mediaType == "message/global" || mediaType == "message/news" || mediaType == "message/partial"
}

func startsAsPDF(data []byte) bool { return bytes.HasPrefix(trimLead(data), []byte(markHeader)) }

func endsAsPDF(data []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(data, " \t\r\n\x00"), []byte("%%EOF"))
}

// hintsAtPDF reports whether a file with this head deserves isBuiltLikePDF.
func hintsAtPDF(head []byte) bool {
	return bytes.Contains(head, []byte(markHeader)) || hasObject(head)
}

// isBuiltLikePDF tells a PDF with junk before its header, or with none, from
// text that speaks of PDFs: it has objects and a way to find the first.
func isBuiltLikePDF(data []byte) bool {
	if at := bytes.Index(headOf(data), []byte(markHeader)); at >= 0 {
		return hasObject(data[at:]) && hasRoot(data[at:])
	}
	// Programs and databases have pieces of PDFs in their middle.
	if !hasObject(headOf(data)) && !containsAny(data[max(0, len(data)-headSize):], "%%EOF", "startxref", "trailer") {
		return false
	}
	marked := bytes.Contains(data, []byte(markHeader)) || !hasAnyPrefix(data, "%FDF-") && endsAtRareLetter(data, markObject)
	return marked && hasObject(data) && hasRoot(data)
}

// hasPDFSyntax reports whether the most forgiving viewer could open the file.
func hasPDFSyntax(data []byte) bool {
	return hasObject(data) || containsAny(data, "obj") && containsAny(data, markHeader, "/Root", "startxref")
}

// hasRoot allows for a name that is spelled with escapes.
func hasRoot(data []byte) bool {
	return containsAny(data, "/Root", "startxref", "trailer")
}

// hasObject looks for the likes of "12 0 obj" as a word of its own, which the
// string literals of a program that writes PDFs are not.
func hasObject(data []byte) bool {
	const space, digits = " \t\r\n\f\x00", "0123456789"
	for end := 0; ; {
		at := bytes.Index(data[end:], []byte("obj"))
		if at < 0 {
			return false
		}
		before := bytes.TrimRight(data[end:end+at], space)
		end += at + len("obj")
		generation := bytes.TrimRight(before, digits)
		gap := bytes.TrimRight(generation, space)
		number := bytes.TrimRight(gap, digits)
		if len(before) > len(generation) && len(generation) > len(gap) && len(gap) > len(number) &&
			end < len(data) && strings.IndexByte(space+"<[(/%", data[end]) >= 0 {
			return true
		}
	}
}

func containsAny(data []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(data, []byte(word)) })
}

func hasAnyPrefix(data []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

// isMedia recognises pictures, sound and video, which make up most of the
// bytes in mail and are not searched past their head.
func isMedia(head []byte) bool {
	return hasAnyPrefix(head, "\x89PNG\r\n", "\xff\xd8\xff", "GIF87a", "GIF89a", "II*\x00", "MM\x00*", "RIFF", "ID3", "OggS", "fLaC", "\x1a\x45\xdf\xa3", "8BPS") ||
		len(head) > 8 && string(head[4:8]) == "ftyp"
}

func isXML(head []byte) bool { return hasAnyPrefix(trimLead(head), "<?xml ") }

// IsUTF16 reports whether a text starts with a byte order mark of UTF-16.
func IsUTF16(text []byte) bool { return hasAnyPrefix(text, "\xff\xfe", "\xfe\xff") }

// narrowed returns a text in UTF-16 with its ASCII legible. It is no longer one for IsUTF16.
func narrowed(text []byte) []byte {
	narrow := bytes.ReplaceAll(text, []byte{0}, nil)
	narrow[0] = ' '
	return narrow
}

// isAppleDouble recognises the attributes that macOS sends beside a file,
// under that file's name.
func isAppleDouble(head []byte) bool { return hasAnyPrefix(head, "\x00\x05\x16\x07") }

// LooksLikeMessage reports whether data starts with a mail header.
func LooksLikeMessage(data []byte) bool {
	head := headOf(trimLead(data))
	if startsWithSeparator(head) {
		return true
	}
	fields, relayFields := 0, 0
	for rest := withLineFeeds(head); len(rest) > 0; fields++ {
		if line, _ := cutLine(rest); len(line) == 0 {
			return false
		}
		var field []byte
		field, rest = cutField(rest)
		name, _, ok := splitField(field)
		if ok && isMailField(name) {
			return true
		}
		if ok && isRelayField(name) {
			relayFields++
		}
		if !ok && len(rest) > 0 && fields == 0 {
			return hasMIMEField(rest)
		}
		if !ok && len(rest) > 0 {
			return false
		}
	}
	// The signatures and reports of relays can fill the head by themselves.
	return len(head) == headSize && relayFields > 0
}

// hasMIMEField forgives a first line that is no field, such as a damaged From
// line, if the rest of the header leaves no doubt.
func hasMIMEField(text []byte) bool {
	if indexFold(text, "content-type", len("content")) < 0 {
		return false
	}
	p := readPart(text)
	return p.Has("Content-Type")
}

func isRelayField(name []byte) bool {
	return slices.ContainsFunc([]string{"x-", "arc-", "dkim-", "authentication-", "received-"}, func(start string) bool { return hasPrefixFold(name, start) })
}

func isMailField(name []byte) bool {
	known := [...]string{"from", "to", "subject", "date", "received", "return-path", "delivered-to", "message-id", "mime-version", "content-type"}
	return slices.ContainsFunc(known[:], func(field string) bool { return equalFold(name, field) })
}

// withLineFeeds fixes a message that was saved with bare carriage returns.
func withLineFeeds(message []byte) []byte {
	if bytes.IndexByte(message, '\n') >= 0 || bytes.IndexByte(message, '\r') < 0 {
		return message
	}
	return bytes.ReplaceAll(message, []byte("\r"), []byte("\n"))
}
