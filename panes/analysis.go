package panes

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// headSize is the most that a [Sample] holds.
const headSize = 64 << 10

// Sample is the start of one input's text or array file, from which its kind is told.
type Sample struct {
	Name string
	// Head is empty for an input that can't be read twice, such as a pipe.
	Head []byte
}

// Analysis is one row of the program's table of analyses.
type Analysis struct {
	// Kind is that of its requests and findings.
	Kind string
	// Title names its tabs: "Diff".
	Title string
	// Recognise builds the request for inputs that were given with no command,
	// if they are this analysis's. It may be nil. The first row that answers wins.
	Recognise func(inputs []Sample) (finding.Request, bool)
	// Refine may hand a request to another analysis once its inputs can be seen, as
	// the diff does with arrays. It takes nothing from a pipe. It may be nil.
	Refine func(context.Context, finding.Request, *input.Set) (finding.Request, error)
	Run    engine.RunFunc
	// Merge joins the shards of a run. It is nil where there is no --shard.
	Merge engine.MergeFunc
	// OnlyReads reports that running a request does nothing but read its inputs.
	// Only then is a session's request run unasked, to browse unchanged inputs.
	// Nil means that it may do more, such as start a program.
	OnlyReads func(finding.Request) bool
	// NewPane makes a pane, without reading anything. Where it is nil, the
	// workbench shows the text report.
	NewPane func(Setup) Pane
}

// Settle gives the request that is to be run: recognised if it has no kind, and then refined.
func Settle(ctx context.Context, analyses []Analysis, inputs *input.Set, request finding.Request) (_ finding.Request, err error) {
	if request.Kind == "" {
		if request, err = Recognise(ctx, analyses, inputs, request.Inputs); err != nil {
			return request, err
		}
	}
	for _, analysis := range analyses {
		if analysis.Kind == request.Kind && analysis.Refine != nil {
			return analysis.Refine(ctx, request, inputs)
		}
	}
	return request, nil
}

// Recognise builds the request for inputs that were named with no command. It
// opens them in inputs, but takes nothing from a pipe or a remote file.
func Recognise(ctx context.Context, analyses []Analysis, inputs *input.Set, names []string) (finding.Request, error) {
	files, err := inputs.OpenAll(ctx, names...)
	if err != nil {
		return finding.Request{}, err
	}
	samples := make([]Sample, len(files))
	for i, file := range files {
		samples[i].Name = names[i]
		if samples[i].Head, err = headOf(ctx, file); err != nil {
			return finding.Request{}, err
		}
	}
	for _, analysis := range analyses {
		if analysis.Recognise == nil {
			continue
		}
		if request, ok := analysis.Recognise(samples); ok {
			return request, nil
		}
	}
	return finding.Request{}, fmt.Errorf("can't tell what to do with %s; name two files to compare, or one session", strings.Join(names, ", "))
}

func headOf(ctx context.Context, file *input.File) ([]byte, error) {
	if file.Info().Origin != finding.LocalFile {
		return nil, nil
	}
	if arrays.Holds(ctx, file) {
		_, head := file.Peek(ctx, headSize)
		return head, nil
	}
	text, err := file.Text(ctx)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(text, headSize))
}
