package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// analyse runs a request and sends its finding where the flags say. Every
// command that judges something ends here. A request with no kind has it told
// from the inputs' content.
func (a *app) analyse(cmd *cobra.Command, request finding.Request, out outputs) error {
	inputs := a.newInputs(out)
	defer closeInputs(inputs)
	return a.analyseFrom(cmd, inputs, out, request)
}

// newInputs keeps and hashes streams only where the flags need it.
func (a *app) newInputs(out outputs) *input.Set {
	return input.NewSet(input.Options{Stdin: a.stdin, Keep: out.interactive || out.embed, Hash: out.save != ""})
}

// closeInputs ignores failure: by then the inputs have been read, and checked as they were.
func closeInputs(inputs *input.Set) { _ = inputs.Close() }

// analyseFrom is analyse for a command that puts inputs of its own in a set from
// newInputs, and that may have several requests: a tab or a finding for each.
func (a *app) analyseFrom(cmd *cobra.Command, inputs *input.Set, out outputs, requests ...finding.Request) error {
	if a.plan != nil {
		*a.plan = requests[0]
		return nil
	}
	ctx := cmd.Context()
	a.attempt = attempt{request: requests[0], reports: out.reports, save: out.save}
	for _, request := range requests[1:] {
		a.attempt.protected = append(a.attempt.protected, request.Inputs...)
	}
	a.protectSession(ctx, out.save)
	if err := errors.Join(out.checkFlags(cmd), a.checkGraph(cmd, out)); err != nil {
		return err
	}
	if out.watch {
		if err := checkWatch(cmd, requests[0]); err != nil {
			return err
		}
	}
	if err := a.claimOutputs(out); err != nil {
		return err
	}
	if a.opensWorkbench(out) {
		return a.browse(cmd, requests, inputs, out)
	}
	if out.watch {
		a.startWatching(cmd, requests[0], out)
	}
	var session sessions.Session
	for _, request := range requests {
		a.attempt.request = request
		f, err := a.produce(ctx, request, inputs, out)
		if err != nil {
			return err
		}
		if out.graph != "" {
			if err := a.writeGraph(ctx, f, out.graph); err != nil {
				return err
			}
		}
		session.Entries = append(session.Entries, sessions.NewEntry(f))
		a.warnOfCases(f)
	}
	a.attempt.save = "" // the session has every finding
	if isTerminal(a.stdout) {
		sessions.Remember(out.save)
	}
	return a.deliver(ctx, &session, out)
}

// produce does the long work: it runs the analysis and saves its finding.
func (a *app) produce(ctx context.Context, request finding.Request, inputs *input.Set, out outputs) (*finding.Finding, error) {
	request, err := panes.Settle(ctx, analyses(), inputs, request)
	if err != nil {
		return nil, err
	}
	a.attempt.request = request
	analysis, err := analysisFor(request)
	if err != nil {
		return nil, err
	}
	if a.watch != nil && analysis.AlsoWatch != nil {
		a.watch.Add("", analysis.AlsoWatch(request)...)
	}
	if out.failures != "" {
		analysis.Run = savingFailures(out.failures)
	}
	go sessions.ThisHost() // some kernels take 10 ms to name the processor
	progress := newProgressLine(a.stderr, !out.quiet && isTerminal(a.stderr))
	defer progress.clear()
	env := engine.Env{Inputs: inputs, Progress: progress.advance}
	if out.runsProgram {
		env.Console, env.Progress = &engine.Console{Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr}, nil
	}
	f, err := analysis.Run(ctx, request, env)
	if out.runsProgram && err == nil {
		ctx = context.WithoutCancel(ctx)
	}
	if ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		// A signal also stops whatever feeds a pipe, and its early end is no result.
		return nil, context.Cause(ctx)
	}
	if err != nil || out.save == "" {
		return f, err
	}
	progress.show("saving")
	if f, err = sessions.Describe(ctx, f, inputs); err != nil {
		return nil, err
	}
	warnings, err := save(ctx, f, inputs, out)
	progress.clear()
	for _, warning := range warnings {
		a.warn("%s: %s", out.save, warning)
	}
	return f, err
}

// save adds f to the session file, and returns what was wrong with the file before.
func save(ctx context.Context, f *finding.Finding, inputs *input.Set, out outputs) (warnings []string, err error) {
	store, id := sessions.New(), sessions.NewID()
	if err := store.PutFinding(ctx, id, f, nil); err != nil {
		return nil, err
	}
	if err := store.SaveAs(ctx, out.save); err != nil {
		return nil, err
	}
	if out.embed {
		err = store.Embed(ctx, id, inputs)
	}
	return store.Snapshot().Warnings, err
}
