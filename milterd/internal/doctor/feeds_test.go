package doctor

import (
	"strings"
	"testing"

	"pdfverdict/milterd/internal/feeds"
)

func TestFeedsAreDescribed(t *testing.T) {
	fine, problems := describeFeeds([]feeds.Status{{Path: "/etc/a", Entries: 1, BadLines: 2, FirstBadLine: 7}})
	if fine != "/etc/a has 1 entry and 2 bad lines, starting with line 7" || problems != nil {
		t.Errorf("got %q, %v", fine, problems)
	}
	for path, fix := range map[string]string{"/home/bob/a": "hides this folder", "a": "whole path", "/var/lib/a": "download it again"} {
		_, problems := describeFeeds([]feeds.Status{{Path: path, Problem: "it is empty"}})
		if len(problems) != 1 || !strings.Contains(problems[0].Text, "it is empty") || !strings.Contains(problems[0].Fix, fix) {
			t.Errorf("%s: %v", path, problems)
		}
	}
}
