package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/tui"
)

// opensWorkbench reports whether the workbench is wanted and can be had.
func (a *app) opensWorkbench(out outputs) bool {
	if out.interactive && !isTerminal(a.stdout) {
		a.warn("the workbench needs a terminal, so here is the report")
		return false
	}
	return out.interactive
}

// browse runs requests in the workbench. At most one of them may have no kind.
func (a *app) browse(cmd *cobra.Command, requests []finding.Request, inputs *input.Set, out outputs) error {
	ctx := cmd.Context()
	options := tui.Options{Inputs: inputs, Session: out.save, Replan: a.replanner(cmd, requests), Folders: foldersNamed(cmd), Watch: out.watch}
	for _, request := range requests {
		// ssh can ask for a password only while the terminal is in its normal mode.
		for _, name := range request.Inputs {
			if input.IsRemote(request.Dir, name) {
				if _, err := inputs.Open(ctx, name); err != nil {
					return err
				}
			}
		}
		if request.Kind == "" {
			options.Open = request.Inputs
		} else {
			options.Requests = append(options.Requests, request)
		}
	}
	return a.workbench(ctx, options, out)
}

func (a *app) workbench(ctx context.Context, options tui.Options, out outputs) (err error) {
	options.Analyses, options.Embed, options.Reports = analyses(), out.embed, out.reports
	options.Demo = func(inputs *input.Set) ([]finding.Request, error) { return demoRequests(inputs) }
	a.attempt.save = "" // the workbench saves its own trouble
	options.Stdin, options.Stderr = a.stdin, a.stderr
	// The workbench handles signals itself: it has a terminal to restore and notes to keep.
	a.verdict, err = tui.Run(context.WithoutCancel(ctx), options)
	return err
}
