package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/vectors"
)

const auditHelp = `Profile a processor, a GPU or a simulator, with no files. Every function is run
in every mode that the target has, on vectors made to tell faults apart.

For each format it says what is correctly rounded, whether mulAdd is fused and
subnormals are kept, which tininess rule and NaN convention are followed, and
whether the flags are right. --full lists every failure's cause, and why the
rest was not run.

Exit status: 0 all that ran follows IEEE 754, 1 something differs, 2 trouble,
3 nothing could run.`

const auditExamples = `  ulpscope testfloat audit
  ulpscope testfloat audit --on vulkan -i
  ulpscope testfloat audit --on cmd:./sim --report sim.html`

func auditAnalysis() panes.Analysis {
	return panes.Analysis{Kind: testfloat.AuditKind, Title: "Audit", Run: testfloat.Audit, NewPane: vectors.New}
}

func (a *app) testfloatAuditCommand() *cobra.Command {
	var options testfloat.AuditOptions
	var out outputs
	cmd := &cobra.Command{
		Use:               "audit",
		Short:             "Profile a device's floating point on one screen",
		Long:              auditHelp,
		Example:           auditExamples,
		Args:              exactly(0, "no files; --on names the target"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Full = out.full || out.interactive
			request, err := testfloat.NewAuditRequest(options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	addTargetFlags(cmd, &options.On, &options.Timeout)
	cmd.Flags().Lookup("on").Usage = "`TARGET` is cpu (default), soft, vulkan or cmd:PROGRAM"
	cmd.Flags().BoolVar(&options.NoFlags, "no-flags", false, "compare no flags; a cmd: target then reports none")
	cmd.Flags().IntVarP(&options.Count, "count", "n", 0, "run `N` vectors a function and mode (default 2000)")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "choose other vectors with seed `N` (default 1)")
	out.addFlags(cmd)
	return cmd
}
