package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/sampler"
	"github.com/ulpscope/ulpscope/panes"
)

const sampleHelp = `Draw from the posterior of a Stan program with the No-U-Turn sampler, and say
whether the draws can be trusted.

A backend is cpu or vulkan[:DEVICE], then any of the variants +fma, +serial,
+f32log and +f32. One seed gives the same bits on both, and on any machine.

With -o, each chain goes to a file in CmdStan's CSV as it is drawn, so a run that
is stopped keeps its finished draws. No file is ever overwritten.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const sampleExamples = `  ulpscope sample model.stan --data data.json -o fit
  ulpscope sample model.stan --data data.json --backend vulkan --chains 64
  ulpscope sample model.stan --data data.json --chains 16 --shard 0/4 -o fit`

// sampleAnalysis has no OnlyReads, since a run writes files.
func sampleAnalysis() panes.Analysis {
	return panes.Analysis{Kind: sampler.Kind, Title: "Sample", Run: sampler.Run, Merge: sampler.Merge}
}

func (a *app) sampleCommand() *cobra.Command {
	options := sampler.Defaults()
	var out outputs
	cmd := &cobra.Command{
		Use:        "sample MODEL.stan",
		Short:      "Draw from a Stan model's posterior, on the CPU or Vulkan",
		Long:       sampleHelp,
		Example:    sampleExamples,
		SuggestFor: []string{"nuts", "fit", "stan"},
		Args:       exactly(1, "one Stan program (its data goes after --data)"),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := sampler.NewRequest(args[0], options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			makeFolderFor(out, options.Output)
			return a.analyse(cmd, request, out)
		},
	}
	cmd.Flags().StringVar(&options.Backend, "backend", options.Backend, "compute gradients on `BACKEND`")
	addSamplingFlags(cmd, &options, "`DIR`")
	out.addFlags(cmd)
	completeWords(cmd, "backend", "cpu", "vulkan")
	return cmd
}

// addSamplingFlags adds all of sample's own but the backend. Folders says where -o puts the chains.
func addSamplingFlags(cmd *cobra.Command, options *sampler.Options, folders string) {
	flags := cmd.Flags()
	addDataFlag(cmd, &options.Data)
	flags.StringVarP(&options.Output, "output", "o", "", "write a CmdStan CSV file for each chain in "+folders)
	flags.IntVar(&options.Chains, "chains", options.Chains, "run `N` chains")
	flags.IntVar(&options.Warmup, "warmup", options.Warmup, "adapt for `N` iterations a chain")
	flags.IntVar(&options.Draws, "draws", options.Draws, "then take `N` draws a chain")
	flags.Uint32Var(&options.Seed, "seed", options.Seed, "seed the random numbers with `N`")
	flags.StringVar(&options.Init, "init", "", "start from `FILE.json|R`: its values, or at random within ±R (default 2)")
	flags.Float64Var(&options.AdaptDelta, "adapt-delta", options.AdaptDelta, "aim for a mean acceptance of `P`")
	flags.IntVar(&options.MaxDepth, "max-depth", options.MaxDepth, "double a trajectory at most `N` times")
	flags.IntVarP(&options.Ahead, "ahead", "K", options.Ahead, "on Vulkan, run up to `K` leapfrog steps a submit")
	flags.StringVar(&options.Shard, "shard", "", "run part `I/N` of the chains, I from 0; or auto, under Slurm")
	for _, flag := range []string{"chains", "warmup", "draws", "seed", "adapt-delta", "max-depth", "ahead", "shard"} {
		completeWords(cmd, flag)
	}
}

func addDataFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "data", "", "read the model's data from `FILE.json`")
}

// makeFolderFor makes the chains' folder early if a report or the session is to
// go in it, since those are claimed before the run.
func makeFolderFor(out outputs, folder string) {
	inFolder := func(path string) bool { return path != "" && filepath.Dir(path) == filepath.Clean(folder) }
	if folder != "" && (inFolder(out.save) || slices.ContainsFunc(out.reports, inFolder)) {
		_ = os.MkdirAll(folder, 0o777) // claiming them will say what is wrong
	}
}
