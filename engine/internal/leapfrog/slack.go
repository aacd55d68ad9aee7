package leapfrog

import (
	"math"
	"math/rand/v2"

	"github.com/ulpscope/ulpscope/engine/internal/model"
)

// The relative errors that are put into each operation to find what rounding can do.
// That of float64 allows for another order of summation, and other formulas.
const (
	float64Noise = 0x1p-44
	float32Noise = 0x1p-24
)

// margin is how far beyond the largest effect seen a difference may be, and still be rounding.
const margin = 16

// resolution is how finely numbers are known.
type resolution struct{ relative, absolute float64 }

func (r resolution) of(x float64) float64 { return float64(r.relative*math.Abs(x)) + r.absolute }

// slackAt bounds what rounding can do at a point to the log density, and then to each element of the
// gradient. It disturbs the position and every operation at random, so it sees cancellation.
func slackAt(side *model.Side, position []float64, r resolution, noise float64) []float64 {
	const trials = 4
	random := rand.NewPCG(1, 1)
	// A draw is never near 0, so that one operation that matters can't be missed.
	draw := func() float64 {
		bits := random.Uint64()
		return math.Float64frombits(bits&(1<<63|1<<52-1) | math.Float64bits(0.5))
	}
	m := side.Model
	variant := side.Variant
	variant.F32, variant.F32Log = false, false
	plain := m.Graph.Evaluate(position, variant)
	slack, moved := make([]float64, len(m.Density)), make([]float64, len(position))
	for range trials {
		for i, q := range position {
			moved[i] = q + float64(r.of(q)*draw())
		}
		values := m.Graph.Jittered(moved, variant, plain, func() float64 { return noise * draw() })
		for i, v := range m.Density {
			if change := math.Abs(values[v] - plain[v]); finite(change) {
				slack[i] = max(slack[i], change)
			}
		}
	}
	for i, v := range m.Density {
		if slack[i] *= margin; finite(plain[v]) {
			slack[i] += float64(margin * r.of(plain[v]))
		}
	}
	return slack
}
