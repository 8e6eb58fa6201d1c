package main

import (
	"math"

	"pdfverdict/classify"
	"pdfverdict/features/letter"
)

// An example is a text for the wording models.
type example struct {
	buckets []uint32
	lure    bool
	// weight is how much it counts in each model.
	weight [letter.Models]float64
}

// fitWording fits a logistic regression for each wording model.
func fitWording(c corpus) letter.Weights {
	examples := c.examples()
	stored := make([]byte, letter.Buckets*letter.Models)
	for model := range letter.Models {
		for bucket, weight := range regress(examples, model) {
			stored[bucket*letter.Models+model] = byte(int8(min(max(math.Round(weight/letter.WeightUnit), -127), 127)))
		}
	}
	return letter.Weights(stored)
}

func (c corpus) examples() (all []example) {
	reader := letter.Default()
	add := func(text string, lure bool, forLinks, forCalls float64) {
		all = append(all, example{reader.Pieces(text), lure, [letter.Models]float64{forLinks, forCalls}})
	}
	for _, d := range c.drafts {
		m := mailing{chance: chanceFor(d.name()), draft: d, linkSite: "link.example", homeSite: "home.example"}
		switch m.fill(); {
		case d.lure && d.callsBack():
			add(m.letter.Text, true, 0, 2)
		case d.lure:
			add(m.letter.Text, true, 1, 0)
		case d.from == "brand" || d.from == "own":
			// Lures copy these word for word. Only the sender and the link tell them apart.
			add(m.letter.Text, false, 0.3, 0.3)
		default:
			add(m.letter.Text, false, 1, 1)
		}
	}
	for _, d := range c.documents {
		if text, random := d.letter.Text, chanceFor(d.name); text != "" {
			for _, words := range []int{letter.MaxWords, 60, 40, 15} {
				add(random.excerpt(text, words), false, 0.15, 0.15)
			}
		}
		// The view judges the words before a link, so honest ones matter most there.
		for _, passage := range d.passages() {
			add(passage, false, 0.3, 0.15)
		}
	}
	return all
}

// regress runs AdaGrad. Each step hides a random part of an example's pieces,
// so that no lure is known by one word of its own.
func regress(examples []example, model int) []float64 {
	const passes, rate, dropped = 20, 0.35, 0.4
	weights, squares := make([]float64, letter.Buckets), make([]float64, letter.Buckets)
	step := func(bucket uint32, gradient float64) {
		squares[bucket] += gradient * gradient
		weights[bucket] -= rate * gradient / math.Sqrt(squares[bucket]+1e-3)
	}
	random := chanceFor("wording")
	var kept []uint32
	for range passes {
		for _, i := range random.Perm(len(examples)) {
			e := examples[i]
			if e.weight[model] == 0 {
				continue
			}
			scale, logit := letter.Scale(len(e.buckets))/(1-dropped), weights[0]
			kept = kept[:0]
			for _, bucket := range e.buckets {
				if random.Float64() >= dropped {
					kept, logit = append(kept, bucket), logit+scale*weights[bucket]
				}
			}
			miss := classify.Sigmoid(logit)
			if e.lure {
				miss--
			}
			step(0, miss*e.weight[model])
			for _, bucket := range kept {
				step(bucket, miss*e.weight[model]*scale)
			}
		}
	}
	return weights
}
