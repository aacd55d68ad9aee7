package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/dropin"
)

// numdiffCommand has flags, help and exit statuses of its own, all numdiff's.
func (a *app) numdiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:                "numdiff [OPTION]... FILE1 FILE2",
		Short:              "Stand in for numdiff 5.9: its options, report and exit statuses",
		DisableFlagParsing: true,
		Run: func(cmd *cobra.Command, args []string) {
			a.ownStatus = dropin.Main(cmd.Context(), args, a.stdin, a.stdout, a.stderr)
		},
	}
	cmd.SetHelpFunc(func(cmd *cobra.Command, _ []string) { cmd.Run(cmd, []string{"--help"}) })
	return cmd
}

// commandLine is the arguments as ulpscope's own, which they aren't if the program is named numdiff.
func commandLine(argv []string) []string {
	if len(argv) == 0 {
		return nil
	}
	if strings.TrimSuffix(strings.ToLower(filepath.Base(argv[0])), ".exe") == "numdiff" {
		return append([]string{"numdiff"}, argv[1:]...)
	}
	return argv[1:]
}
