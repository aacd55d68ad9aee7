package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/nan/fuzz"
	"github.com/ulpscope/ulpscope/panes"
	nanpane "github.com/ulpscope/ulpscope/panes/nan"
)

const nanFuzzHelp = `Find out what a Go program does with a NaN. The program is run once for each
floating-point operation that it reaches, with a NaN in place of that
operation's first result. Each such site gets an outcome and a replay command:

  silent     it succeeded with other output, or its tests let the NaN pass
  hang       it passed the time limit, or deadlocked
  crash      it panicked, or died of a signal
  output     the NaN reached the output
  error      it reported an error, or a test failed
  unchanged  it printed the same

Timings, and whatever else varies between plain runs, are not compared. After
an interruption, the same command goes on with the untried sites.

Exit status: 0 pass, 1 a site is silent, hangs or crashes, 2 trouble,
3 inconclusive.`

const nanFuzzExamples = `  ulpscope nan fuzz -- go run ./cmd/solver -n 10
  ulpscope nan fuzz --package mesh --report fuzz.html -- go test ./...
  ulpscope nan fuzz --limit 100 --state fuzz.jsonl -- go test ./solver`

func nanFuzzAnalysis() panes.Analysis {
	return panes.Analysis{Kind: fuzz.Kind, Title: "NaN fuzz", Run: fuzz.Run, Merge: fuzz.Merge, NewPane: nanpane.New}
}

func (a *app) nanFuzzCommand() *cobra.Command {
	var options fuzz.Options
	var out outputs
	cmd := &cobra.Command{
		Use:     "fuzz [flags] -- go run|test …",
		Short:   "Inject a NaN at each operation of a Go program in turn",
		Long:    nanFuzzHelp,
		Example: nanFuzzExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Command = args
			request, err := fuzz.NewRequest(options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			a.attempt = attempt{request: request, reports: out.reports, save: out.save, protected: []string{options.Stdin}}
			files := slices.Concat(out.reports, []string{out.save, options.State})
			if err := a.checkOverlap(slices.DeleteFunc(files, func(name string) bool { return name == "" }), true); err != nil {
				return err
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the go command's flags are its own, even with no --
	flags.StringSliceVar(&options.Functions, "function", nil, "try only what runs under the function `NAME` (repeatable)")
	flags.StringSliceVar(&options.Packages, "package", nil, "try only the package `PATH`, or PATH/... (repeatable)")
	flags.StringVar(&options.Value, "value", "", "inject `NaN`, +Inf or -Inf")
	flags.StringArrayVar(&options.Ignore, "ignore", nil, "don't compare output that matches `REGEX` (repeatable)")
	flags.StringVar(&options.Stdin, "stdin", "", "give each run `FILE` as its standard input")
	flags.StringVar(&options.Timeout, "timeout", "", "call a run a hang after `TIME` (default: 10 plain runs, 5s at least)")
	flags.IntVarP(&options.Jobs, "jobs", "j", 0, "make `N` runs at once (default: one for each core)")
	flags.IntVar(&options.Limit, "limit", 0, "try at most `N` untried sites now")
	flags.StringVar(&options.State, "state", "", "keep the outcomes in `FILE`, and resume from it")
	flags.BoolVar(&options.Fresh, "fresh", false, "discard the outcomes that were kept")
	flags.StringVar(&options.Shard, "shard", "", "try part `I/N` of the sites, I from 0; or auto, under Slurm")
	out.addFlags(cmd)
	completeWords(cmd, "value", "NaN", "+Inf", "-Inf")
	for _, name := range []string{"function", "package", "ignore", "timeout", "jobs", "limit", "shard"} {
		completeWords(cmd, name)
	}
	return cmd
}
