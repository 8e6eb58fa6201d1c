package mime

import "strings"

// ReadText returns the first text of a message as its reader sees it, without
// markup. It decodes no attachment.
func ReadText(message []byte) string {
	partsLeft := maxCoverParts
	return firstText(readMessage(trimLead(message)), &partsLeft)
}

func firstText(p part, partsLeft *int) (text string) {
	c := p.content("text/plain")
	if isBodyType(c.mediaType) && !c.attached {
		return strings.TrimSpace(plainText(decodedText(p.body, c.encodings[0]), c.mediaType, c.parameters["charset"]))
	}
	if !isMultipart(c.mediaType) {
		return ""
	}
	for piece := range split(p.body, c.parameters["boundary"]) {
		// Of alternatives, clients show the last.
		if *partsLeft--; *partsLeft < 0 || text != "" && c.mediaType != "multipart/alternative" {
			break
		}
		if !piece.isPart {
			continue
		}
		if next := firstText(readPart(piece.text), partsLeft); next != "" {
			text = next
		}
	}
	return text
}
