package pdftest

import (
	"fmt"
	"strings"
)

// Ordinary returns a one-page invoice with no active content.
func Ordinary() []byte { return New().Bytes() }

// PackedScript returns a PDF that unpacks and evaluates a script on open.
func PackedScript() []byte {
	return New().OnOpen("<< /S /JavaScript /JS %s >>", String(packed())).Bytes()
}

// packed returns an alert in the wrapping that exploit kits use.
func packed() string {
	var escaped strings.Builder
	for _, c := range []byte("app.alert('This is a harmless test.');") {
		fmt.Fprintf(&escaped, "%%%02x", c)
	}
	return "eval(unescape('" + escaped.String() + "'));"
}
