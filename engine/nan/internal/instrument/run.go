package instrument

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/internal/family"
	"github.com/ulpscope/ulpscope/engine/nan/internal/probe"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// RunOptions are those of one run. A stream that is nil is the null device.
type RunOptions struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Timeout is how long the program may take; 0 is no limit. For tests it includes linking them.
	Timeout time.Duration
}

// Outcome is how a run ended.
type Outcome struct {
	// Status is the exit status, or -1 after a signal, which Signal then names.
	Status int
	Signal string
	// TimedOut and Interrupted say why the program was stopped, if it was.
	TimedOut, Interrupted bool
	// Tracked means that at least one tracked operation ran.
	Tracked bool
	// Mismatches say how a replay departed from its recording.
	Mismatches []string
}

// Succeeded reports whether the program ran to its end, with status 0.
func (o Outcome) Succeeded() bool { return o.Status == 0 && !o.TimedOut && !o.Interrupted }

// grace is how long an interrupted program has to end by itself.
const grace = 2 * time.Second

// Run runs the program once, and leaves a complete log at config.Log, however the program ends. The end
// of ctx interrupts the program, and is no error. Runs may be concurrent, each with its own log.
func (p *Program) Run(ctx context.Context, config recorder.Config, options RunOptions) (Outcome, error) {
	folder, err := os.MkdirTemp(p.scratch, "run")
	if err != nil {
		return Outcome{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	config.Counts, config.Roots = folder, p.roots
	if err := config.Prepare(); err != nil {
		return Outcome{}, err
	}
	marker := filepath.Join(folder, "tracked")
	outcome, err := p.execute(ctx, append(config.Environ(), probe.MarkerVariable+"="+marker), options)
	if err != nil {
		return outcome, err
	}
	_, err = os.Stat(marker)
	outcome.Tracked = err == nil
	outcome.Mismatches, err = config.Finish(outcome.Succeeded() && outcome.Tracked) // a log with no end can't pass
	return outcome, err
}

func (p *Program) commandLine() []string {
	c := p.command
	if c.verb == "run" {
		return slices.Concat(splitQuoted(c.exec), []string{p.binary}, c.rest)
	}
	// Vet can't enter the folders that only the overlay has. A cached result would run nothing.
	words := append([]string{c.tool, "test", "-vet=off"}, p.flags...)
	if !c.counted {
		words = append(words, "-count=1")
	}
	return append(words, c.rest...)
}

func (p *Program) execute(ctx context.Context, env []string, options RunOptions) (Outcome, error) {
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	limited := ctx
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	words := p.commandLine()
	cmd := p.prepare(limited, words[0], words[1:]...)
	cmd.Env, cmd.WaitDelay = append(cmd.Environ(), env...), grace
	cmd.Stdin, cmd.Stdout, cmd.Stderr = options.Stdin, options.Stdout, options.Stderr
	// A program that can read the terminal stays in its foreground, and gets Ctrl-C from there.
	apart := p.command.verb == "test" || !isTerminal(options.Stdin)
	if apart {
		family.SetApart(cmd)
	}
	stopped := false
	cmd.Cancel = func() error {
		stopped = true
		switch interrupted := errors.Is(ctx.Err(), context.Canceled); {
		case interrupted && apart:
			return family.Interrupt(cmd.Process)
		case interrupted:
			return nil
		case apart:
			return family.Kill(cmd.Process)
		}
		return cmd.Process.Kill()
	}
	if err := cmd.Start(); err != nil {
		return Outcome{}, fmt.Errorf("can't start the program: %w", err)
	}
	_ = cmd.Wait() // the state says more
	if apart && stopped {
		family.KillOrphans(cmd.Process)
	}
	o := Outcome{Status: cmd.ProcessState.ExitCode(), Interrupted: ctx.Err() != nil, TimedOut: stopped && ctx.Err() == nil}
	if o.Status < 0 {
		o.Signal = strings.TrimPrefix(cmd.ProcessState.String(), "signal: ")
	}
	return o, nil
}

func isTerminal(stream io.Reader) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull)
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && !os.SameFile(info, null)
}
