package verify

import (
	"context"
	"fmt"
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// firstDecision finds the first that changed a tree, a draw or the random numbers to come. It is nil if none did.
func (r *run) firstDecision(ctx context.Context, pair *leapfrog.Pair) (*Decision, error) {
	for i := range r.chains[0].history.iterations {
		a, b, iteration := &r.chains[0].history.iterations[i], &r.chains[1].history.iterations[i], i+1
		if !r.sharesRandomNumbers(iteration) {
			// The iteration before had no call that differed, and all else that takes random numbers is this search.
			sizes := apart(a.StepSize, b.StepSize)
			return &Decision{
				Iteration: iteration, Kind: "step size", Measure: "step size", A: finding.Float(a.StepSize), B: finding.Float(b.StepSize), Threshold: finding.Float(math.NaN()),
				Text: fmt.Sprintf("The search for a step size took more tries on one side, and ended at %s on a and %s on b.", sizes[0], sizes[1]),
			}, nil
		}
		if a.Depth == b.Depth && a.Steps == b.Steps && a.Chosen == b.Chosen && a.Divergent == b.Divergent && r.sharesRandomNumbers(iteration+1) {
			continue
		}
		traces, err := r.replayBoth(ctx, pair, iteration)
		if err != nil {
			return nil, err
		}
		if d := decisionOf(iteration, traces[0], traces[1]); d != nil {
			return d, nil
		}
	}
	return nil, nil
}

// decisionOf compares two traces that began with the same random numbers. Their calls
// correspond until one side stops, or takes a random number that the other doesn't.
func decisionOf(iteration int, a, b *nuts.Trace) *Decision {
	telling := -1
	for k := range min(len(a.Calls), len(b.Calls)) {
		x, y := a.Calls[k], b.Calls[k]
		switch {
		case x.Kind != y.Kind:
			return nil
		case x.Kind != nuts.LeafCall && x.Yes != y.Yes, x.Threshold != y.Threshold:
			return describe(iteration, x, y, a, b)
		case x.Yes != y.Yes && a.Chosen != b.Chosen && (telling < 0 || x.Kept == a.Chosen || y.Kept == b.Chosen):
			telling = k // most choices are overruled by later ones
		}
	}
	if telling < 0 {
		return nil
	}
	return describe(iteration, a.Calls[telling], b.Calls[telling], a, b)
}

func describe(iteration int, x, y nuts.Call, a, b *nuts.Trace) *Decision {
	d := &Decision{Iteration: iteration, Step: x.Step, A: finding.Float(x.Value), B: finding.Float(y.Value), Threshold: finding.Float(x.Threshold)}
	yes, no := "a", "b"
	if y.Yes {
		yes, no = no, yes
	}
	var what, line string
	switch {
	case x.Kind == nuts.UTurnCall:
		d.Kind, d.Measure, line = "u-turn", "cosine between the path and the velocity at its end", "a limit of"
		what = fmt.Sprintf("%s saw a U-turn and %s did not, so the trees have %s and %s", yes, no, finding.Count(a.Steps), finding.Plural(int64(b.Steps), "step"))
	case x.Kind == nuts.DivergenceCall:
		d.Kind, d.Measure, line = "divergence", "energy error", "a limit of"
		what = fmt.Sprintf("%s diverged and %s did not", yes, no)
	case x.Threshold != y.Threshold:
		d.Kind, d.Measure, d.Threshold, line = "leaf", "chance of moving the draw to the newer steps", 1, "certainty at"
		what = "only one side needed a random number to choose a leaf, so they share no more"
	default:
		d.Kind, d.Measure, line = "leaf", "chance of moving the draw to the newer steps", "a random number of"
		what = fmt.Sprintf("the sides chose different leaves, and drew steps %d and %d", a.Chosen, b.Chosen)
	}
	threshold := float64(d.Threshold)
	texts := apart(x.Value, y.Value, threshold)
	d.Text = fmt.Sprintf("After %s, %s. The %s was %s on a and %s on b, against %s %s: the nearer was %s from it.",
		finding.Plural(int64(x.Step), "step"), what, d.Measure, texts[0], texts[1], line, texts[2],
		finding.Short(min(math.Abs(x.Value-threshold), math.Abs(y.Value-threshold)), 2))
	return d
}
