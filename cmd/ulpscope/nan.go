package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func nanLogAnalysis() panes.Analysis  { return panes.Analysis{Kind: "nan"} }
func nanDiffAnalysis() panes.Analysis { return panes.Analysis{Kind: "nan-diff"} }

func (a *app) nanCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "nan", Hidden: true}
	cmd.AddCommand(a.nanRunCommand(), a.nanFuzzCommand())
	return cmd
}
