package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/panes"
)

func verifyAnalysis() panes.Analysis { return panes.Analysis{Kind: "verify"} }

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{Use: "verify", Hidden: true}
}
