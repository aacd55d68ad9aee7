package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions"
)

// addBareForms makes root open what it is given with no command.
func (a *app) addBareForms(root *cobra.Command) {
	var flags diffFlags
	var out outputs
	flags.add(root)
	out.addFlags(root)
	version := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		isSession := len(args) == 1 && sessions.IsSession(args[0])
		var vectors finding.Request
		var isVectors bool
		if !isSession && len(args) > 0 {
			vectors, isVectors = bareVectors(cmd.Context(), args)
			isSession = !isVectors && len(args) == 1 && a.maybeSession(args[0])
		}
		wantsDiff := !reflect.ValueOf(flags).IsZero()
		// For a session, --save makes a copy, which needs no workbench.
		copies := isSession && out.save != ""
		out.interactive = out.interactive || isTerminal(a.stdout) && !out.asksToPrint() && !copies
		switch {
		case *version && len(args) > 0:
			return usageError(cmd, "--version takes no inputs")
		case *version:
			return a.printVersion(cmd.Context())
		case len(args) == 0:
			return a.introduce(cmd)
		case isSession && (wantsDiff || copies && out.interactive):
			return usageError(cmd, "a session keeps its own options and inputs; open it, then press t for the tolerance or s to save")
		case isSession:
			err := a.showSession(cmd, args[0], out)
			if errors.Is(err, sessions.ErrNotSession) && !strings.Contains(args[0], ".ulp") {
				return usageError(cmd, "%s is not a session, so name a second input to compare it with", args[0])
			}
			return err
		}
		if isVectors && !wantsDiff {
			return a.analyse(cmd, vectors, out)
		}
		if err := checkBareInputs(cmd, args); err != nil {
			return err
		}
		if !wantsDiff && !slices.ContainsFunc(args, isFolder) {
			return a.analyse(cmd, finding.Request{Inputs: args, Command: append([]string{"ulpscope"}, args...)}, out)
		}
		return a.diff(cmd, flags, [2]string(args), out)
	}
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

// introduce answers a plain "ulpscope". That is trouble, since a script whose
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
	return exactly(2, "two inputs or one session")(root, args)
}
