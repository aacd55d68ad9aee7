package growth

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
	"github.com/ulpscope/ulpscope/engine/growth/internal/measure"
	"github.com/ulpscope/ulpscope/engine/growth/internal/read"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
)

// Figures are the results of one series. An input with several gives a child finding for each,
// and its own figures are those of the series with the worst verdict that grows fastest.
type Figures struct {
	// Name is that of the benchmark or the column, and Unit says what was counted. Either may be empty.
	Name   string `json:"name,omitempty"`
	Unit   string `json:"unit,omitempty"`
	Expect Class  `json:"expect,omitempty"`
	Result
}

// Recognise reports whether head, the start of an input, is benchmarks' output, or a table whose first column is a size.
func Recognise(head []byte) bool { return read.Recognise(head) }

// Run reads the request's file or runs its command, and fits each series. It is an [engine.RunFunc].
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	s, err := options.settle(request.Inputs)
	if err != nil {
		return nil, err
	}
	if env.Progress == nil {
		env.Progress = func(engine.Progress) {}
	}
	var data *read.Data
	var inputs []finding.Input
	if s.plan != nil {
		s.plan.Dir = request.Dir
		s.plan.Progress = func(done, total int64) { env.Progress(engine.Progress{Done: done, Total: total, Unit: "run"}) }
		data, err = measure.Run(ctx, *s.plan)
	} else {
		data, inputs, err = s.read(ctx, request, env, read.Options{Size: options.Size, Cost: options.Count})
	}
	if err != nil {
		return nil, err
	}
	var all []judged
	for i, series := range data.Series {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		env.Progress(engine.Progress{Done: int64(i), Total: int64(len(data.Series)), Unit: "fit"})
		all = append(all, s.judge(series, data.Unfinished))
	}
	f, err := conclude(all, request)
	if err != nil {
		return nil, err
	}
	f.Inputs, f.Evidence.Notes = inputs, append(data.Notes, f.Evidence.Notes...)
	return f, nil
}

func (s settings) read(ctx context.Context, request finding.Request, env engine.Env, options read.Options) (*read.Data, []finding.Input, error) {
	defer runenv.OwnInputs(&env, request)()
	file, err := env.Inputs.Open(ctx, request.Inputs[0])
	if err != nil {
		return nil, nil, err
	}
	data, err := read.File(ctx, file, options)
	if err != nil {
		return nil, nil, err
	}
	data.Series = slices.DeleteFunc(data.Series, func(series read.Series) bool { return !s.only.MatchString(series.Name) })
	if len(data.Series) == 0 {
		return nil, nil, fmt.Errorf("%s: no series matches --only %s; run without it to see their names", request.Inputs[0], s.only)
	}
	for _, series := range data.Series {
		if series.Failure != nil {
			return nil, nil, series.Failure
		}
	}
	return data, []finding.Input{file.Info()}, nil
}

// judged is one series with its verdict.
type judged struct {
	Figures
	verdict finding.Verdict
	// predicate is the headline without its subject.
	predicate string
	notes     []string
}

func (j judged) headline() string { return cmp.Or(j.Name, "The cost") + j.predicate }

func (s settings) judge(series read.Series, unfinished bool) judged {
	options := fit.Options{Timed: series.Timed, ZeroIsReal: series.ZeroIsReal}
	if s.limit != nil {
		options.Extra = catalogue{}.with(*s.limit)
	}
	fitted := fit.Samples(series.Samples, options)
	j := judged{Figures: Figures{Name: series.Name, Unit: series.Unit, Result: resultOf(fitted)}, verdict: finding.Pass, notes: fitted.Notes}
	if s.limit != nil {
		j.Expect, j.verdict = Class(s.limit.Name), fitted.AtMost(*s.limit)
	} else if j.Class == "" {
		j.verdict = finding.Inconclusive
	}
	// These could hide faster growth, whatever the fit says.
	caveat := ""
	if unfinished {
		caveat = " The measurements stop early."
	} else if s.plan != nil && series.Timed && j.mayBeFlat() && j.Expect != Constant {
		caveat = " Start-up may hide the work; measure larger sizes."
	}
	limit := j.Expect
	if j.verdict == finding.Pass && caveat != "" {
		j.verdict, limit = finding.Inconclusive, ""
	}
	if j.predicate = j.sentence("", limit, j.verdict); j.verdict == finding.Inconclusive {
		j.predicate += caveat
	}
	if j.verdict == finding.Inconclusive && j.Doubt == TooClose {
		j.notes = append(j.notes, "More sizes, a wider range or less noise would tell the classes apart.")
	}
	if series.Timed && (j.verdict == finding.Fail || j.Doubt == NoFit || j.Doubt == RisingTail) {
		j.notes = append(j.notes, "Time also grows as data outgrow each cache. A count of steps or instructions doesn't.")
	}
	return j
}

// mayBeFlat reports a cost that less than doubles over all the sizes.
func (r Result) mayBeFlat() bool {
	return len(r.Points) > 0 && r.Points[len(r.Points)-1].Cost < 2*r.Points[0].Cost
}
