package config

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// The evidence for library.go: what go-toml's strict mode does on its own.
func TestWhereTheLibraryNeedsHelp(t *testing.T) {
	for text, wrong := range map[string]func(*Config, error) bool{
		"actions.malicious = 'drop'":        func(c *Config, _ error) bool { return c.Actions.Malicious == "drop" },
		"limits.scan_time = 30":             func(c *Config, _ error) bool { return c.Limits.ScanTime == 30 },
		"milter.listen = {network = 'udp'}": func(c *Config, _ error) bool { return c.Milter.Listen.Network == "udp" },
		"[exceptions]\nname = 'a'":          func(_ *Config, err error) bool { return err == nil },
		"limits.parts = '100'":              func(_ *Config, err error) bool { return err != nil },
		"[[brands]]\n[[Brands]]":            func(c *Config, _ error) bool { return len(c.Brands) == 1 },
		"milter.listen = 7371": func(_ *Config, err error) bool {
			offset, _ := describe([]byte("milter.listen = 7371"), err)
			return offset == 0
		},
	} {
		c := Default()
		if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(c); !wrong(c, err) {
			t.Errorf("go-toml now handles %q (%v); remove our correction", text, err)
		}
	}
}

func TestConfigurationOfRelease010(t *testing.T) {
	c, err := Load("testdata/release-0.1.0.toml", findings)
	if err != nil || len(c.Exceptions) != 1 || len(c.Domains) != 1 || len(c.Objections(isFreeMail)) > 0 {
		t.Fatalf("got %+v, %v", c, err)
	}
	for loose, usual := range map[string]string{
		"milter.monitor_only = 'True'":                                    "milter.monitor_only = true",
		"milter.monitor_only = 1":                                         "milter.monitor_only = true",
		"limits = {parts = '100', pdfs = 1e3, nesting = 0x10}":            "limits = {parts = 100, pdfs = 1000, nesting = 16}",
		"limits.message_size = 1_048_576":                                 "limits.message_size = '1 MiB'",
		"quarantine.delete_after = 0":                                     "",
		"thresholds.min_agreement = 1":                                    "thresholds.min_agreement = 1.0",
		"log.format = 'JSON'\nfindings.script-on-open = 'Note'":           "log.format = 'json'\nfindings.script-on-open = 'note'",
		"domains = [{name = 'A.test', thresholds.min_agreement = '.25'}]": "[[domains]]\nname = 'a.test'\nthresholds.min_agreement = 0.25",
	} {
		if got, want := mustParse(t, loose), mustParse(t, usual); !reflect.DeepEqual(got, want) {
			t.Errorf("%q is not read as %q", loose, usual)
		}
	}
}

func TestTagsAreThoseThatThePrinterNeeds(t *testing.T) {
	var check func(reflect.Type)
	check = func(table reflect.Type) {
		for key, field := range KeysOf(table) {
			kind, omitted := field.Type.Kind(), strings.HasSuffix(field.Tag.Get("toml"), ",omitempty") || strings.HasSuffix(field.Tag.Get("toml"), ",omitzero")
			if field.Tag.Get("example") != "" && kind != reflect.Pointer && kind != reflect.Map && !omitted {
				t.Errorf("%s has an example, so it needs omitempty", key)
			}
			if field.Tag.Get("doc") != "" {
				t.Errorf("%s: the tag that explains a key is called comment", key)
			}
			if isList(field.Type) {
				field.Type = field.Type.Elem()
			}
			if field.Type.Kind() == reflect.Struct {
				check(field.Type)
			}
		}
	}
	check(reflect.TypeFor[Config]())
}
