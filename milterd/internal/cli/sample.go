package cli

import (
	"github.com/spf13/cobra"

	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/sample"
)

func (a *app) sampleCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "sample clean|uncertain|malicious|lure",
		Short: "Write a harmless PDF that gets that verdict, or a harmless lure",
		Long: `Sample writes a PDF to standard output, for trying an installation. The
malicious one has a script that unpacks itself and then only shows an alert.
The lure poses as a signing request, and its link leads to a reserved name.`,
		Example:   "  milterd sample malicious > sample.pdf\n  milterd sample malicious --to you@example.com | /usr/sbin/sendmail -t",
		ValidArgs: []string{"clean", "uncertain", "malicious", "lure"},
		Args:      needs(cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs)),
	}
	cmd.Flags().StringVar(&to, "to", "", "write a message to this `ADDRESS` with the PDF attached")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		data, err := a.samplePDF(policy.Verdict(args[0]))
		if err == nil && to != "" {
			data, err = sample.Message(to, args[0]+".pdf", data)
		}
		if err == nil {
			_, err = cmd.OutOrStdout().Write(data)
		}
		return err
	}
	return cmd
}

func (a *app) samplePDF(verdict policy.Verdict) ([]byte, error) {
	switch verdict {
	case policy.Clean:
		return sample.Clean(), nil
	case "lure":
		return sample.Lure(), nil
	case policy.Malicious:
		return sample.Malicious(), nil
	}
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	_, classifier, err := engine.LoadClassifier(cfg)
	if err != nil {
		return nil, err
	}
	return sample.Uncertain(classifier, policy.ModelThresholds(cfg.Thresholds))
}
