package trajectory

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

var seeds = flag.Uint64("seeds", 1, "how many starting points to try for each system")

func forEachRun(t *testing.T, test func(t *testing.T, s system, seed uint64, plain [][]float64)) {
	for _, s := range systems {
		t.Run(s.name, func(t *testing.T) {
			for seed := range *seeds {
				test(t, s, seed, s.run(seed, variation{}))
			}
		})
	}
}

func TestRoundingStaysOrIsAmplified(t *testing.T) {
	forEachRun(t, func(t *testing.T, s system, seed uint64, plain [][]float64) {
		other := s.run(seed, variation{wobble: true})
		for _, digits := range []int{6, 8, 12, 15, 17} {
			for _, interval := range []int{1, s.steps / 100, s.steps / 20} {
				r := compareRows(t, every(interval, plain), every(interval, other), digits)
				if s.chaotic != (r.Pattern == Amplified) || !s.chaotic && r.Pattern != Rounding && r.Pattern != Identical {
					t.Errorf("seed %d, %d digits, every %d: %s", seed, digits, interval, r.Headline)
				}
			}
		}
	})
}

func TestGrowthRateIsTheLyapunovExponent(t *testing.T) {
	for name, exponent := range map[string]float64{"lorenz": 0.906 * 0.02, "henon": 0.419} {
		s := systems[slices.IndexFunc(systems, func(s system) bool { return s.name == name })]
		r := compareRows(t, s.run(0, variation{}), s.run(0, variation{wobble: true}), 17)
		if math.Abs(float64(r.GrowthRate)/exponent-1) > 0.25 {
			t.Errorf("%s grows at %v, want about %v", name, r.GrowthRate, exponent)
		}
	}
}

func TestNarrowState(t *testing.T) {
	forEachRun(t, func(t *testing.T, s system, seed uint64, plain [][]float64) {
		for _, format := range []ieee.Format{ieee.F32, ieee.F16} {
			if format == ieee.F16 && s.name == "growing" {
				continue // it overflows
			}
			narrow := s.run(seed, variation{format: format})
			for _, digits := range []int{9, 12, 17} {
				if r := compareRows(t, narrow, plain, digits); r.Pattern != Precision || r.Format != formatName(format) {
					t.Errorf("seed %d, %v, %d digits: %s", seed, format, digits, r.Headline)
				}
			}
		}
		// Where both are narrow, its rounding is the measure.
		r := compareRows(t, s.run(seed, variation{format: ieee.F32}), s.run(seed, variation{format: ieee.F32, wobble: true}), 9)
		if r.Pattern != map[bool]Pattern{true: Amplified, false: Rounding}[s.chaotic] {
			t.Errorf("seed %d, both float32: %s", seed, r.Headline)
		}
	})
}

func TestSystematic(t *testing.T) {
	forEachRun(t, func(t *testing.T, s system, seed uint64, plain [][]float64) {
		for _, faster := range []float64{3e-4, 0.02} {
			other := s.run(seed, variation{faster: faster})
			for _, digits := range []int{6, 10, 17} {
				if r := compareRows(t, plain, other, digits); r.Pattern != Systematic {
					t.Errorf("seed %d, %v faster, %d digits: %s", seed, faster, digits, r.Headline)
				}
			}
		}
	})
}

func TestJumps(t *testing.T) {
	forEachRun(t, func(t *testing.T, s system, seed uint64, plain [][]float64) {
		wobbly := s.run(seed, variation{wobble: true})
		for _, at := range []int{3, s.steps / 10, s.steps / 5, s.steps - 1} {
			// The jump must stand out from what rounding has grown to by then.
			grown, scale := 1e-16, 0.0
			for step, row := range plain[:at+1] {
				for i := 1; i < len(row); i++ {
					grown, scale = max(grown, math.Abs(row[i]-wobbly[step][i])), max(scale, math.Abs(row[i]))
				}
			}
			for _, c := range []struct {
				size   float64
				digits int
			}{{1e-8, 17}, {1e-5, 17}, {1e-4, 9}, {1e-2, 6}} {
				if c.size*scale < 1e4*grown {
					continue
				}
				other := s.run(seed, variation{wobble: true, change: func(step int, x []float64) {
					if step == at {
						x[0] -= c.size * scale
					}
				}})
				if r := compareRows(t, plain, other, c.digits); r.Pattern != Jump || r.onset() != at || r.Column != "x" {
					t.Errorf("seed %d, %v at step %d, %d digits: %s", seed, c.size, at, c.digits, r.Headline)
				}
			}
		}
	})
}

func TestLags(t *testing.T) {
	forEachRun(t, func(t *testing.T, s system, seed uint64, plain [][]float64) {
		for _, c := range []struct{ rows, from, digits int }{{1, 1, 17}, {2, 1, 6}, {7, 1, 10}, {40, 1, 17}, {3, 20, 17}} {
			late := s.run(seed, variation{wobble: !s.chaotic})
			original := s.run(seed, variation{wobble: !s.chaotic})
			for step := c.from; step < len(late); step++ {
				late[step][1] = original[max(0, step-c.rows)][1]
			}
			for sign, pair := range map[int][2][][]float64{1: {plain, late}, -1: {late, plain}} {
				r := compareRows(t, pair[0], pair[1], c.digits)
				if r.Pattern != Lag || r.LagRows != sign*c.rows || r.Column != "x" || r.onset() != c.from {
					t.Errorf("seed %d, %+v: %s", seed, c, r.Headline)
				}
			}
		}
	})
}

func TestBlowUps(t *testing.T) {
	forEachRun(t, func(t *testing.T, s system, seed uint64, plain [][]float64) {
		at := s.steps / 10
		explode := func(rows [][]float64) [][]float64 {
			for step := at; step < len(rows); step++ {
				if rows[step][1] *= math.Pow(1e4, float64(step-at+1)); step >= at+5 {
					rows[step][1] = math.NaN()
				}
			}
			return rows
		}
		other := explode(s.run(seed, variation{wobble: true}))
		if r := compareRows(t, plain, other, 17); r.Pattern != Nonfinite || r.onset() != at+5 || r.Column != "x" {
			t.Errorf("seed %d, one side: %s", seed, r.Headline)
		}
		if r := compareRows(t, explode(plain), other, 17); r.Verdict != "inconclusive" {
			t.Errorf("seed %d, both sides: %s", seed, r.Headline)
		}
	})
}
