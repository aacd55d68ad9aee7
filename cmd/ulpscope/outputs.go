package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/sessions/report"
)

// outputs are the flags, common to every analysis, that say where a result goes.
type outputs struct {
	json, full, quiet bool
	reports           []string
	save              string
	embed             bool
	interactive       bool
	watch             bool
	// failures is the file for a check's failing vectors.
	failures string
	// graph is the file for a NaN finding's stack graph, or "-" to print that in place of the report.
	graph string
	// noVerdict is for a command whose finding describes and doesn't judge.
	noVerdict bool
	// runsProgram is for a command that runs the user's program. That keeps the standard streams,
	// so the report goes to standard error; and a signal stops only it, so there is still a report.
	runsProgram bool
}

func (o *outputs) addFlags(cmd *cobra.Command) {
	o.addPrintFlags(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.reports, "report", nil, "also write `FILE`.html|md|json|xml|txt (repeatable)")
	flags.StringVar(&o.save, "save", "", "add the finding to the session `FILE.ulp`")
	flags.BoolVar(&o.embed, "embed", false, "with --save, store the inputs too")
	flags.BoolVarP(&o.interactive, "interactive", "i", false, "open the result in the workbench")
	if readsFiles(cmd) {
		flags.BoolVar(&o.watch, "watch", false, "run again whenever the inputs change")
	}
}

// files are those that a run may write.
func (o outputs) files() []string {
	return append([]string{o.save, o.failures, o.graph, "/dev/stdout", "/dev/stderr"}, o.reports...)
}

func (o *outputs) addPrintFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.json, "json", false, "print the finding as JSON")
	flags.BoolVar(&o.full, "full", false, "print all the evidence, not the brief report")
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "print nothing; the exit status is the verdict")
}

// asksToPrint reports whether a flag says what standard output should get.
func (o outputs) asksToPrint() bool { return o.json || o.full || o.quiet }

func (o outputs) checkFlags(cmd *cobra.Command) error {
	switch {
	case o.quiet && (o.json || o.full):
		return usageError(cmd, "--quiet prints nothing, so it can't go with --json or --full")
	case o.interactive && o.asksToPrint():
		return usageError(cmd, "-i opens the workbench, so it can't go with --json, --full or --quiet")
	case o.embed && o.save == "":
		return usageError(cmd, "--embed needs --save FILE.ulp")
	case o.failures != "" && o.interactive:
		return usageError(cmd, "--failures can't go with -i; write them first, then open that file")
	case o.failures == "-":
		return usageError(cmd, "--failures needs a file, since the report goes to standard output")
	case o.save == "-":
		return usageError(cmd, "--save needs a file; --json prints the finding")
	}
	return nil
}

// deliver writes the reports and then standard output, which may be a closed pipe.
func (a *app) deliver(ctx context.Context, session *sessions.Session, out outputs) error {
	options := report.Options{Full: out.full, Descriptive: out.noVerdict}
	for _, path := range out.reports {
		if err := report.WriteFile(path, session, options); err != nil {
			return err
		}
	}
	a.verdict = session.Verdict()
	if out.quiet || out.graph == "-" {
		return nil
	}
	if out.runsProgram {
		ctx, a.stdout = context.WithoutCancel(ctx), a.stderr
	}
	format := report.Text
	if out.json {
		format = report.JSON
	}
	options.Width, options.Color = terminalWidth(a.stdout), wantsColor(a.stdout)
	var text bytes.Buffer
	if err := report.Write(&text, format, session, options); err != nil {
		return err
	}
	return a.print(ctx, text.Bytes())
}

// print writes to standard output. A reader that has left, as head does, is no
// trouble, and one that has stopped reading can't keep a signal waiting.
func (a *app) print(ctx context.Context, text []byte) error {
	written := make(chan error, 1)
	go func() {
		_, err := a.stdout.Write(text)
		written <- err
	}()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case err := <-written:
		if err != nil && !errors.Is(err, syscall.EPIPE) {
			return fmt.Errorf("can't write to standard output: %w", err)
		}
		return nil
	}
}
