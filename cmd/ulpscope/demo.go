package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/demo"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

const demoHelp = `Open the workbench on computations that run now, with no files needed.

Diff: a cluster of 16 stars is simulated twice, with the forces on each star
summed in opposite orders. The logs start out equal, part in the last digit, and
end far apart, while the total energy still agrees.

Vectors: a small simulated FPU runs nine functions in five rounding modes. It
cuts two corners, which the check finds and names from the results alone.

Both are meant to fail, so the exit status is 0.`

func (a *app) demoCommand() *cobra.Command {
	var out outputs
	cmd := &cobra.Command{
		Use:               "demo",
		Short:             "Try the workbench on a simulation and a faulty FPU",
		Long:              demoHelp,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out.interactive = out.interactive || isTerminal(a.stdout) && !out.asksToPrint()
			inputs := a.newInputs(out)
			defer closeInputs(inputs)
			var requests []finding.Request
			for _, prepare := range []func(*input.Set) (finding.Request, error){demo.Diff, demo.Vectors} {
				request, err := prepare(inputs)
				if err != nil {
					return err
				}
				requests = append(requests, request)
			}
			if err := a.analyseFrom(cmd, inputs, out, requests...); err != nil {
				return err
			}
			if a.verdict != finding.Trouble {
				a.verdict = finding.Pass // the demos are meant to fail
			}
			return nil
		},
	}
	out.addFlags(cmd)
	return cmd
}
