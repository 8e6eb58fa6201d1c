package report

import (
	"encoding/json"
	"io"

	"pdfverdict/classify/train/measure"
)

type object = map[string]any

// WriteJSON writes the report as one line. A figure that the rows cannot give is null.
//
//   - mail counts the benign and malicious files and messages, and lists those missed and held.
//   - uncertain, held and stopped are the share of all rows that are uncertain,
//     and of benign and of malicious rows that are not clean.
//   - benign, malicious and inputs count by verdict, in all and for each table or folder.
//   - accuracy, precision, recall, f1 and confusion take a score from 0.5 up as malicious.
//   - auc is the area under the ROC curve, and pr_auc the average precision.
//   - detection is the share of malware that the best threshold on the score catches at 0.08%,
//     0.1% and 1% false positives. With fewer than 1,250 benign rows, the first allows none.
//   - intervals are Wilson's at 95%, widened to cover 400 bootstrap samples of whole rows, families or sources.
//   - rows, skipped and no_pdf say how many were counted, had no label, and held no PDF.
//   - notes say what may make the figures mislead.
//   - sweep has the numbers held and missed for each pair of thresholds.
func (r *Report) WriteJSON(w io.Writer) error {
	s := measure.Summarise(r.outcomes)
	intervals := object{}
	out := object{
		"by": r.By, "rows": r.Rows(), "skipped": r.Skipped, "no_pdf": r.NoPDF,
		"min_agreement": r.Thresholds.MinAgreement, "malicious_score": r.Thresholds.MaliciousScore,
		"confusion": s.Confusion, "benign": s.Benign, "malicious": s.Malicious,
		"inputs": r.inputs, "intervals": intervals, "notes": append([]string{}, r.Notes...),
	}
	if r.Recipe == "" {
		out["model"] = r.Model
	} else {
		out["recipe"], out["folds"] = r.Recipe, r.Folds
	}
	for name, f := range map[string]measure.Figure{
		"accuracy": s.Accuracy, "precision": s.Precision, "recall": s.Recall, "f1": s.F1, "auc": s.AUC, "pr_auc": s.PRAUC,
		"uncertain": s.Uncertain, "held": s.Held, "stopped": s.Stopped,
	} {
		out[name], intervals[name] = valueAndInterval(f)
	}
	var detections []object
	for _, d := range s.Detection {
		value, interval := valueAndInterval(d.Figure)
		detections = append(detections, object{"false_positive_rate": d.FalsePositiveRate, "detected": value, "interval": interval})
	}
	out["detection"] = detections
	if r.mail != nil {
		out["mail"] = r.mail
	}
	if r.Sweep != nil {
		out["sweep"] = sweepObjects(r.Sweep)
	}
	return json.NewEncoder(w).Encode(out)
}

func valueAndInterval(f measure.Figure) (value, interval any) {
	if !f.Known() {
		return nil, nil
	}
	return f.Value, []float64{f.Low, f.High}
}

func sweepObjects(sweep measure.Sweep) []object {
	var settings []object
	for _, s := range sweep {
		settings = append(settings, object{
			"min_agreement": s.MinAgreement, "malicious_score": s.MaliciousScore, "current": s.Current,
			"held": s.Benign.Stopped(), "missed": s.Malicious.Clean, "benign": s.Benign, "malicious": s.Malicious,
		})
	}
	return settings
}
