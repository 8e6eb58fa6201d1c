package reader

import "bytes"

const mostRounds = 20

// rc4Rounds adds the RC4 key streams of so many keys to data, and is its own inverse.
// The n-th key is key with each byte XORed with n.
//
// A guess at a password is mostly the setting up of these keys, where each step waits
// for the one before. Side by side they take a fifth of the time that crypto/rc4 needs
// (BenchmarkRC4Rounds), to whose results a test holds this.
func rc4Rounds(key, data []byte, rounds int) []byte {
	var all [mostRounds]struct {
		state [256]byte
		j     byte
	}
	ciphers := all[:rounds]
	for i := range ciphers[0].state {
		ciphers[0].state[i] = byte(i)
	}
	for n := range ciphers {
		ciphers[n] = ciphers[0]
	}
	for i := range 256 {
		k := key[i%len(key)]
		for n := range ciphers {
			c := &ciphers[n]
			x := c.state[i]
			j := c.j + x + (k ^ byte(n))
			c.state[i], c.state[j], c.j = c.state[j], x, j
		}
	}
	data = bytes.Clone(data)
	for n := range ciphers {
		s, j := &ciphers[n].state, byte(0)
		for at := range data {
			i := byte(at + 1)
			j += s[i]
			s[i], s[j] = s[j], s[i]
			data[at] ^= s[s[i]+s[j]]
		}
	}
	return data
}
