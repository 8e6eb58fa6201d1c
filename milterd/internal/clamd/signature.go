package clamd

import (
	"regexp"

	"pdfverdict/milterd/internal/policy"
)

var families = map[policy.Verdict]string{
	policy.Malicious: "Malicious", policy.Uncertain: "Uncertain", policy.Unscanned: "Unscanned", policy.Encrypted: "Encrypted",
}

// plainID guards the reply against a worker that has been taken over, since findings come from there.
var plainID = regexp.MustCompile(`^[a-z][a-z0-9._-]{0,63}$`)

// signature names a cause the way ClamAV names a virus, such as PDFVerdict.Uncertain.script-on-open.
func signature(cause policy.Cause) string {
	if !plainID.MatchString(cause.ID) {
		cause.ID = "other"
	}
	return "PDFVerdict." + families[cause.Verdict] + "." + cause.ID
}
