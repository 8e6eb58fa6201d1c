package report

import (
	"fmt"

	"pdfverdict/classify"
	"pdfverdict/classify/train/measure"
)

// A File is a file or message that the whole filter judged, not the model alone.
type File struct {
	Path    string `json:"path"`
	Subject string `json:"subject,omitempty"`
	Verdict string `json:"verdict"`
	// Why is the reason as a sentence.
	Why string `json:"why"`
}

// mail is what the filter did with the files and messages.
type mail struct {
	Benign    int `json:"benign"`
	Malicious int `json:"malicious"`
	// Missed are malicious and would be delivered. Held are benign and would be stopped.
	Missed []File `json:"missed"`
	Held   []File `json:"held"`

	outcomes []measure.Outcome
}

// AddFile is Add for a file, whose outcome is clean if it would be delivered.
func (r *Report) AddFile(name string, file File, o measure.Outcome) {
	r.Add(name, o)
	if r.mail == nil {
		r.mail = &mail{Missed: []File{}, Held: []File{}}
	}
	r.mail.outcomes = append(r.mail.outcomes, o)
	delivered := o.Verdict == classify.Clean
	if o.Malicious {
		if r.mail.Malicious++; delivered {
			r.mail.Missed = append(r.mail.Missed, file)
		}
	} else if r.mail.Benign++; !delivered {
		r.mail.Held = append(r.mail.Held, file)
	}
}

// lead is printed before the model's figures, which leave the findings out and so understate the filter.
func (m *mail) lead(all measure.Summary) (sentences []string) {
	if m == nil {
		return nil
	}
	// A figure must have the interval that the tables give it, unless rows of tables make it another figure.
	own := all
	if all.Benign.Total()+all.Malicious.Total() > len(m.outcomes) {
		own = measure.Summarise(m.outcomes)
	}
	if all.Malicious.Total() == m.Malicious {
		own.Stopped = all.Stopped
	}
	if all.Benign.Total() == m.Benign {
		own.Held = all.Held
	}
	if m.Malicious > 0 {
		sentences = append(sentences, "The filter stops "+share(m.Malicious-len(m.Missed), m.Malicious, "malicious", own.Stopped)+".")
	}
	if m.Benign > 0 {
		sentences = append(sentences, "The filter holds "+share(len(m.Held), m.Benign, "benign", own.Held)+".")
	}
	return sentences
}

func share(part, whole int, label string, f measure.Figure) string {
	return fmt.Sprintf("%d of %d %s files and messages (%s; 95%% interval %s to %s)", part, whole, label, percent(f.Value), percent(f.Low), percent(f.High))
}

// mistakes has a table for each kind that occurred, with at most so many files.
func (m *mail) mistakes(most int) (tables []grid) {
	add := func(title string, files []File) {
		g := grid{Title: title, Head: []string{"file", "verdict", "why"}}
		if len(files) > most {
			g.Title += fmt.Sprintf(": the first %d of %d; --json and --report list all", most, len(files))
		}
		for _, file := range files[:min(len(files), most)] {
			name := file.Path
			if file.Subject != "" {
				name += ` "` + file.Subject + `"`
			}
			g.Rows = append(g.Rows, []string{visible(name), file.Verdict, visible(file.Why)})
		}
		if len(files) > 0 {
			tables = append(tables, g)
		}
	}
	if m != nil {
		add("Malicious, but delivered", m.Missed)
		add("Benign, but held", m.Held)
	}
	return tables
}
