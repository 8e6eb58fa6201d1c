package cases_test

import (
	"testing"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

// version1 has a case with a pending release, a closed one with a damaged report, and a login.
const version1 = `
INSERT INTO cases VALUES
  (1700000000000000001, 'mx1', 'AAAAAA', 1700000000, '192.0.2.7', '', 'ann@example.org', 'ann@example.org', 'Bob@Example.com',
   '<1@example.org>', 'Invoice', 'uncertain', 'a.pdf: 100% of the trees say malicious, score 0.99', FALSE,
   'held', 'release', 'ann', 'benign', TRUE, NULL),
  (1700000000000000002, 'mx1', 'BBBBBB', 1700000000, '', '', '', '', 'eve@example.net',
   '', 'Bounce', 'unscanned', 'larger than limits.message_size', FALSE, 'deleted', 'delete', 'ann', '', FALSE, 1700000100);
INSERT INTO reports VALUES
  (1700000000000000001, '{"verdict":"uncertain","action":"quarantine","reason":"a.pdf: 100% of the trees say malicious, score 0.99",
    "pdfs":[{"name":"a.pdf","sha256":"ab","size":9,"verdict":"uncertain","reason":"100% of the trees say malicious, score 0.99",
    "model_verdict":"malicious","score":0.99,"votes":1,"agreement":1,"findings":[],"links":["https://pay.shop.example/now"]}]}'),
  (1700000000000000002, '{');
INSERT INTO search_texts VALUES (1700000000000000001, 'aaaaaa ann@example.org invoice'), (1700000000000000002, 'bbbbbb  bounce (202) 555-0142');
INSERT INTO events VALUES (1700000000000000001, 1700000050000000000, 'ann', 'decided to release');
INSERT INTO column_sets VALUES ('set', 'pages');
INSERT INTO feature_rows VALUES (1700000000000000001, 0, 'ab', TRUE, 'set', '[2]', 'benign', 1);
INSERT INTO reviewers VALUES ('ann', 'hash');`

func testUpgrade(t *testing.T, options cases.Options) {
	store := casetest.Open(t, options)
	check(t, store.WriteVersion1(t.Context(), version1))
	same(t, find(t, store, cases.Filter{}), []string{"BBBBBB", "AAAAAA"})
	same(t, find(t, store, cases.Filter{Search: "invoice shop.example"}), []string{"AAAAAA"})
	same(t, find(t, store, cases.Filter{Search: "+1 202 5550142"}), []string{"BBBBBB"})

	got, err := store.Details(t.Context(), 1700000000000000001)
	check(t, err)
	same(t, []string{got.Status(), got.Subject, got.Report.PDFs[0].Name}, []string{"release pending", "Invoice", "a.pdf"})
	same(t, got.Why, "The PDF is built in an unusual way, and the filter cannot tell whether it is harmless. (model in a.pdf)")
	same(t, history(got), []string{"ann: decided to release"})
	same(t, got.Rows, []cases.Row{{SHA256: "ab", Label: cases.Benign, Columns: []string{"pages"}, Values: []float64{2}}})
	same(t, refusal(t, store, cases.Order{Decision: cases.Keep}, got.Case), "")
	same(t, find(t, store.Within(cases.Rights{Domains: []string{"example.com"}}), cases.Filter{}), []string{"AAAAAA"})
	logins, err := store.Reviewers(t.Context())
	check(t, err)
	same(t, logins, map[string]cases.Reviewer{"ann": {PasswordHash: "hash"}})
	states, err := store.CountStates(t.Context(), time.Unix(0, 0))
	check(t, err)
	same(t, []int{states[cases.Held], states[cases.Deleted]}, []int{1, 1})
	casetest.Hold(t, store, casetest.Message("CCCCCC"))
	casetest.Monitor(t, store, casetest.Message("DDDDDD"))
	check(t, store.Prune(t.Context(), time.Now().Add(-time.Hour)))
	same(t, find(t, store, cases.Filter{Search: "invoice"}), []string{"DDDDDD", "CCCCCC", "AAAAAA"})
}
