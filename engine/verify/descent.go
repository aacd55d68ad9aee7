package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// replay runs an iteration of the same-seed chain again, with the requests that the run made.
func (r *run) replay(ctx context.Context, pair *leapfrog.Pair, side, iteration int) (*nuts.Trace, error) {
	checkpoints := r.chains[side].history.checkpoints
	if iteration < 1 || iteration > len(checkpoints) {
		return nil, fmt.Errorf("the iterations are 1 to %s, and there is no %d", finding.Count(len(checkpoints)), iteration)
	}
	ahead := 1
	if r.sides[side].Vulkan {
		ahead = r.plan.Ahead
	}
	return nuts.Replay(ctx, r.plan.Settings(ctx, r.model), &checkpoints[iteration-1], pair.Backends[side], ahead)
}

func (r *run) replayBoth(ctx context.Context, pair *leapfrog.Pair, iteration int) (traces [2]*nuts.Trace, err error) {
	for side := range traces {
		if traces[side], err = r.replay(ctx, pair, side, iteration); err != nil {
			break
		}
	}
	return traces, err
}

// sharesRandomNumbers reports whether the sides begin an iteration with the same ones.
func (r *run) sharesRandomNumbers(iteration int) bool {
	a, b := r.chains[0].history.checkpoints, r.chains[1].history.checkpoints
	return iteration > len(a) || a[iteration-1].SharesRandomNumbers(&b[iteration-1])
}

func transitionOf(it *nuts.Iteration) Transition {
	return Transition{StepSize: finding.Float(it.StepSize), Depth: it.Depth, Steps: it.Steps, Chosen: it.Chosen, Divergent: it.Divergent}
}

// positionsOf has the start, and then each step.
func positionsOf(t *nuts.Trace) [][]float64 {
	positions := [][]float64{t.Start.Position}
	for _, leaf := range t.Leaves {
		positions = append(positions, leaf.Position)
	}
	return positions
}

func (r *run) descend(ctx context.Context, pair *leapfrog.Pair, iteration, maxSteps int) (*Descent, error) {
	traces, err := r.replayBoth(ctx, pair, iteration)
	if err != nil {
		return nil, err
	}
	a, b, names := traces[0], traces[1], r.model.UnconstrainedNames
	d := &Descent{Iteration: iteration, A: transitionOf(&a.Iteration), B: transitionOf(&b.Iteration)}
	d.Start.Add(names, &a.Start, &b.Start)
	for k := range min(max(len(a.Leaves), len(b.Leaves)), maxSteps) {
		step := Step{Number: k + 1, A: leafOf(a, k), B: leafOf(b, k)}
		if step.A != nil && step.B != nil {
			step.Gaps.Add(names, &a.Leaves[k].State, &b.Leaves[k].State)
		}
		d.Steps = append(d.Steps, step)
	}
	d.Omitted = max(a.Steps, b.Steps) - len(d.Steps)
	d.Summary = d.parting()
	if !r.sharesRandomNumbers(iteration) {
		d.Summary += " The sides no longer share their random numbers, so their steps don't correspond."
	} else if d.Decision = decisionOf(iteration, a, b); d.Decision != nil {
		d.Summary += " " + d.Decision.Text
	}
	for side, t := range traces {
		if was := &r.chains[side].history.iterations[iteration-1]; !slices.Equal(t.AppendStatistics(nil), was.AppendStatistics(nil)) {
			d.Summary += fmt.Sprintf(" Run again, %v did not repeat this iteration.", r.sides[side])
		}
	}
	// The steps are worth having even where a device has no room to keep every value.
	if d.Operation, err = pair.FirstOperationAlong(ctx, positionsOf(a)); err != nil {
		d.Summary += " The first operation that differs could not be looked for: " + err.Error() + "."
	}
	return d, context.Cause(ctx)
}

func leafOf(t *nuts.Trace, k int) *Leaf {
	if k >= len(t.Leaves) {
		return nil
	}
	leaf := &t.Leaves[k]
	return &Leaf{Time: leaf.Time, LogP: finding.Float(leaf.LogDensity), EnergyError: finding.Float(leaf.EnergyError)}
}

// parting says where in the iteration the sides first differ.
func (d *Descent) parting() string {
	first := slices.IndexFunc(d.Steps, func(s Step) bool { return s.Gaps.Differ() })
	switch {
	case d.Start.Position.Differing > 0:
		return fmt.Sprintf("The sides start apart, by up to %s in position.", finding.Short(float64(d.Start.Position.Abs), 2))
	case d.A.StepSize != d.B.StepSize:
		sizes := apart(float64(d.A.StepSize), float64(d.B.StepSize))
		return fmt.Sprintf("The sides start from one position, with step sizes of %s and %s.", sizes[0], sizes[1])
	case d.Start.Differ():
		return "The sides start from one position, and already differ there in " + differing(&d.Start) + "."
	case first >= 0:
		return fmt.Sprintf("The sides start from one state, and differ from step %d, in %s.", first+1, differing(&d.Steps[first].Gaps))
	case d.Omitted > 0:
		return fmt.Sprintf("The sides have the same bits in the first %d steps.", len(d.Steps))
	}
	return "The sides have the same bits at every step."
}

// differing names the part of a state that differs, and that others follow from.
func differing(g *leapfrog.Gaps) string {
	gaps := []leapfrog.Gap{g.Position, g.Gradient, g.LogP, g.Momentum}
	i := max(0, slices.IndexFunc(gaps, func(gap leapfrog.Gap) bool { return gap.Differing > 0 }))
	return fmt.Sprintf("the %s, by rel %s", [...]string{"position", "gradient", "log density", "momentum"}[i], finding.Short(float64(gaps[i].Rel), 2))
}
