package worker

import (
	"os"

	"golang.org/x/sys/unix"
)

// residentBytes of a sharedInput stay in memory between messages. Fresh pages cost
// ten times the copy, so this covers all but the rare large message.
const residentBytes = 12 << 20

// sharedInput is the memory through which one child receives its inputs.
type sharedInput struct {
	file    *os.File
	mapping []byte
	dirty   int // bytes that may hold an earlier input
}

// newSharedInput reserves addresses only; a page is backed when it is first written.
func newSharedInput(size int64) (*sharedInput, error) {
	fd, err := unix.MemfdCreate("message", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	m := &sharedInput{file: os.NewFile(uintptr(fd), "message")}
	if err := m.reserve(fd, size); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *sharedInput) reserve(fd int, size int64) (err error) {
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
func (m *sharedInput) put(data []byte) {
	copy(m.mapping, data)
	clear(m.mapping[len(data):max(len(data), m.dirty)])
	m.dirty = len(data)
}

// shrink gives the memory of a large input back to the system.
func (m *sharedInput) shrink() {
	if m.dirty > residentBytes && unix.Madvise(m.mapping[residentBytes:], unix.MADV_REMOVE) == nil {
		m.dirty = residentBytes
	}
}

func (m *sharedInput) close() {
	_ = unix.Munmap(m.mapping) // fails only if it was never mapped
	m.file.Close()
}

// openSharedInput maps the child's end, for reading only.
func openSharedInput(size int64) ([]byte, error) {
	const fd = 3 // the first of exec.Cmd.ExtraFiles
	defer unix.Close(fd)
	mapping, err := unix.Mmap(fd, 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
	return mapping, os.NewSyscallError("mmap", err)
}
