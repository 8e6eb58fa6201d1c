package config

// This file corrects go-toml's decoder where it would give a wrong result.
// TestWhereTheLibraryNeedsHelp shows each case, and fails once one is fixed.

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// checkShapes finds keys that hold the wrong kind of thing. The library takes
// [exceptions] for [[exceptions]] and a table for an address, and lets
// [[Exceptions]] replace the rules of [[exceptions]].
func (m *mistakes) checkShapes() {
	for _, it := range m.items {
		if it.want == nil && typeOfKey(it.table, strings.ToLower(it.key)) != nil {
			m.addUnknown(it)
		} else if it.want != nil && !it.fits() {
			m.addAt(it, howToWrite(it))
		}
	}
}

func (it item) fits() bool {
	isATable := it.kind == unstable.Table || it.kind == unstable.InlineTable
	isAList := it.kind == unstable.Array || it.kind == unstable.ArrayTable
	switch {
	case isTable(it.want):
		return isATable
	case isList(it.want):
		return isAList
	case isATable || isAList:
		return false
	case it.want.Kind() == reflect.String || it.want == reflect.TypeFor[FileMode]():
		return it.kind == unstable.String
	case readsText(it.want) || it.kind == unstable.Integer && it.want.Kind() != reflect.Bool:
		return true
	}
	_, err := it.plainValue()
	return err == nil
}

// plainValue reads a number, true or false, with or without quotes.
func (it item) plainValue() (reflect.Value, error) {
	if number, err := strconv.ParseFloat(it.text, 64); err == nil && it.kind == unstable.Float {
		return fromText(it.want, fmt.Sprint(number)) // 1e3 is a whole number
	}
	return fromText(it.want, it.text)
}

// requote gives each value the quotes that the library needs. It would store
// scan_time = 30 as 30 nanoseconds, and refuse listen = 7371 without naming a
// line. It would also refuse parts = "100", which release 0.1.0 accepts.
func requote(text []byte, items []item) []byte {
	var out []byte
	done := 0
	for _, it := range items {
		if value := it.requoted(); value != "" {
			out = append(append(out, text[done:it.raw.Offset]...), value...)
			done = int(it.raw.Offset + it.raw.Length)
		}
	}
	return append(out, text[done:]...)
}

// requoted returns "" for a value that can stay as it is.
func (it item) requoted() string {
	switch {
	case it.want == nil || isTable(it.want) || isList(it.want) || it.want.Kind() == reflect.String:
	case it.kind == unstable.Integer && it.want == reflect.TypeFor[Size]():
	case readsText(it.want) && it.kind != unstable.String:
		return strconv.Quote(it.text)
	case !readsText(it.want):
		if value, err := it.plainValue(); err == nil {
			return strings.ToLower(fmt.Sprint(value)) // TOML has nan and inf in lower case
		}
	}
	return ""
}

// checkValues applies the tags min, max and oneof. It also calls UnmarshalText
// for our string types, which the library does not: it would accept
// malicious = "drop", and leave "Reject" with its capital.
func (m *mistakes) checkValues(path string, value reflect.Value, tag reflect.StructTag) {
	switch value = reflect.Indirect(value); {
	case !value.IsValid():
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			m.checkValues(indexed(path, i), value.Index(i), tag)
		}
	case value.Kind() == reflect.Map:
		for key, entry := range value.Seq2() {
			settable := reflect.New(entry.Type()).Elem()
			settable.Set(entry)
			m.checkValues(join(path, key.String()), settable, tag)
			value.SetMapIndex(key, settable)
		}
	case isTable(value.Type()):
		for key, field := range KeysOf(value.Type()) {
			m.checkValues(join(path, key), value.FieldByIndex(field.Index), field.Tag)
		}
	default:
		if err := cmp.Or(checkText(value, tag), checkBounds(value, tag)); err != nil {
			m.addInvalid(path, err.Error())
		}
	}
}

func checkText(value reflect.Value, tag reflect.StructTag) error {
	if value.Kind() != reflect.String {
		return nil
	}
	if words := tag.Get("oneof"); words != "" {
		return chooseWord(value.Addr().Interface().(*string), value.String(), strings.Fields(words))
	}
	read, err := fromText(value.Type(), value.String())
	value.Set(read)
	return err
}

func checkBounds(value reflect.Value, tag reflect.StructTag) error {
	number := func(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }
	// The comparisons are negated so that NaN fails them.
	if least := tag.Get("min"); least != "" && !(number(value) >= number(fromTag(value.Type(), least))) {
		return fmt.Errorf("use at least %s", least)
	}
	if most := tag.Get("max"); most != "" && !(number(value) <= number(fromTag(value.Type(), most))) {
		return fmt.Errorf("use at most %s", most)
	}
	return nil
}
