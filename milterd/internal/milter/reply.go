package milter

import (
	"slices"
	"strings"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/policy"
)

// reply carries out an outcome. The class of each code must match that of its
// enhanced status, or the MTA applies its default action.
func reply(outcome *maillog.Message, forged *forgedHeaders, contact, headerSpace string, changes *gomilter.Modifier) (gomilter.Response, error) {
	switch outcome.Action {
	case config.Accept, config.Quarantine:
		return gomilter.RespAccept, mark(outcome, forged, headerSpace, changes)
	case config.Discard:
		return gomilter.RespDiscard, nil
	case config.Reject:
		if contact != "" {
			contact = "; if this is a mistake, contact " + contact
		}
		return refusal("550 5.7.1 Message refused: " + explain(&outcome.Report) + contact), nil
	}
	if outcome.Trouble != nil {
		return refusal("451 4.3.2 The attachment filter is unavailable, please try again later"), nil
	}
	return refusal("451 4.7.1 Message deferred: " + explain(&outcome.Report)), nil
}

// mark makes the changes to a message that the MTA keeps. A hold is one of
// them, and is followed by an accept.
func mark(outcome *maillog.Message, forged *forgedHeaders, headerSpace string, changes *gomilter.Modifier) error {
	if err := forged.remove(changes); err != nil {
		return err
	}
	// Ours go to the very top, above the MTA's Received, where no sender can write.
	for _, h := range slices.Backward(verdictHeaders(&outcome.Report)) {
		if err := changes.InsertHeader(0, h.name, headerSpace+h.value); err != nil {
			return err
		}
	}
	if outcome.Action == config.Quarantine {
		return changes.Quarantine("pdfverdict: " + string(outcome.Report.Verdict))
	}
	return nil
}

// refusal doubles each %, because MTAs use the text as a format.
func refusal(text string) gomilter.Response {
	return gomilter.NewResponseStr(byte(gomilter.ActReplyCode), strings.ReplaceAll(text, "%", "%%"))
}

// explain tells an honest sender which file to look at. The reason stays in
// our log, since it would tell an attacker what to change.
func explain(report *policy.Report) string {
	subject := "an attachment"
	if worst, found := report.Worst(); found && worst.Verdict == report.Verdict && worst.Name != "" {
		subject = "the attachment " + quote(worst.Name)
	}
	switch report.Verdict {
	case policy.Malicious:
		return subject + " looks malicious"
	case policy.Uncertain:
		return subject + " looks suspicious"
	case policy.Encrypted:
		return subject + " is locked with a password"
	}
	return subject + " could not be checked"
}
