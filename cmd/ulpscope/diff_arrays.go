package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// arrayFlags are the flags of diff that deal with arrays.
type arrayFlags struct{}

func (*arrayFlags) add(*cobra.Command) {}

// request builds the request for inputs if they are arrays, and says whether they are.
func (arrayFlags) request(context.Context, [2]string, numdiff.Options) (finding.Request, bool, error) {
	return finding.Request{}, false, nil
}
