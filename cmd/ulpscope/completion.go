package main

import "github.com/spf13/cobra"

// addCompletion adds cobra's completion command. Left alone, that answers an
// unknown shell with its help text and status 0, which would then be sourced.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() != "completion" {
			continue
		}
		cmd.Short = "Print the completion script for a shell"
		cmd.Example = "  source <(ulpscope completion bash)"
		cmd.Args = cobra.ArbitraryArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, "completion takes bash, zsh, fish or powershell")
		}
	}
}
