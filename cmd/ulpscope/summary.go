package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/summary"
	"github.com/ulpscope/ulpscope/panes"
)

const summaryHelp = `Give each parameter's mean, quantiles, R-hat, bulk and tail ESS and Monte Carlo
error, as R's posterior package does, and say whether the draws can be trusted.

It reads CmdStan CSV, posterior's draws_df, ArviZ's to_dataframe and posteriordb's
JSON. A folder stands for the files of draws in it.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const summaryExamples = `  ulpscope summary fit
  ulpscope summary output_*.csv --full
  ulpscope summary eight_schools.json.zip --json`

func summaryAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: summary.Kind, Title: "Summary", Run: summary.Run,
		OnlyReads: func(finding.Request) bool { return true },
		Recognise: recogniseSummary,
	}
}

func (a *app) summaryCommand() *cobra.Command {
	var out outputs
	cmd := &cobra.Command{
		Use:        "summary FILE|FOLDER…",
		Short:      "Summarise Markov chains, and check their convergence",
		Long:       summaryHelp,
		Example:    summaryExamples,
		SuggestFor: []string{"stansummary", "diagnose", "rhat"},
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := summary.NewRequest(args)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	out.addFlags(cmd)
	return cmd
}
