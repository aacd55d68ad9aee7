package rankcorr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// The expected value is Pearson's correlation of the ranks 1, 2.5, 2.5, 4, 5 and 2, 1, 4, 4, 4.
func TestTiesShareTheirRank(t *testing.T) {
	got := ranksOf([]float64{1, 2, 2, 7, 9}).correlation(ranksOf([]float64{0, -1, 3, 3, 3}))
	if want := 5.5 / math.Sqrt(9.5*8); math.Abs(got-want) > 1e-15 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The error that one run reports should be the scatter of many, whatever the dependence.
func TestStandardErrorMatchesTheScatter(t *testing.T) {
	const runs, n, memory = 250, 800, 0.5
	for name, form := range map[string]func(u, v float64) (x, y float64){
		"independent": func(u, v float64) (x, y float64) { return u, v },
		"strong":      func(u, v float64) (x, y float64) { return u, u + v/4 },
		"funnel":      func(u, v float64) (x, y float64) { return u, v * math.Exp(u) },
		"tied":        func(u, v float64) (x, y float64) { return math.Round(u / 2), max(0, u+v) },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var rhos, variances []float64
		for range runs {
			xs, ys := make([]float64, n), make([]float64, n)
			u, v := 0.0, 0.0
			for i := range n {
				u, v = memory*u+random.NormFloat64(), memory*v+random.NormFloat64()
				xs[i], ys[i] = form(u, v)
			}
			e := estimateOf(ranksOf(xs), ranksOf(ys), [][]float64{xs[:n/2], xs[n/2:]})
			rhos, variances = append(rhos, e.rho), append(variances, e.variance/e.ess)
		}
		if ratio := math.Sqrt(stat.Mean(variances, nil)) / stat.StdDev(rhos, nil); ratio < 0.88 || ratio > 1.15 {
			t.Errorf("%s: the standard error is %.2f times the scatter", name, ratio)
		}
	}
}

func TestScreeningKeepsToItsLimits(t *testing.T) {
	const count, n = 50, 400
	random := rand.New(rand.NewPCG(3, 4))
	parameters := make([]Parameter, count)
	for i := range parameters {
		for side := range 2 {
			chain := make([]float64, n)
			for k := range chain {
				if chain[k] = random.NormFloat64(); i == 33 && side == 1 {
					chain[k] += 2 * parameters[30].Draws[1][0][k]
				}
			}
			parameters[i].Draws[side], parameters[i].ESS[side] = [][]float64{chain}, n
		}
	}
	for _, c := range []struct {
		products, screened int64
		draws              int
	}{{1225 * n, 1225, n}, {1225 * 100, 1225, 100}, {50 * 64 * 2, 49 + 48 + 47 + 46, 64}} {
		got, err := Compare(t.Context(), parameters, Limits{AllPairs: 8, Tested: 5, Products: c.products, FewestDraws: 64}, func(int, int) {})
		found := slices.ContainsFunc(got.Tested, func(p Pair) bool { return p.First == 30 && p.Second == 33 && p.Z > 10 })
		if err != nil || !found || len(got.Tested) != 5 || got.Screened != c.screened || got.Draws != c.draws {
			t.Errorf("with %d products: %+v, %v", c.products, got, err)
		}
	}
}
