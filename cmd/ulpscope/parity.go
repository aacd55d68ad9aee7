package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func parityAnalysis() panes.Analysis { return panes.Analysis{Kind: "parity"} }

func (a *app) parityCommand() *cobra.Command {
	return &cobra.Command{Use: "parity", Hidden: true}
}
