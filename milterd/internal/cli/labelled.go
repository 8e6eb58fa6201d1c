package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/labelled"
)

// addLabelledFlags declares the flags that `train` and `eval` share.
func addLabelledFlags(cmd *cobra.Command, paths *labelled.Paths) {
	cmd.Flags().StringArrayVar(&paths.Benign, "benign", nil, "a folder, mbox or file of harmless mail or PDFs at `PATH`; may be repeated")
	cmd.Flags().StringArrayVar(&paths.Malicious, "malicious", nil, "a folder, mbox or file of malicious mail or PDFs at `PATH`; may be repeated")
}

// notesTo prints each note on a line of its own, safe for a terminal.
func notesTo(out io.Writer) func(string) {
	return func(note string) { fmt.Fprintln(out, printable(note)) }
}
