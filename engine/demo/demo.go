// Package demo holds the small computations that the demo runs, so that every
// pane can be shown on real results with no files at hand.
package demo

import (
	"bytes"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Diff returns the request to compare two runs of one star cluster that differ
// only in the order in which each star's forces are summed. The logs are
// provided to inputs, and computed when they are first read.
func Diff(inputs *input.Set) (finding.Request, error) {
	const forward, backward = "summed-forward.log", "summed-backward.log"
	for name, reversed := range map[string]bool{forward: false, backward: true} {
		inputs.Provide(name, func() (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(clusterLog(reversed))), nil
		})
	}
	request, err := numdiff.NewRequest(forward, backward, numdiff.Options{Tolerance: numdiff.Tolerance{Rel: "1e-9"}})
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}
