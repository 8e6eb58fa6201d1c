package pdftest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Mutated makes a few random changes to the syntax as it is written, so offsets
// and lengths stay right. Most of the results are broken, and some viewers read
// them all the same.
func Mutated(seed uint64) Disguise {
	return Disguise{fmt.Sprintf("mutation %d", seed), func(w *writer) {
		random := rand.New(rand.NewPCG(seed, 0))
		w.mutator = &mutator{random, 4 << random.IntN(4)}
		if w.decoysFirst = random.IntN(2) == 0; w.decoysFirst {
			w.edits[structureStage] = append(w.edits[structureStage], moveScriptsToStreams)
		}
	}}
}

// mutator changes one piece of the file in so many. A nil mutator changes none.
type mutator struct {
	*rand.Rand
	rarity int
}

var (
	token = regexp.MustCompile(`(?s)` + stringPattern + `|` + namePattern + `|<<|>>|[\w.+-]+|.`)

	strayTokens = strings.Split("\x00|\x01|\v|\f|\x80|\xa0|\xff|\r|\n|%|%\r|(|)|<|>|<<|>>|[|]|{|}|/|#|\\|+|-|.|0|1|R|x|null|true|ID|BI|"+
		"obj|endobj|stream|stream\n|endstream|\nendstream\n|xref|trailer|startxref|/X|/X [|/X <<|/X (|/X x|()|1 0 R|99 0 obj", "|")
	strayEntries = strings.Split("/Length 0|/Length 3|/Length 9999|/Length -1|/Length 1 0 R|/Length null|/Filter null|/Filter []|/Filter /Crypt|"+
		"/Filter /Unknown|/Filter /DCTDecode|/Filter (AHx)|/Filter [null]|/F /AHx|/F (a)|/F []|/DP << /Predictor 12 >>|/DecodeParms << /Predictor 2 /Columns 9 >>|"+
		"/DecodeParms [null]|/DecodeParms null|/Predictor 1|/Columns 0|/Colors 2|/EarlyChange 2|/Type /XRef|/Type /Metadata|/Type /ObjStm|/Subtype /Image|"+
		"/N 0|/N 1|/N 99|/First 0|/First 1|/JS ()|/JS null|/S /GoTo|/EF << >>|/Encrypt null|/Encrypt << >>|/Prev 0|/XRefStm 9|/ID []|/ID (a)|/V 1|/V 4|/V 5|"+
		"/R 2|/R 4|/R 6|/P 0|/Length 40|/Length 256|/EncryptMetadata false|/CFM /V2|/CFM /None|/StmF /Identity|/StrF /Identity", "|")
)

func pick[T any](m *mutator, from ...T) T { return from[m.IntN(len(from))] }

func (m *mutator) syntax(text string) string {
	for m != nil && m.IntN(m.rarity) == 0 && text != "" {
		tokens := token.FindAllString(text, -1)
		i := m.IntN(len(tokens))
		tokens[i] = m.change(tokens[i])
		text = strings.Join(tokens, "")
	}
	return text
}

func (m *mutator) change(token string) string {
	stray := pick(m, strayTokens...)
	switch c := token[0]; {
	case m.IntN(4) == 0:
		return pick(m, "", stray, token+stray, stray+token, token+" "+stray+" ", token+" "+token)
	case token == "<<":
		return token + pick(m, strayEntries...) + " "
	case token == ">>":
		return " " + pick(m, strayEntries...) + " " + token
	case c == '/' && len(token) > 1:
		return m.changeName(token)
	case c >= '0' && c <= '9':
		return pick(m, "+", "-", "--", "0", "0-", "+\n", "", "", "") + token + pick(m, ".", ".0", ".5", "-", "-1", "e0", "x", "", "", "")
	case len(token) > 2:
		return string(m.insert([]byte(token), stray))
	}
	return pick(m, stray, " "+stray+" ")
}

func (m *mutator) changeName(name string) string {
	i := 1 + m.IntN(len(name)-1)
	c := name[i]
	escape := pick(m, fmt.Sprintf("#%02x", c), fmt.Sprintf("#%xx", c>>4), fmt.Sprintf("#%x%c", c>>4-1, 'G'+c&0xf), string(c)+"#00", string(c^0x20))
	return pick(m, name[:i]+escape+name[i+1:], name+"#00x", name+"\x80", String(name[1:]))
}

func (m *mutator) data(data []byte) []byte {
	if m == nil || m.IntN(m.rarity) != 0 {
		return data
	}
	stray := []byte(pick(m, strayTokens...))
	return pick(m, slices.Concat(stray, data), slices.Concat(data, stray), data[:max(0, len(data)-1-m.IntN(8))], m.insert(data, string(stray)))
}

func (m *mutator) insert(data []byte, stray string) []byte {
	at := m.IntN(len(data) + 1)
	return slices.Concat(data[:at], []byte(stray), data[at:])
}
