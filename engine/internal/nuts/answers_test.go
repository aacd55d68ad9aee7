// These take a million draws, and the race detector would find nothing in them that it misses in the others.
//go:build !race

package nuts

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
)

// moment is a function of the position whose expectation is known.
type moment struct {
	name string
	of   func(q []float64) float64
	want float64
}

type knownAnswer struct {
	name      string
	dimension int
	density   density
	moments   []moment
}

func normalAnswer(name string, sds ...float64) knownAnswer {
	k := knownAnswer{name: name, dimension: len(sds), density: normal(sds...)}
	for i, sd := range sds {
		k.moments = append(k.moments,
			moment{fmt.Sprint("mean ", i), func(q []float64) float64 { return q[i] / sd }, 0},
			moment{fmt.Sprint("variance ", i), func(q []float64) float64 { return q[i] * q[i] / (sd * sd) }, 1})
	}
	return k
}

func knownAnswers() []knownAnswer {
	const eulerGamma = 0.5772156649015329
	return []knownAnswer{
		normalAnswer("one normal", 1),
		normalAnswer("ten normals", slices.Repeat([]float64{1}, 10)...),
		normalAnswer("normals of unlike scales", 0.01, 1, 100),
		{"correlated normals", 2, correlated(0.9), []moment{
			{"variance", func(q []float64) float64 { return q[0] * q[0] }, 1},
			{"covariance", func(q []float64) float64 { return q[0] * q[1] }, 0.9},
			{"variance across", func(q []float64) float64 { return (q[0] - q[1]) * (q[0] - q[1]) / 0.2 }, 1},
		}},
		{"log exponentials", 3, logExponential, []moment{
			{"mean", func(q []float64) float64 { return q[0] }, -eulerGamma},
			{"mean of exp", func(q []float64) float64 { return math.Exp(q[1]) }, 1},
			{"variance", func(q []float64) float64 { return (q[2] + eulerGamma) * (q[2] + eulerGamma) }, math.Pi * math.Pi / 6},
		}},
		{"half normal", 1, halfNormal, []moment{
			{"mean", func(q []float64) float64 { return q[0] }, math.Sqrt(2 / math.Pi)},
			{"mean square", func(q []float64) float64 { return q[0] * q[0] }, 1},
		}},
	}
}

// misses lists the moments that are over four Monte Carlo errors from the truth.
func (k knownAnswer) misses(t *testing.T, open func() backend.Backend) (missed []string) {
	s := settingsFor(k.dimension, 500, 25_000)
	all := sample(t, s, open, 1, 2, 3, 4)
	for _, m := range k.moments {
		values := all.after(s.Warmup, func(it *Iteration) float64 { return m.of(it.Position) })
		mean, sd := stat.MeanStdDev(slices.Concat(values...), nil)
		if mcse := sd / math.Sqrt(chainstat.ESS(chainstat.Split(values))); !(math.Abs(mean-m.want) < 4*mcse) {
			missed = append(missed, fmt.Sprintf("%s is %.4f ± %.4f, want %.4f", m.name, mean, mcse, m.want))
		}
	}
	return missed
}

func TestKnownAnswers(t *testing.T) {
	for _, k := range knownAnswers() {
		if missed := k.misses(t, opener(k.density)); missed != nil {
			t.Errorf("%s: %q", k.name, missed)
		}
	}
}

// narrowed samples the target with its last coordinate shrunk by a factor.
func narrowed(d density, factor float64) density {
	var stretched [10]float64
	return func(q, gradient []float64) float64 {
		last := copy(stretched[:], q) - 1
		stretched[last] /= factor
		logp := d(stretched[:len(q)], gradient)
		gradient[last] /= factor
		return logp
	}
}

func TestKnownAnswersCatchAnSDOf95Percent(t *testing.T) {
	for _, k := range knownAnswers() {
		if k.misses(t, func() backend.Backend { return &plain{density: narrowed(k.density, 0.95)} }) == nil {
			t.Errorf("%s: the planted fault went unseen", k.name)
		}
	}
}

func TestNormalDeviates(t *testing.T) {
	const n = 400_000
	s, other := newStream(1, 1), newStream(1, 2)
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], y[i] = s.normal(), other.normal()
	}
	for name, r := range map[string]float64{"neighbours": stat.Correlation(x[1:], x[:n-1], nil), "chains": stat.Correlation(x, y, nil)} {
		if math.Abs(r) > 4/math.Sqrt(n) {
			t.Errorf("the correlation between %s is %v", name, r)
		}
	}
	slices.Sort(x)
	for i, z := range x {
		// Kolmogorov's bound at a level of 0.001.
		if gap := math.Erfc(-z/math.Sqrt2)/2 - float64(i)/n; math.Abs(gap) > 1.95/math.Sqrt(n) {
			t.Fatalf("the distribution is off by %v at %v", gap, z)
		}
	}
}
