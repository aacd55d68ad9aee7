package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func growthAnalysis() panes.Analysis { return panes.Analysis{Kind: "growth"} }

func (a *app) growthCommand() *cobra.Command {
	return &cobra.Command{Use: "growth", Hidden: true}
}
