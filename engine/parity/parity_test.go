package parity

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
)

func smallRun() run { return run{chains: 4, draws: 1000, parameters: 3} }

func mustCompare(t *testing.T, a, b Chains, options Options) (*finding.Finding, Figures) {
	t.Helper()
	f, err := Compare(t.Context(), a, b, options, engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[Figures](f)
	if err != nil {
		t.Fatal(err)
	}
	return f, figures
}

// remap changes every draw of one parameter.
func remap(side Chains, parameter int, change func(float64) float64) {
	for _, chain := range side.Set.Chains {
		for i, x := range chain.Values[parameter] {
			chain.Values[parameter][i] = change(x)
		}
	}
}

func fill(side Chains, parameter int, value float64) {
	remap(side, parameter, func(float64) float64 { return value })
}

func offset(side Chains, parameter int, by float64) {
	remap(side, parameter, func(x float64) float64 { return x + by })
}

func truncate(length int, chains ...*draws.Chain) {
	for _, chain := range chains {
		for i := range chain.Values {
			chain.Values[i] = chain.Values[i][:length]
		}
	}
}

// rearrange gives one side the other's draws, changed alike in every parameter.
func rearrange(from, to Chains, change func([]float64) []float64) {
	for c, chain := range from.Set.Chains {
		for i, values := range chain.Values {
			to.Set.Chains[c].Values[i] = change(slices.Clone(values))
		}
	}
}

func oneChain(side Chains, index int) Chains {
	return Chains{Set: &draws.Set{Chains: side.Set.Chains[index : index+1]}}
}

func above(cut float64) func(float64) float64 {
	return func(x float64) float64 { return max(0, math.Copysign(1, x-cut)) }
}

func TestVerdicts(t *testing.T) {
	const pass, fail, doubt = finding.Pass, finding.Fail, finding.Inconclusive
	nan := math.NaN()
	for _, c := range []struct {
		name    string
		change  func(a, b Chains)
		options Options
		verdict finding.Verdict
		says    string
	}{
		{"same", func(_, _ Chains) {}, Options{}, pass, "the quantiles of 3 parameters are within 0.1"},
		{"shift", func(_, b Chains) { offset(b, 1, -0.3) }, Options{}, fail, "sd lower in b"},
		{"apart", func(_, b Chains) { offset(b, 1, 100) }, Options{}, fail, "x[2] hardly overlaps"},
		{"scale", func(_, b Chains) { remap(b, 0, func(x float64) float64 { return x / 2 }) }, Options{}, fail, "x[1] has another spread"},
		{"correlation", func(_, b Chains) { *b.Set = *smallRun().altered(correlate(0, 2, 0.3)).simulate(2).Set }, Options{}, fail, "correlation of x[1] and x[3]"},
		{"correlation excused", func(_, b Chains) { *b.Set = *smallRun().altered(correlate(0, 2, 0.3)).simulate(2).Set }, Options{CorrelationTolerance: "0.5"}, pass, "agree"},
		{"correlation ignored", func(_, b Chains) { *b.Set = *smallRun().altered(correlate(0, 2, 0.3)).simulate(2).Set }, Options{NoCorrelations: true}, pass, "sd."},
		{"shift excused", func(_, b Chains) { offset(b, 1, 0.3) }, Options{Tolerances: []string{"x[2]=0.6", "0.25"}}, pass, "agree"},
		{"another's shift excused", func(_, b Chains) { offset(b, 1, 0.3) }, Options{Tolerances: []string{"x[1]=0.6"}}, fail, "x[2]"},
		{"shift excluded", func(_, b Chains) { offset(b, 1, 0.3) }, Options{Exclude: []string{"*2]"}}, pass, "2 parameters"},
		{"one chosen", func(_, b Chains) { offset(b, 1, 0.3) }, Options{Parameters: []string{"x[3]"}}, pass, "quantiles of x[3]"},
		{"all excluded", func(_, _ Chains) {}, Options{Exclude: []string{"x"}}, doubt, "Nothing was compared"},
		{"robust is blunt", func(_, b Chains) { offset(b, 1, 0.4) }, Options{Contract: Robust}, pass, "quantile test is sharper"},
		{"robust, tightened", func(_, b Chains) { offset(b, 1, 0.4) }, Options{Contract: Robust, Tolerances: []string{"x=0.1"}}, fail, "median of x[2]"},
		{"moments", func(_, b Chains) { offset(b, 1, 0.4) }, Options{Contract: Moments}, fail, "mean of x[2]"},
		{"ratio", func(_, b Chains) { remap(b, 0, func(x float64) float64 { return 0.7 * x }) }, Options{Contract: Moments, Ratios: []string{"1.2"}}, fail, "sd of x[1] is 0."},
		{"heavy tails", func(a, b Chains) {
			remap(a, 0, func(x float64) float64 { return halfCauchy(0, x) })
			remap(b, 0, func(x float64) float64 { return halfCauchy(0, x) })
			b.Set.Chains[0].Values[0][7] = 1e7
		}, Options{Contract: Moments}, fail, "too heavy for moments to mean anything. The quantile test passes."},

		{"stray chain", func(_, b Chains) { offset(oneChain(b, 0), 0, 4); offset(b, 1, 1) }, Options{}, doubt, "disagree on x[1]"},
		{"stray chain, robust", func(_, b Chains) { offset(oneChain(b, 0), 0, 2) }, Options{Contract: Robust}, doubt, "disagree on x[1]"},
		{"frozen chain", func(a, _ Chains) { fill(oneChain(a, 2), 1, 0) }, Options{}, doubt, "x[2] is frozen in a's chain 3"},
		{"frozen side", func(_, b Chains) { fill(b, 1, 0.5) }, Options{Contract: Moments}, doubt, "frozen in every chain of b"},
		{"all frozen", func(a, b Chains) { fill(a, 0, 1); fill(b, 0, 1) }, Options{Parameters: []string{"x[1]"}}, doubt, "every parameter is constant"},
		{"NaN on one side", func(_, b Chains) { b.Set.Chains[1].Values[2][5] = nan }, Options{}, fail, "x[3] is NaN or missing in 1 of b's 4,000 draws"},
		{"infinity on one side", func(a, _ Chains) { a.Set.Chains[1].Values[2][5] = math.Inf(1) }, Options{Contract: Robust}, fail, "infinite in 1 of a's"},
		{"NaN on both", func(a, b Chains) { fill(a, 0, nan); fill(b, 0, nan) }, Options{}, doubt, "x[1] is NaN or missing in 4,000 of a's"},
		{"identical", func(a, b Chains) { *b.Set = *a.Set }, Options{Contract: Robust}, doubt, "identical draws"},
		{"identical as printed", func(_, b Chains) {
			*b.Set = *smallRun().simulate(1).Set
			remap(b, 0, func(x float64) float64 { return roundTo(x, 6) })
		}, Options{}, doubt, "identical draws"},
		{"one chain shared", func(a, b Chains) { b.Set.Chains[3] = a.Set.Chains[0] }, Options{}, doubt, "not independent"},
		{"trimmed copy", func(a, b Chains) { rearrange(a, b, func(x []float64) []float64 { return x[100:] }) }, Options{}, doubt, "100% of b's draws are the other side's too"},
		{"reversed copy, as printed", func(a, b Chains) {
			rearrange(b, a, func(x []float64) []float64 { slices.Reverse(x); return x[:500] })
			remap(a, 0, func(x float64) float64 { return roundTo(x, 6) })
		}, Options{Parameters: []string{"x[1]"}}, doubt, "100% of a's draws"},
		{"close by chance", func(a, b Chains) { offset(a, 0, 50); offset(b, 0, 50) }, Options{Parameters: []string{"x[1]"}}, pass, "agree"},
		{"rare garbage", func(_, b Chains) {
			for i := range 12 {
				b.Set.Chains[i%4].Values[1][50*i] = 1e6
			}
		}, Options{}, doubt, "In b, x[2] leaps 12 times far beyond all of a's draws"},
		{"one chain twice", func(a, b Chains) { a.Set.Chains[3] = a.Set.Chains[0]; offset(b, 0, 0.3) }, Options{}, doubt, "not independent"},
		{"unfinished", func(_, b Chains) { b.Set.Chains[1].Draws = 1001 }, Options{}, doubt, "has 1,000 draws of the 1,001"},
		{"cut short", func(_, b Chains) { truncate(990, b.Set.Chains[3]) }, Options{}, doubt, "b's chain 4 has 990"},
		{"few", func(_, b Chains) { truncate(20, b.Set.Chains...) }, Options{}, doubt, "more draws of b"},
		{"one draw", func(a, b Chains) { truncate(1, a.Set.Chains...); truncate(1, b.Set.Chains...) }, Options{}, doubt, "too few draws"},
		{"no draws", func(a, _ Chains) { truncate(0, a.Set.Chains...) }, Options{}, doubt, "a has no draws"},
		{"unshared", func(_, b Chains) { b.Set.Names()[2] = "y" }, Options{}, pass, "only in b: y"},

		{"constant", func(a, b Chains) { fill(a, 0, 1.0/3); fill(b, 0, 0.333333) }, Options{}, pass, "agree"},
		{"constant but for noise", func(a, b Chains) { fill(a, 0, 1); remap(b, 0, func(x float64) float64 { return 1 + x*2e-16 }) }, Options{}, pass, "agree"},
		{"other constant", func(a, b Chains) { fill(a, 0, 1e6); fill(b, 0, 1e6+1) }, Options{}, fail, "x[1] is always"},
		{"indicator", func(a, b Chains) { remap(a, 0, above(0)); remap(b, 0, above(0)) }, Options{Contract: Robust}, pass, "within tolerance"},
		{"other indicator", func(a, b Chains) { remap(a, 0, above(0)); remap(b, 0, above(0.3)) }, Options{}, fail, "x[1] is at most 0 in"},
		{"rare on one side", func(a, b Chains) { remap(a, 0, above(3.2)); fill(b, 0, 0) }, Options{}, pass, "agree"},
		{"common on one side", func(a, b Chains) { remap(a, 0, above(1.5)); fill(b, 0, 0) }, Options{}, fail, "100% of b's"},
		{"ties printed two ways", func(a, b Chains) {
			remap(a, 0, func(x float64) float64 { return math.Round(x) / 3 })
			remap(b, 0, func(x float64) float64 { return roundTo(math.Round(x)/3, 6) })
		}, Options{}, pass, "agree"},
		{"huge", func(a, b Chains) {
			remap(a, 0, func(x float64) float64 { return x * 3e307 })
			remap(b, 0, func(x float64) float64 { return x * 3e307 })
		}, Options{Contract: Moments}, pass, "within tolerance"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a, b := smallRun().simulate(1), smallRun().simulate(2)
			c.change(a, b)
			f, _ := mustCompare(t, a, b, c.options)
			if said := f.Headline + " " + strings.Join(f.Evidence.Notes, " "); f.Verdict != c.verdict || !strings.Contains(said, c.says) {
				t.Errorf("%s: %s\nwant %s: …%s…", f.Verdict, said, c.verdict, c.says)
			}
		})
	}
}

func TestTheAdvisedDrawsSettleIt(t *testing.T) {
	r := usualRun()
	r.draws = 250
	f, figures := mustCompare(t, r.simulate(1), r.simulate(2), Options{})
	if f.Verdict != finding.Inconclusive || figures.MoreDraws < 1000 || figures.MoreDraws > 6000 {
		t.Fatalf("%s, %d more: %s", f.Verdict, figures.MoreDraws, f.Headline)
	}
	r.draws += int(figures.MoreDraws) / r.chains
	if got := (scenario{a: r, b: r}).rates(t, 10)[Quantile]; got[finding.Pass] < 75 {
		t.Errorf("with %d draws a chain, percent = %v", r.draws, got)
	}
}

// The expected values are worked by hand from the formulas in docs/parity.md.
func TestCut(t *testing.T) {
	got := cutOf(0, 0.5, [2]float64{0.52, 0.48}, [2]float64{2000, 2000})
	for name, pair := range map[string][2]finding.Float{"z": {got.Z, 2.5298}, "shift": {got.Shift, 0.10031}, "se": {got.SE, 0.039633}} {
		if math.Abs(float64(pair[0]/pair[1]-1)) > 1e-4 {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
	if lone := cutOf(0, 1-1.0/40400, [2]float64{1, 1 - 1.0/400}, [2]float64{40000, 400}); lone.Z > 3.1 {
		t.Errorf("one rare draw on the small side has z = %v", lone.Z)
	}
	if got := threshold(0.01, 40); math.Abs(got-3.6623) > 1e-4 {
		t.Errorf("threshold = %v", got)
	}
}

func TestManyParametersOnAnyCores(t *testing.T) {
	r := run{chains: 2, draws: 300, parameters: 120}
	a, b := r.simulate(1), r.altered(correlate(17, 101, 0.6)).simulate(2)
	f, figures := mustCompare(t, a, b, Options{})
	if all := figures.Correlations; f.Verdict != finding.Fail || all.Failing != 1 || all.Worst[0].Name() != "x[18] × x[102]" || all.Screened != 7140 {
		t.Errorf("%s: %s (%d screened)", f.Verdict, f.Headline, all.Screened)
	}
	if len(figures.Shapes) != keptShapes || len(figures.Correlations.Worst) != keptPairs || len(f.Evidence.Charts) != 3*chartedParameters {
		t.Errorf("%d shapes, %d pairs, %d charts", len(figures.Shapes), len(figures.Correlations.Worst), len(f.Evidence.Charts))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	again, _ := mustCompare(t, a, b, Options{})
	first, _ := json.Marshal(f)
	if second, err := json.Marshal(again); err != nil || !bytes.Equal(first, second) {
		t.Errorf("the finding depends on the number of cores (%v)", err)
	}
}

func TestRefusals(t *testing.T) {
	a, b := smallRun().simulate(1), smallRun().simulate(2)
	for says, options := range map[string]Options{
		"give quantile, robust":      {Contract: "mean"},
		"number above 0":             {Tolerances: []string{"x=-1"}},
		`"NaN"`:                      {Tolerances: []string{"NaN"}},
		`"1,5"`:                      {Tolerances: []string{"1,5"}},
		"number above 1":             {Contract: Robust, Ratios: []string{"0.5"}},
		"--ratio is for":             {Ratios: []string{"2"}},
		"has no effect":              {Contract: Moments, CorrelationTolerance: "0.1"},
		`both sides fits "y"`:        {Parameters: []string{"x,y"}},
		`both sides fits "x[1,2]"`:   {Tolerances: []string{"x[1,2]=1"}},
		"they share x[1], x[2] and ": {Parameters: []string{""}},
	} {
		if _, err := Compare(t.Context(), a, b, options, engine.Env{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: %v, want …%s…", options, err, says)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compare(ctx, a, b, Options{}, engine.Env{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestShapes(t *testing.T) {
	r := smallRun()
	r.form = func(i int, z float64) float64 { return []float64{z, halfCauchy(0, z), above(0)(z)}[i] }
	_, figures := mustCompare(t, r.simulate(1), r.altered(shift(1)).simulate(2), Options{})
	of := func(name string) Shape {
		return figures.Shapes[slices.IndexFunc(figures.Shapes, func(s Shape) bool { return s.Name == name })]
	}
	normal, near := of("x[1]"), func(x, want finding.Float) bool { return math.Abs(float64(x-want)) < 0.06 }
	if peak := slices.Max(normal.A.Density); !near(peak, 0.39) || !near(normal.B.Quantiles[qqPoints/2], 1) || normal.Log {
		t.Errorf("a normal peaks at %v, and its shifted median is %v", peak, normal.B.Quantiles[qqPoints/2])
	}
	if indicator := of("x[3]"); !of("x[2]").Log || !indicator.Atoms || !near(indicator.A.Density[1], 0.5) {
		t.Errorf("log = %v, indicator = %v", of("x[2]").Log, indicator.A.Density)
	}
	for i, want := range []bool{false, true, false} {
		if p := figures.Parameters[i]; p.HeavyTails != want {
			t.Errorf("%s: heavy tails = %v", p.Name, p.HeavyTails)
		}
	}
}

func TestRecognise(t *testing.T) {
	for head, want := range map[string]bool{
		"# model = m\nlp__,accept_stat__,mu\n-1,1,0\n": true,
		"\"mu\",\".chain\",\".iteration\"\n0.1,1,1\n":  true,
		`[{"mu": [` + strings.Repeat("0.5, ", 30):      true,
		`[{"size": [1, 2, 3]}]`:                        false,
		"step,chain,energy\n1,2,3\n":                   false,
		"[info] chain draw lp__\n":                     false,
		"iteration residual\n1 0.5\n":                  false,
		"":                                             false,
	} {
		if Recognise([]byte(head)) != want {
			t.Errorf("Recognise(%q) = %v", head, !want)
		}
	}
}
