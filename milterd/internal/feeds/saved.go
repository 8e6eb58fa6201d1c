package feeds

import (
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"pdfverdict/features/link"
)

// savedList is a feed's last good version, kept for a start after a failed download.
type savedList struct {
	Keys, LastKeys []link.Key
	Size           int64
	Unfinished     bool
}

// savedPath is empty if nothing is saved.
func savedPath(dir, feedPath string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, fmt.Sprintf("feed-%.8x.keys", sha256.Sum256([]byte(feedPath))))
}

// readSaved returns an empty list if there is no usable copy. The feed's own problem is reported in any case.
func readSaved(path string) list {
	file, err := os.Open(path)
	if err != nil {
		return list{}
	}
	defer file.Close()
	var saved savedList
	if gob.NewDecoder(file).Decode(&saved) != nil {
		return list{}
	}
	return list{keys: saved.Keys, lastKeys: saved.LastKeys, size: saved.Size, unfinished: saved.Unfinished}
}

// save writes in place. A copy that is cut short does not decode, and an older one might block what is no longer listed.
func (l list) save(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(gob.NewEncoder(file).Encode(savedList{l.keys, l.lastKeys, l.size, l.unfinished}), file.Close())
}
