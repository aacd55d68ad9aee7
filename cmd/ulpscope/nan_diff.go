package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	nanpane "github.com/ulpscope/ulpscope/panes/nan"
)

const nanDiffHelp = `Compare the sites and the coalesced stack graphs of two runs, each a log or a
folder of logs. Given one run, compare its early part with the rest, to see where
an instability starts. With --split, all the inputs are one run.

Exit status: 0 no event but deliberate tests, 1 a NaN or an Inf in either run,
2 trouble, 3 inconclusive. With --allow-same, 0 also if the events are the same.`

const nanDiffExamples = `  ulpscope nan diff before/ after/ --graph change.dot
  ulpscope nan diff run_error_log.txt --kind gen
  ulpscope nan diff run_cstg_*.txt --split 25%`

func nanDiffAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: nan.DiffKind, Title: "NaN diff", Run: nan.RunDiff, NewPane: nanpane.New,
		OnlyReads: func(finding.Request) bool { return true },
		Recognise: recogniseNaNDiff, Then: numdiff.Kind,
	}
}

func (a *app) nanDiffCommand() *cobra.Command {
	var (
		out       outputs
		flags     nanFlags
		split     string
		allowSame bool
	)
	cmd := &cobra.Command{
		Use:     "diff A [B]",
		Short:   "Compare two NaN logs, or the early part of one with the rest",
		Long:    nanDiffHelp,
		Example: nanDiffExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := nan.NewDiffRequest(args, nan.DiffOptions{Options: flags.options(), Split: split, AllowSame: allowSame})
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			readsTwice := (len(args) == 1 || split != "") && slices.ContainsFunc(request.Inputs, isStream)
			inputs := input.NewSet(input.Options{Stdin: a.stdin, Keep: readsTwice || out.interactive || out.embed, Hash: out.save != ""})
			defer closeInputs(inputs)
			return a.analyseFrom(cmd, inputs, out, request)
		},
	}
	cmd.Flags().StringVar(&split, "split", "", "end the early part of each log after `N` records, or N% of them (default 10%)")
	completeWords(cmd, "split")
	cmd.Flags().BoolVar(&allowSame, "allow-same", false, "pass two runs whose NaN and Inf events are the same")
	flags.add(cmd, &out, "compare only these `KINDS`: gen, prop, kill, injected or seen")
	out.addFlags(cmd)
	return cmd
}

// isStream reports whether an input is anything but a local file.
func isStream(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err != nil || !info.Mode().IsRegular()
}
