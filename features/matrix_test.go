package features

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pdfverdict/features/finding"
	"pdfverdict/features/pdftest"
)

func ids(d Document) (found []string) {
	for _, f := range d.Findings {
		found = append(found, f.ID)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// eachDisguise also runs check on the plain file.
func eachDisguise(t *testing.T, samples []pdftest.Sample, check func(*testing.T, pdftest.Sample, Document)) {
	for _, sample := range samples {
		t.Run(sample.Name, func(t *testing.T) { check(t, sample, readPDF(sample.Bytes(), Options{})) })
		for _, disguise := range pdftest.Disguises() {
			t.Run(sample.Name+"/"+disguise.Name, func(t *testing.T) { check(t, sample, readPDF(sample.Bytes(disguise), Options{})) })
		}
	}
}

func TestEveryAttackIsFoundInEveryDisguise(t *testing.T) {
	eachDisguise(t, pdftest.Attacks(), func(t *testing.T, attack pdftest.Sample, d Document) {
		if d.Unread != "" || d.Locked {
			t.Errorf("not read: %q, locked %v", d.Unread, d.Locked)
		}
		if attack.Finding == "" {
			if len(d.Attachments) != 1 || !bytes.Equal(d.Attachments[0].Data, pdftest.PackedScript()) {
				t.Errorf("attachments = %v", d.Attachments)
			}
		} else if !slices.ContainsFunc(d.Findings, func(f finding.Finding) bool { return f.ID == attack.Finding && f.Severity != finding.Note }) {
			t.Errorf("found %v, want %s", ids(d), attack.Finding)
		}
	})
}

func TestEveryLookAlikeIsRecognisedInEveryDisguise(t *testing.T) {
	eachDisguise(t, pdftest.LookAlikes(), func(t *testing.T, honest pdftest.Sample, d Document) {
		want := slices.DeleteFunc([]string{honest.Finding}, func(id string) bool { return id == "" })
		if !slices.Equal(ids(d), want) || len(d.Doubts) > 0 || d.Unread != "" || d.Locked {
			t.Errorf("found %v, doubts %q, unread %q, locked %v; want only %v", d.Findings, d.Doubts, d.Unread, d.Locked, want)
		}
	})
}

func TestNoMixOfDisguisesLowersTheFindings(t *testing.T) {
	attacks := rapid.SampledFrom(pdftest.Attacks())
	mixes := rapid.SliceOfNDistinct(rapid.SampledFrom(pdftest.Disguises()), 2, 8, func(d pdftest.Disguise) string { return d.Name })
	for seed := range 500 {
		attack, mix := attacks.Example(seed), mixes.Example(seed+1<<20)
		plain, disguised := readPDF(attack.Bytes(), Options{}), readPDF(attack.Bytes(mix...), Options{})
		lost := slices.DeleteFunc(ids(plain), func(id string) bool { return slices.Contains(ids(disguised), id) })
		if len(lost) > 0 || len(disguised.Attachments) < len(plain.Attachments) {
			t.Errorf("seed %d: %s under %v loses %v (unread %q)", seed, attack.Name, mix, lost, disguised.Unread)
		}
	}
}
