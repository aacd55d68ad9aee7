package parity

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
)

// run describes simulated chains. Each parameter is a function of a standard normal AR(1) series.
type run struct {
	chains, draws, parameters int
	autocorrelation           float64
	// alter changes one draw's normal scores, and then form gives each its final value.
	alter func(scores []float64)
	form  func(parameter int, score float64) float64
}

func usualRun() run { return run{chains: 4, draws: 1000, parameters: 8, autocorrelation: 0.5} }

func (r run) altered(alter func([]float64)) run {
	if before := r.alter; before != nil && alter != nil {
		r.alter = func(z []float64) { before(z); alter(z) }
	} else if alter != nil {
		r.alter = alter
	}
	return r
}

func (r run) simulate(seed uint64) Chains {
	random, set := rand.New(rand.NewPCG(seed, 6)), &draws.Set{}
	names := make([]string, r.parameters)
	for i := range names {
		names[i] = fmt.Sprintf("x[%d]", i+1)
	}
	state, scores := make([]float64, r.parameters), make([]float64, r.parameters)
	for c := range r.chains {
		chain := &draws.Chain{Label: fmt.Sprint("chain ", c+1), Names: names, Values: make([][]float64, r.parameters)}
		for draw := range r.draws {
			memory := r.autocorrelation * float64(min(draw, 1))
			for i := range state {
				state[i] = memory*state[i] + math.Sqrt(1-memory*memory)*random.NormFloat64()
			}
			if copy(scores, state); r.alter != nil {
				r.alter(scores)
			}
			for i, x := range scores {
				if r.form != nil {
					x = r.form(i, x)
				}
				chain.Values[i] = append(chain.Values[i], x)
			}
		}
		set.Chains = append(set.Chains, chain)
	}
	return Chains{fmt.Sprint("seed ", seed), set}
}

func halfCauchy(_ int, z float64) float64 { return math.Tan(math.Pi / 4 * math.Erfc(-z/math.Sqrt2)) }

// discrete gives indicators from even to rare, a count, a spike with a slab, and coarse printing.
func discrete(i int, z float64) float64 {
	if cuts := []float64{0, 1.28, 2.3, 3.1}; i < len(cuts) {
		return max(0, math.Copysign(1, z-cuts[i]))
	}
	return []float64{math.Floor(math.Exp(z/2 + 1)), max(0, z), math.Round(10*z) / 10, math.Round(z) / 3}[i%4]
}

func shift(by float64) func([]float64) { return func(z []float64) { z[0] += by } }
func scale(by float64) func([]float64) { return func(z []float64) { z[0] *= by } }

func correlate(i, k int, rho float64) func([]float64) {
	return func(z []float64) { z[k] = rho*z[i] + math.Sqrt(1-rho*rho)*z[k] }
}

// tangle gives the parameters strong, exact and funnel-shaped dependence.
func tangle(z []float64) {
	correlate(0, 1, 0.99)(z)
	correlate(0, 2, -0.7)(z)
	z[3], z[5] = math.Exp(z[0]), z[5]*math.Exp(z[4])
}

type scenario struct {
	name string
	a, b run
}

func scenarios() []scenario {
	usual := usualRun()
	with := func(change func(*run)) run { r := usual; change(&r); return r }
	heavy, counts := with(func(r *run) { r.form = halfCauchy }), with(func(r *run) { r.form = discrete })
	slow, wide := with(func(r *run) { r.autocorrelation = 0.9 }), with(func(r *run) { r.parameters = 100 })
	longCounts := with(func(r *run) { r.form, r.chains, r.autocorrelation = discrete, 20, 0 })
	return []scenario{
		{"same", usual, usual},
		{"shift-0.2", usual, usual.altered(shift(0.2))},
		{"shift-0.3", usual, usual.altered(shift(0.3))},
		{"scale-1.25", usual, usual.altered(scale(1.25))},
		{"correlation-0.2", usual, usual.altered(correlate(0, 1, 0.2))},
		{"same-half-cauchy", heavy, heavy},
		{"shift-0.2-half-cauchy", heavy, heavy.altered(shift(0.2))},
		{"same-dependent", usual.altered(tangle), usual.altered(tangle)},
		{"same-discrete", counts, counts},
		{"same-discrete-unequal", longCounts, counts},
		{"same-slow", slow, slow},
		{"same-100-parameters", wide, wide},
	}
}

// rates gives the percent of replications with each verdict, by contract.
func (s scenario) rates(tb testing.TB, replications int) map[Contract]map[finding.Verdict]float64 {
	tb.Helper()
	rates := map[Contract]map[finding.Verdict]float64{Quantile: {}, Robust: {}, Moments: {}}
	for i := range uint64(replications) {
		c, err := compare(context.Background(), s.a.simulate(2*i), s.b.simulate(2*i+1), Options{}, engine.Env{})
		if err != nil {
			tb.Fatal(err)
		}
		for contract, of := range rates {
			of[c.Verdicts.Of(contract)] += 100 / float64(replications)
		}
	}
	return rates
}

// The targets are 2% and 90%. So few replications can only show that the rates
// are not far from those; BenchmarkCalibration holds them to the targets.
func TestFalseAlarmsAndPower(t *testing.T) {
	const replications = 40
	if got := scenarios()[0].rates(t, replications)[Quantile]; got[finding.Fail] > 5 || got[finding.Pass] < 85 {
		t.Errorf("with no error, percent = %v", got)
	}
	if got := scenarios()[1].rates(t, replications)[Quantile]; got[finding.Fail] < 80 {
		t.Errorf("with a shift of 0.2 sd, percent = %v", got)
	}
}

// BenchmarkCalibration makes one replication an iteration: use -benchtime 1000x.
func BenchmarkCalibration(b *testing.B) {
	const enoughToJudge = 500
	for _, s := range scenarios() {
		b.Run(s.name, func(b *testing.B) {
			rates := s.rates(b, b.N)
			failed := rates[Quantile][finding.Fail]
			b.ReportMetric(failed, "%fail")
			b.ReportMetric(rates[Quantile][finding.Pass], "%pass")
			b.ReportMetric(rates[Robust][finding.Fail], "%robust-fail")
			b.ReportMetric(rates[Moments][finding.Fail], "%moments-fail")
			if same := s.name[:4] == "same"; b.N >= enoughToJudge && (same && failed > 2 || !same && failed < 90) {
				b.Errorf("%.1f%% failed", failed)
			}
		})
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, parameters := range []int{8, 64, 2000} {
		b.Run(fmt.Sprint(parameters), func(b *testing.B) {
			r := usualRun()
			r.parameters = parameters
			first, second := r.simulate(1), r.simulate(2)
			for b.Loop() {
				if _, err := Compare(context.Background(), first, second, Options{}, engine.Env{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
