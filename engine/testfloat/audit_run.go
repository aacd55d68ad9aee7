package testfloat

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/generate"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// auditor is one audit under way.
type auditor struct {
	on      target.Target
	noFlags bool
	count   int
	seed    uint64
	env     engine.Env

	rows    *auditRows // nil unless someone is browsing
	refused sync.Map   // of softfloat.Function
}

func (a *auditor) run(ctx context.Context) (AuditFigures, error) {
	tininess := map[softfloat.Type]string{}
	for _, format := range auditFormats() {
		var err error
		if tininess[format], err = a.probeTininess(ctx, format); err != nil {
			return AuditFigures{}, err
		}
	}
	trials, err := a.tryAll(ctx, auditSpecs(tininess))
	if err != nil {
		return AuditFigures{}, err
	}
	files := make([]File, len(trials))
	for i, t := range trials {
		files[i] = t.file
	}
	figures := AuditFigures{Figures: figuresOf(files), Count: a.count, Seed: a.seed}
	figures.describeTarget(a.on)
	for _, format := range auditFormats() {
		own := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return formatOf(t.spec.Function) != format || t.file.Cases == 0 })
		if len(own) > 0 {
			figures.Formats = append(figures.Formats, profileOf(format, own, tininess[format]))
		}
	}
	return figures, nil
}

// trial is one function in one mode: the checker's judgement, and what else was seen.
type trial struct {
	spec vector.Spec
	file File
	seen habits
}

func (a *auditor) tryAll(ctx context.Context, specs []vector.Spec) ([]trial, error) {
	trials := make([]trial, len(specs))
	if a.env.Browse != nil {
		a.rows = &auditRows{load: a.load, trials: make([]auditedRows, len(specs))}
		a.env.Browse(&Source{a.rows})
	}
	advance := a.tracker(specs)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, spec := range specs {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				trials[i], err = a.try(ctx, i, spec)
				advance(spec)
			}
			return err
		})
	}
	return trials, group.Wait()
}

// try checks one spec. Its vectors stand for input number index.
func (a *auditor) try(ctx context.Context, index int, spec vector.Spec) (trial, error) {
	layout := vector.Layout{Function: spec.Function, Columns: vector.OperandsOnly}
	b := &batch{sheet: newSheet(spec, layout, vector.Strictness{NoFlags: a.noFlags}, a.on)}
	b.input = index
	file, err := a.check(ctx, b)
	if err != nil {
		return trial{}, err
	}
	if a.rows != nil {
		a.rows.add(b, file)
	}
	return trial{spec, file, observe(b)}, nil
}

func (a *auditor) check(ctx context.Context, b *batch) (File, error) {
	err := a.canRun(ctx, b.spec)
	if err == nil {
		err = a.allowQuietAddend(ctx, b.sheet)
	}
	if reason, ok := target.NotRun(err); ok {
		n := int64(a.count)
		return b.summary(&tally{Counts: Counts{Total: n, Selected: n, NotRun: n}, firstLine: 1, lastLine: n, notRunReason: reason}), nil
	} else if err != nil {
		return File{}, fmt.Errorf("%s: %w", b.spec, err)
	}
	var t tally
	a.load(b, &t)
	lineup := fault.NewLineup(b.spec, b.strict)
	if err := b.check(ctx, lineup, &t); err != nil {
		return File{}, err
	}
	if t.Cases == 0 {
		a.refused.Store(b.spec.Function, true)
	}
	return b.conclude(&t, lineup), nil
}

// load fills a batch with its spec's vectors, on lines counted from 1.
func (a *auditor) load(b *batch, t *tally) {
	lines := make([]int32, a.count)
	for i := range lines {
		lines[i] = int32(i)
	}
	b.load(generate.First(b.spec, a.seed, a.count), lines, t)
}

// canRun saves making thousands of vectors for a program that will refuse them: once
// it has refused a function in one mode, it is first offered one vector in the others.
func (a *auditor) canRun(ctx context.Context, spec vector.Spec) error {
	err := a.on.CanRun(spec)
	if _, wary := a.refused.Load(spec.Function); wary && err == nil {
		return a.on.Run(ctx, spec, generate.First(spec, a.seed, 1))
	}
	return err
}

// tracker reports progress as the bytes that the specs' vectors would fill in files.
func (a *auditor) tracker(specs []vector.Spec) func(done vector.Spec) {
	size := func(spec vector.Spec) int64 { return int64(a.count * len(spec.Layout().Append(nil, &vector.Vector{}))) }
	var mu sync.Mutex
	var progress engine.Progress
	for _, spec := range specs {
		progress.Total += size(spec)
	}
	return func(done vector.Spec) {
		mu.Lock()
		defer mu.Unlock()
		if progress.Done += size(done); a.env.Progress != nil {
			a.env.Progress(progress)
		}
	}
}
