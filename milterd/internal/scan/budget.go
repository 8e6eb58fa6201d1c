package scan

import "errors"

var (
	errBudget = errors.New("more is unpacked or inflated than limits.decoded_bytes allows")
	errShare  = errors.New("it inflates to more than a PDF of its size may take of limits.decoded_bytes")
)

const (
	// ordinaryExpansion is how far the streams that we read of an ordinary PDF
	// outgrow the file. A bomb's do so a thousandfold.
	ordinaryExpansion = 64
	// Any PDF, however small, may inflate to one of so many shares of the budget.
	fairShares = 4
	// refundableBudgets bounds the time that an input can gain by refunds.
	refundableBudgets = 3
)

// budget counts what archives and PDF streams expand to, over a whole input.
type budget struct{ size, left, refundable int64 }

func newBudget(size int64) budget {
	return budget{size: size, left: size, refundable: refundableBudgets * size}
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

// refundFinished gives back the memory that a finished PDF has let go of, up to
// what an ordinary PDF of its size needs. Otherwise the logos of a few hundred
// invoices would add up to a bomb.
func (b *budget) refundFinished(released int64, pdfSize int) {
	if b.left == 0 {
		return // the limit was passed
	}
	refund := max(0, min(released, ordinaryExpansion*int64(pdfSize), b.refundable))
	b.left, b.refundable = b.left+refund, b.refundable-refund
}

// share is what one PDF may take of a budget. It stops a bomb that would just
// fit, and whose bytes would then be copied and parsed.
type share struct {
	whole *budget
	left  int64
}

func (b *budget) shareFor(pdfSize int) *share {
	return &share{b, max(b.size/fairShares, ordinaryExpansion*int64(pdfSize))}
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
