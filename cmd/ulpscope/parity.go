package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes"
	paritypane "github.com/ulpscope/ulpscope/panes/parity"
)

const parityHelp = `Say whether two runs of a sampler drew from the same posterior. Each is a file or
a folder of chains, in any form that summary reads. Use different seeds.

The default contract tests five quantiles of each parameter, and the rank
correlations, against Monte Carlo error. It passes only if it can bound every
difference. Otherwise it is inconclusive, and says how many draws it would take.

  contract   --tolerance limits the shift of   --ratio limits b/a of
  quantile   each quantile, in sd (0.3)
  robust     the median, in a's IQR (0.5)      the IQR (2)
  moments    the mean, in a's sd (0.2)         the sd (2)

A NAME is a parameter's or a whole array's, and * stands for any text.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const parityExamples = `  ulpscope parity fit-cpu fit-gpu
  ulpscope parity stan.csv pymc.csv --exclude 'log_lik,*_rep'
  ulpscope parity old new --contract robust --tolerance 0.2 --tolerance tau=1`

func parityAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: parity.Kind, Title: "Parity", Run: parity.Run, NewPane: paritypane.New,
		OnlyReads: func(finding.Request) bool { return true },
		Recognise: recogniseParity, TakePair: parityOfPair, Then: numdiff.Kind,
	}
}

func (a *app) parityCommand() *cobra.Command {
	var options parity.Options
	var out outputs
	cmd := &cobra.Command{
		Use:        "parity A B",
		Short:      "Test whether two sets of chains have the same posterior",
		Long:       parityHelp,
		Example:    parityExamples,
		SuggestFor: []string{"posterior", "posteriors"},
		Args:       exactly(2, "two runs, A and B, each a file or a folder of chains"),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := parity.NewRequest(args[0], args[1], options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Contract), "contract", "", "judge by `CONTRACT`: quantile (default), robust or moments")
	flags.StringArrayVarP(&options.Parameters, "parameters", "p", nil, "compare only these `NAMES`")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "leave out these `NAMES`")
	flags.StringArrayVar(&options.Tolerances, "tolerance", nil, "allow a shift below `[NAME=]X` (repeatable)")
	flags.StringArrayVar(&options.Ratios, "ratio", nil, "allow spreads to differ by a factor `[NAME=]X` (repeatable)")
	flags.StringVar(&options.CorrelationTolerance, "correlation-tolerance", "", "allow rank correlations to differ by under `X` (default 0.2)")
	flags.BoolVar(&options.NoCorrelations, "no-correlations", false, "compare each parameter alone")
	completeWords(cmd, "contract", string(parity.Quantile), string(parity.Robust), string(parity.Moments))
	for _, flag := range []string{"parameters", "exclude", "tolerance", "ratio", "correlation-tolerance"} {
		completeWords(cmd, flag)
	}
	out.addFlags(cmd)
	return cmd
}
