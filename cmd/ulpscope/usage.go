package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageError is a mistake on the command line. It points to the command's help.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%w; see '%s --help'", fmt.Errorf(format, args...), cmd.CommandPath())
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
