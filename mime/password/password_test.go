package password_test

import (
	"slices"
	"strings"
	"testing"

	"pdfverdict/mime/password"
)

func candidates(text string, limit int) []string {
	var texts password.Texts
	texts.Add(text)
	return texts.Candidates(limit)
}

func TestPasswordIsAmongTheFirstGuesses(t *testing.T) {
	for text, want := range map[string]string{
		"Password: 4711":            "4711",
		"PASSWORD:abc":              "abc",
		"pwd=Tr0ub4dor":             "Tr0ub4dor",
		"The password is sunshine.": "sunshine",
		"The password to open the attached file is: P@ss!":    "P@ss!",
		"Use #Winter26! as the password.":                     "#Winter26!",
		`Your passphrase is "correct horse battery", thanks.`: "correct horse battery",
		"Password: two words\nRegards":                        "two words",
		"Password: a:b:c1":                                    "a:b:c1",
		"Password:\r\n\r\n  Inv\u200b2026":                    "Inv2026",
		"Das Archivpasswort lautet „Grün7“.":                  "Grün7",
		"Le mot de passe est « été2026 »":                     "été2026",
		"Пароль к архиву — 123":                               "123",
		"解压密码是abc123。":                                        "abc123",
		"パスワードは「Xy99」です":                                      "Xy99",
	} {
		prose := strings.Repeat("Order 1001 of 2026-01-05 has items A17 B18 C19 D20 E21 F22 and will be sent to you very soon now by post or by hand. ", 2)
		var texts password.Texts
		texts.Add(prose)
		texts.Add(text)
		if got := texts.Candidates(6); !slices.Contains(got, want) {
			t.Errorf("%q gives %q, without %q", text, got, want)
		}
	}
}

func TestWithoutAKeywordOddWordsComeFirst(t *testing.T) {
	if got := candidates("Please open this with Zx81q today", 1); !slices.Equal(got, []string{"Zx81q"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzCandidates(f *testing.F) {
	f.Add("<p>Password: 'a b' 密码：1\xff</p>")
	f.Fuzz(func(t *testing.T, text string) {
		got := candidates(text, 10)
		if len(got) > 10 || slices.Contains(got, "") || len(slices.Compact(slices.Sorted(slices.Values(got)))) != len(got) {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkCandidates(b *testing.B) {
	text := strings.Repeat("Please find the invoice for March attached; the password is in the usual place. ", 3000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		candidates(text, 40)
	}
}
