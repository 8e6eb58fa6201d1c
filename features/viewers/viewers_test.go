//go:build corpus

package viewers

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
)

// content is what a viewer is asked for. It may return more.
type content int

const (
	scripts content = iota
	attachments
	targets
)

// A viewer returns the scripts, attachments and targets of actions that it
// gets from a file without a password.
type viewer struct {
	name string
	read func(file []byte, wanted content) []string
}

func startViewers(t *testing.T) []viewer {
	return []viewer{{"PDFium", startPDFium(t)}, {"pdf.js", startPDFJS(t)}, {"poppler", startPoppler(t)}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startPDFium(t *testing.T) func([]byte, content) []string {
	pool, err := webassembly.Init(webassembly.Config{MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard})
	must(t, err)
	t.Cleanup(func() { pool.Close() })
	instance, err := pool.GetInstance(time.Minute)
	must(t, err)
	return func(file []byte, _ content) []string {
		opened, err := instance.OpenDocument(&requests.OpenDocument{File: &file})
		if err != nil {
			return nil
		}
		found := askPDFium(instance, opened.Document)
		if _, err := instance.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document}); err != nil {
			t.Fatalf("PDFium has crashed: %v", err)
		}
		return found
	}
}

func askPDFium(p pdfium.Pdfium, document references.FPDF_DOCUMENT) (found []string) {
	if listed, err := p.GetJavaScriptActions(&requests.GetJavaScriptActions{Document: document}); err == nil {
		for _, script := range listed.JavaScriptActions {
			found = append(found, script.Script)
		}
	}
	if files, err := p.GetAttachments(&requests.GetAttachments{Document: document}); err == nil {
		for _, file := range files.Attachments {
			found = append(found, string(file.Content))
		}
	}
	link, err := p.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: document}}})
	if err != nil || link.Link == nil {
		return found
	}
	action, err := p.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: *link.Link})
	if err != nil || action.Action == nil {
		return found
	}
	if url, err := p.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: document, Action: *action.Action}); err == nil && url.URIPath != nil {
		found = append(found, *url.URIPath)
	}
	if kind, err := p.FPDFAction_GetType(&requests.FPDFAction_GetType{Action: *action.Action}); err == nil && kind.Type == enums.FPDF_ACTION_ACTION_LAUNCH {
		if path, err := p.FPDFAction_GetFilePath(&requests.FPDFAction_GetFilePath{Action: *action.Action}); err == nil && path.FilePath != nil {
			found = append(found, *path.FilePath)
		}
	}
	return found
}

func startPDFJS(t *testing.T) func([]byte, content) []string {
	library := filepath.Join(os.Getenv("PDFVERDICT_UNPACKED"), "node_modules", "pdfjs-dist")
	node := exec.CommandContext(t.Context(), "node", "testdata/pdfjs.mjs", library)
	node.Stderr = os.Stderr
	in, err := node.StdinPipe()
	must(t, err)
	out, err := node.StdoutPipe()
	must(t, err)
	must(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() }) // it was killed
	answers := json.NewDecoder(bufio.NewReader(out))
	return func(file []byte, _ content) (found []string) {
		_, err := io.WriteString(in, base64.StdEncoding.EncodeToString(file)+"\n")
		if err != nil || answers.Decode(&found) != nil {
			t.Fatalf("pdf.js does not answer; .ci/install puts it in %s", library)
		}
		return found
	}
}

// startPoppler runs programs, since poppler has none that reads file after file.
func startPoppler(t *testing.T) func([]byte, content) []string {
	folder := t.TempDir()
	input, saved := filepath.Join(folder, "in.pdf"), filepath.Join(folder, "attachment")
	run := func(program string, args ...string) string {
		limited, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		command := exec.CommandContext(limited, program, append(args, input)...)
		must(t, command.Err)
		out, _ := command.Output() // it fails on most broken files
		return string(out)
	}
	return func(file []byte, wanted content) []string {
		must(t, os.WriteFile(input, file, 0o600))
		switch wanted {
		case scripts:
			return []string{run("pdfinfo", "-js")}
		case targets:
			return strings.Fields(run("pdfinfo", "-url"))
		}
		must(t, os.WriteFile(saved, nil, 0o600))
		run("pdfdetach", "-save", "1", "-o", saved)
		attachment, err := os.ReadFile(saved)
		must(t, err)
		return []string{string(attachment)}
	}
}
