package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	verifypane "github.com/ulpscope/ulpscope/panes/verify"
)

const verifyHelp = `Hold two backends to one standard on a Stan model. Each axis has its own verdict:

  probe        leapfrog steps from one state, and the first operation that differs
  determinism  a repeat run on each, and digests to compare with another host's
  trajectory   one chain from one seed on both, through warm-up and sampling
  parity       all the chains, from a different seed on each

Chains that part through rounding alone don't fail. A backend is cpu or
vulkan[:DEVICE], then any of the variants +fma, +serial, +f32log and +f32.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const verifyExamples = `  ulpscope verify model.stan --data data.json
  ulpscope verify model.stan --data data.json --backends cpu,vulkan+f32log -i
  ulpscope verify model.stan --data data.json --save here.ulp
  ulpscope verify model.stan --data data.json --against here.ulp`

// verifyAnalysis has no OnlyReads, since a run samples, and may write files.
func verifyAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: verify.Kind, Title: "Verify", Run: verify.Run, NewPane: verifypane.New,
		Recognise: recogniseModel, Form: verifyForm(),
	}
}

func (a *app) verifyCommand() *cobra.Command {
	options := verify.Defaults()
	var out outputs
	cmd := &cobra.Command{
		Use:     "verify MODEL.stan",
		Short:   "Check that two backends draw the same posterior",
		Long:    verifyHelp,
		Example: verifyExamples,
		Args:    exactly(1, "one Stan program (its data goes after --data)"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Against != "" {
				if options.Earlier, err = a.recordsIn(cmd.Context(), options.Against); err != nil {
					return err
				}
			}
			request, err := verify.NewRequest(args[0], options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			makeFolderFor(out, options.Sampling.Output)
			return a.analyse(cmd, request, out)
		},
	}
	cmd.Flags().StringVar(&options.Backends, "backends", "", "compare `A,B` (default cpu,vulkan)")
	cmd.Flags().StringVar(&options.Against, "against", "", "compare digests with those of a verify saved in `FILE.ulp`")
	cmd.Flags().StringVar((*string)(&options.Contract), "contract", "", "judge parity by `quantile|robust|moments` (default quantile)")
	addSamplingFlags(cmd, &options.Sampling, "`DIR`/a and DIR/b")
	cmd.Flags().Lookup("shard").Hidden = true // it is refused, with advice
	out.addFlags(cmd)
	completeWords(cmd, "backends", "cpu,vulkan")
	completeWords(cmd, "contract", "quantile", "robust", "moments")
	return cmd
}

// recordsIn has the digests of every verification in a session.
func (a *app) recordsIn(ctx context.Context, name string) (records []verify.Record, err error) {
	store, err := a.openSession(ctx, name)
	if err != nil {
		return nil, err
	}
	for _, entry := range store.Snapshot().Entries {
		if record, found := verify.RecordOf(entry.Finding); found {
			record.Host = fmt.Sprintf("%s (%s/%s, ulpscope %s)", entry.Host.Name, entry.Host.OS, entry.Host.Arch, entry.Host.Version)
			records = append(records, record)
		}
	}
	return records, store.Close()
}
