// Package container declares what the readers of archives and other wrappers
// have in common. A reader only lists Members; the walk in package mime unpacks
// them, and pays for that.
//
// A reader fails with io.ErrUnexpectedEOF only if the container ends early and
// it has given all that another program could get from it.
package container

import (
	"errors"
	"io"
	"iter"
	"time"
)

// Members yields the files of a container, without its folders. An error is
// about the container as a whole, and ends the list.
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
	// Dictionary is the memory that the decompressor needs while it is open.
	Dictionary int64
	// Setup is the work of opening, as the bytes that could be unpacked meanwhile.
	Setup int64
	// Stored says that Open gives the container's own bytes, so no more than those.
	Stored bool
	// Sparse says that Open fills holes with zeros, which take no room in the container.
	Sparse bool

	// Text marks the subject or body of a message, in UTF-8.
	Text bool
}

// Lock is what keeps a container or a member shut.
type Lock struct {
	// Cost estimates the CPU time of trying a password.
	Cost  func(password string) time.Duration
	Opens func(password string) bool
}

// Unlock tries one candidate password after another, and fails if none opens the lock.
type Unlock func(Lock) error

var (
	// ErrLocked says that no candidate was the password. From Members, it
	// means that the names are hidden too.
	ErrLocked = errors.New("needs a password that is not in the message")
	// ErrEnveloped says that only the recipient's private key opens the container.
	ErrEnveloped = errors.New("is encrypted for its recipient")
	// ErrMethod says that a member is packed in a way that we cannot undo.
	ErrMethod = errors.New("is packed by a method that is not supported")
	// ErrTooLarge says that the container asks for more memory than we give it.
	ErrTooLarge = errors.New("has too many members, or too large a dictionary, to be read")
	// ErrNoList says that the container ends before the list of its members.
	ErrNoList = errors.New("ends before the list of its members")
	// ErrElsewhere says that some of a member is not in this file.
	ErrElsewhere = errors.New("has data that is missing or in another volume")
)
