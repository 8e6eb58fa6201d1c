package scan

import "errors"

var errBudget = errors.New("more is unpacked or inflated than limits.decoded_bytes allows")

// budget counts what archives and PDF streams expand to, over a whole input.
type budget struct{ left int64 }

func (b *budget) Remaining() int64 { return b.left }

func (b *budget) Spend(n int64) error {
	if n > b.left {
		b.left = 0
		return errBudget
	}
	b.left -= n
	return nil
}

func (b *budget) Refund(n int64) { b.left += n }
