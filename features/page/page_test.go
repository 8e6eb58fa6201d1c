package page

import (
	"errors"

	"pdfverdict/features/raw"
	"pdfverdict/features/reader"
)

type budget int64

func (b *budget) Remaining() int64 { return int64(*b) }

func (b *budget) Spend(n int64) error {
	if *b -= budget(n); *b < 0 {
		return errors.New("the budget is spent")
	}
	return nil
}

func readBytes(data []byte, o Options) *Document {
	o.Budget = new(budget(1 << 28))
	return Read(reader.Open(data, raw.Pass(data), reader.Options{Budget: o.Budget, MaxObjects: 1 << 20, MaxNesting: 64}), o)
}
