package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/feeds"
)

// hiddenFolders are those that ProtectHome and PrivateTmp keep from the packaged daemon.
var hiddenFolders = []string{"/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/"}

// checkFeeds believes the daemon if it answers, since only it knows what a
// file held before, and whether its user and its sandbox let it read the file.
func checkFeeds(ctx context.Context, file string, cfg *config.Config) (string, []Problem) {
	if len(cfg.Links.BlockedFiles) == 0 {
		return "none", nil
	}
	if daemons, _ := findDaemons(ctx, file, cfg); len(daemons) == 1 && len(daemons[0].Feeds) > 0 { // checkDaemon reports the error
		return describeFeeds(daemons[0].Feeds)
	}
	var own feeds.Set
	own.Use(cfg.Links.BlockedFiles)
	return describeFeeds(own.Status())
}

func describeFeeds(all []feeds.Status) (fine string, problems []Problem) {
	var summaries []string
	for _, feed := range all {
		summary := feed.Path + " has " + english.Plural(feed.Entries, "entry", "entries")
		if feed.BadLines > 0 {
			summary += fmt.Sprintf(" and %s, starting with line %d", english.Plural(feed.BadLines, "bad line", ""), feed.FirstBadLine)
		}
		summaries = append(summaries, summary)
		if feed.Problem != "" {
			problems = append(problems, Problem{
				Text: fmt.Sprintf("%s: %s (old entries in force: %d)", feed.Path, feed.Problem, feed.Entries),
				Fix:  fixForFeed(feed),
			})
		}
	}
	return strings.Join(summaries, "; "), problems
}

func fixForFeed(feed feeds.Status) string {
	const again = "download it again, as a file that the daemon's user can read"
	target, _ := filepath.EvalSymlinks(feed.Path) // empty if the file is missing
	isHidden := func(folder string) bool { return strings.HasPrefix(cmp.Or(target, feed.Path), folder) }
	switch {
	case feed.Entries > 0: // it has been read from there before
		return again
	case !filepath.IsAbs(feed.Path):
		return "give its whole path, since the daemon starts in another folder"
	case slices.ContainsFunc(hiddenFolders, isHidden):
		return again + "; the systemd unit hides this folder, so use one under /var/lib or /etc"
	}
	return again
}
