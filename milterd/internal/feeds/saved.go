package feeds

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pdfverdict/features/link"
)

// savedHeader precedes the keys of a feed's last good version, which is kept for a start after a failed download.
type savedHeader struct {
	Size, Entries int64
	Unfinished    bool
}

const keySize = 8

// savedPath is empty if nothing is saved.
func savedPath(dir, feedPath string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, fmt.Sprintf("feed-%.8x.keys", sha256.Sum256([]byte(feedPath))))
}

// readSaved returns an empty list if there is no usable copy. The feed's own problem is reported in any case.
func readSaved(path string) list {
	data, _ := os.ReadFile(path) // what is missing fails below
	var head savedHeader
	start, err := binary.Decode(data, binary.LittleEndian, &head)
	if err != nil || int64(len(data)-start) != head.Entries*keySize {
		return list{}
	}
	l := list{keys: make([]link.Key, 0, (len(data)-start)/keySize), size: head.Size, unfinished: head.Unfinished}
	for key := range slices.Chunk(data[start:], keySize) {
		l.keys = append(l.keys, link.Key(binary.LittleEndian.Uint64(key)))
	}
	slices.Sort(l.keys)
	return l
}

// save writes in place. A copy that is cut short is not read, whereas an older one might block what is no longer listed.
func (l list) save(path string) error {
	data := make([]byte, 0, binary.Size(savedHeader{})+l.entries()*keySize)
	data, _ = binary.Append(data, binary.LittleEndian, savedHeader{l.size, int64(l.entries()), l.unfinished}) // its size is fixed
	for _, keys := range [][]link.Key{l.keys, l.lastKeys} {
		for _, key := range keys {
			data = binary.LittleEndian.AppendUint64(data, uint64(key))
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
