// Package trajectory compares two time series. It matches their columns by name
// and their rows by step, and says where they part and in what [Pattern].
//
// Make a request with [NewRequest] and carry it out with [Run], or hand two
// series in memory to [Compare]. The finding's figures are a [Figures].
package trajectory

import (
	"context"
	"errors"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

var errPending = errors.New("trajectories can't be compared yet")

// Run compares the request's two inputs. It is an [engine.RunFunc], and hands env.Browse a [*Source].
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	return nil, errPending
}

// Series is a time series in memory. Its values are exact.
type Series struct {
	// Columns name the values of a row. One called step, iteration or time is the index.
	Columns []string
	Rows    [][]float64
}

// Compare is [Run] for series in memory. The finding's request has only a kind and options.
func Compare(ctx context.Context, a, b Series, options Options) (*finding.Finding, *Source, error) {
	return nil, nil, errPending
}
