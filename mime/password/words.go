package password

import (
	"slices"
	"strings"
	"unicode"
)

// Stems are found inside a word, to allow for compounds and endings. Short
// keywords must be the whole word. Both lists are in lower case, and of a
// phrase such as "mot de passe" they hold the telling word.
const (
	stems = "passw passcode passphrase kennwort kennwört contrase wachtwoord lösenord løsenord adgangskode passord " +
		"kodeord salasan hasł hasl hesl jelsz parol şifre sifre lozink geslo slaptažod senha palavra-passe contrasenya " +
		"парол κωδικ סיסמ مرور السر رمز पासवर्ड รหัส khẩu 密码 密碼 口令 解压码 パスワード 暗証 비밀번호 암호"
	shortKeywords = "pass pw pwd psw pin code key passe mdp clave chiave codice código codigo kod код sandi laluan unlock"
)

// keywords recognises the words for "password".
type keywords struct {
	stems, short []string
	known        map[string]bool // prose repeats its words
}

func newKeywords() keywords {
	return keywords{strings.Fields(stems), strings.Fields(shortKeywords), map[string]bool{}}
}

func (k keywords) match(word string) bool {
	matches, seen := k.known[word]
	if !seen {
		lower := strings.ToLower(word)
		name, _, _ := strings.Cut(lower, "=")
		matches = slices.Contains(k.short, strings.TrimFunc(name, unicode.IsPunct)) ||
			slices.ContainsFunc(k.stems, func(stem string) bool { return strings.Contains(lower, stem) })
		k.known[word] = matches
	}
	return matches
}

type word struct {
	text string
	end  int
}

// splitWords splits at blanks and colons, and where a script that is written
// without blanks meets another.
func splitWords(text string) []word {
	var words []word
	start, wasUnspaced := 0, false
	flush := func(end int) {
		if end > start {
			words = append(words, word{text[start:end], end})
		}
		start = end
	}
	for i, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune(":：。、，（）「」【】", r) {
			flush(i)
			start += len(string(r))
		} else if unspaced := isUnspaced(r); unspaced != wasUnspaced {
			flush(i)
			wasUnspaced = unspaced
		}
	}
	flush(len(text))
	return words
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}
