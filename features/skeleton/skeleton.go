// Package skeleton gives one spelling to all the words that look the same at a
// glance, such as PayPal, PAYPA1 and PаyPaI with a Cyrillic а.
package skeleton

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// twins lists, for Latin letters, the characters that pass for them. The letter
// i goes with l, because their capitals and small letters are alike.
var twins = [...]struct {
	latin byte
	twins string
}{
	{'a', "аαɑ"}, {'b', "ьЬƅВΒ"}, {'c', "сϲ"}, {'d', "ԁđ"}, {'e', "еεҽ"}, {'g', "ɡց"}, {'h', "һհНΗ"},
	{'j', "јϳ"}, {'k', "кκ"}, {'l', "іιıɩӏł"}, {'m', "мΜ"}, {'n', "пηոΝ"}, {'o', "оοօσø"},
	{'p', "рρ"}, {'q', "ԛզ"}, {'r', "г"}, {'s', "ѕ"}, {'t', "тτ"}, {'u', "υս"}, {'v', "νѵ"},
	{'w', "ԝѡω"}, {'x', "хχ"}, {'y', "уγүΥ"}, {'z', "Ζ"},
}

// latin is twins as a table, up to the end of the Armenian alphabet.
var latin = func() (table [0x590]byte) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = byte(unicode.ToLower(rune(c)))
	}
	table['0'], table['3'], table['5'] = 'o', 'e', 's'
	table['1'], table['i'], table['I'] = 'l', 'l', 'l'
	for _, letter := range twins {
		for _, twin := range letter.twins {
			table[twin] = letter.latin
			if capital := unicode.ToUpper(twin); int(capital) < len(table) && table[capital] == 0 {
				table[capital] = letter.latin
			}
		}
	}
	return table
}()

// Append appends the skeleton of text to dst. It has no capitals, accents,
// ligatures or invisible characters.
func Append(dst []byte, text string) []byte {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return appendDecomposed(dst, norm.NFKD.String(text[i:]))
		}
		dst = append(dst, latin[text[i]])
	}
	return dst
}

func appendDecomposed(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case int(r) < len(latin) && latin[r] != 0:
			dst = append(dst, latin[r])
		case r == 'ß':
			dst = append(dst, "ss"...)
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
	}
	return dst
}
