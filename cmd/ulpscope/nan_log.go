package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes"
	nanpane "github.com/ulpscope/ulpscope/panes/nan"
)

const nanLogHelp = `Read logs of NaN and Inf events, group them by site, and tell where the first NaN
was born and where values vanished.

It reads FloatTracker and TrackedFloats (error logs, per-kind files, recordings),
GPU-FPX, nixnan, FPChecker and ulpscope's own, and skips the program's own output.
All the inputs are one run. A folder stands for the logs in it.

Exit status: 0 no event but deliberate tests, 1 a NaN or an Inf, 2 trouble,
3 an empty log, or a cut-off one with no event.`

const nanLogExamples = `  ulpscope nan log run_error_log.txt
  ulpscope nan log *_cstg_*.txt --graph stacks.dot --kind gen
  LD_PRELOAD=nixnan.so ./solver 2>&1 | ulpscope nan log -
  ulpscope nan log nan.log --follow -i`

func nanLogAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: nan.Kind, Title: "NaN", Run: nan.Run, NewPane: nanpane.New,
		OnlyReads: func(finding.Request) bool { return true },
		Recognise: recogniseNaNLog,
	}
}

func (a *app) nanLogCommand() *cobra.Command {
	var (
		out    outputs
		flags  nanFlags
		follow bool
	)
	cmd := &cobra.Command{
		Use:     "log FILE|FOLDER…",
		Short:   "Tell the story in a log of NaN and Inf events",
		Long:    nanLogHelp,
		Example: nanLogExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			options := flags.options()
			options.Follow = follow
			request, err := nan.NewRequest(args, options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			// With --json, --report and the like, --follow takes the logs as they are now.
			if follow && !out.interactive && !out.asksToPrint() && len(out.reports) == 0 && out.save == "" && out.graph == "" {
				return a.followNaNLog(cmd.Context(), request)
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags.add(cmd, &out, "draw only these `KINDS`: gen, prop, kill, injected or seen")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "read logs that are still being written, and print the headline as it changes")
	out.addFlags(cmd)
	return cmd
}

// followNaNLog prints each new headline, until it is interrupted.
func (a *app) followNaNLog(ctx context.Context, request finding.Request) error {
	following, stop := context.WithCancel(ctx)
	defer stop()
	var headline string
	err := nan.Follow(following, request, func(f *finding.Finding, _ *nan.Source) {
		if a.verdict = f.Verdict; f.Headline == headline {
			return
		}
		headline = f.Headline
		if _, err := fmt.Fprintf(a.stdout, "%s: %s\n", f.Verdict, finding.Visible(headline)); err != nil {
			stop()
		}
	})
	if following.Err() != nil && headline != "" {
		return nil // a signal or a closed pipe is how following ends, and the status is the latest verdict
	}
	return err
}
