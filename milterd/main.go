// Milterd judges the PDFs in mail. It is a milter for Postfix and Sendmail,
// and the tools that go with it.
package main

import (
	"os"

	"pdfverdict/milterd/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
