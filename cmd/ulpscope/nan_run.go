package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func nanRunAnalysis() panes.Analysis { return panes.Analysis{Kind: "nan-run"} }

func (a *app) nanRunCommand() *cobra.Command {
	return &cobra.Command{Use: "run", Hidden: true}
}
