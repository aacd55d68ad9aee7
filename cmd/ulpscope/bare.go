package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui"
)

// addBareForms makes root open what it is given with no command.
func (a *app) addBareForms(root *cobra.Command) {
	var flags diffFlags
	var out outputs
	flags.add(root)
	out.addFlags(root)
	version := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *version && len(args) > 0:
			return usageError(cmd, "--version takes no inputs")
		case *version:
			return a.printVersion(cmd.Context())
		case len(args) > 0:
			return a.open(cmd, flags, args, out)
		case isTerminal(a.stdin) && isTerminal(a.stdout) && (cmd.Flags().NFlag() == 0 || cmd.Flags().NFlag() == 1 && out.interactive):
			return a.workbench(cmd.Context(), tui.Options{}, out)
		}
		return a.introduce(cmd)
	}
}

// open takes inputs that came with no command to the analysis that recognises them.
func (a *app) open(cmd *cobra.Command, flags diffFlags, args []string, asked outputs) error {
	out := asked
	out.interactive = out.interactive || isTerminal(a.stdout) && !out.asksToPrint()
	inputs := a.newInputs(out)
	defer closeInputs(inputs)
	wantsDiff := !reflect.ValueOf(flags).IsZero()
	maybeSession := len(args) == 1 && (sessions.IsSession(args[0]) || a.maybeSession(args[0]))
	if !wantsDiff && a.worthRecognising(cmd.Context(), inputs, args) {
		request, err := panes.Recognise(cmd.Context(), analyses(), inputs, args)
		_, unrecognised := errors.AsType[panes.UnrecognisedError](err)
		switch {
		case err == nil && request.Kind != numdiff.Kind && request.Kind != folders.Kind:
			return a.analyseFrom(cmd, inputs, out, request)
		case err != nil && !unrecognised && (len(args) > 2 || input.IsRemote("", args[0]) || cmd.Context().Err() != nil):
			return err
		}
	}
	if maybeSession {
		return a.openBareSession(cmd, inputs, args[0], wantsDiff, asked)
	}
	if err := checkBareInputs(cmd, args); err != nil {
		return err
	}
	if !wantsDiff && !slices.ContainsFunc(args, isFolder) {
		return a.analyseFrom(cmd, inputs, out, finding.Request{Inputs: args, Command: append([]string{"ulpscope"}, args...)})
	}
	return a.diff(cmd, flags, [2]string(args), out)
}

// worthRecognising is false for a session, and for what is no input. It is false for two files too: any
// pair has an analysis, so they can be looked at later, when the workbench is already on the screen.
func (a *app) worthRecognising(ctx context.Context, inputs *input.Set, args []string) bool {
	first := args[0]
	switch {
	case slices.Contains(args, "") || namesNothing(first) || slices.ContainsFunc(args, sessions.IsSession):
		return false
	case len(args) > 1:
		return len(args) > 2 || slices.ContainsFunc(args, isFolder)
	case !a.maybeSession(first):
		info, err := os.Stat(first)
		return err == nil && first != "-" && (info.IsDir() || info.Mode().IsRegular())
	case hasExtension(first, ".ulp"):
		return false
	}
	file, err := inputs.Open(ctx, first)
	if err != nil {
		return false // opening it as a session will say why
	}
	_, head := file.Peek(ctx, len(sessions.Magic))
	return string(head) != sessions.Magic
}

func (a *app) openBareSession(cmd *cobra.Command, inputs *input.Set, name string, wantsDiff bool, out outputs) error {
	copies := out.save != "" // which needs no workbench
	out.interactive = out.interactive || isTerminal(a.stdout) && !out.asksToPrint() && !copies
	if wantsDiff || out.watch || copies && out.interactive {
		return usageError(cmd, "a session keeps its own options and inputs; open it, then press t for the tolerance, ^r to watch or s to save")
	}
	err := a.showSession(cmd, inputs, name, out)
	if errors.Is(err, sessions.ErrNotSession) && !strings.Contains(name, ".ulp") {
		return usageError(cmd, "%s is not a session, so name a second input to compare it with", name)
	}
	return err
}

// maybeSession reports whether a lone argument is worth opening. Only reading tells what a pipe or a host holds.
func (a *app) maybeSession(name string) bool {
	if name == "-" {
		return !isTerminal(a.stdin)
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return info.Mode()&fs.ModeNamedPipe != 0
	}
	return input.IsRemote("", name) || slices.Contains([]string{".ulp", ".gz", ".zst"}, filepath.Ext(name))
}

// introduce answers a plain "ulpscope" with no terminal. That is trouble, since a script whose
// variables are empty must not pass.
func (a *app) introduce(root *cobra.Command) error {
	root.SetOut(a.stderr)
	root.Printf("%s\n\nExamples:\n%s\n\nCommands:\n", root.Long, root.Example)
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			root.Printf("  %-12s%s\n", cmd.Name(), cmd.Short)
		}
	}
	root.Println()
	if recoverable := sessions.Recoverable(root.Context()); len(recoverable) > 0 {
		root.Println("Notes that were never saved:")
		for _, r := range recoverable {
			root.Printf("  %s from %s, in: %s\n", finding.Plural(int64(r.Marks), "mark"), r.Modified.Format("2 Jan 15:04"), finding.Visible(r.Command))
			root.Printf("    ulpscope %s\n", finding.Visible(finding.ShellQuote(r.Path)))
		}
		root.Println()
	}
	return usageError(root, "name two inputs, a session or a command")
}

func checkBareInputs(root *cobra.Command, args []string) error {
	first := args[0]
	info, err := os.Stat(first)
	if namesNothing(first) && (len(args) != 2 || len(root.SuggestionsFor(first)) > 0 || slices.ContainsFunc(args, sessions.IsSession)) {
		return noSuchCommand(root, first)
	}
	switch {
	case len(args) == 1 && first != "" && (err != nil || !info.Mode().IsRegular()):
		return usageError(root, "name a second input to compare %s with", first)
	case len(args) == 1 && first != "":
		return usageError(root, "%s is not a session, so name a second input to compare it with", first)
	case len(args) > 1 && slices.ContainsFunc(args, sessions.IsSession):
		return usageError(root, "a session opens on its own, with no other input")
	}
	return exactly(2, "two inputs, one session, or vectors, NaN logs or draws of one kind")(root, args)
}
