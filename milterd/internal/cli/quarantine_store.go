package cli

import (
	"pdfverdict/config"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
)

// withStore runs work with the configuration and its store.
func (a *app) withStore(work func(*config.Config, *cases.Store) error) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	store := held.NewStore(cfg)
	defer store.Close()
	return work(cfg, store)
}
