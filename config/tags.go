package config

import (
	"encoding"
	"fmt"
	"iter"
	"reflect"
	"strconv"
	"strings"
)

// KeysOf yields the keys of a table with their declarations.
func KeysOf(table reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for field := range table.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if key != "" && !yield(key, field) {
				return
			}
		}
	}
}

// typeOfKey returns what a key of a table holds, or nil if there is no such key.
func typeOfKey(table reflect.Type, key string) reflect.Type {
	if table == nil || !isTable(table) {
		return nil
	}
	if table.Kind() == reflect.Map {
		return table.Elem()
	}
	for name, field := range KeysOf(table) {
		if name == key && field.Type.Kind() == reflect.Pointer {
			return field.Type.Elem()
		} else if name == key {
			return field.Type
		}
	}
	return nil
}

func isTable(t reflect.Type) bool {
	return t.Kind() == reflect.Map || t.Kind() == reflect.Struct && !readsText(t)
}

func isList(t reflect.Type) bool { return t != nil && t.Kind() == reflect.Slice }

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// fromText reads a single value, written without quotes.
func fromText(t reflect.Type, text string) (_ reflect.Value, err error) {
	value := reflect.New(t)
	switch into := value.Interface().(type) {
	case encoding.TextUnmarshaler:
		err = into.UnmarshalText([]byte(text))
	case *bool:
		*into, err = strconv.ParseBool(text)
	case *int:
		*into, err = strconv.Atoi(text)
	case *float64:
		*into, err = strconv.ParseFloat(text, 64)
	default:
		value.Elem().SetString(text)
	}
	return value.Elem(), err
}

// fromTag reads a value that we wrote ourselves, so a mistake is a bug.
func fromTag(t reflect.Type, text string) reflect.Value {
	value, err := fromText(t, text)
	if err != nil {
		panic(fmt.Sprintf("config: tag %q: %v", text, err))
	}
	return value
}

func setDefaults(table reflect.Value) {
	for _, field := range KeysOf(table.Type()) {
		value := table.FieldByIndex(field.Index)
		if text := field.Tag.Get("default"); text != "" {
			value.Set(fromTag(field.Type, text))
		} else if field.Type.Kind() == reflect.Struct {
			setDefaults(value)
		}
	}
}
