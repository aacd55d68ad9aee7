// The package starts no goroutine, and the race detector makes its arithmetic many times slower.

//go:build !race

package fit

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func geometric(from, to, ratio float64) (sizes []float64) {
	for n := from; n <= to; n *= ratio {
		sizes = append(sizes, math.Round(n))
	}
	return sizes
}

func every(from, to, step float64) (sizes []float64) {
	for n := from; n <= to; n += step {
		sizes = append(sizes, n)
	}
	return sizes
}

func counts(sizes []float64, cost func(float64) float64) (samples []Sample) {
	for _, n := range sizes {
		samples = append(samples, Sample{n, math.Round(cost(n))})
	}
	return samples
}

func named(r *Result) string {
	if r.Doubt != Decided {
		return string(r.Doubt)
	}
	return r.Matches[0].Class.Name
}

func TestExactCounts(t *testing.T) {
	lg, up := math.Log2, func(n float64) float64 { return math.Ceil(math.Log2(n)) }
	grids := map[string][]float64{
		"doubling": geometric(16, 1<<20, 2), "from 1": geometric(1, 1<<16, 2), "decades": geometric(10, 1e7, 10), "uneven": geometric(50, 1e6, 1.7),
		"dense": every(1, 3000, 1), "even": every(1000, 100000, 1000), "odd end": append(geometric(1000, 64000, 2), 100000),
	}
	for _, c := range []struct {
		name, class string
		cost        func(n float64) float64
	}{
		{"constant", "1", func(float64) float64 { return 7 }},
		{"binary search", "log n", func(n float64) float64 { return math.Floor(lg(n)) + 1 }},
		{"trial division", "sqrt n", func(n float64) float64 { return math.Floor(math.Sqrt(n)) }},
		{"binary counter", "n", func(n float64) float64 { return 2*n - float64(bits.OnesCount(uint(n))) }},
		{"growing array", "n", func(n float64) float64 { return n + math.Exp2(up(n)) - 1 }},
		{"blocks", "n", func(n float64) float64 { return 8 * math.Ceil(n/8) }},
		{"long start-up", "n", func(n float64) float64 { return 1e7 + 3*n }},
		{"heavy root", "n", func(n float64) float64 { return n + 300*math.Sqrt(n) }},
		{"merge sort", "n log n", func(n float64) float64 { return n*up(n) - math.Exp2(up(n)) + 1 }},
		{"levels", "n log n", func(n float64) float64 { return n * up(n) }},
		{"log n!", "n log n", func(n float64) float64 { x, _ := math.Lgamma(n + 1); return x }},
		{"heavy linear", "n log n", func(n float64) float64 { return n*lg(n) + 100*n }},
		{"bitonic sort", "n log^2 n", func(n float64) float64 { return n * lg(n) * (lg(n) + 1) / 4 }},
		{"pairs", "n^2", func(n float64) float64 { return n * (n - 1) / 2 }},
		{"hidden square", "n^2", func(n float64) float64 { return n*n + 1e6*n }},
		{"three terms", "n^2", func(n float64) float64 { return n*n + 50*n*lg(n) + 1000*n + 9 }},
		{"elimination", "n^3", func(n float64) float64 { return 2*n*n*n/3 + 1.5*n*n - 7*n/6 }},
	} {
		for grid, sizes := range grids {
			if r := Samples(counts(sizes, c.cost), Options{}); named(r) != c.class {
				t.Errorf("%s, %s: got %s (%s, then %s by %.1f), want %s", c.name, grid, named(r), r.Matches[0].Formula, r.Matches[1].Formula, r.Matches[1].Behind, c.class)
			}
		}
	}
}

func TestExpectations(t *testing.T) {
	wide, small := geometric(16, 1<<20, 2), every(5, 25, 2)
	pow := func(p float64) func(float64) float64 { return func(n float64) float64 { return 100 * math.Pow(n, p) } }
	base := func(b float64) func(float64) float64 { return func(n float64) float64 { return 10 * math.Pow(b, n) } }
	for _, c := range []struct {
		name                string
		samples             []Sample
		want, fails, passes string
	}{
		{"Karatsuba", counts(wide, pow(1.585)), "no-fit", "n^1.5", "n^2"},
		{"Strassen", counts(wide, pow(2.807)), "no-fit", "n^2 log n", "n^3"},
		{"fourth power", counts(wide, pow(4)), "no-fit", "n^3", "2^n"},
		{"falling", counts(wide, func(n float64) float64 { return 1e9 / n }), "no-fit", "", "1"},
		{"subsets", counts(small, base(2)), "2^n", "n^3", "2^n"},
		{"Fibonacci", counts(small, base(math.Phi)), "2^n", "n^3", "2^n"},
		{"base 3", counts(small, base(3)), "no-fit", "2^n", ""},
		{"factorial", counts(every(2, 16, 1), func(n float64) float64 { return math.Gamma(n + 1) }), "no-fit", "2^n", ""},
		{"three sizes", counts([]float64{100, 1e4, 1e6}, pow(2)), "few-sizes", "n", ""},
		{"narrow", counts(every(100, 150, 5), pow(1)), "narrow-range", "", ""},
		{"zeros", counts(wide, func(float64) float64 { return 0 }), "zero-cost", "", ""},
		{"cut-over", counts(wide, func(n float64) float64 { return map[bool]float64{true: n * n * n, false: 9 * n}[n < 200] }), "n", "sqrt n", "n"},
	} {
		r := Samples(c.samples, Options{})
		if named(r) != c.want {
			t.Errorf("%s: got %s, want %s", c.name, named(r), c.want)
		}
		for verdict, name := range map[finding.Verdict]string{finding.Fail: c.fails, finding.Pass: c.passes} {
			if limit, err := Parse(name); err == nil && r.AtMost(limit) != verdict {
				t.Errorf("%s, at most %s: got %s, want %s", c.name, name, r.AtMost(limit), verdict)
			}
		}
		if cubic := Standard()[9]; c.passes == "" && r.AtMost(cubic) == finding.Pass {
			t.Errorf("%s passes", c.name)
		}
	}
}

func TestLateBlowUpNeverPasses(t *testing.T) {
	random, linear := rand.New(rand.NewPCG(3, 4)), Standard()[3]
	for _, onset := range []float64{1 << 19, 1 << 18, 1 << 17, 1 << 14} {
		for _, noise := range []float64{0, 0.05} {
			for _, timed := range []bool{false, true} {
				samples := counts(geometric(64, 1<<20, 2), func(n float64) float64 {
					return 50 * n * max(1, n/onset) * (1 + noise*random.NormFloat64())
				})
				if r := Samples(samples, Options{Timed: timed}); r.AtMost(linear) == finding.Pass {
					t.Errorf("quadratic from %v, noise %v: passes as %s", onset, noise, named(r))
				}
			}
		}
	}
}

func TestALargeLinearTermSeldomHidesTheLogarithm(t *testing.T) {
	const trials = 60
	random, passes := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		samples := counts(geometric(128, 1<<20, 2), func(n float64) float64 { return n * (math.Log2(n) + 40) * (1 + 0.05*random.NormFloat64()) })
		if Samples(samples, Options{}).AtMost(Standard()[3]) == finding.Pass {
			passes++
		}
	}
	if passes > trials/20 {
		t.Errorf("%d of %d pass as linear", passes, trials)
	}
}

func TestTermsThatCancelExplainNothing(t *testing.T) {
	// A nested loop's times, of which the third was interrupted.
	samples := []Sample{{8, 119}, {32, 773}, {128, 126218}, {512, 465712}, {1024, 1007337}}
	r := Samples(samples, Options{Timed: true})
	for _, m := range r.Matches {
		if m.Plausible && !r.Faster(m.Class, Standard()[3]) {
			t.Errorf("it may be %s", m.Formula)
		}
	}
}

func TestOwnClasses(t *testing.T) {
	factorial := Own("n!", func(n float64) float64 { return math.Gamma(n + 1) })
	if r := Samples(counts(every(2, 12, 1), factorial.own), Options{Extra: []Class{factorial}}); named(r) != "n!" {
		t.Errorf("got %s, want n!", named(r))
	}
	edges := Own("edges", func(n float64) float64 { return 3*n - 6 })
	if r := Samples(counts(geometric(16, 16384, 2), edges.own), Options{Extra: []Class{edges}}); r.AtMost(Standard()[3]) != finding.Pass {
		t.Errorf("3n - 6 is %s, and doesn't pass as linear", named(r))
	}
}

func TestExtremesDontPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	values := []float64{0, 5e-324, 1e-300, 1, 2, 1e30, 1e300, math.MaxFloat64}
	for range 150 {
		var samples []Sample
		for range random.IntN(12) {
			samples = append(samples, Sample{[]float64{0, 1, 1 + 1e-15, 2, 3, 50, 900, 1e9, 1e30}[random.IntN(9)], values[random.IntN(len(values))]})
		}
		r := Samples(samples, Options{})
		if r.AtMost(Standard()[3]) == finding.Pass && len(r.Points) < fewestSizes {
			t.Errorf("%v passes", samples)
		}
	}
}

func TestOrderOfSamplesDoesNotMatter(t *testing.T) {
	samples := counts(slices.Repeat(geometric(10, 1e5, 2), 3), func(n float64) float64 { return 5*n + float64(int(n)%7) })
	want := Samples(samples, Options{})
	slices.Reverse(samples)
	if got := Samples(samples, Options{}); got.Exponent != want.Exponent || got.Points[0].Runs != 3 {
		t.Errorf("got %v, want %v", got.Exponent, want.Exponent)
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"O(N log N)": "n log n", "nlgn": "n log n", "n*log(n)": "n log n", "n²": "n^2", "n**3": "n^3", "O(1)": "1", "sqrt(n)": "sqrt n", "quadratic": "n^2",
		"n sqrt n": "n^1.5", "n log^2 n": "n log^2 n", "2^n": "2^n", "n^2.81": "n^2.81", "log^2 n": "log^2 n", "": "", "n^": "", "fast": "", "n!": "", "n^.": "",
	} {
		if got, err := Parse(text); got.Name != want || (err != nil) != (want == "") {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, got.Name, err, want)
		}
	}
}
