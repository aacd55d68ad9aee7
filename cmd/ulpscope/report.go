package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/memory"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui"
)

const reportHelp = `Write a saved session's findings, marks and notes as a report.

The extension picks the format: .html, .md, .json, .xml (JUnit) or .txt. Without
-o, the report is printed. Nothing is rerun, and the inputs are not needed.
The session may be compressed, "-", a pipe or host:path.

The exit status is the worst verdict in the session: 0 pass, 1 fail, 2 trouble,
3 inconclusive.`

const reportExamples = `  ulpscope report run.ulp -o run.html
  ulpscope report run.ulp -o comment.md -o junit.xml
  ulpscope report run.ulp --json`

// shortestArchive is fewer bytes than any compressed session has. A shorter file is at most a torn header.
const shortestArchive = 20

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
			inputs := a.newInputs(out)
			defer closeInputs(inputs)
			return a.showSession(cmd, inputs, args[0], out)
		},
	}
	cmd.Flags().StringArrayVarP(&out.reports, "output", "o", nil, "write the report to `FILE` (repeatable; also --report)")
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "report" { // as every other command calls it
			name = "output"
		}
		return pflag.NormalizedName(name)
	})
	out.addPrintFlags(cmd)
	return cmd
}

// showSession sends a saved session where the flags say.
func (a *app) showSession(cmd *cobra.Command, inputs *input.Set, path string, out outputs) error {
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
	if sessions.IsSession(path) && len(out.reports) == 0 && out.interactive && isTerminal(a.stdout) {
		return a.workbench(ctx, tui.Options{Session: path}, out) // it shows a screen while a large one is read
	}
	store, err := openSessionIn(ctx, inputs, path)
	if err != nil {
		return err
	}
	a.attempt.protected = store.InputPaths()
	if err := a.checkOutputs(out); err != nil {
		return errors.Join(err, store.Close())
	}
	if a.opensWorkbench(out) {
		return a.workbench(ctx, tui.Options{Session: path, Store: store}, out)
	}
	return errors.Join(a.deliverSession(ctx, store, path, out), store.Close())
}

// openSession opens a plain local session for writing too, and any other for reading.
func (a *app) openSession(ctx context.Context, name string) (*sessions.Store, error) {
	inputs := a.newInputs(outputs{})
	defer closeInputs(inputs)
	return openSessionIn(ctx, inputs, name)
}

func openSessionIn(ctx context.Context, inputs *input.Set, name string) (*sessions.Store, error) {
	info, err := os.Stat(name)
	isAbsent := err != nil && name != "-" && !input.IsRemote("", name)
	if isAbsent || sessions.IsSession(name) || err == nil && info.Mode().IsRegular() && info.Size() < shortestArchive {
		return sessions.Open(ctx, name)
	}
	return sessions.Read(ctx, inputs, name)
}

func (a *app) deliverSession(ctx context.Context, store *sessions.Store, path string, out outputs) error {
	session := store.Snapshot()
	if err := affordReport(ctx, session); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if out.quiet || out.json { // the text report says them itself
		for _, warning := range session.Warnings {
			a.warn("%s: %s", path, warning)
		}
	}
	changed, err := store.FlagInputs(ctx, session)
	if err != nil {
		return err
	}
	for _, note := range changed {
		a.warn("%s", note)
	}
	if out.save != "" {
		if err := copySession(ctx, store, session, out); err != nil {
			return err
		}
	}
	return a.deliver(ctx, session, out)
}

// affordReport fails if a session's report, which is made whole before it is written, would not fit in memory.
func affordReport(ctx context.Context, session *sessions.Session) error {
	if !memory.Limited(ctx) {
		return nil
	}
	const timesJSON = 8
	var size int64
	for _, entry := range session.Entries {
		text, _ := json.Marshal(entry.Finding) // it was read from JSON
		size += int64(len(text))
	}
	return memory.Afford(ctx, timesJSON*size)
}

// copySession saves under another name. With --embed it embeds all that it can, and fails if that is not all.
func copySession(ctx context.Context, store *sessions.Store, session *sessions.Session, out outputs) error {
	if err := store.SaveAs(ctx, out.save); err != nil || !out.embed {
		return err
	}
	var errs []error
	for _, entry := range session.Entries {
		errs = append(errs, store.EmbedStored(ctx, entry.ID))
	}
	return errors.Join(errs...)
}
