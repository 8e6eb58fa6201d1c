package evaluation

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
)

func (ev *Result) measureTables(cfg *config.Config, tables []*table.Table) error {
	model, err := engine.LoadModel(cfg)
	if err != nil {
		return err
	}
	return ev.addTables(model, tables)
}

func (ev *Result) addTables(model *classify.Model, tables []*table.Table) error {
	trials, err := measure.Trials(model, tables)
	if err != nil {
		return err
	}
	ev.Model, ev.Notes = model.ID(), caveats(model, trials)
	ev.countUnlabelled(tables)
	ev.addTrials(trials)
	return nil
}

// caveats says what would make the figures on these tables mislead.
func caveats(model *classify.Model, trials []measure.Trial) []string {
	// A table for one view lacks dozens of the other's columns. A few are a mistake.
	const few = 10
	var notes, seen []string
	for _, trial := range trials {
		name := trial.Table.Name
		if strings.Contains(model.Describe(), strconv.Quote(name)) {
			seen = append(seen, name)
		}
		if missing := trial.Classifier.Missing(); len(missing) > 0 && len(missing) < few {
			notes = append(notes, fmt.Sprintf("%s is judged without a view of the model, for lack of %s.", name, strings.Join(missing, ", ")))
		}
	}
	if seen != nil {
		notes = append(notes, fmt.Sprintf("The model was trained on tables named %s. Figures on rows that it has seen flatter it; --folds gives fair ones.", strings.Join(seen, ", ")))
	}
	return notes
}

func (ev *Result) crossValidate(cv train.CrossValidation, tables []*table.Table) error {
	trials, err := cv.Run(tables)
	if err != nil {
		return err
	}
	ev.Recipe, ev.Folds = cv.Recipe, cv.Folds
	ev.countUnlabelled(tables)
	ev.addTrials(trials)
	return nil
}

func (ev *Result) countUnlabelled(tables []*table.Table) {
	for _, t := range tables {
		for _, row := range t.Rows {
			if row.Label == table.Unlabelled {
				ev.Skipped++
			}
		}
	}
}

func (ev *Result) addTrials(trials []measure.Trial) {
	ev.trials = append(ev.trials, trials...)
	for _, trial := range trials {
		ev.Add(trial.Table.Name, trial.Outcomes(ev.Thresholds, ev.By)...)
		if ev.Sweep != nil {
			ev.Sweep.AddTrial(trial)
		}
	}
}

// judgedRow is a line of `eval --rows`.
type judgedRow struct {
	Table     string           `json:"table"`
	Name      string           `json:"name,omitempty"`
	Label     string           `json:"label,omitempty"`
	Verdict   classify.Verdict `json:"verdict"`
	View      string           `json:"view"`
	Score     float64          `json:"score"`
	Votes     float64          `json:"votes"`
	Agreement float64          `json:"agreement"`
}

// WriteRows writes a line of JSON for every row of the tables, labelled or not.
func (ev *Result) WriteRows(out io.Writer) error {
	labels := map[table.Label]string{table.Benign: "benign", table.Malicious: "malicious"}
	buffered := bufio.NewWriter(out)
	lines := json.NewEncoder(buffered)
	for _, trial := range ev.trials {
		for _, row := range trial.Table.Rows {
			o := trial.Classifier.Classify(row.Values, ev.Thresholds)
			if err := lines.Encode(judgedRow{trial.Table.Name, row.Name, labels[row.Label], o.Verdict, o.View, o.Score, o.Votes, o.Agreement}); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}
