package rules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pdfverdict/milterd/internal/policy"
)

// savedRules is this host's copy of a store's rules. There is no file while there are none.
type savedRules struct{ dir, store string }

type savedFile struct {
	Store string        `json:"store"`
	Rules []policy.Rule `json:"rules"`
}

func (s savedRules) path() string { return filepath.Join(s.dir, "rules.json") }

func (s savedRules) read() ([]policy.Rule, error) {
	text, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var saved savedFile
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, fmt.Errorf("%s: %w", s.path(), err)
	}
	if saved.Store != s.store {
		return nil, fmt.Errorf("%s has the rules of another store, %s", s.path(), saved.Store)
	}
	return saved.Rules, nil
}

// write removes the old copy if it fails, since that may allow what is no longer allowed.
func (s savedRules) write(rules []policy.Rule) (err error) {
	if len(rules) > 0 {
		if err = s.replace(savedFile{s.store, rules}); err == nil {
			return nil
		}
	}
	if _, missing := os.Lstat(s.path()); missing != nil {
		return err
	}
	return errors.Join(err, os.Remove(s.path()))
}

func (s savedRules) replace(content savedFile) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.dir, "rules-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(json.NewEncoder(file).Encode(content), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.path())
}
