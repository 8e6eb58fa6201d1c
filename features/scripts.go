package features

import (
	"bytes"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/link"
	"pdfverdict/features/reader"
	"pdfverdict/features/script"
)

// addScripts collects every version of the script that n has under key.
func (in *inspection) addScripts(n node, key string, when trigger) {
	versions := in.values(n, key)
	if len(versions) == 0 && n.Dict[key] != nil {
		in.missing(n, "script")
	}
	readable := n.Dict[key] == nil
	for _, v := range versions {
		data := in.file.Bytes(v.Object)
		if stream, isStream := v.Object.(*reader.Stream); isStream {
			data, _ = in.file.Contents(stream)
			if !in.file.Afford(len(data)) {
				return
			}
			in.explained[stream] = true
		}
		if (!in.file.Locked || isText(reader.DecodeText(data))) && in.affordCopy(len(data)) {
			in.scripts = append(in.scripts, script.Script{Source: string(data), Object: n.object, Automatic: when.automatic(), OnField: when == onFieldEvent})
			readable = true
		}
	}
	if in.file.Locked && !readable {
		in.doubt("the script of object %d is locked", n.object)
		if when == onOpen {
			in.flag(lockedScript, n, "a script that cannot be read runs on open", "")
		}
	}
}

// affordCopy charges the budget, since many objects can refer to one large stream.
func (in *inspection) affordCopy(size int) bool {
	err := in.options.Budget.Spend(int64(size))
	if err != nil && in.document.Unread == "" {
		in.document.Unread = err.Error()
	}
	return err == nil
}

// readForm judges an XFA form: a stream, or an array of names and streams that join up.
func (in *inspection) readForm(n node) {
	if n.Dict["XFA"] == nil {
		return
	}
	if in.file.Locked {
		in.doubt("the form of object %d is locked", n.object)
	}
	for _, form := range in.values(n, "XFA") {
		items, isArray := form.Object.(types.Array)
		if !isArray {
			items = types.Array{form.Object}
		}
		var packets [][]*reader.Stream
		for _, item := range items {
			if versions := in.streams(item); len(versions) > 0 {
				packets = append(packets, versions)
			}
		}
		// Each round takes the next older version of the packets that have one.
		for age := 0; in.judgePackets(packets, age, n.object); age++ {
			continue
		}
	}
}

func (in *inspection) streams(o types.Object) (streams []*reader.Stream) {
	for _, v := range in.versions(o, 0) {
		if stream, ok := v.Object.(*reader.Stream); ok {
			streams = append(streams, stream)
		}
	}
	return streams
}

// judgePackets reports whether any packet has a version older than age.
func (in *inspection) judgePackets(packets [][]*reader.Stream, age, object int) (more bool) {
	var parts [][]byte
	size, anyNew := 0, false
	for _, versions := range packets {
		stream := versions[min(age, len(versions)-1)]
		more, anyNew = more || age+1 < len(versions), anyNew || !in.explained[stream]
		in.explained[stream] = true
		if data, ok := in.file.Contents(stream); ok && (!in.file.Locked || bytes.HasPrefix(bytes.TrimSpace(data), []byte("<"))) {
			parts, size = append(parts, data), size+len(data)
		}
	}
	if !in.file.Afford(len(packets)) || anyNew && !in.affordCopy(size) {
		return false
	}
	if anyNew && size > 0 {
		xml := in.file.Buffer(size)
		for _, part := range parts {
			xml = append(xml, part...)
		}
		result := script.JudgeXFA(xml, object)
		// Half a form is not well-formed, and no viewer shows it.
		if isHalf := in.file.Fragment && len(result.Findings) == 1 && result.Findings[0].ID == "xfa-unreadable"; !isHalf {
			in.take(result, object)
		}
	}
	return more
}

func (in *inspection) take(result script.Result, object int) {
	in.report(result.Findings...)
	for _, url := range result.URLs {
		in.links = append(in.links, link.Link{URL: url, Object: object})
	}
	for _, file := range result.Files {
		in.document.Attachments = append(in.document.Attachments, Attachment{Name: "form.pdf", Data: file, Object: object})
	}
}
