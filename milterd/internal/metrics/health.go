package metrics

import (
	"context"
	"fmt"
	"net/http"
)

func (m *Metrics) health(check func(context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A client that hangs up must not cost us the worker that serves it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), askTime)
		defer cancel()
		if err := check(ctx); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ok")
		}
		// This leaves the status alone: the daemon still judges mail, and a bad file
		// that reached every host would otherwise take them all off a load balancer.
		// The cause may quote the configuration, so it is not given to strangers.
		if m.reloadFailed.Load() {
			fmt.Fprintln(w, "warning: the last reload failed, so the earlier settings are in force; run 'milterd doctor'")
		}
	}
}
