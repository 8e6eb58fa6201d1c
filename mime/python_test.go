//go:build corpus

package mime_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

var (
	seed    = flag.Uint64("seed", 1, "of the damage that is done to mail")
	mutants = flag.Int("mutants", 1500, "how many damaged messages are compared")
)

// extractor prints the names of the messages in which some part holds the wanted file.
const extractor = `
import email, email.policy, os, sys
wanted = open("wanted", "rb").read()
def gives(data, policy):
    try:
        return any(wanted in (p.get_payload(decode=True) or b"") for p in email.message_from_bytes(data, policy=policy).walk())
    except Exception:
        return False
for name in os.listdir("."):
    data = open(name, "rb").read()
    if name != "wanted" and (gives(data, email.policy.compat32) or gives(data, email.policy.default)):
        print(name)
`

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// validMail wraps a file in a few layers, among other parts.
func validMail(r *rand.Rand, data []byte) []byte {
	label := pick(r, "Content-Type: application/pdf; name=\"a.pdf\"\n", "Content-Type: application/octet-stream\n", "Content-Type: text/plain\n", "")
	part := pick(r,
		mt.Part(label+"Content-Transfer-Encoding: base64", mt.Base64(data)),
		mt.Part(label+"Content-Transfer-Encoding: base64", mt.Base64(data)),
		mt.Part(label+"Content-Transfer-Encoding: quoted-printable", []byte(quoted(data))),
		mt.Part(label+"Content-Transfer-Encoding: x-uuencode", mt.UUEncode(named("a", data))),
		mt.Part(label+"Content-Transfer-Encoding: binary", data))
	for range r.IntN(4) {
		sibling := pick(r, mt.Part("Content-Type: text/plain", []byte("Hello")), mt.Part(quotedText, []byte("Gr=C3=BC=C3=9Fe")),
			mt.Attachment(named("a.png", append([]byte("\x89PNG\r\n"), noise(200)...))), mt.Attachment(mt.PDF("b.pdf", pdfWith(nil))))
		part = pick(r, mt.Multipart("mixed", sibling, part), mt.Multipart("related", part, sibling), mt.Forwarded(mt.Envelop("s", part)))
	}
	return mt.Envelop("s", part)
}

// damages are what may stand in the place of a match, for which $0 stands.
var damages = map[string][]string{
	`\r\n`:                     {"\n", "\r", "\r\r\n", "$0$0", " $0", "\f$0", "\x00$0", "$0 ", "", "${0}stray line$0", "$0--$0", "$0: x$0", "${0}From a$0", "=$0", "*$0"},
	`boundary="(\w+)"`:         {`boundary=$1`, `boundary="\$1"`, `boundary=(c)$1`, `$0 (c)`, `boundary="$1 "`, `boundary="<$1>"`, `boundary*0="$1"`, `boundary*=''$1`, `$0; boundary=x`, `boundary=x; $0`, `boundary="$1`, `BOUNDARY = "$1"`, `x; $0`, `boundary="=?utf-8?q?$1?="`},
	`(?m)^--\w+`:               {"$0 ", "$0\t", "$0\v", "$0--", "$0\r\n$0", "$0--\r\n$0", " $0", "$0-x\r\n$0", "$0\r"},
	`(?m)^Content-[\w-]+:`:     {"$0\r\n ", "$0(c)", " $0", "$0 x\r\n$0", "${0}\t", "X: y\r$0"},
	`Content-Type: [\w/-]+`:    {"$0;;", "$0; x", "$0; x=\"", "Content-Type: text/plain\r\n$0", "Content-Type: image/png", "Content-Type: multipart/digest", "CONTENT-TYPE: MESSAGE/X", "Content-Type: message/delivery-status", "X: y"},
	`Encoding: ([\w-]+)`:       {"Encoding : $1", "Encoding: $1 ", "$0\r\nContent-Transfer-Encoding: 7bit", "$0\r\nContent-Transfer-Encoding: base64", "ENCODING:$1"},
	`[A-Za-z0-9+/]{4}\r\n\w\w`: {"=$0", "====$0", "!$0", "\r\n\r\n$0", "\r\n--\r\n$0", "\xff$0", "\r\n--.\r\n$0"},
	`JV|begin 644|%P`:          {"\r\n$0", "=$0", "!$0", " $0", "AAAA$0"},
}

func damage(r *rand.Rand, message []byte, patterns []*regexp.Regexp) []byte {
	for range 1 + r.IntN(4) {
		pattern := pick(r, patterns...)
		matches, template := pattern.FindAllSubmatchIndex(message, -1), []byte(pick(r, damages[pattern.String()]...))
		switch {
		case len(matches) == 0:
		case r.IntN(5) == 0:
			message = pattern.ReplaceAll(message, template)
		default:
			m := pick(r, matches...)
			message = slices.Concat(message[:m[0]], pattern.Expand(nil, template, message, m), message[m[1]:])
		}
	}
	return message
}

// If Python's email package gets a PDF out of damaged mail, so does the walk,
// or it says that it could not.
func TestWhatPythonFindsIsFound(t *testing.T) {
	var patterns []*regexp.Regexp
	for pattern := range damages {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	slices.SortFunc(patterns, func(a, b *regexp.Regexp) int { return strings.Compare(a.String(), b.String()) })
	want, r, folder := pdfWith(noise(300)), rand.New(rand.NewPCG(*seed, 0)), t.TempDir()
	files := map[string][]byte{"wanted": want}
	for i := range *mutants {
		files[fmt.Sprint(i)] = damage(r, validMail(r, want), patterns)
	}
	writeFiles(t, folder, files)
	python := exec.Command("python3", "-c", extractor)
	python.Dir = folder
	output, err := python.Output()
	names := strings.Fields(string(output))
	if err != nil || len(names) < *mutants/4 {
		t.Fatalf("Python found %d: %v", len(names), err)
	}
	t.Logf("Python found the PDF in %d of %d messages", len(names), *mutants)
	for _, name := range names {
		got := walkMessage(files[name])
		holdsIt := func(p mime.PDF) bool { return bytes.Contains(p.Data, bytes.TrimSpace(want)) }
		if !mime.MayHoldPDF(files[name]) || !slices.ContainsFunc(got.pdfs, holdsIt) && !got.isUnscanned() {
			t.Errorf("message %s gives %d other PDFs:\n%q", name, len(got.pdfs), files[name])
		}
	}
	for _, message := range files {
		checkPrefilter(t, message)
	}
}

func writeFiles(t *testing.T, folder string, files map[string][]byte) {
	t.Helper()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
