package demo

import (
	"bytes"
	_ "embed" // for the solver's source
	"io"
	"path"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/track"
)

// heatFile is what the log calls the solver's source, wherever it was built.
const heatFile = "engine/demo/heat.go"

//go:embed heat.go
var heatSource string

// Source is the text of a file that the demo's stacks name.
func Source(file string) (text string, ok bool) {
	if file != heatFile {
		return "", false
	}
	return heatSource, true
}

// NaN returns the request to read the log of a tracked heat solver, which overflows, makes NaNs, and then
// reports that it has converged. The log is provided to inputs, and computed when it is first read.
func NaN(inputs *input.Set) (finding.Request, error) {
	const name = "heat-solver.log"
	inputs.Provide(name, func() (io.ReadCloser, error) {
		log, err := heatLog()
		return io.NopCloser(strings.NewReader(log)), err
	})
	request, err := nan.NewRequest([]string{name}, nan.Options{})
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}

// heatLog runs once, since a process has one tracker at a time.
var heatLog = sync.OnceValues(func() (string, error) {
	var log bytes.Buffer
	tracker, err := track.Start(track.Options{Writer: &log, PerSite: track.Every})
	if err != nil {
		return "", err
	}
	refineMesh()
	if err := tracker.Close(); err != nil {
		return "", err
	}
	return withSolverFrames(log.String()), nil
})

// withSolverFrames ends each stack where it leaves the solver, as if that were a program of its own.
func withSolverFrames(log string) string {
	const goroutine, firstFrame = 10, 13 // fields of an event
	var short strings.Builder
	for line := range strings.Lines(log) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i := firstFrame; i+1 < len(fields); i += 2 {
			number, ours := strings.CutPrefix(path.Base(fields[i+1]), path.Base(heatFile))
			if !ours {
				fields = fields[:i]
				break
			}
			fields[goroutine], fields[i], fields[i+1] = "1", path.Base(fields[i]), heatFile+number
		}
		short.WriteString(strings.Join(fields, "\t") + "\n")
	}
	return short.String()
}
