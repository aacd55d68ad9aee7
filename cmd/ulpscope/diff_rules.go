package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// ruleFlags are the flags of diff that deal with a rules file.
type ruleFlags struct{}

func (*ruleFlags) add(*cobra.Command) {}

// withRules gives options the rules for comparing inputs, which may be folders.
func (*app) withRules(_ *cobra.Command, _ ruleFlags, options numdiff.Options, _ [2]string) (numdiff.Options, error) {
	return options, nil
}

// analyseDiff runs the request of a diff of texts, arrays or folders.
func (a *app) analyseDiff(cmd *cobra.Command, _ ruleFlags, request finding.Request, out outputs) error {
	return a.analyse(cmd, request, out)
}
