// The package starts no goroutine, and the race detector makes its arithmetic many times slower.

//go:build !race

package fit

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// design is a way to measure over four decades, with 5% noise and one run a size.
type design struct {
	sizes int
	timed bool
}

// tally counts the outcomes of trials. A false pass is one under the next slower class.
type tally struct{ trials, decided, wrong, falsePasses, covered int }

func (t tally) percent(count int) float64 { return 100 * float64(count) / float64(t.trials) }

// simulate draws the smallest size from 10 to 1,000, and an intercept of up to 3 times the cost there. For 2^n, n goes from 5 to 30.
func simulate(class int, plan design, trials int) tally {
	classes, random := Standard(), rand.New(rand.NewPCG(uint64(class), uint64(plan.sizes)))
	truth, t := classes[class], tally{trials: trials}
	for range trials {
		smallest, span := power(10, 1+2*random.Float64()), 1e4
		if truth.exponential() {
			smallest, span = 5, 6
		}
		intercept := 3 * random.Float64() * truth.at(smallest)
		var samples []Sample
		for i := range plan.sizes {
			n := float64(int(smallest * power(span, float64(i)/float64(plan.sizes-1))))
			samples = append(samples, Sample{n, (intercept + truth.at(n)) * (1 + 0.05*random.NormFloat64())})
		}
		r := Samples(samples, Options{Timed: plan.timed})
		if r.Doubt == Decided {
			if t.decided++; r.Matches[0].Class.Name != truth.Name {
				t.wrong++
			}
		}
		if class > 0 && r.AtMost(classes[class-1]) == finding.Pass {
			t.falsePasses++
		}
		if r.Exponent.Low <= truth.power && truth.power <= r.Exponent.High {
			t.covered++
		}
	}
	return t
}

func TestSimulation(t *testing.T) {
	const linear = 3
	for _, plan := range []design{{14, false}, {14, true}, {5, false}} {
		if got := simulate(linear, plan, 100); got.wrong >= 2 || got.decided < 90 || got.covered < 88 {
			t.Errorf("linear costs, %+v: %+v", plan, got)
		}
	}
	for class, c := range Standard() {
		// Beside an intercept, log n hardly rises above the noise.
		if got := simulate(class, design{sizes: 14}, 20); got.wrong > 0 || got.falsePasses > 0 || got.decided < 18 && c.Name != "log n" {
			t.Errorf("%s: %+v", c.Name, got)
		}
	}
}

// BenchmarkSimulation is the large form. Give the number of trials as -benchtime 2000x.
func BenchmarkSimulation(b *testing.B) {
	for _, plan := range []design{{14, false}, {14, true}, {5, false}} {
		for class, c := range Standard() {
			b.Run(fmt.Sprintf("sizes=%d/timed=%v/%s", plan.sizes, plan.timed, c.Name), func(b *testing.B) {
				got := simulate(class, plan, b.N)
				b.ReportMetric(got.percent(got.decided), "%decided")
				b.ReportMetric(got.percent(got.wrong), "%wrong")
				b.ReportMetric(got.percent(got.falsePasses), "%false-pass")
				if c.logs == 0 && !c.exponential() {
					b.ReportMetric(got.percent(got.covered), "%covered")
				}
			})
		}
	}
}
