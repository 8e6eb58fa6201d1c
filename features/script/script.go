// Package script judges the JavaScript and FormCalc in a PDF without running them.
package script

import (
	"strings"

	"pdfverdict/features/finding"
)

// Script is one piece of JavaScript.
type Script struct {
	Source    string
	Object    int
	Automatic bool // runs without a click: on open, page events, name tree
}

// Result is the judgement of a document's scripts.
type Result struct {
	Findings   []finding.Finding
	Recognised bool     // every script is on the allow-list
	Why        string   // what was not recognised
	URLs       []string // web addresses that the scripts open or submit to
	Files      [][]byte // PDFs embedded in XFA
}

// Judge judges the scripts of one document together, since they share
// functions and globals.
func Judge(scripts []Script) Result {
	r := Result{Recognised: len(scripts) == 0}
	for _, s := range scripts {
		r.Why = "a script"
		if strings.Contains(s.Source, "eval(") || strings.Contains(s.Source, "unescape(") {
			r.Findings = append(r.Findings, builtCode.New("runs text as code", s.Source).In(s.Object))
		} else if s.Automatic {
			r.Findings = append(r.Findings, onOpen.New("not recognised", s.Source).In(s.Object))
		}
	}
	return r
}

// JudgeXFA judges an XFA form, given as its packets joined in order.
func JudgeXFA(xml []byte, object int) Result {
	if !strings.Contains(string(xml), "script") {
		return Result{Recognised: true}
	}
	return Judge([]Script{{Source: string(xml), Object: object}})
}
