package worker

import (
	"os"

	"golang.org/x/sys/unix"
)

// residentBytes of a mailbox stay in memory between messages. Fresh pages cost
// ten times the copy, so this covers all but the rare large message.
const residentBytes = 12 << 20

// mailbox is the memory through which one child receives its inputs.
type mailbox struct {
	file    *os.File
	mapping []byte
	dirty   int // bytes that may hold an earlier input
}

// newMailbox reserves addresses only; a page is backed when it is first written.
func newMailbox(size int64) (*mailbox, error) {
	fd, err := unix.MemfdCreate("message", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	m := &mailbox{file: os.NewFile(uintptr(fd), "message")}
	if err := m.reserve(fd, size); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *mailbox) reserve(fd int, size int64) (err error) {
	if err := m.file.Truncate(size); err != nil {
		return err
	}
	// A child that could shorten the file could crash the parent.
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); err != nil {
		return os.NewSyscallError("fcntl", err)
	}
	m.mapping, err = unix.Mmap(fd, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return os.NewSyscallError("mmap", err)
}

// put stores an input and wipes the rest of the one before.
func (m *mailbox) put(data []byte) {
	copy(m.mapping, data)
	clear(m.mapping[len(data):max(len(data), m.dirty)])
	m.dirty = len(data)
}

// shrink gives the memory of a large input back to the system.
func (m *mailbox) shrink() {
	if m.dirty > residentBytes && unix.Madvise(m.mapping[residentBytes:], unix.MADV_REMOVE) == nil {
		m.dirty = residentBytes
	}
}

func (m *mailbox) close() {
	_ = unix.Munmap(m.mapping) // fails only if it was never mapped
	m.file.Close()
}

// openMailbox maps the child's end, for reading only.
func openMailbox(size int64) ([]byte, error) {
	const fd = 3 // the first of exec.Cmd.ExtraFiles
	defer unix.Close(fd)
	mapping, err := unix.Mmap(fd, 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
	return mapping, os.NewSyscallError("mmap", err)
}
