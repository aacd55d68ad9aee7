package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes"
	trajectorypane "github.com/ulpscope/ulpscope/panes/trajectory"
)

const trajectoryHelp = `Say where two time series part, and how. Columns are matched by name, and rows
by step or time. An input is a CSV or white-space table, a sampler's CSV, a log
with tables or repeated labelled lines in it, or a .npy array.

  identical   no difference                                     pass
  rounding    starts at rounding level and stays near it        pass
  amplified   starts at rounding level and grows steadily       inconclusive
  precision   starts at the rounding level of a narrower format fail
  jump        leaps by orders of magnitude at one step          fail
  systematic  far above any rounding from the first step        fail
  lag         a column equals the other side's, some steps late fail
  nonfinite   NaN or Inf appears on one side only               fail

Rounding is judged against the digits that the files print. Columns of timings,
or of noise around zero, are named and set aside.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const trajectoryExamples = `  ulpscope trajectory log.1rank log.4ranks
  ulpscope trajectory --table 2 --columns Temp,Press a.log b.log
  ulpscope trajectory --index time -r 1e-6 cpu.csv gpu.csv -i
  ulpscope trajectory states64.npy states32.npy --report parting.html`

func trajectoryAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: trajectory.Kind, Title: "Trajectory", Run: trajectory.Run, NewPane: trajectorypane.New,
		OnlyReads: func(finding.Request) bool { return true },
		TakePair:  trajectoryOfPair, Then: parity.Kind,
	}
}

func (a *app) trajectoryCommand() *cobra.Command {
	var options trajectory.Options
	var out outputs
	var columns, skip []string
	cmd := &cobra.Command{
		Use:        "trajectory A B",
		Short:      "Find where two time series part, and in what pattern",
		Long:       trajectoryHelp,
		Example:    trajectoryExamples,
		SuggestFor: []string{"series", "trace", "diverge"},
		Args:       exactly(2, "two inputs, A and B"),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Columns, options.Skip = trajectory.SplitNames(columns...), trajectory.SplitNames(skip...)
			request, err := trajectory.NewRequest(args[0], args[1], options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Abs, "abs", "a", "", "no difference if |a-b| is at most `X`")
	flags.StringVarP(&options.Rel, "rel", "r", "", "no difference if |a-b| / max(|a|,|b|) is at most `X`")
	flags.StringVar(&options.Index, "index", "", "match rows by `COLUMN`, or by position with none")
	flags.StringArrayVar(&columns, "columns", nil, "compare only `NAMES`: names, numbers or patterns with *")
	flags.StringArrayVar(&skip, "skip", nil, "show the columns `NAMES`, but don't judge them")
	flags.IntVar(&options.Table, "table", 0, "compare only table `N` of a log, from 1")
	for _, flag := range []string{"abs", "rel", "index", "columns", "skip", "table"} {
		completeWords(cmd, flag)
	}
	out.addFlags(cmd)
	return cmd
}
