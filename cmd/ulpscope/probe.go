package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/panes"
	verifypane "github.com/ulpscope/ulpscope/panes/verify"
)

const probeHelp = `Take leapfrog steps of a Stan model on two backends from one state, and compare
position, momentum, gradient and log density. Where bits differ, name the cause
and the first operation that differs, with its line in the model.

A backend is cpu or vulkan[:DEVICE], then any of the variants +fma, +serial,
+f32log and +f32. The point is unconstrained, in CmdStan's order. By default it
is where sample's first chain starts.

With --against, replay the steps of your own sampler on one backend. Its trace
is a CSV with the columns step, eps, logp, q.N, p.N, grad.N and perhaps
inv_metric.N. --write-trace writes an example.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const probeExamples = `  ulpscope probe model.stan --data data.json
  ulpscope probe model.stan --data data.json --backends cpu,cpu+fma --at=0.5,-1
  ulpscope probe model.stan --data data.json --against steps.csv`

func probeAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: probe.Kind, Title: "Probe", Run: probe.Run, NewPane: verifypane.New,
		OnlyReads: func(request finding.Request) bool {
			options, err := finding.OptionsOf[probe.Options](request)
			return err == nil && options.WriteTrace == ""
		},
	}
}

func (a *app) probeCommand() *cobra.Command {
	var options probe.Options
	var out outputs
	cmd := &cobra.Command{
		Use:        "probe MODEL.stan",
		Short:      "Compare leapfrog steps on two backends, or with your own",
		Long:       probeHelp,
		Example:    probeExamples,
		SuggestFor: []string{"gradient"},
		Args:       exactly(1, "one Stan program (its data goes after --data)"),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := probe.NewRequest(args[0], options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	addDataFlag(cmd, &options.Data)
	cmd.Flags().StringVar(&options.Backends, "backends", "", "compare `A,B` (default cpu,vulkan); with a trace, name one (default cpu)")
	cmd.Flags().StringVar(&options.At, "at", "", "the unconstrained point `Q1,Q2,…`")
	cmd.Flags().IntVar(&options.Steps, "steps", 0, "take `N` leapfrog steps, up to 32 (default 8)")
	cmd.Flags().Float64Var(&options.StepSize, "step-size", 0, "take steps of size `EPS` (default: found from the model)")
	cmd.Flags().BoolVar(&options.AllowRounding, "allow-rounding", false, "pass a difference that rounding explains")
	cmd.Flags().StringVar(&options.Against, "against", "", "replay the leapfrog trace `FILE.csv`")
	cmd.Flags().StringVar(&options.WriteTrace, "write-trace", "", "write one backend's steps as a trace to the new `FILE.csv`")
	out.addFlags(cmd)
	completeWords(cmd, "backends", "cpu,vulkan")
	for _, flag := range []string{"at", "steps", "step-size"} {
		completeWords(cmd, flag)
	}
	return cmd
}
