// Ulpscope says whether two runs' numbers differ, where that starts and why.
// Run "ulpscope --help" for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/memory"
)

func main() {
	// A closed pipe then gives an error, so the exit status can still be the verdict.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(memory.Within(untilSignalled()), commandLine(os.Args), streams{os.Stdin, os.Stdout, os.Stderr}))
}

// streams are the standard streams of one invocation.
type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

// app is what the commands of one invocation share.
type app struct {
	streams
	args []string
	// verdict sets the exit status. It stays a pass for a command that judges nothing.
	verdict finding.Verdict
	// ownStatus overrides the verdict's, for a command with exit statuses of its own.
	ownStatus int
	// attempt is what was under way, in case it ends in trouble.
	attempt attempt
	// watch is set once a printing command has begun under --watch.
	watch          *input.Watch
	watchesQuietly bool
	// plan, if set, is given the command's request, and nothing is run.
	plan *finding.Request
}

func newApp(args []string, s streams) *app {
	return &app{streams: s, args: args, verdict: finding.Pass, attempt: guessAttempt(args)}
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string, s streams) int {
	a := newApp(args, s)
	status := a.execute(ctx)
	if a.watch != nil && ctx.Err() == nil {
		return a.keepWatching(ctx, status)
	}
	return status
}

func (a *app) dispatch(ctx context.Context) (*cobra.Command, error) {
	root := a.rootCommand()
	root.SetArgs(shieldNegativeValues(respellTestFloat(slices.Clone(a.args))))
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	return root.ExecuteContextC(ctx)
}

// execute carries out the command line once.
func (a *app) execute(ctx context.Context) int {
	cmd, err := a.dispatch(ctx)
	if err == nil {
		return cmp.Or(a.ownStatus, a.verdict.ExitStatus())
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = context.Cause(ctx)
	}
	a.reportTrouble(ctx, withDashHint(cmd, a.args, err))
	return finding.Trouble.ExitStatus()
}

// untilSignalled ends at the first signal to stop. A second one kills as usual.
func untilSignalled() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	received := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(received, s)
		}
	}
	go func() {
		s := <-received
		signal.Stop(received)
		cancel(fmt.Errorf("stopped by a signal (%v)", s))
	}()
	return ctx
}

// warn tells the user something on standard error, where a failure can't be told.
func (a *app) warn(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, "ulpscope:", finding.Visible(fmt.Sprintf(format, args...)))
}
