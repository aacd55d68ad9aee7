package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
)

// Each run under --watch starts from the command line again, so that it sees the
// rules, and the files in a folder, as they are then.

const clearScreen = "\x1b[H\x1b[2J"

// readsFiles reports whether a command has inputs that --watch could watch.
func readsFiles(cmd *cobra.Command) bool {
	return !slices.Contains([]string{"demo", "devices", "float", "audit", "run", "fuzz", "merge"}, cmd.Name())
}

// keepWatching carries out the command line again after each change, until a
// signal ends it. The exit status is that of the last run that finished.
func (a *app) keepWatching(ctx context.Context, status int) int {
	for {
		a.tell("watching for changes; Ctrl-C stops")
		var changed []string
		for len(changed) == 0 {
			var err error
			if changed, err = a.watch.Wait(ctx, nil); err != nil {
				return status
			}
		}
		if isTerminal(a.stdout) && !a.watchesQuietly {
			_, _ = io.WriteString(a.stdout, clearScreen) // the report's own write will say what is wrong
		}
		what := changed[0]
		if len(changed) > 1 {
			what += " and " + finding.Plural(int64(len(changed)-1), "other file")
		}
		a.tell(time.Now().Format(time.TimeOnly) + ": " + what + " changed")
		next := newApp(a.args, a.streams)
		next.watch = a.watch
		if status = next.execute(ctx); ctx.Err() != nil {
			return status
		}
	}
}

func (a *app) tell(text string) {
	if !a.watchesQuietly {
		a.warn("%s", text)
	}
}

// checkWatch refuses --watch where a second run couldn't be like the first.
func checkWatch(cmd *cobra.Command, request finding.Request) error {
	switch {
	case slices.ContainsFunc(request.Inputs, isPipe) || flagIs(cmd, "rules", isPipe):
		return usageError(cmd, "--watch needs files, since a pipe can be read only once")
	case !slices.ContainsFunc(request.Inputs, func(name string) bool { return !input.IsRemote("", name) }):
		return usageError(cmd, "--watch needs an input on this machine")
	case cmd.Flags().Changed("follow"):
		return usageError(cmd, "--follow keeps up with the logs already, so it can't go with --watch")
	}
	return nil
}

func flagIs(cmd *cobra.Command, name string, test func(string) bool) bool {
	return cmd.Flags().Changed(name) && test(cmd.Flags().Lookup(name).Value.String())
}

func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}

// foldersNamed are the arguments that a request may have replaced with the files in them.
func foldersNamed(cmd *cobra.Command) []string {
	return slices.DeleteFunc(slices.Clone(cmd.Flags().Args()), func(name string) bool { return !isFolder(name) })
}

// startWatching notes how a printing command's inputs are, before they are read.
func (a *app) startWatching(cmd *cobra.Command, request finding.Request, out outputs) {
	if a.watch == nil {
		a.watch, a.watchesQuietly = input.NewWatch(out.files()...), out.quiet
	}
	a.watch.Add("", slices.Concat(foldersNamed(cmd), request.Inputs)...)
}

// rulesFiles are the rules that a diff obeys, and the places where new ones are likeliest to appear.
func rulesFiles(request finding.Request) []string {
	if len(request.Inputs) == 0 {
		return nil
	}
	folder := request.Inputs[0]
	if !isFolder(folder) {
		folder = filepath.Dir(folder)
	}
	files := []string{numdiff.RulesName, filepath.Join(folder, numdiff.RulesName)}
	if options, err := finding.OptionsOf[numdiff.Options](request); err == nil && options.Rules != nil {
		files = append(files, options.Rules.Path)
	}
	return files
}

// replanner works out a command's request afresh, for the workbench's reruns. It is
// nil where that would write a file, or use up a pipe.
func (a *app) replanner(cmd *cobra.Command, requests []finding.Request) panes.Planner {
	if len(requests) != 1 || !readsFiles(cmd) || cmd.Flags().Changed("suggest") ||
		slices.ContainsFunc(requests[0].Inputs, isPipe) || flagIs(cmd, "rules", isPipe) || flagIs(cmd, "against", isPipe) {
		return nil
	}
	return func(ctx context.Context) (request finding.Request, err error) {
		planner := newApp(a.args, streams{strings.NewReader(""), io.Discard, io.Discard})
		planner.plan = &request
		if _, err = planner.dispatch(ctx); err == nil && len(request.Inputs)+len(request.Kind) == 0 {
			err = errors.New("the inputs are no longer of the same kind")
		}
		return request, err
	}
}
