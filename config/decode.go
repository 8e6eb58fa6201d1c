package config

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// readTable stores a TOML table in a struct.
func (m *mistakes) readTable(path string, table map[string]any, into reflect.Value) {
	for key, value := range table {
		keyPath := join(path, key)
		if field, known := fieldFor(into.Type(), key); known {
			m.readValue(keyPath, value, into.FieldByIndex(field.Index), field.Tag)
		} else {
			m.add(keyPath, "unknown key; %s", hintForKey(into.Type(), key))
		}
	}
}

func (m *mistakes) readValue(path string, value any, into reflect.Value, tag reflect.StructTag) {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	table, isTable := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case isScalar(into.Type()):
		err := readScalar(value, into, tag)
		if into.Type() == reflect.TypeFor[Secret]() {
			value = hidden
		}
		if err != nil {
			m.add(path, "%s is not valid; %v", literal(reflect.ValueOf(value)), err)
		}
	case into.Kind() == reflect.Slice && isList:
		into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
		for i, entry := range list {
			m.readValue(indexed(path, i), entry, into.Index(i), tag)
		}
	case into.Kind() == reflect.Struct && isTable:
		m.readTable(path, table, into)
	case into.Kind() == reflect.Map && isTable:
		m.readMap(path, table, into)
	case into.Kind() != reflect.Slice:
		m.add(path, "this is a table; write [%s] on a line above its keys", path)
	case isScalar(into.Type().Elem()):
		m.add(path, `this is a list; write its entries in brackets, as in ["one", "two"]`)
	default:
		m.add(path, "this is a list of tables; start each with [[%s]]", path)
	}
}

func (m *mistakes) readMap(path string, table map[string]any, into reflect.Value) {
	into.Set(reflect.MakeMap(into.Type()))
	for key, value := range table {
		entry := reflect.New(into.Type().Elem()).Elem()
		m.readValue(join(path, key), value, entry, "")
		into.SetMapIndex(reflect.ValueOf(key), entry)
	}
}

func readScalar(value any, into reflect.Value, tag reflect.StructTag) error {
	text, quoted := value.(string)
	switch value.(type) {
	case []any, map[string]any:
		return errors.New("give a single value")
	}
	if !quoted {
		// TOML hands over 0o660 as 432, which must not be read as octal again.
		if into.Kind() == reflect.String || into.Type() == reflect.TypeFor[FileMode]() {
			return errors.New("put it in quotes")
		}
		text = fmt.Sprint(value)
	}
	if err := setFromText(into, text); err != nil {
		return err
	}
	if words := tag.Get("oneof"); words != "" {
		return chooseWord(into.Addr().Interface().(*string), text, strings.Fields(words))
	}
	return checkBounds(into, tag)
}

func setFromText(into reflect.Value, text string) (err error) {
	switch value := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return value.UnmarshalText([]byte(text))
	case *bool:
		if *value, err = strconv.ParseBool(text); err != nil {
			return errors.New("write true or false")
		}
	case *int:
		if *value, err = strconv.Atoi(text); err != nil {
			return errors.New("write a whole number")
		}
	case *float64:
		if *value, err = strconv.ParseFloat(text, 64); err != nil {
			return errors.New("write a number such as 0.5")
		}
	default:
		into.SetString(text)
	}
	return nil
}

func checkBounds(value reflect.Value, tag reflect.StructTag) error {
	// The comparisons are negated so that NaN fails them.
	if least := tag.Get("min"); least != "" && !(number(value) >= number(fromTag(value.Type(), least))) {
		return fmt.Errorf("use at least %s", least)
	}
	if most := tag.Get("max"); most != "" && !(number(value) <= number(fromTag(value.Type(), most))) {
		return fmt.Errorf("use at most %s", most)
	}
	return nil
}

func number(value reflect.Value) float64 {
	return value.Convert(reflect.TypeFor[float64]()).Float()
}

// fromTag reads a value that we wrote ourselves, so a mistake is a bug.
func fromTag(t reflect.Type, text string) reflect.Value {
	value := reflect.New(t).Elem()
	if err := setFromText(value, text); err != nil {
		panic(fmt.Sprintf("config: tag %q: %v", text, err))
	}
	return value
}

func setDefaults(table reflect.Value) {
	for field, value := range table.Fields() {
		if text := field.Tag.Get("default"); text != "" {
			value.Set(fromTag(field.Type, text))
		} else if isTable(field.Type) {
			setDefaults(value)
		}
	}
}

func fieldFor(table reflect.Type, key string) (reflect.StructField, bool) {
	for field := range table.Fields() {
		if field.Tag.Get("toml") == key {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func isScalar(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map:
		return false
	case reflect.Pointer:
		return isScalar(t.Elem())
	}
	return !isTable(t)
}

func isTable(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
