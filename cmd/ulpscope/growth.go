package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/panes"
	growthpane "github.com/ulpscope/ulpscope/panes/growth"
)

const growthHelp = `Tell how a cost grows with the size n, so that a test can assert it.

FILE is a table of sizes and costs, the output of go test -bench, or Google
Benchmark's JSON. Or give --sizes and a command with {n} in it, and count the
last number that it prints, its instructions or its time.

The classes are 1, log n, sqrt n, n, n log n, n log^2 n, n^1.5, n^2, n^2 log n,
n^3 and 2^n. One is named only if the data rule out the others. With --expect,
whatever grows faster fails, and whatever may do so is inconclusive.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const growthExamples = `  ulpscope growth --expect 'n log n' counts.csv
  go test -bench Sort -count 3 | ulpscope growth -
  ulpscope growth --count allocs/op --expect 1 bench.txt
  ulpscope growth --sizes 1k..1M --count instructions -- ./solve {n}`

func growthAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: growth.Kind, Title: "Growth", Run: growth.Run, OnlyReads: growth.OnlyReads, NewPane: growthpane.New,
		Recognise: recogniseGrowth,
	}
}

func (a *app) growthCommand() *cobra.Command {
	var options growth.Options
	var out outputs
	cmd := &cobra.Command{
		Use:        "growth FILE | --sizes RANGE -- CMD {n}",
		Short:      "Tell the asymptotic class of counts or timings",
		Long:       growthHelp,
		Example:    growthExamples,
		SuggestFor: []string{"complexity", "bigo", "scaling"},
		RunE: func(cmd *cobra.Command, args []string) error {
			file := ""
			switch dash := cmd.ArgsLenAtDash(); {
			case options.Sizes != "" && dash <= 0, dash == 0 && len(args) > 1:
				options.Command = args
			default:
				if err := exactly(1, "one file, or --sizes and a command after --")(cmd, args); err != nil {
					return err
				}
				file = args[0]
			}
			request, err := growth.NewRequest(file, options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Expect, "expect", "", "fail on anything that grows faster than `CLASS`")
	flags.StringVar(&options.Count, "count", "", "`WHAT` to count: output, instructions or time; in a file, a column or a unit")
	flags.StringVar(&options.Size, "size", "", "take the size from the column or parameter `NAME`")
	flags.StringVar(&options.Only, "only", "", "fit only the series whose names match `REGEX`")
	flags.StringVar(&options.Sizes, "sizes", "", "run at each size in `RANGE`: 1k..1M, 10..30:+2, 1,5,25")
	flags.IntVar(&options.Repeat, "repeat", 0, "run `N` times at each size (default 1; 5 for time)")
	flags.StringVar(&options.Pattern, "pattern", "", "count the printed number that `REGEX` finds")
	flags.StringVar(&options.Timeout, "timeout", "", "stop a run after this `TIME` (default 60s)")
	var classes []string
	for _, class := range growth.Classes() {
		classes = append(classes, string(class))
	}
	completeWords(cmd, "expect", classes...)
	completeWords(cmd, "count", "output", "instructions", "time", "perf", "valgrind", "ns/op", "B/op", "allocs/op")
	for _, flag := range []string{"size", "only", "sizes", "pattern", "timeout"} {
		completeWords(cmd, flag)
	}
	out.addFlags(cmd)
	return cmd
}
