package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/demo"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

const demoHelp = `Open the workbench on computations that run now, with no files needed. Each has
a tab; name some to run only those.

  diff        16 stars are simulated twice, with the forces summed in opposite
              orders. The logs part in the last digit, and end far apart.
  vectors     A simulated FPU cuts two corners, named from its results alone.
  nan         A heat solver overflows, makes NaNs, and says that it converged.
  trajectory  The stars again: rounding, amplified by chaos, and no bug.
  verify      A Stan model on the CPU, and on Vulkan with float32 logarithms:
              the operation at which the chains part, and the posteriors' parity.
  growth      How the error of naive, pairwise and Kahan sums grows with n.

Some are meant to fail, so the exit status is 0.`

const demoExamples = `  ulpscope demo
  ulpscope demo --report demo.html
  ulpscope demo nan growth`

// demoPart is one tab of the demo.
type demoPart struct {
	name    string
	prepare func(*input.Set) (finding.Request, error)
}

func demoParts() []demoPart {
	return []demoPart{
		{"diff", demo.Diff}, {"vectors", demo.Vectors}, {"nan", demo.NaN},
		{"trajectory", demo.Trajectory}, {"verify", demo.Verify}, {"growth", demo.Growth},
	}
}

// demoRequests prepares the parts with the given names, or with none, all of them.
func demoRequests(inputs *input.Set, names ...string) (requests []finding.Request, err error) {
	for _, part := range demoParts() {
		if len(names) > 0 && !slices.Contains(names, part.name) {
			continue
		}
		request, err := part.prepare(inputs)
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	return requests, nil
}

func (a *app) demoCommand() *cobra.Command {
	var out outputs
	var parts []string
	for _, part := range demoParts() {
		parts = append(parts, part.name)
	}
	cmd := &cobra.Command{
		Use:       "demo [PART...]",
		Short:     "Try every pane, on computations that run now",
		Long:      demoHelp,
		Example:   demoExamples,
		Args:      cobra.ArbitraryArgs,
		ValidArgs: parts,
		RunE: func(cmd *cobra.Command, names []string) error {
			for _, name := range names {
				if !slices.Contains(parts, name) {
					return usageError(cmd, "the demo has no part %q; it has %s", name, strings.Join(parts, ", "))
				}
			}
			out.interactive = out.interactive || isTerminal(a.stdout) && !out.asksToPrint()
			inputs := input.NewSet(input.Options{Keep: true}) // two parts read the same logs
			defer closeInputs(inputs)
			requests, err := demoRequests(inputs, names...)
			if err != nil {
				return err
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
