package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func trajectoryAnalysis() panes.Analysis { return panes.Analysis{Kind: "trajectory"} }

func (a *app) trajectoryCommand() *cobra.Command {
	return &cobra.Command{Use: "trajectory", Hidden: true}
}
