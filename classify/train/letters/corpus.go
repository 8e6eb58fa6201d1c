package main

import (
	"slices"

	"pdfverdict/classify/train/table"
	"pdfverdict/features/letter"
)

const folds = 5

// A corpus is everything that the letter view learns from.
type corpus struct {
	drafts    []draft
	documents []document
}

// split sets one of n parts aside. A file of drafts stays whole, since its letters
// were written together, and so does a source of documents.
func (c corpus) split(part, n int) (rest, aside corpus) {
	rest.drafts, aside.drafts = splitGroups(c.drafts, part, n, func(d draft) string { return d.file })
	rest.documents, aside.documents = splitGroups(c.documents, part, n, func(d document) string { return d.source })
	return rest, aside
}

// splitGroups sets every nth group aside. The items of a group follow one another.
func splitGroups[T any](items []T, part, n int, group func(T) string) (rest, aside []T) {
	number := 0
	for i, item := range items {
		if i > 0 && group(item) != group(items[i-1]) {
			number++
		}
		if number%n == part {
			aside = append(aside, item)
		} else {
			rest = append(rest, item)
		}
	}
	return rest, aside
}

// table returns the rows of every mailing, each read with weights that have not seen it.
func (c corpus) table() *table.Table {
	t := &table.Table{Name: "letters", Columns: slices.Clone(letter.Columns)}
	for fold := range folds {
		seen, unseen := c.split(fold, folds)
		reader := letter.Default().WithWeights(fitWording(seen))
		add := func(source, name string, label table.Label, mailings []letter.Letter) {
			for _, l := range mailings {
				if values := reader.Read(l).Columns; values != nil && (label == table.Benign || showsASign(values)) {
					t.Rows = append(t.Rows, table.Row{Source: source, Name: name, Label: label, Values: values})
				}
			}
		}
		for _, d := range unseen.drafts {
			add(d.file, d.name(), map[bool]table.Label{false: table.Benign, true: table.Malicious}[d.lure], unseen.mailings(d, d.mailingCount()))
		}
		for _, d := range unseen.documents {
			add(d.source, d.name, table.Benign, d.mailings(chanceFor(d.name)))
		}
	}
	return t
}

// showsASign reports whether a lure's row has anything that tells it from an
// ordinary document. From the others the view would only learn to guess.
func showsASign(values []float64) bool {
	value := func(column string) float64 { return values[slices.Index(letter.Columns, "letter_"+column)] }
	wording := max(value("link_passage"), value("call_passage"))
	switch words := value("words"); {
	case value("link_senders")*value("link_named") == 1 && value("claim") == 0:
		return false // a firm's own portal writes the same notices
	case words < 10:
		return true
	case words < 100:
		return wording >= 45 || value("claim") >= 5 && (words < 40 || wording >= 30)
	}
	return wording >= 70 || wording >= 55 && value("claim_near") == 1
}

// mailingCount favours lures that name a brand. The honest letters name one beside
// a stranger's link far more often than real documents do.
func (d draft) mailingCount() int {
	if d.lure && d.brand != "" {
		return 12
	}
	return 8
}

// mailings returns n ways in which a draft may arrive.
func (c corpus) mailings(d draft, n int) (all []letter.Letter) {
	random := chanceFor(d.file + d.name())
	for range n {
		filler := c.documents[random.IntN(len(c.documents))].letter.Text
		all = append(all, random.mail(d, random.excerpt(filler, 30+random.IntN(1+random.IntN(letter.MaxWords)))))
	}
	return all
}
