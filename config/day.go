package config

import (
	"errors"
	"time"
)

// Day is a date, kept as the number yyyymmdd. The zero Day is none.
type Day int

func dayOf(t time.Time) Day { return Day(t.Year()*10000 + int(t.Month())*100 + t.Day()) }

// UnmarshalText reads a date as TOML writes it.
func (d *Day) UnmarshalText(text []byte) error {
	date, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		return errors.New(`write a day as year-month-day, such as "2030-12-31"`)
	}
	*d = dayOf(date)
	return nil
}

// MarshalText is the reverse of UnmarshalText.
func (d Day) MarshalText() ([]byte, error) {
	return time.Date(int(d/10000), time.Month(d/100%100), int(d%100), 0, 0, 0, 0, time.UTC).AppendFormat(nil, time.DateOnly), nil
}

// Past reports whether the whole day is over, in the time zone of now. The zero Day never is.
func (d Day) Past(now time.Time) bool { return d != 0 && dayOf(now) > d }
