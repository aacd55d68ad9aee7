package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/demo"
	"github.com/ulpscope/ulpscope/engine/finding"
)

const demoHelp = `Open the workbench on a computation that runs now, with no files needed.

A cluster of 16 stars is simulated twice, with the forces on each star summed
in opposite orders. The logs start out equal, part in the last digit, and end
far apart, while the total energy still agrees. They are meant to differ, so the
exit status is 0.`

func (a *app) demoCommand() *cobra.Command {
	var out outputs
	cmd := &cobra.Command{
		Use:               "demo",
		Short:             "Try the workbench on a simulation summed in two orders",
		Long:              demoHelp,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out.interactive = out.interactive || isTerminal(a.stdout) && !out.asksToPrint()
			inputs := a.newInputs(out)
			defer closeInputs(inputs)
			request, err := demo.Diff(inputs)
			if err != nil {
				return err
			}
			if err := a.analyseFrom(cmd, inputs, out, request); err != nil {
				return err
			}
			if a.verdict != finding.Trouble {
				a.verdict = finding.Pass // the runs are meant to differ
			}
			return nil
		},
	}
	out.addFlags(cmd)
	return cmd
}
