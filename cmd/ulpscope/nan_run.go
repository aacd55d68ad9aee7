package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/nan/gorun"
	"github.com/ulpscope/ulpscope/panes"
	nanpane "github.com/ulpscope/ulpscope/panes/nan"
)

const nanRunHelp = `Run a Go program or its tests with every floating-point operation tracked,
dependencies included, and say where a NaN or an Inf was born, where it went and
where it vanished. Your files are not changed.

The program keeps standard input and output, so the report goes to standard
error. Ctrl-C or --timeout stops a program that hangs, and still reports.

With --inject, results are replaced by NaN, to see what the program then does.

Exit status: 0 no event, 1 an event, 2 trouble (such as a failed build),
3 inconclusive (such as a crash with no event).`

const nanRunExamples = `  ulpscope nan run -- go run . input.dat
  ulpscope nan run --report nan.html -- go test -tags noasm ./...
  ulpscope nan run --inject 1 --odds 1000 --record try.rec -- go run .
  ulpscope nan run --replay try.rec -- go run .`

func nanRunAnalysis() panes.Analysis {
	return panes.Analysis{Kind: gorun.Kind, Title: "NaN run", Run: gorun.Run, NewPane: nanpane.New}
}

func (a *app) nanRunCommand() *cobra.Command {
	var options gorun.Options
	out := outputs{runsProgram: true}
	cmd := &cobra.Command{
		Use:     "run [flags] -- go run|test …",
		Short:   "Track NaN and Inf in an unmodified Go program",
		Long:    nanRunHelp,
		Example: nanRunExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Command = args
			request, err := gorun.NewRequest(options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			if out.graph == "-" {
				return usageError(cmd, "--graph needs a file, since the program keeps standard output")
			}
			a.attempt = attempt{request: request, reports: out.reports, save: out.save, protected: []string{options.Replay}}
			files := slices.Concat(out.reports, []string{out.save, out.graph, options.Log, options.Record})
			if err := a.checkOverlap(slices.DeleteFunc(files, func(name string) bool { return name == "" }), true); err != nil {
				return err
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // flags after "go" are go's
	flags.StringVar(&options.Log, "log", "", "keep the events in `FILE`, for nan log and nan diff")
	flags.StringVar(&out.graph, "graph", "", "write the stack graph to `FILE.dot`")
	flags.IntVar(&options.PerSite, "per-site", 0, "log `N` events of a site singly (default 20; -1: all)")
	flags.BoolVar(&options.AllowInf, "allow-inf", false, "list Inf events, but fail only on NaN")
	flags.StringVar(&options.Timeout, "timeout", "", "stop the program after this `TIME`, such as 30s")
	flags.IntVar(&options.Inject, "inject", 0, "replace up to `N` results in each process")
	flags.Int64Var(&options.Odds, "odds", 0, "inject at 1 in `N` operations (default 1)")
	flags.Uint64Var(&options.Seed, "seed", 0, "choose the operations by the seed `N`")
	flags.StringSliceVar(&options.Functions, "function", nil, "inject only under the function `NAME` (repeatable)")
	flags.StringSliceVar(&options.Packages, "package", nil, "inject only in the package `PATH` (repeatable)")
	flags.StringVar(&options.At, "at", "", "inject only at `FILE:LINE`[:COLUMN]")
	flags.StringVar(&options.Value, "value", "", "inject `VALUE`: NaN (default), +Inf or -Inf")
	flags.StringVar(&options.Record, "record", "", "write the injections to `FILE`")
	flags.StringVar(&options.Replay, "replay", "", "make the injections in `FILE` again")
	out.addFlags(cmd)
	flags.Lookup("json").Usage = "print the finding as JSON, on standard error"
	completeWords(cmd, "value", "NaN", "+Inf", "-Inf")
	for _, name := range []string{"timeout", "function", "package"} {
		completeWords(cmd, name)
	}
	return cmd
}
