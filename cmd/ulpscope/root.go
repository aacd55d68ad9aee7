package main

import "github.com/spf13/cobra"

const rootHelp = `Two runs gave different numbers. ulpscope says whether it matters, where it
starts and why.

Given inputs and no command, it tells what they are and opens the workbench, or
prints the report where there is no terminal. Given nothing, it opens the start
screen. A command prints and exits, as scripts need.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const rootExamples = `  ulpscope a.log b.log                    # browse the differences
  ulpscope cluster:run/out.log out.log    # read one side through ssh
  ulpscope diff -r 1e-9 a.log b.log       # print the verdict and exit
  ulpscope f64_mul.tv                     # check TestFloat vectors
  ulpscope model.stan data.json           # verify the CPU against Vulkan
  ulpscope expected/ output/ --watch      # compare again after each change
  ulpscope run.ulp                        # resume a saved session`

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:                        "ulpscope [A B | INPUT… | SESSION.ulp]",
		Long:                       rootHelp,
		Example:                    rootExamples,
		Args:                       cobra.ArbitraryArgs,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		PersistentPreRunE:          refuseEmptyValues,
	}
	root.SetFlagErrorFunc(explainFlagError)
	a.addBareForms(root)
	root.AddCommand(
		a.diffCommand(),
		a.numdiffCommand(),
		a.testfloatCommand(),
		a.nanCommand(),
		a.trajectoryCommand(),
		a.parityCommand(),
		a.growthCommand(),
		a.sampleCommand(),
		a.summaryCommand(),
		a.probeCommand(),
		a.verifyCommand(),
		a.floatCommand(),
		a.devicesCommand(),
		a.demoCommand(),
		a.reportCommand(),
		a.mergeCommand(),
		a.serveCommand(),
		a.versionCommand(),
	)
	addCompletion(root)
	root.AddCommand(manpagesCommand())
	return root
}
