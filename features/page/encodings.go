package page

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"pdfverdict/features/reader"
)

// baseEncoding returns the characters of the codes that a font does not name.
func baseEncoding(name, subtype, font string) func(code byte) rune {
	switch {
	case strings.Contains(font, "Dingbats") || strings.Contains(font, "Wingdings") || strings.Contains(font, "Webdings"):
		return func(code byte) rune {
			if code == ' ' {
				return ' '
			}
			return '•'
		}
	case name == "MacRomanEncoding":
		return charmap.Macintosh.DecodeByte
	case name == "WinAnsiEncoding" || subtype == "TrueType":
		return charmap.Windows1252.DecodeByte
	}
	return standardEncoding
}

// standardUpper is Adobe's standard encoding from code 161 on. A space marks an unused code.
var standardUpper = []rune("¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ –†‡· ¶•‚„”»…‰ ¿ `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ—                Æ ª    ŁØŒº     æ   ı  łøœß")

func standardEncoding(code byte) rune {
	const first = 161
	switch i := int(code) - first; {
	case code == '\'':
		return '’'
	case code == '`':
		return '‘'
	case i >= 0 && i < len(standardUpper) && standardUpper[i] != ' ':
		return standardUpper[i]
	}
	return charmap.Windows1252.DecodeByte(code)
}

// textString converts a string that is not shown in a font.
func textString(data []byte) string {
	text := reader.DecodeText(data)
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // close to PDFDocEncoding, and takes any byte
	}
	return text
}

// glyphText returns the characters that a glyph's name stands for, by the rules
// of the Adobe Glyph List, or nothing.
func glyphText(name string) (text string) {
	const longest = 64
	if len(name) > longest {
		return ""
	}
	name, _, _ = strings.Cut(name, ".") // a variant, as in a.sc
	for part := range strings.SplitSeq(name, "_") {
		text += partText(part)
	}
	return text
}

func partText(name string) string {
	if len(name) <= 1 {
		return name
	}
	if text, ok := namedGlyphs[name]; ok {
		return text
	}
	if accent, ok := accents[name[1:]]; ok {
		return norm.NFC.String(name[:1] + accent)
	}
	if digits, ok := strings.CutPrefix(name, "uni"); ok && len(digits)%4 == 0 {
		text := ""
		for ; digits != ""; digits = digits[4:] {
			text += hexCharacter(digits[:4])
		}
		return text
	}
	if name[0] == 'u' && len(name) >= len("u0041") {
		return hexCharacter(name[1:])
	}
	for _, variant := range [...]string{"small", "oldstyle", "superior", "inferior"} {
		if base, ok := strings.CutSuffix(name, variant); ok {
			return partText(base)
		}
	}
	return ""
}

func hexCharacter(digits string) string {
	n, err := strconv.ParseInt(digits, 16, 32)
	if err != nil {
		return ""
	}
	return string(rune(n))
}

// numbersCode reports whether a glyph's name is only its code, as in a65 or G41.
func numbersCode(name string, code uint32) bool {
	return strings.HasSuffix(name, strconv.Itoa(int(code))) || strings.HasSuffix(strings.ToLower(name), strconv.FormatInt(int64(code), 16))
}

// accents follow a letter in names such as eacute.
var accents = map[string]string{
	"grave": "\u0300", "acute": "\u0301", "circumflex": "\u0302", "tilde": "\u0303", "macron": "\u0304",
	"breve": "\u0306", "dotaccent": "\u0307", "dieresis": "\u0308", "ring": "\u030a", "hungarumlaut": "\u030b",
	"caron": "\u030c", "commaaccent": "\u0326", "cedilla": "\u0327", "ogonek": "\u0328",
}

// namedGlyphs holds the other names of the Latin character set.
var namedGlyphs = func() map[string]string {
	glyphs := map[string]string{"space": " ", "nbspace": " ", "nonbreakingspace": " ", "grave": "`"}
	pairs := strings.Fields(`
		exclam ! quotedbl " numbersign # dollar $ percent % ampersand & quotesingle ' parenleft ( parenright )
		asterisk * plus + comma , hyphen - period . slash / zero 0 one 1 two 2 three 3 four 4 five 5 six 6
		seven 7 eight 8 nine 9 colon : semicolon ; less < equal = greater > question ? at @ bracketleft [
		backslash \ bracketright ] asciicircum ^ underscore _ braceleft { bar | braceright } asciitilde ~
		exclamdown ¡ cent ¢ sterling £ currency ¤ yen ¥ brokenbar ¦ section § dieresis ¨ copyright ©
		ordfeminine ª guillemotleft « logicalnot ¬ sfthyphen - softhyphen - registered ® macron ¯ degree °
		plusminus ± twosuperior ² threesuperior ³ acute ´ mu µ paragraph ¶ periodcentered · cedilla ¸
		onesuperior ¹ ordmasculine º guillemotright » onequarter ¼ onehalf ½ threequarters ¾ questiondown ¿
		AE Æ Eth Ð multiply × Oslash Ø Thorn Þ germandbls ß ae æ eth ð divide ÷ oslash ø thorn þ
		Dcroat Đ dcroat đ dotlessi ı Lslash Ł lslash ł OE Œ oe œ IJ IJ ij ij florin ƒ
		circumflex ˆ caron ˇ breve ˘ dotaccent ˙ ring ˚ ogonek ˛ tilde ˜ hungarumlaut ˝
		endash – emdash — quoteleft ‘ quoteright ’ quotesinglbase ‚ quotedblleft “ quotedblright ”
		quotedblbase „ dagger † daggerdbl ‡ bullet • ellipsis … perthousand ‰ guilsinglleft ‹ guilsinglright ›
		fraction ⁄ Euro € euro € trademark ™ minus − arrowright → ff ff fi fi fl fl ffi ffi ffl ffl`)
	for i := 0; i < len(pairs); i += 2 {
		glyphs[pairs[i]] = pairs[i+1]
	}
	return glyphs
}()
