package scan

import "errors"

var (
	errBudget = errors.New("more is unpacked or inflated than limits.decoded_bytes allows")
	errShare  = errors.New("it inflates to more than a PDF of its size may take of limits.decoded_bytes")
)

const (
	// honestExpansion is how far the streams that we read of an ordinary PDF
	// outgrow the file. A bomb's do so a thousandfold.
	honestExpansion = 64
	// Any PDF, however small, may inflate to one of so many shares of the budget.
	fairShares = 4
	// forgivenBudgets bounds the time that an input can gain by forgiveness.
	forgivenBudgets = 3
)

// budget counts what archives and PDF streams expand to, over a whole input.
type budget struct{ size, left, forgivable int64 }

func newBudget(size int64) budget {
	return budget{size: size, left: size, forgivable: forgivenBudgets * size}
}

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

// share is what one PDF may take of a budget. It stops a bomb that would just
// fit, and whose bytes would then be copied and parsed.
type share struct {
	whole *budget
	left  int64
}

func (b *budget) shareFor(pdfSize int) *share {
	return &share{b, max(b.size/fairShares, honestExpansion*int64(pdfSize))}
}

func (s *share) Remaining() int64 { return min(s.left, s.whole.left) }

func (s *share) Spend(n int64) error {
	if err := s.whole.Spend(n); err != nil {
		return err
	}
	if s.left -= n; s.left < 0 {
		s.left = 0
		return errShare
	}
	return nil
}
