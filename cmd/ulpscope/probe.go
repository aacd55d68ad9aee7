package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/panes"
)

const probeHelp = `Compute a Stan model's log density and gradient at one point on two backends,
and compare their bits.

A backend is cpu or vulkan[:DEVICE], then any of the variants +fma, +serial,
+f32log and +f32. The point is unconstrained, in CmdStan's order. By default it
is where sample's first chain starts.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const probeExamples = `  ulpscope probe model.stan --data data.json
  ulpscope probe model.stan --data data.json --backends cpu,cpu+fma --at=0.5,-1`

func probeAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: probe.Kind, Title: "Probe", Run: probe.Run,
		OnlyReads: func(finding.Request) bool { return true },
	}
}

func (a *app) probeCommand() *cobra.Command {
	var options probe.Options
	var out outputs
	cmd := &cobra.Command{
		Use:        "probe MODEL.stan",
		Short:      "Compare a Stan model's gradient on two backends",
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
	cmd.Flags().StringVar(&options.Backends, "backends", "", "compare `A,B` (default cpu,vulkan)")
	cmd.Flags().StringVar(&options.At, "at", "", "the unconstrained point `Q1,Q2,…`")
	out.addFlags(cmd)
	completeWords(cmd, "backends", "cpu,vulkan")
	completeWords(cmd, "at")
	return cmd
}
