// Package demo holds the small computations that the demo runs, so that every
// pane can be shown on real results with no files at hand.
package demo

import (
	"bytes"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

const forwardLog, backwardLog = "summed-forward.log", "summed-backward.log"

// Diff returns the request to compare two runs of one star cluster that differ
// only in the order in which each star's forces are summed. The logs are
// provided to inputs, and computed when they are first read.
func Diff(inputs *input.Set) (finding.Request, error) {
	provideClusterLogs(inputs)
	request, err := numdiff.NewRequest(forwardLog, backwardLog, numdiff.Options{Tolerance: numdiff.Tolerance{Rel: "1e-9"}})
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}

// Trajectory returns the request to tell how the two runs of [Diff] part, and provides the same logs.
// A set that serves both needs Keep.
func Trajectory(inputs *input.Set) (finding.Request, error) {
	provideClusterLogs(inputs)
	request, err := trajectory.NewRequest(forwardLog, backwardLog, trajectory.Options{})
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}

func provideClusterLogs(inputs *input.Set) {
	for name, reversed := range map[string]bool{forwardLog: false, backwardLog: true} {
		inputs.Provide(name, func() (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(clusterLog(reversed))), nil
		})
	}
}
