package script

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkJudge(b *testing.B) {
	var library []string
	for i := range 50 {
		for _, source := range formScripts {
			library = append(library, fmt.Sprintf("// %d\n%s", i, source))
		}
	}
	for name, sources := range map[string][]string{
		"print":         {"this.print(true);"},
		"version check": versionCheck,
		"library":       library,
	} {
		scripts := onOpenScripts(sources...)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(sources, ""))))
			b.ReportAllocs()
			for b.Loop() {
				Judge(scripts)
			}
		})
	}
}

func BenchmarkJudgeXFA(b *testing.B) {
	var fields strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&fields, `<field name="f%d" x="12.7mm" y="40mm" w="60mm" h="9mm"><ui><textEdit><border presence="hidden"/>`+
			`</textEdit></ui><font typeface="Helvetica" size="8pt"/><assist><speak>Page 1. Line %[1]d.</speak></assist>%s</field>`,
			i, on("exit", inJavaScript(fmt.Sprintf(`if (this.rawValue.length > %d) xfa.host.messageBox("Too long");`, i%50))))
	}
	xml := []byte(xdp(fields.String()))
	b.SetBytes(int64(len(xml)))
	b.ReportAllocs()
	for b.Loop() {
		JudgeXFA(xml, 1)
	}
}
