package nuts

import (
	"math/bits"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// hasUTurn is the definition, on 2^n momenta in the order of time.
func hasUTurn(momenta [][]float64, inverseMetric []float64) bool {
	turned := func(run [][]float64) bool {
		velocity := make([]float64, len(inverseMetric))
		for _, p := range run {
			floats.Add(velocity, p)
		}
		floats.Mul(velocity, inverseMetric)
		return floats.Dot(velocity, run[0]) <= 0 || floats.Dot(velocity, run[len(run)-1]) <= 0
	}
	half := len(momenta) / 2
	return half > 0 && (hasUTurn(momenta[:half], inverseMetric) || hasUTurn(momenta[half:], inverseMetric) ||
		turned(momenta) || turned(momenta[:half+1]) || turned(momenta[half-1:]))
}

func TestTreesStopAtTheFirstUTurnOfTheWholeTrajectory(t *testing.T) {
	var trajectory, taken [][]float64
	var wentBack []bool
	step := alone(t.Context(), &plain{density: normal(1, 2, 0.5, 3)})
	w := newWalker(settingsFor(4, 0, 0), 1, 1, func(r *backend.Request) error {
		err := step(r)
		if len(taken) == 0 {
			trajectory = [][]float64{slices.Clone(r.From.Momentum)}
		}
		taken, wentBack = append(taken, slices.Clone(r.To[0].Momentum)), append(wentBack, r.Step < 0)
		return err
	})
	if err := w.initialise(); err != nil {
		t.Fatal(err)
	}
	w.stepSize, w.inverseMetric = 0.3, []float64{2, 1, 0.5, 4}
	rejected := 0
	for range 2000 {
		var it Iteration
		taken, wentBack = nil, nil
		if err := w.transition(&it); err != nil || it.Steps != len(taken) {
			t.Fatalf("%d steps counted of %d: %v", it.Steps, len(taken), err)
		}
		accepted := 1<<it.Depth - 1
		for i, p := range taken[:accepted] {
			if i == accepted/2 && hasUTurn(trajectory, w.inverseMetric) {
				t.Fatalf("a trajectory of %d went on after a U-turn", len(trajectory))
			}
			if wentBack[i] {
				trajectory = slices.Insert(trajectory, 0, p)
			} else {
				trajectory = append(trajectory, p)
			}
		}
		extra := taken[accepted:]
		if hasUTurn(trajectory, w.inverseMetric) != (len(extra) == 0) {
			t.Fatalf("a trajectory of %d stopped %d steps on", len(trajectory), len(extra))
		}
		// A rejected subtree ends with the first of its own subtrees that turns.
		for n := 1; n <= len(extra); n++ {
			if hasUTurn(extra[n-1<<bits.TrailingZeros(uint(n)):n], w.inverseMetric) != (n == len(extra)) {
				t.Fatalf("a subtree stopped after %d steps, which is wrong at step %d", len(extra), n)
			}
		}
		rejected += min(len(extra), 1)
	}
	if rejected == 0 {
		t.Error("no subtree was rejected")
	}
}
