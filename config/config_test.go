package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

var findings = []string{"script-on-open"}

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := Parse("test.toml", []byte(text), findings)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEmptyFileGivesTheDocumentedDefaults(t *testing.T) {
	c := mustParse(t, "")
	if want := (Thresholds{0.62, 0.5, true}); c.Thresholds != want {
		t.Errorf("thresholds = %v, want %v", c.Thresholds, want)
	}
	if want := (Actions{Quarantine, Quarantine, Quarantine, Accept}); c.Actions != want {
		t.Errorf("actions = %v, want %v", c.Actions, want)
	}
	if c.Milter.Listen.String() != "inet:127.0.0.1:7371" || c.Metrics.Listen != "" || c.Clamd.Listen.Address != "" {
		t.Errorf("listens on %s and %q", c.Milter.Listen, c.Metrics.Listen)
	}
}

func TestMistakesNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"[milter]\nlisen = 1":                             "line 2: milter.lisen: unknown key; did you mean listen?",
		"\nmin_agreement = 0.4":                           "line 2: min_agreement: unknown key; move it under [thresholds]",
		"[milter]\nmonitor-only = yes":                    "line 2: milter.monitor-only: unknown key; write monitor_only\ntest.toml: line 2: milter.monitor-only: write true or false",
		"[milter]\nmonitor_only = True":                   "line 2: milter.monitor_only: write true or false",
		"[milter]\nmonitor_only =":                        "line 2: milter.monitor_only: write true or false",
		"[milter]\nmonitor_only: true":                    "line 2: write one key = value",
		"[milter]\nlisten = inet:127.0.0.1:7371":          `line 2: milter.listen: put the value in "straight quotes"`,
		"[milter]\nlisten = 7371":                         `line 2: milter.listen: 7371 is not valid; write "inet:`,
		"[milter]\nlisten = {network = 'tcp'}":            "line 2: milter.listen: give a single value",
		"[milter]\nmalicious = 'reject'":                  "line 2: milter.malicious: unknown key; move it under [actions]",
		"[links]\nsenders = ['@a.test']":                  "move it under [[exceptions]]",
		"[milter]\nnonsense = 1":                          "unknown key; use one of listen,",
		"[action]\nmalicious = reject":                    "line 1: action: unknown key; did you mean actions?",
		"[[milter]]":                                      "line 1: milter: this is a table; write [milter]",
		"[milter\nmonitor_only = true":                    "line 1: write one key = value or one [table]",
		"[log]\rformat = 'json'\r":                        "line 1: the lines end with CR alone",
		"; a comment":                                     "start a comment with #",
		"[actions]\nmalicious = “reject”":                 "line 2: the line has curly quotes",
		"[actions]\nmalicious =\u00a0'reject'":            "line 2: the line has the character U+00A0",
		"\xff\xfe[\x00l\x00":                              "line 1: the file is not UTF-8 text",
		"[model]\npath = \"C:\\models\"":                  "line 2: a backslash has a meaning",
		"[log]\nformat = 'text'\nformat = 'json'":         "line 3: key format is already defined; give each key",
		"[limits]\nmessage_size = 50 MB":                  `line 2: limits.message_size: put the value in "straight quotes"`,
		"[limits]\nparts = 1.5":                           "line 2: limits.parts: write a whole number",
		"[limits]\nparts = '7'\nidle_time = 3600000000":   "line 3: limits.idle_time: 3600000000 is not valid; write a time",
		"[links]\nblocked = [a.example]":                  "line 2: links.blocked: this is a list; write its entries in brackets and quotes",
		"[links]\nblocked = [\n'a.example'\n'b.example']": `line 4: write a list as ["one", "two"]`,
		"[links]\nblocked = [\n'a.example',\n'co.uk']":    "line 4: links.blocked[1]",
		"[links]\nblocked = ['/var/lib/urlhaus']":         "name the file's whole path in links.blocked_files",
		"[links]\nblocked_files = ['https://a.test/x']":   "line 2: links.blocked_files[0]: write the path of a file",
		"[links]\nblocked_files = '/a.txt'":               "line 2: links.blocked_files: this is a list",
		"domains = [{name='a.test', actions={x=1}}]":      "line 1: domains[0].actions.x: unknown key",
		"[[exceptions]]\nusers=['a']\n[[Exceptions]]":     "line 3: Exceptions: unknown key; write exceptions",
		"[Milter]":                                            "line 1: Milter: unknown key; write milter",
		"[milter]\nmonitor-only = true":                       "line 2: milter.monitor-only: unknown key; write monitor_only",
		"[milter]\nlisten = '7371'":                           `line 2: milter.listen: "7371" is not valid; write "inet:127.0.0.1:7371"`,
		"[clamd]\nlisten = '7374'":                            `line 2: clamd.listen: "7374" is not valid; write "inet:127.0.0.1:7374"`,
		"[clamd]\nlisten = 'inet:7371@127.0.0.1'":             "line 2: clamd.listen: milter.listen has the same address",
		"[milter]\nlisten = 'inet::7371'":                     "line 2: milter.listen",
		"[milter]\nmonitor_only = 'yes'":                      "write true or false",
		"[milter]\nsocket_mode = '999'":                       "write an octal mode",
		"[milter]\nsocket_mode = 0o660":                       `put the value in "straight quotes"`,
		"[thresholds]\nmin_agreement = 50":                    "line 2: thresholds.min_agreement: 50 is not valid; use at most 1",
		"[thresholds]\nmin_agreement = nan":                   "use at least 0",
		"[thresholds]\nmin_agreement = 0,5":                   "line 2: thresholds.min_agreement: write a number such as 0.5",
		"[actions]\n\nmalicious = 'drop'":                     "line 3: actions.malicious: \"drop\" is not valid; use one of accept, quarantine",
		"[actions]\nmalicious = reject":                       `"straight quotes"`,
		"[actions]\nmalicious = ['reject']":                   "give a single value",
		"[log]\nformat = 'xml'":                               "use one of text, json",
		"[log]\n[log]":                                        "line 2",
		"[model]\npath = 3":                                   `put the value in "straight quotes"`,
		"actions = 'reject'":                                  "write [actions] on a line",
		"[limits]\nparts = 0":                                 "use at least 1",
		"[limits]\nscan_time = 30":                            `write a time such as "30s"`,
		"[limits]\nmessage_size = '1,5 GB'":                   "write a size",
		"[limits]\nmessage_size = '1 GiB'":                    "line 2: limits.message_size: a message of 1 GiB would be deferred for ever",
		"[findings]\nnope = 'note'":                           "line 2: findings.nope: no finding",
		"[findings]\nscript-on-open = 'low'":                  "use one of off, note, suspicious, dangerous",
		"[links]\ntrusted = 'a.example'":                      "this is a list",
		"[links]\ntrusted = ['co.uk']":                        "line 2: links.trusted[0]: \"co.uk\" is not valid; anyone can register",
		"[links]\nblocked = ['https://a.example/']":           "write a bare domain",
		"links = {blocked=['a.test'], trusted=['A.test']}":    "line 1: links.trusted[0]: a.test is blocked too",
		"[[brands]]\ndomains = ['a.test']":                    "line 1: brands[0]: the entry has no name",
		"[[brands]]\nname = ' '\ndomains = ['a.test']":        "line 1: brands[0]: the entry has no name",
		"[[brands]]\nname = 'A'":                              "line 1: brands[0]: the entry has no domains",
		"[[brands]]\nname = 'A'\ndomains = []":                "line 1: brands[0]: the entry has no domains",
		"[[brands]]\nname = 'A'\ndomains = ['co.uk']":         `line 3: brands[0].domains[0]: "co.uk" is not valid; anyone can register`,
		"[exceptions]\nusers = ['a']":                         "start each with [[exceptions]]",
		"[[exceptions]]\nusers = ['']":                        "an empty name",
		"[[exceptions]]\nusers = ['a']\nsha256 = []":          "line 3: exceptions[0].sha256: the list is empty",
		"[quarantine]\ndelete_after = '6m'":                   "m means minutes",
		"[quarantine]\ndigest_to = 'a@a.test, b@a.test'":      "write one bare address",
		"[quarantine]\nnotice_from = ''":                      "line 2: quarantine.notice_from: notices need a From address",
		"[store]\npostgres = ['postgres://u:hunter2@db/x']":   "store.postgres: give a single value",
		"[[exceptions]]\nsha256 = ['abc']":                    "64 hexadecimal digits",
		"[[exceptions]]\nnetworks = ['lan']":                  "write an address or a network",
		"[[exceptions]]\nrecipients = ['example.com']":        `write "user@example.com"`,
		"[[exceptions]]\nsenders = ['a@example.com']":         "line 2: exceptions[0].senders: anyone can forge",
		"[[domains]]\nname='a.test'\n[[domains]]":             "line 3: domains[1]: the entry has no name",
		"domains = [{name='a.test'}, {name='A.TEST'}]":        "has an entry already",
		"[[domains]]\n[[domains]]\n[domains.actions]\nx = ''": "line 4: domains[1].actions.x: unknown key",
	} {
		if _, err := Parse("test.toml", []byte(text), findings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestBrands(t *testing.T) {
	const entry = "[[brands]]\nname = 'Acme'\ndomains = ['Acme.example']\n"
	if got, want := mustParse(t, entry).Brands, []Brand{{"Acme", []DomainName{"acme.example"}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("brands = %v, want %v", got, want)
	}
	const want = "line 6: brands[1].domains[0]: acme.example is in an earlier entry too"
	if _, err := Parse("test.toml", []byte(entry+entry), findings); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestSocketNotations(t *testing.T) {
	for text, want := range map[string]Socket{
		"inet:127.0.0.1:7371": {"tcp", "127.0.0.1:7371"},
		"inet:7371@127.0.0.1": {"tcp", "127.0.0.1:7371"},
		"inet6:7371@::1":      {"tcp", "[::1]:7371"},
		"inet:[::1]:7371":     {"tcp", "[::1]:7371"},
		"local:/run/a.sock":   {"unix", "/run/a.sock"},
	} {
		if got := mustParse(t, "milter.listen = '"+text+"'").Milter.Listen; got != want {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestFileSavedOnWindows(t *testing.T) {
	c := mustParse(t, "\ufeff[actions]\r\nmalicious = \"Reject\"\r\n\r\n")
	if c.Actions.Malicious != Reject {
		t.Errorf("malicious = %s, want reject", c.Actions.Malicious)
	}
}

func TestNamedFileMustExist(t *testing.T) {
	path := filepath.Join(t.TempDir(), "milterd.toml")
	if _, err := Load(path, nil); err == nil {
		t.Error("a missing file was taken for an empty one")
	}
	if err := os.WriteFile(path, []byte("limits.parts = 7"), 0o600); err != nil {
		t.Fatal(err)
	}
	if c, err := Load(path, nil); err != nil || c.Limits.Parts != 7 {
		t.Errorf("Load = %v, %v", c, err)
	}
}

func TestPrintedExamplesAreValid(t *testing.T) {
	uncommented := regexp.MustCompile(`(?m)^#(\S)`).ReplaceAllString(Default().Annotated(), "$1")
	c := mustParse(t, uncommented)
	if len(c.Exceptions) != 1 || len(c.Domains) != 1 || len(c.Findings) != 1 {
		t.Errorf("examples are missing from:\n%s", uncommented)
	}
	if again := mustParse(t, c.Annotated()); !reflect.DeepEqual(c, again) {
		t.Errorf("printing changed\n%+v to\n%+v", c, again)
	}
}

func TestSecretsAreNotPrinted(t *testing.T) {
	printed := mustParse(t, "store.postgres = 'postgres://u:hunter2@db/x'").Annotated()
	if strings.Contains(printed, "hunter2") {
		t.Error("the password was printed")
	}
	if _, err := Parse("", []byte("store.postgres = postgres://u:hunter2@db/x"), nil); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a syntax error gave %v", err)
	}
	if _, err := Parse("", []byte(printed), nil); err == nil {
		t.Error("the placeholder was taken for the secret")
	}
}

func FuzzPrintedConfigurationReadsBack(f *testing.F) {
	f.Add(Default().Annotated())
	f.Add("[[exceptions]]\nnetworks = ['::1']\nsenders = ['A@Bücher.example']\n[limits]\nscan_time = '1500ms'")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("", []byte(text), findings)
		if err != nil || strings.Contains(c.Annotated(), hidden) {
			return
		}
		if again := mustParse(t, c.Annotated()); again.Annotated() != c.Annotated() {
			t.Errorf("printing changed\n%s to\n%s", c.Annotated(), again.Annotated())
		}
	})
}

func TestFindingsHeadingIsPrintedWithoutEntries(t *testing.T) {
	if printed := Default().Annotated(); !strings.Contains(printed, "\n[findings]\n#script-on-open = \"note\"\n") {
		t.Errorf("printed:\n%s", printed)
	}
}
