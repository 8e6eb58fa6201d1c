package reader

import (
	"bytes"
	"testing"
)

func rc4RoundsByLibrary(key, data []byte, rounds int) []byte {
	roundKey := make([]byte, len(key))
	for round := range rounds {
		for i := range key {
			roundKey[i] = key[i] ^ byte(round)
		}
		data = xorRC4(roundKey, data)
	}
	return data
}

func TestRC4RoundsAreThoseOfTheLibrary(t *testing.T) {
	data := []byte(passwordPadding)
	for size := 1; size <= 16; size++ {
		for _, rounds := range []int{1, mostRounds} {
			key := data[size:][:size]
			if got, want := rc4Rounds(key, data, rounds), rc4RoundsByLibrary(key, data, rounds); !bytes.Equal(got, want) {
				t.Errorf("%d rounds with %x: got %x, want %x", rounds, key, got, want)
			}
		}
	}
}

func BenchmarkRC4Rounds(b *testing.B) {
	for name, rounds := range map[string]func(key, data []byte, rounds int) []byte{"ours": rc4Rounds, "library": rc4RoundsByLibrary} {
		b.Run(name, func(b *testing.B) {
			for key := []byte(passwordPadding)[:16]; b.Loop(); {
				key = rounds(key, key, mostRounds)
			}
		})
	}
}
