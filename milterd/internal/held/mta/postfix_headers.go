package mta

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// postcat -e prints these around each header. A header cannot fake one, since
// a field's name has no spaces.
const (
	headerStart = "*** MESSAGE CONTENTS "
	headerEnd   = "*** HEADER EXTRACTED "
)

// Headers reads many messages with one postcat, since the timer asks every minute.
func (p *postfix) Headers(ctx context.Context, messages []Message) map[string]Header {
	headers := map[string]Header{}
	for batch := range slices.Chunk(messages, 200) {
		command := []string{p.program("postcat"), "-ehq", "--"}
		for _, m := range batch {
			command = append(command, m.ID)
		}
		// postcat stops at a message that has just left. And it prints the
		// envelope, where a sender's ORCPT can hold lines that pose as a header.
		text, err := output(ctx, nil, command...)
		if err == nil && strings.Count(text, "\n"+headerStart) == len(batch) {
			readPostcat(text, headers)
		} else {
			p.readOneByOne(ctx, batch, headers)
		}
	}
	return headers
}

func (p *postfix) readOneByOne(ctx context.Context, messages []Message, headers map[string]Header) {
	for _, m := range messages {
		if text, err := output(ctx, nil, p.program("postcat"), "-hq", "--", m.ID); err == nil {
			headers[m.ID] = postfixHeader(strings.Split(text, "\n"), m.ID)
		}
	}
}

func readPostcat(text string, headers map[string]Header) {
	var id string
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if path, ok := strings.CutPrefix(line, headerStart); ok {
			id, lines = filepath.Base(strings.TrimSuffix(path, " ***")), nil
		} else if strings.HasPrefix(line, headerEnd) && id != "" {
			headers[id], id = postfixHeader(lines, id), ""
		} else {
			lines = append(lines, line)
		}
	}
}

func postfixHeader(lines []string, id string) Header {
	fields := fieldsOf(lines)
	header := headerOf(fields)
	header.Verdict = verdictAboveReceived(fields, id)
	return header
}

// verdictAboveReceived relies on two things: only a milter can write above
// Postfix's own Received field, and a sender learns the queue id too late to
// forge that field.
func verdictAboveReceived(fields []field, id string) (verdict string) {
	for _, f := range fields {
		switch f.name {
		case "X-Pdf-Verdict":
			verdict = firstWord(f.value)
		case "Received":
			words := strings.Fields(strings.ReplaceAll(f.value, ";", " "))
			if at := slices.Index(words, id); at > 0 && words[at-1] == "id" {
				return verdict
			}
			return ""
		}
	}
	return ""
}
