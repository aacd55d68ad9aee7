// Package leapfrog compares leapfrog steps, of two backends or of a backend and a
// trace, and explains how they differ.
//
// Each side's steps are held against the model's definition at that side's own
// positions. So errors don't add up along a path, and a fault is laid at the
// side that has it. A cause is named only if it fits every step.
package leapfrog

import (
	"cmp"
	"context"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/backend/vulkan"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// Row is one state of a trace.
type Row struct {
	backend.State
	// Step is 0 for a state that was given. Any other follows from the row before, by StepSize and InverseMetric.
	Step          int
	StepSize      float64
	InverseMetric []float64
	// Line is its place in a file, and Iteration that in a run, if it has one.
	Line, Iteration int
}

// Pair is two sides of one model, open. One goroutine at a time may use it.
type Pair struct {
	Sides    [2]*model.Side
	Backends [2]backend.Backend

	names      []string
	inspectors [2]*vulkan.Inspector
}

// Open opens a backend for each side.
func Open(ctx context.Context, a, b *model.Side) (*Pair, error) {
	p := &Pair{Sides: [2]*model.Side{a, b}, names: a.Model.UnconstrainedNames}
	for i, side := range p.Sides {
		opened, err := side.Open(ctx, 1)
		if err != nil {
			return nil, cmp.Or(err, p.Close())
		}
		p.Backends[i] = opened
	}
	return p, nil
}

// Close frees the devices.
func (p *Pair) Close() (err error) {
	for i, b := range p.Backends {
		if b != nil {
			err = cmp.Or(err, b.Close())
		}
		if p.inspectors[i] != nil {
			err = cmp.Or(err, p.inspectors[i].Close())
		}
	}
	return err
}

// OneBackend reports whether the sides are the same backend, under whatever names.
func (p *Pair) OneBackend() bool {
	deviceA, _ := p.Backends[0].Device()
	deviceB, _ := p.Backends[1].Device()
	return p.Sides[0].Vulkan == p.Sides[1].Vulkan && p.Sides[0].Variant == p.Sides[1].Variant && deviceA == deviceB
}

// Course says which steps to take.
type Course struct {
	At []float64
	// Steps and StepSize are chosen if they are 0.
	Steps    int
	StepSize float64
}

const usualSteps = 8

// launch is a course that is ready to be run.
type launch struct {
	Course
	momentum []float64
}

func usualSettings(side *model.Side) nuts.Settings {
	return nuts.Settings{Names: side.Model.UnconstrainedNames, Seed: 1, InitRadius: nuts.UsualRadius}
}

// launchOf depends on the model alone, so that no side's fault can change it.
func launchOf(ctx context.Context, side *model.Side, c Course, chain int) (launch, error) {
	// The sampler's first step size is at the edge of what one step can stand, and these are several.
	const caution, lastResort = 0.25, 0.01
	momentum, stepSize, err := nuts.Launch(ctx, usualSettings(side), chain, c.At, side.Plain().Definition())
	c.Steps, c.StepSize = cmp.Or(c.Steps, usualSteps), cmp.Or(c.StepSize, caution*stepSize, lastResort)
	return launch{c, momentum}, err
}

// run gives the start and each step, up to the first that is not finite.
func (l launch) run(ctx context.Context, b backend.Backend) ([]Row, error) {
	start, err := evaluate(ctx, b, l.At)
	copy(start.Momentum, l.momentum)
	metric := slices.Repeat([]float64{1}, len(l.At))
	rows := []Row{{State: start, InverseMetric: metric}}
	if err != nil || !isFinite(&start) {
		return rows, err
	}
	to := make([]backend.State, l.Steps)
	for i := range to {
		to[i] = backend.NewState(len(l.At))
	}
	if err := b.Advance(ctx, []backend.Request{{From: start, Step: l.StepSize, InverseMetric: metric, To: to}}); err != nil {
		return nil, err
	}
	for i, state := range to {
		if rows = append(rows, Row{State: state, Step: i + 1, StepSize: l.StepSize, InverseMetric: metric}); !isFinite(&state) {
			break
		}
	}
	return rows, nil
}

func evaluate(ctx context.Context, b backend.Backend, position []float64) (backend.State, error) {
	from, to := backend.NewState(len(position)), []backend.State{backend.NewState(len(position))}
	copy(from.Position, position)
	err := b.Advance(ctx, []backend.Request{{From: from, InverseMetric: slices.Repeat([]float64{1}, len(position)), To: to}})
	return to[0], err
}

// Examine says how a side's rows depart from the definition of its variants. It is empty if they have its bits.
func (p *Pair) Examine(ctx context.Context, side int, rows []Row) ([]Explanation, error) {
	s := p.Sides[side]
	e, err := newExaminer(ctx, s, s.Definition(), &Trace{Name: s.String(), Rows: rows})
	if err != nil {
		return nil, err
	}
	e.letter = finding.SideName(side)
	return e.explain()
}

// examineWidely goes on to other starting points if there is something to explain, since
// steps that lie close together can't tell one observation from the next.
func (p *Pair) examineWidely(ctx context.Context, side int, rows []Row) ([]Explanation, error) {
	const furtherStarts, stepsOfEach = 3, 2
	found, err := p.Examine(ctx, side, rows)
	if len(found) == 0 || err != nil {
		return found, err
	}
	s := p.Sides[side]
	for chain := 2; chain < 2+furtherStarts; chain++ {
		at, err := nuts.Start(ctx, usualSettings(s), chain, s.Plain().Definition())
		if err != nil {
			break // a model that needs --at has only that point
		}
		l, err := launchOf(ctx, s, Course{At: at, Steps: stepsOfEach}, chain)
		if err != nil {
			return nil, err
		}
		more, err := l.run(ctx, p.Backends[side])
		if err != nil {
			return nil, err
		}
		rows = slices.Concat(rows, more)
	}
	return p.Examine(ctx, side, rows)
}
