package status

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"pdfverdict/config"
)

// NeedRestart lists the settings that a reload cannot change.
var NeedRestart = []string{
	"milter.listen", "milter.socket_mode", "milter.socket_group",
	"clamd.listen", "log.format", "metrics.listen", "store.state_dir", "store.postgres",
}

// Settings is a configuration by key, such as "actions.malicious" or
// "domains[1].name". Keys that are not set are left out.
type Settings map[string]Value

// Value is compared by its digest, as the text hides secrets and shortens long lists.
type Value struct {
	Text   string `json:"text"`
	Digest string `json:"digest"`
}

func (v Value) String() string {
	if v.Text == "" {
		return "not set"
	}
	return v.Text
}

// SettingsOf lists the settings of a configuration.
func SettingsOf(cfg *config.Config) Settings {
	s := Settings{}
	s.addTable("", reflect.ValueOf(*cfg))
	return s
}

func (s Settings) addTable(prefix string, table reflect.Value) {
	for key, field := range config.KeysOf(table.Type()) {
		s.add(prefix+key, table.FieldByIndex(field.Index))
	}
}

func (s Settings) add(key string, value reflect.Value) {
	switch kind := value.Kind(); {
	case isTable(value.Type()):
		s.addTable(key+".", value)
	case kind == reflect.Map:
		for name, entry := range value.Seq2() {
			s.add(key+"."+name.String(), entry)
		}
	case kind == reflect.Slice && isTable(value.Type().Elem()):
		for i := range value.Len() {
			s.add(fmt.Sprintf("%s[%d]", key, i+1), value.Index(i))
		}
	case kind == reflect.Pointer && value.IsNil(), kind == reflect.Slice && value.Len() == 0:
	default:
		s[key] = valueOf(reflect.Indirect(value).Interface())
	}
}

func isTable(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Tag.Get("toml") != ""
}

func valueOf(setting any) Value {
	const longest = 70
	text := fmt.Sprint(setting)       // a config.Secret prints as hidden
	whole, _ := json.Marshal(setting) // and is encoded in full
	digest := sha256.Sum256(append(whole, text...))
	if len(text) > longest {
		text = fmt.Sprintf("%.*s...", longest, text)
	}
	return Value{text, fmt.Sprintf("%x", digest[:16])}
}

// Differences returns, in order, the keys that have another value in other.
func (s Settings) Differences(other Settings) []string {
	both := Settings{}
	maps.Copy(both, s)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(key string) bool { return s[key].Digest == other[key].Digest })
}
