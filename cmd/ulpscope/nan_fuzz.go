package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func nanFuzzAnalysis() panes.Analysis { return panes.Analysis{Kind: "nan-fuzz"} }

func (a *app) nanFuzzCommand() *cobra.Command {
	return &cobra.Command{Use: "fuzz", Hidden: true}
}
