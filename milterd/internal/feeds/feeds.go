// Package feeds keeps the block lists that links.blocked_files names: lists of
// URLs or hosts, hosts files and tables, as their publishers write them.
// Nothing is fetched. Start at Set.
//
// Only the parent process holds the lists. A worker gives it the keys of each
// link (link.Target), so a list is loaded once, and a change reaches the next message.
//
// A download can fail in the middle. A file that is missing, is no list or seems
// cut short leaves its last good version in force, and has a Status.Problem.
package feeds

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pdfverdict/features/finding"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/scan"
)

// pollEvery is how often Watch looks at the files. Polling also sees a file
// that is replaced by a rename, behind a symbolic link or on a network share.
const pollEvery = 2 * time.Second

// maxFindings bounds the findings of a PDF with many listed links.
const maxFindings = 5

// Set is the lists in force. The zero Set has none. It is safe for concurrent
// use, and a message never waits for a file to be read.
type Set struct {
	// OnChange, if set, is told when a file has been read, and while one has a problem.
	OnChange func(Status)
	// Dir, if set, is where Watch saves each good version, so that it outlasts a restart. Warn is told if that fails.
	Dir  string
	Warn func(what string, err error)

	updating sync.Mutex
	feeds    atomic.Pointer[[]feed]
}

// Status describes one file. The numbers are of its last good version.
type Status struct {
	Path         string `json:"path"`
	Entries      int    `json:"entries"`
	BadLines     int    `json:"bad_lines"`
	FirstBadLine int    `json:"first_bad_line,omitempty"`
	Problem      string `json:"problem,omitempty"`
}

// Use makes these the files of the set, and reads those that are new or have changed.
func (s *Set) Use(paths []string) {
	s.updating.Lock()
	defer s.updating.Unlock()
	var next []feed
	old, now := s.current(), time.Now()
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if i := slices.IndexFunc(old, func(f feed) bool { return f.path == path }); i >= 0 {
			next = append(next, old[i])
		} else {
			next = append(next, feed{path: path, saved: savedPath(s.Dir, path)})
		}
	}
	s.update(next, now, func(f *feed) bool {
		return (f.problem != nil || f.read == stamp{} || stampOf(f.path) != f.read) && f.load(now)
	})
}

// Watch reads files again when they change, until ctx ends.
func (s *Set) Watch(ctx context.Context) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			s.poll(now)
			s.save()
		case <-ctx.Done():
			return
		}
	}
}

func (s *Set) poll(now time.Time) {
	s.updating.Lock()
	defer s.updating.Unlock()
	s.update(slices.Clone(s.current()), now, func(f *feed) bool { return f.poll(now) })
}

// save writes without the lock, so that a hung disk cannot hold up a reload.
func (s *Set) save() {
	for _, f := range s.takeUnsaved() {
		if err := f.good.save(f.saved); err != nil {
			s.Warn("the entries of "+f.path+" would not survive a restart after a failed download", err)
		}
	}
}

func (s *Set) takeUnsaved() (unsaved []feed) {
	s.updating.Lock()
	defer s.updating.Unlock()
	feeds := slices.Clone(s.current())
	for i, f := range feeds {
		if f.unsaved {
			unsaved, feeds[i].unsaved = append(unsaved, f), false
		}
	}
	s.feeds.Store(&feeds)
	return unsaved
}

// update tells the news only once the new lists are in force.
func (s *Set) update(feeds []feed, now time.Time, refresh func(*feed) (news bool)) {
	var news []Status
	for i := range feeds {
		if f := &feeds[i]; refresh(f) {
			f.reported, news = now, append(news, f.status())
		}
	}
	s.feeds.Store(&feeds)
	for _, status := range news {
		if s.OnChange != nil {
			s.OnChange(status)
		}
	}
}

func (s *Set) current() []feed {
	if feeds := s.feeds.Load(); feeds != nil {
		return *feeds
	}
	return nil
}

// InUse reports whether the set has any file.
func (s *Set) InUse() bool { return len(s.current()) > 0 }

// Status describes each file.
func (s *Set) Status() (all []Status) {
	for _, f := range s.current() {
		all = append(all, f.status())
	}
	return all
}

// Mark adds a finding to each PDF for its listed links.
func (s *Set) Mark(pdfs []scan.PDF) {
	feeds := s.current()
	for i := range pdfs {
		for _, target := range pdfs[i].Targets {
			if f := listing(feeds, target); f != nil {
				pdfs[i].Findings = finding.Add(pdfs[i].Findings, target.Blocked(filepath.Base(f.path)), maxFindings)
			}
		}
	}
}

func listing(feeds []feed, target link.Target) *feed {
	for i := range feeds {
		if slices.ContainsFunc(target.Keys, feeds[i].has) {
			return &feeds[i]
		}
	}
	return nil
}
