package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Action is what the MTA is told to do with a message.
type Action string

// The actions.
const (
	Accept     Action = "accept"
	Quarantine Action = "quarantine"
	Tempfail   Action = "tempfail"
	Reject     Action = "reject"
	Discard    Action = "discard"
)

// AllActions lists them from mildest to strictest.
var AllActions = []Action{Accept, Quarantine, Tempfail, Reject, Discard}

// StricterThan reports whether a comes after other in AllActions.
func (a Action) StricterThan(other Action) bool {
	return slices.Index(AllActions, a) > slices.Index(AllActions, other)
}

// UnmarshalText reads an action in any letter case.
func (a *Action) UnmarshalText(text []byte) error {
	return chooseWord(a, string(text), AllActions)
}

// Severity is the weight that an operator gives a finding.
type Severity string

// Off is the Severity of a finding that is not raised at all.
const Off Severity = "off"

// UnmarshalText reads a severity in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	return chooseWord(s, string(text), []Severity{Off, "note", "suspicious", "dangerous"})
}

func chooseWord[T ~string](into *T, text string, words []T) error {
	names := make([]string, len(words))
	for i, word := range words {
		if strings.EqualFold(strings.TrimSpace(text), string(word)) {
			*into = word
			return nil
		}
		names[i] = string(word)
	}
	return fmt.Errorf("use one of %s", strings.Join(names, ", "))
}

// Size is a number of bytes.
type Size int64

// UnmarshalText reads a number with an optional unit.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	// The library drops commas, which would read "1,5 GB" as 15 GB.
	if err != nil || n > math.MaxInt64 || slices.Contains(text, ',') {
		return errors.New(`write a size such as "200 MiB"`)
	}
	*s = Size(n)
	return nil
}

// String uses a unit only where that loses nothing.
func (s Size) String() string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if step := Size(1) << (30 - 10*i); s > 0 && s%step == 0 {
			return fmt.Sprintf("%d %s", s/step, unit)
		}
	}
	return fmt.Sprintf("%d B", int64(s))
}

// MarshalText writes what UnmarshalText reads.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Duration is a length of time. It may be given in days.
type Duration time.Duration

const day = 24 * time.Hour

// UnmarshalText reads Go's durations and whole days.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if count, inDays := strings.CutSuffix(string(text), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		parsed = time.Duration(days) * day
	}
	if err != nil || parsed < 0 {
		return errors.New(`write a time such as "30s", "5m", "4h" or "90d"`)
	}
	*d = Duration(parsed)
	return nil
}

// Std returns the duration as the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

func (d Duration) String() string {
	switch {
	case d > 0 && d.Std()%day == 0:
		return fmt.Sprintf("%dd", d.Std()/day)
	case d > 0 && d.Std()%time.Hour == 0:
		return fmt.Sprintf("%dh", d.Std()/time.Hour)
	}
	return d.Std().String()
}

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Age is a Duration after which mail is deleted.
type Age struct{ Duration }

// UnmarshalText refuses "6m", which is more likely meant as months than as minutes.
func (a *Age) UnmarshalText(text []byte) error {
	if strings.HasSuffix(string(text), "m") {
		return errors.New(`m means minutes; write days or hours, such as "30d"`)
	}
	return a.Duration.UnmarshalText(text)
}

// FileMode is a set of permission bits.
type FileMode uint32

// UnmarshalText reads octal digits.
func (m *FileMode) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 9)
	if err != nil {
		return errors.New(`write an octal mode in quotes, such as "0660"`)
	}
	*m = FileMode(bits)
	return nil
}

func (m FileMode) String() string { return fmt.Sprintf("%04o", uint32(m)) }

// MarshalText writes what UnmarshalText reads.
func (m FileMode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// Digest is a SHA-256 in lower-case hexadecimal.
type Digest string

// UnmarshalText reads a digest in any letter case.
func (d *Digest) UnmarshalText(text []byte) error {
	if valid, _ := regexp.Match(`^[[:xdigit:]]{64}$`, text); !valid {
		return errors.New("give the 64 hexadecimal digits that 'milterd explain' prints")
	}
	*d = Digest(strings.ToLower(string(text)))
	return nil
}

// Secret is a value that is never printed.
type Secret string

const hidden = "(hidden)"

// UnmarshalText notices a printed configuration that was saved over the real one.
func (s *Secret) UnmarshalText(text []byte) error {
	if string(text) == hidden {
		return errors.New("'milterd config print' hides this value; write the real one")
	}
	*s = Secret(text)
	return nil
}

func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return hidden
}

// MarshalText hides the secret. go-toml calls it for a string type only with a pointer receiver.
func (s *Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
