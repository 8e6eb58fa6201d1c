package config

import (
	"strings"
	"testing"
	"time"
)

func TestUntilIncludesItsDay(t *testing.T) {
	for _, day := range []string{`2030-02-28`, `"2030-02-28"`} {
		cfg, err := Parse("", []byte("[[exceptions]]\nusers = ['scanner']\nuntil = "+day+"\n"), nil)
		if err != nil {
			t.Fatal(err)
		}
		midnight := time.Date(2030, 3, 1, 0, 0, 0, 0, time.Local)
		if until := cfg.Exceptions[0].Until; until.Past(midnight.Add(-time.Second)) || !until.Past(midnight) {
			t.Errorf("%s does not end at midnight", day)
		}
		if !strings.Contains(cfg.Annotated(), "\nuntil = \"2030-02-28\"\n") {
			t.Errorf("%s is not printed", day)
		}
	}
}

func TestKeysOfASignedException(t *testing.T) {
	for keys, want := range map[string]string{
		"senders = ['@a.test'], signed_by = ['a.test'], verdicts = ['Uncertain']": "",
		"signed_by = []":                                      "the list is empty",
		"signed_by = ['co.uk']":                               "anyone can register",
		"signed_by = ['a.test'], verdicts = ['clean']":        "use one of encrypted",
		"signed_by = ['a.test'], until = '28.2.2030'":         "year-month-day",
		"signed_by = ['a.test'], until = 2030-02-28T10:00:00": "year-month-day",
		"signed_by = ['a.test'], until = 20300228":            "year-month-day",
		"verdicts = ['malicious', 'uncertain', 'unscanned']":  "every message",
	} {
		cfg, err := Parse("", []byte("exceptions = [{"+keys+"}]"), nil)
		if err == nil && len(cfg.Objections(isFreeMail)) > 0 {
			err = cfg.Objections(isFreeMail)[0]
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
