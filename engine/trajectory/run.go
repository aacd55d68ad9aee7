// Package trajectory compares two time series. It matches their columns by name
// and their rows by step, and says where they part and in what [Pattern].
//
// Make a request with [NewRequest] and carry it out with [Run], or hand two
// series in memory to [Compare]. The finding's figures are a [Figures].
package trajectory

import (
	"bytes"
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// Run compares the request's two inputs. It is an [engine.RunFunc], and hands env.Browse a [*Source].
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	if len(request.Inputs) != 2 {
		return nil, fmt.Errorf("trajectory compares two inputs, not %d", len(request.Inputs))
	}
	defer runenv.OwnInputs(&env, request)()
	files, err := env.Inputs.OpenAll(ctx, request.Inputs...)
	if err != nil {
		return nil, err
	}
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	logs := logs{job: job{options: options, browse: env.Browse != nil, abort: abort, progress: func() { report(env, files) }}}
	for i, file := range files {
		if logs.inputs[i], err = table.Open(ctx, file); err != nil {
			return nil, err
		}
	}
	result, source, err := logs.run(ctx, request)
	if err != nil {
		return nil, err
	}
	if source != nil {
		env.Browse(source)
	}
	result.Inputs = []finding.Input{files[0].Info(), files[1].Info()}
	return result, nil
}

func report(env engine.Env, files []*input.File) {
	if env.Progress == nil {
		return
	}
	doneA, totalA := files[0].Progress()
	doneB, totalB := files[1].Progress()
	progress := engine.Progress{Done: doneA + doneB}
	if totalA > 0 && totalB > 0 {
		progress.Total = totalA + totalB
	}
	env.Progress(progress)
}

// Series is a time series in memory. Its values are exact.
type Series struct {
	// Columns name the values of a row. One called step, iteration or time is the index.
	Columns []string
	Rows    [][]float64
}

// Compare is [Run] for series in memory. The finding's request names no inputs.
func Compare(ctx context.Context, a, b Series, options Options) (*finding.Finding, *Source, error) {
	request, err := NewRequest("a", "b", options)
	if err != nil {
		return nil, nil, err
	}
	request.Inputs, request.Command = nil, nil
	var sides [2]*side
	for i, series := range [2]Series{a, b} {
		name := finding.SideName(i)
		if len(series.Columns) == 0 {
			return nil, nil, fmt.Errorf("series %s has no columns", name)
		}
		sides[i] = newSide(name, table.FromRows(name, series.Columns, series.Rows), table.Chain{})
	}
	c, err := job{options: options, browse: true, progress: func() {}, abort: func() {}}.compare(ctx, sides)
	if err == nil {
		err = c.disjoint()
	}
	if err != nil {
		return nil, nil, err
	}
	result, err := c.finding(request)
	return result, c.source, err
}

// Recognise reports whether head, the start of an input, is a time series and little
// else: a .npy array, or a text most of whose lines are rows with a step or a time.
func Recognise(head []byte) bool {
	if bytes.HasPrefix(head, []byte(npy.Magic)) {
		return true
	}
	rows := int64(0)
	for _, t := range table.Survey(head) {
		if t.Indexed() {
			rows += t.Rows
		}
	}
	return rows >= 3 && 5*rows >= 4*int64(bytes.Count(head, []byte{'\n'})-bytes.Count(head, []byte("\n#"))-3)
}
