package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

const reportHelp = `Write a saved session's findings, marks and notes as a report.

The extension picks the format: .html, .md, .json, .xml (JUnit) or .txt. Without
-o, the report is printed. Nothing is rerun, and the inputs are not needed.

The exit status is the worst verdict in the session: 0 pass, 1 fail, 2 trouble,
3 inconclusive.`

const reportExamples = `  ulpscope report run.ulp -o run.html
  ulpscope report run.ulp -o comment.md -o junit.xml
  ulpscope report run.ulp --json`

func (a *app) reportCommand() *cobra.Command {
	var out outputs
	cmd := &cobra.Command{
		Use:        "report SESSION.ulp",
		Short:      "Write a saved session as a report",
		Long:       reportHelp,
		Example:    reportExamples,
		SuggestFor: []string{"export"},
		Args:       exactly(1, "one session file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			out.quiet = out.quiet || len(out.reports) > 0 && !out.asksToPrint()
			return a.showSession(cmd, args[0], out)
		},
	}
	cmd.Flags().StringArrayVarP(&out.reports, "output", "o", nil, "write the report to `FILE` (repeatable)")
	out.addPrintFlags(cmd)
	return cmd
}

// showSession sends a saved session where the flags say.
func (a *app) showSession(cmd *cobra.Command, path string, out outputs) error {
	ctx := cmd.Context()
	request := finding.Request{Kind: "session", Inputs: []string{path}, Command: a.attempt.request.Command}
	a.attempt = attempt{request: request, reports: out.reports}
	if err := out.checkFlags(cmd); err != nil {
		return err
	}
	// The reports are not claimed: only the session knows which files are its inputs.
	if err := a.checkOutputs(out); err != nil {
		return err
	}
	if a.opensWorkbench(out) {
		return a.resume(ctx, path, out)
	}
	store, err := sessions.Open(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(a.deliverSession(ctx, store, path, out), store.Close())
}

func (a *app) deliverSession(ctx context.Context, store *sessions.Store, path string, out outputs) error {
	session := store.Snapshot()
	if out.quiet || out.json { // the text report says them itself
		for _, warning := range session.Warnings {
			a.warn("%s: %s", path, warning)
		}
	}
	if err := a.checkSessionInputs(ctx, store, session); err != nil {
		return err
	}
	if err := a.checkOutputs(out); err != nil {
		return err
	}
	if out.save != "" {
		if err := store.SaveAs(ctx, out.save); err != nil {
			return err
		}
	}
	return a.deliver(ctx, session, out)
}

// checkSessionInputs flags the inputs that have changed, and protects them all, wherever they are now.
func (a *app) checkSessionInputs(ctx context.Context, store *sessions.Store, session *sessions.Session) error {
	flagged := map[string]bool{}
	for _, entry := range session.Entries {
		checks, err := store.CheckInputs(ctx, entry.Finding)
		if err != nil {
			return err
		}
		for _, check := range checks {
			if check.Path != "" {
				a.attempt.protected = append(a.attempt.protected, check.Path)
			}
			if check.State != sessions.Unchanged && check.Path != "" && !flagged[check.Path] {
				flagged[check.Path] = true
				a.warn("%s has changed since it was read; the report shows what was found then", check.Input.Name)
			}
		}
	}
	return nil
}
