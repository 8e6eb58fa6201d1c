package scan

import "errors"

var errBudget = errors.New("more is unpacked or inflated than limits.decoded_bytes allows")

const (
	// honestExpansion is how far the streams that we read of an ordinary PDF
	// outgrow the file. A bomb's do so a thousandfold.
	honestExpansion = 64
	// forgivenBudgets bounds the time that an input can gain by forgiveness.
	forgivenBudgets = 3
)

// budget counts what archives and PDF streams expand to, over a whole input.
type budget struct{ left, forgivable int64 }

func newBudget(size int64) budget { return budget{left: size, forgivable: forgivenBudgets * size} }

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

// forgive gives back an honest share of the memory that a finished PDF has let
// go of. Otherwise the logos of a few hundred invoices would add up to a bomb.
func (b *budget) forgive(released int64, pdfSize int) {
	if b.left == 0 {
		return // the limit was passed
	}
	refund := max(0, min(released, honestExpansion*int64(pdfSize), b.forgivable))
	b.left, b.forgivable = b.left+refund, b.forgivable-refund
}
