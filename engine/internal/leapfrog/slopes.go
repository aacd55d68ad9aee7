package leapfrog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/memory"
)

// levels counts the steps of finite differences, each a quarter of the one before.
const levels = 12

// slopesAt holds two gradients against finite differences of the model's plain log density. A large model
// has only some parameters tried: those in which the gradients differ most, and others spread evenly.
// The explanation, if there is one, is that the model's own gradient is wrong.
func slopesAt(ctx context.Context, side *model.Side, position, a, b []float64) ([]Slope, *Explanation, error) {
	plain := side.Plain()
	definition, names := plain.Definition(), side.Model.UnconstrainedNames
	// Finding the slack evaluates the whole graph, several times over.
	const evaluationBytes = 4 * 8
	if err := memory.Afford(ctx, evaluationBytes*int64(side.Model.Graph.Len())); err != nil {
		return nil, nil, err
	}
	centre, err := evaluate(ctx, definition, position)
	if err != nil || !isFinite(&centre) {
		return nil, nil, err
	}
	// The slack is for other formulas and orders, and this is one program against itself.
	noise := slackAt(plain, position, resolution{relative: float64Noise}, float64Noise)[logDensity] / margin / 128
	var slopes []Slope
	var wrong *Explanation
	for _, i := range chosenParameters(a, b, side.Model.Graph.Len()) {
		estimate, bound, err := differentiate(ctx, definition, &centre, i, noise)
		if err != nil {
			return nil, nil, err
		}
		s := Slope{Name: names[i], Estimate: finding.Float(estimate), Error: finding.Float(bound), A: finding.Float(a[i]), B: finding.Float(b[i])}
		if slopes = append(slopes, s); wrong == nil && s.refutes(centre.Gradient[i]) {
			wrong = &Explanation{Cause: WrongGradient, Verdict: finding.Fail, Text: fmt.Sprintf(
				"The model's own gradient by %s is %v, but finite differences give %s.", s.Name, centre.Gradient[i], s.estimate())}
		}
	}
	slices.SortStableFunc(slopes, func(x, y Slope) int { return cmp.Compare(y.distance(), x.distance()) })
	return slopes, wrong, nil
}

func chosenParameters(a, b []float64, nodes int) []int {
	const operations, fewest, most = 400_000_000, 4, 64
	count := max(fewest, min(operations/(2*levels*nodes), most))
	order := make([]int, len(a))
	for i := range order {
		order[i] = i
	}
	if len(order) <= count {
		return order
	}
	gap := func(i int) float64 { return couple{a: a[i], b: b[i]}.gap() }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(gap(j), gap(i)) })
	chosen, rest := slices.Clone(order[:count/2]), order[count/2:]
	for k := range count - count/2 {
		chosen = append(chosen, rest[k*(len(rest)-1)/(count-count/2-1)])
	}
	return chosen
}

// differentiate extrapolates central differences, and takes the step at which they settle best.
func differentiate(ctx context.Context, b backend.Backend, centre *backend.State, i int, noise float64) (estimate, bound float64, err error) {
	position := slices.Clone(centre.Position)
	q, h := position[i], 0x1p-4*max(1, math.Abs(position[i]))
	estimate, bound = math.NaN(), math.Inf(1)
	lastCentral, lastBend, lastExtrapolated := math.NaN(), math.NaN(), math.NaN()
	for range levels {
		var sides [2]float64
		for k, moved := range [2]float64{q - h, q + h} {
			position[i] = moved
			state, err := evaluate(ctx, b, position)
			if err != nil {
				return 0, 0, err
			}
			sides[k] = (state.LogDensity - centre.LogDensity) / (moved - q)
		}
		central, bend := (sides[0]+sides[1])/2, sides[1]-sides[0]
		extrapolated := central + (central-lastCentral)/15
		// The slopes on either side draw together with the step, unless there is a kink between them.
		if off := math.Abs(extrapolated-lastExtrapolated) + math.Abs(bend-lastBend/4) + noise/h; off < bound {
			estimate, bound = extrapolated, off
		}
		lastCentral, lastBend, lastExtrapolated, h = central, bend, extrapolated, h/4
	}
	return estimate, bound, nil
}

// allowance also covers the special functions, whose derivatives are approximations of their own.
func (s *Slope) allowance() float64 {
	return float64(10*float64(s.Error)) + float64(1e-5*math.Abs(float64(s.Estimate)))
}

func (s *Slope) refutes(derivative float64) bool {
	return math.Abs(derivative-float64(s.Estimate)) > s.allowance()
}

// distance is that of the further side from the estimate, in allowances.
func (s *Slope) distance() float64 {
	return max(math.Abs(float64(s.A-s.Estimate)), math.Abs(float64(s.B-s.Estimate))) / s.allowance()
}

func (s *Slope) estimate() string {
	if !finite(float64(s.Error)) {
		return "none"
	}
	return finding.Short(float64(s.Estimate), 10) + " ± " + finding.Short(float64(s.Error), 1)
}
