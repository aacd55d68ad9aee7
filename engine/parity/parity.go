// Package parity says whether two runs of a sampler drew from the same
// posterior. Make a request with [NewRequest] and carry it out with [Run].
package parity

import (
	"context"
	"errors"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
)

// Kind is the kind of a comparison's requests and findings.
const Kind = "parity"

// Chains is one side's draws, with a name for people, such as a file's or a backend's.
type Chains struct {
	Name string
	Set  *draws.Set
}

// Shape holds what the charts of one parameter are drawn from.
type Shape struct{}

// Compare judges chains that are in memory, for analyses that draw their own.
func Compare(_ context.Context, _, _ Chains, options Options, _ engine.Env) (*finding.Finding, error) {
	if _, err := options.check(); err != nil {
		return nil, err
	}
	return nil, errors.ErrUnsupported
}
