package panes

import (
	"context"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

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
	// Then is the kind that the workbench's C key hands a pair of inputs on to, if
	// any. That row's TakePair builds its request from one with two inputs.
	Then     string
	TakePair func(from finding.Request) (finding.Request, error)
	// AlsoWatch names the files besides its inputs that a request was built from. It may be nil.
	AlsoWatch func(finding.Request) []string
	// Form, if set, lets the analysis be started from inside the workbench.
	Form *Form
}

// Planner builds a request again, from the files as they are now.
type Planner func(context.Context) (finding.Request, error)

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
