// Package container declares what the readers of archives and other wrappers
// have in common. A reader only lists Members; the walk in package mime decides
// which are worth unpacking, and pays for them.
package container

import (
	"errors"
	"io"
	"iter"
)

// Members yields the files of a container, without its folders and links. An
// error is about the container as a whole, and ends the list.
type Members = iter.Seq2[Member, error]

// Member is a file in a container. It is valid until the next one is yielded.
type Member struct {
	Name string
	Type string // the declared media type, if any

	// Data is the content, where the container holds it as it is.
	Data []byte
	// Open unpacks the content otherwise. It may be called once.
	Open func() (io.Reader, error)
	// Size is what Open is said to give, or 0 if that is not known.
	Size int64
	// Slow says that Open uses a method several times slower than Deflate.
	Slow bool
	// Detour is how many bytes Open must unpack, or clear for a dictionary,
	// before it gives the first of this member.
	Detour int64

	// Text marks the subject or body of a message, in UTF-8.
	Text bool
}

// Unlock calls opens with one candidate password after another, and reports
// whether it accepted one.
type Unlock func(opens func(password string) bool) bool

var (
	// ErrLocked says that no candidate was the password. From Members, it
	// means that the names are hidden too.
	ErrLocked = errors.New("needs a password that is not in the message")
	// ErrMethod says that a member is packed in a way that we cannot undo.
	ErrMethod = errors.New("is packed by a method that is not supported")
	// ErrTooLarge says that the members could not be listed within bounds.
	ErrTooLarge = errors.New("has too many members, or too large a dictionary, to be listed")
)
