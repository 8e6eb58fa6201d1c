// Letters makes what the letter view learns from: the weights of the wording
// models, and a table of rows. `make model` runs it.
//
// The folder source holds invented lures and honest letters, which a language
// model wrote and labelled (source/README.md). Each is sent many times over, by
// other senders, with other links and in other forms (mailing.go), and so is each
// real document (documents.go). The wording columns of a row come from weights that
// were fitted without its letter, so the view learns how far to trust them on new ones.
package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strconv"

	"pdfverdict/classify/train/table"
	"pdfverdict/features/letter"
)

func main() {
	weightsPath := flag.String("weights", "", "write the wording models to this `file`")
	flag.Parse()
	log.SetFlags(0)
	if *weightsPath == "" || flag.NArg() == 0 {
		log.Fatal("usage: letters -weights FILE FOLDER... > letters.csv, where each FOLDER has a folder of ordinary PDFs for each source")
	}
	if err := run(*weightsPath, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(weightsPath string, folders []string) error {
	drafts, err := readDrafts()
	if err != nil {
		return err
	}
	documents, err := readDocuments(folders)
	if err != nil {
		return err
	}
	c := corpus{drafts, documents}
	return errors.Join(os.WriteFile(weightsPath, []byte(fitWording(c)), 0o644), writeTable(os.Stdout, c.table()))
}

func writeTable(out io.Writer, t *table.Table) error {
	labels := map[table.Label]string{table.Benign: "benign", table.Malicious: "malicious"}
	records := [][]string{slices.Concat([]string{"filename"}, letter.Columns, []string{"label"})}
	for _, row := range t.Rows {
		record := []string{fmt.Sprintf("%s/%s", row.Source, row.Name)}
		for _, value := range row.Values {
			record = append(record, strconv.FormatFloat(value, 'f', -1, 64))
		}
		records = append(records, append(record, labels[row.Label]))
	}
	return csv.NewWriter(out).WriteAll(records)
}
