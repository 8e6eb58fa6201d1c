package feeds

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"pdfverdict/features/link"
)

const (
	// longestWrite is how long a file may keep changing before it is read all the same.
	longestWrite = time.Minute
	// A list that may have been cut at the end of a line is believed after shorterFor.
	shorterFor = 24 * time.Hour
	// A problem that lasts is reported again after remindAfter.
	remindAfter = time.Hour
)

// feed is one file and what is known of it. It is copied, and never changed in place.
type feed struct {
	path    string
	saved   string // where good is kept across a restart, if anywhere
	unsaved bool
	good    list  // the last version that was believed
	doubted list  // a later one that seems cut short; its entries count too
	problem error // why good is not what the file holds now

	read, seen   stamp // the file when it was last read, and last looked at
	changedSince time.Time
	shorterSince time.Time
	reported     time.Time
}

// stamp changes with a file, even if a copy keeps its size and modification time.
type stamp struct {
	inode   uint64
	size    int64
	changed syscall.Timespec
}

// stampOf is zero for a file that is not there.
func stampOf(path string) stamp {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return stamp{}
	}
	return stamp{stat.Ino, stat.Size, stat.Ctim}
}

func (f *feed) has(key link.Key) bool { return f.good.has(key) || f.doubted.has(key) }

// poll reads the file if it has changed and then been left alone since the last
// poll, so that a download in progress is not taken for one that failed. It
// reports whether there is news.
func (f *feed) poll(now time.Time) (news bool) {
	current := stampOf(f.path)
	if f.seen == f.read { // any change is new since the last poll
		f.changedSince = now
	}
	settled := current == f.seen || now.Sub(f.changedSince) >= longestWrite
	f.seen = current
	switch {
	case current != f.read && settled:
		return f.load(now)
	case !f.shorterSince.IsZero() && now.Sub(f.shorterSince) >= shorterFor:
		f.believe(f.doubted)
		return true
	}
	return f.problem != nil && now.Sub(f.reported) >= remindAfter
}

// load reads the file now, and reports whether there is news.
func (f *feed) load(now time.Time) (news bool) {
	f.read = stampOf(f.path)
	f.seen = f.read
	before := f.problem
	next, err := readList(f.path, f.good.entries())
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err, f.read = failure.Err, stamp{} // so that it is tried again
	}
	// At a start, the saved list comes back only if the file is unreadable or cut in
	// mid-line. So an operator can restart the daemon to have a shorter list believed.
	if f.good.size == 0 && (err != nil || next.unfinished) {
		if saved := readSaved(f.saved); err != nil || next.isCutFrom(saved) {
			f.good = saved
		}
	}
	switch {
	case err != nil:
		f.problem, f.shorterSince = err, time.Time{}
	case next.isCutFrom(f.good):
		next.lastKeys = nil
		f.doubted, f.shorterSince = next, time.Time{}
		f.problem = errors.New("it has shrunk and ends in the middle of a line, so it seems cut short; if it is whole, end it with a line break")
	case next.mayBeCutFrom(f.good):
		f.doubt(next, now)
	default:
		f.believe(next)
	}
	return f.problem == nil || before == nil || before.Error() != f.problem.Error() || now.Sub(f.reported) >= remindAfter
}

func (f *feed) doubt(shorter list, now time.Time) {
	if f.doubted = shorter; f.shorterSince.IsZero() {
		f.shorterSince = now
	}
	f.problem = fmt.Errorf("it has shrunk from %d entries to %d, so it may be cut short; if it stays so it is believed at %s, or at a restart",
		f.good.entries(), shorter.entries(), f.shorterSince.Add(shorterFor).Format("2006-01-02 15:04 MST"))
}

func (f *feed) believe(l list) {
	f.good, f.doubted, f.problem, f.shorterSince = l, list{}, nil, time.Time{}
	f.unsaved = f.saved != ""
}

func (f *feed) status() Status {
	s := Status{Path: f.path, Entries: f.good.entries(), BadLines: f.good.badLines, FirstBadLine: f.good.firstBad}
	if f.problem != nil {
		s.Problem = f.problem.Error()
	}
	return s
}
