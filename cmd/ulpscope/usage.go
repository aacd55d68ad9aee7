package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulpscope/ulpscope/engine/input"
)

// usageError is a mistake on the command line. It points to the command's help.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%w; see '%s --help'", fmt.Errorf(format, args...), cmd.CommandPath())
}

// explainFlagError looks for the mistake behind a flag that doesn't parse.
func explainFlagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); !cmd.HasParent() && len(words) > 0 && namesNothing(words[0]) {
		return noSuchCommand(cmd, words[0])
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && cmd.Flags().Lookup("report") != nil &&
		slices.Contains([]string{"o", "output", "out"}, unknown.GetSpecifiedName()) {
		return usageError(cmd, "%w; no report was written or replaced, so name it with --report FILE", err)
	}
	return usageError(cmd, "%w", err)
}

func namesNothing(word string) bool {
	_, err := os.Stat(word)
	return errors.Is(err, fs.ErrNotExist) && word != "" && word != "-" && !input.IsRemote("", word)
}

func noSuchCommand(root *cobra.Command, word string) error {
	if suggestions := root.SuggestionsFor(word); len(suggestions) > 0 {
		return usageError(root, "there is no command or file %q (did you mean %q?)", word, suggestions[0])
	}
	return usageError(root, "there is no command or file %q", word)
}

// exactly requires n arguments, and says what they are for: "two inputs, A and B".
func exactly(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) != n:
			return usageError(cmd, "%s takes %s, but got %s", cmd.Name(), what, listArguments(args))
		case slices.Contains(args, ""):
			return usageError(cmd, "%s takes %s, but got an empty name", cmd.Name(), what)
		}
		return nil
	}
}

func listArguments(args []string) string {
	const shown = 4
	switch {
	case len(args) == 0:
		return "none"
	case len(args) > shown:
		return fmt.Sprintf("%d: %s …", len(args), strings.Join(args[:shown], " "))
	default:
		return fmt.Sprintf("%d: %s", len(args), strings.Join(args, " "))
	}
}

// refuseEmptyValues catches an unset shell variable, which would otherwise
// pass for a flag that was not given.
func refuseEmptyValues(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if slices.Contains(values, "") {
			err = usageError(cmd, "--%s got an empty value", flag.Name)
		}
	})
	return err
}

// withDashHint explains -rel for --rel, which the parser reads as -r with the value "el".
func withDashHint(cmd *cobra.Command, args []string, err error) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if name, dashed := strings.CutPrefix(name, "-"); dashed && cmd.Flags().Lookup(name) != nil {
			return fmt.Errorf("%w\n--%s needs two dashes", err, name)
		}
	}
	return err
}

// completeWords offers fixed values for a flag.
func completeWords(cmd *cobra.Command, flag string, words ...string) {
	// It fails only for a flag that is missing or done twice, which the tests would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
