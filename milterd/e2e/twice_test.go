//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

func TestSecondDaemonNamesTheFirst(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"", fmt.Sprintf("metrics.listen = '%s'", rig.Address(t))} {
		first := rig.StartDaemon(t, settings)
		second, want := rig.Start(t, first.Command("serve")), fmt.Sprint("already running, as process ", first.Pid())
		if status := second.Wait(); status != 2 || !strings.Contains(second.Output.String(), want) {
			t.Errorf("%q: exit status %d, %s", settings, status, second.Output)
		}
	}
}
