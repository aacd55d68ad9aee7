package special

import (
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

var referenceFile = flag.String("references", "testdata/references.txt", "what testdata/references.py wrote")

// function is a function of one or two operands, and the bound on its error that docs/stan.md states.
type function struct {
	one   func(Math, ir.Value) ir.Value
	two   func(Math, ir.Value, ir.Value) ir.Value
	bound float64
	// unit, if set, is the error that counts as 1, in place of the result's ULP.
	unit func(x []float64, result float64) float64
}

func ulp(x float64) float64 { return math.Nextafter(math.Abs(x), math.Inf(1)) - math.Abs(x) }

// ulpOfOne is for functions whose terms cancel near a zero.
func ulpOfOne(_ []float64, result float64) float64 { return ulp(max(1, math.Abs(result))) }

// ulpByLog is for the exponential of a rounded logarithm.
func ulpByLog(_ []float64, result float64) float64 {
	return ulp(result) * (1 + math.Abs(math.Log(math.Abs(result))))
}

func functions() map[string]function {
	return map[string]function{
		"expm1": {one: Math.Expm1, bound: 2}, "log2": {one: Math.Log2, bound: 2}, "log10": {one: Math.Log10, bound: 2},
		"cbrt": {one: Math.Cbrt, bound: 2}, "sin": {one: Math.Sin, bound: 3}, "cos": {one: Math.Cos, bound: 3}, "tan": {one: Math.Tan, bound: 5},
		"asin": {one: Math.Asin, bound: 3}, "acos": {one: Math.Acos, bound: 3}, "atan": {one: Math.Atan, bound: 2},
		"sinh": {one: Math.Sinh, bound: 3}, "cosh": {one: Math.Cosh, bound: 3}, "tanh": {one: Math.Tanh, bound: 3},
		"asinh": {one: Math.Asinh, bound: 3}, "acosh": {one: Math.Acosh, bound: 3}, "atanh": {one: Math.Atanh, bound: 2},
		"logit": {one: Math.Logit, bound: 3}, "inv_logit": {one: Math.InvLogit, bound: 3}, "log1p_exp": {one: Math.Log1pExp, bound: 2},
		"log_inv_logit": {one: Math.LogInvLogit, bound: 2}, "log1m_exp": {one: Math.Log1mExp, bound: 2},
		"erf": {one: Math.Erf, bound: 2}, "erfc": {one: Math.Erfc, bound: 5}, "Phi": {one: Math.Phi, bound: 5}, "log_Phi": {one: Math.LogPhi, bound: 5},
		"lgamma": {one: Math.LogGamma, bound: 7}, "lgamma-": {one: Math.LogGamma, bound: 10, unit: ulpOfOne},
		"digamma": {one: Math.Digamma, bound: 5, unit: ulpOfOne}, "digamma-": {one: Math.Digamma, bound: 12, unit: ulpOfOne},
		"tgamma": {one: Math.Gamma, bound: 10, unit: ulpByLog}, "pow": {two: Math.Pow, bound: 3, unit: ulpByLog},
		"hypot": {two: Math.Hypot, bound: 2}, "atan2": {two: Math.Atan2, bound: 2},
		"log_sum_exp": {two: Math.LogSumExp, bound: 2, unit: ulpOfOne}, "log_diff_exp": {two: Math.LogDiffExp, bound: 2, unit: ulpOfOne},
		"lbeta": {two: Math.LogBeta, bound: 40, unit: ulpOfOne}, "lchoose": {two: Math.LogChoose, bound: 10, unit: ulpOfOne},
	}
}

func (f function) build(m Math, operand func(i int) ir.Value) ir.Value {
	if f.one != nil {
		return f.one(m, operand(0))
	}
	return f.two(m, operand(0), operand(1))
}

// compile gives f and its gradient, of operands that are parameters.
func (f function) compile() func(x ...float64) []float64 {
	m := Math{ir.NewBuilder()}
	value := f.build(m, func(int) ir.Value { return m.Parameter() })
	program := m.Schedule(append([]ir.Value{value}, m.Gradient(value)...), ir.Variant{})
	return func(x ...float64) []float64 {
		results, _ := program.Run(x)
		return results
	}
}

// fold gives f of operands that are data.
func (f function) fold(x ...float64) float64 {
	m := Math{ir.NewBuilder()}
	value, _ := m.Constant(f.build(m, func(i int) ir.Value { return m.Data(x[i]) }))
	return value
}

type reference struct {
	x         []float64
	high, low float64
}

func references(t *testing.T) map[string][]reference {
	text, err := os.ReadFile(*referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]reference{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		x := make([]float64, len(fields)-1)
		for i := range x {
			if x[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
				t.Fatal(err)
			}
		}
		n := len(x) - 2
		all[fields[0]] = append(all[fields[0]], reference{x[:n], x[n], x[n+1]})
	}
	return all
}

func TestErrors(t *testing.T) {
	all, defined := references(t), functions()
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		f, worst := defined[name], 0.0
		run := f.compile()
		for _, r := range all[name] {
			unit := ulp(r.high)
			if f.unit != nil {
				unit = f.unit(r.x, r.high)
			}
			worst = max(worst, math.Abs(run(r.x...)[0]-r.high-r.low)/unit)
		}
		if t.Logf("%s: %.2f on %d points", name, worst, len(all[name])); !(worst <= f.bound) || len(all[name]) == 0 {
			t.Errorf("%s errs by %g, and may by %g", name, worst, f.bound)
		}
	}
}

func TestDerivatives(t *testing.T) {
	for name, f := range functions() {
		run, compared := f.compile(), 0
		for _, x := range [][]float64{{0.3, 0.1}, {0.9, -2}, {-0.4, 3}, {1.7, 1.1}, {-2.6, -3}, {9.25, 7.5}, {0, 2}} {
			results := run(x...)
			for i, got := range results[1:] {
				const step = 1e-6
				above, below := slices.Clone(x), slices.Clone(x)
				above[i], below[i] = x[i]+step, x[i]-step
				want := (run(above...)[0] - run(below...)[0]) / (2 * step)
				if math.IsNaN(want+results[0]) || math.Abs(want)+math.Abs(results[0]) > 1e6 || x[0] == 0 && name == "cbrt" {
					continue
				}
				if compared++; !(math.Abs(got-want) <= 1e-6*max(1, math.Abs(want))) {
					t.Errorf("%s%v: derivative %d is %g, want %g", name, x, i, got, want)
				}
			}
		}
		if compared < 2 {
			t.Errorf("%s was compared at %d points", name, compared)
		}
	}
}

func TestSpecialValues(t *testing.T) {
	inf, nan, all := math.Inf(1), math.NaN(), functions()
	for name, cases := range map[string][][]float64{
		"expm1": {{0, 0}, {inf, inf}, {-inf, -1}}, "cbrt": {{0, 0}, {-27, -3}, {-inf, -inf}},
		"log2": {{0, -inf}, {-1, nan}}, "sin": {{0, 0}, {inf, nan}, {2e9, nan}}, "cos": {{0, 1}},
		"atan": {{0, 0}, {inf, math.Pi / 2}}, "asin": {{1, math.Pi / 2}, {2, nan}}, "acos": {{1, 0}, {-1, math.Pi}, {-2, nan}},
		"sinh": {{0, 0}, {-inf, -inf}}, "cosh": {{0, 1}, {-inf, inf}}, "tanh": {{0, 0}, {-inf, -1}},
		"asinh": {{-inf, -inf}}, "acosh": {{1, 0}, {0.5, nan}, {inf, inf}}, "atanh": {{1, inf}, {2, nan}},
		"logit": {{0, -inf}, {1, inf}, {0.5, 0}, {2, nan}}, "inv_logit": {{-inf, 0}, {inf, 1}, {0, 0.5}},
		"log1p_exp": {{-inf, 0}, {inf, inf}}, "log1m_exp": {{0, -inf}, {-inf, 0}, {1, nan}},
		"erf": {{0, 0}, {inf, 1}, {-inf, -1}}, "erfc": {{0, 1}, {inf, 0}, {-inf, 2}},
		"Phi": {{0, 0.5}, {-inf, 0}, {inf, 1}}, "log_Phi": {{-inf, -inf}, {inf, 0}},
		"lgamma": {{1, 0}, {2, 0}, {0, inf}, {-3, inf}, {inf, inf}}, "digamma": {{0, nan}, {-2, nan}, {inf, inf}},
		"tgamma": {{1, 1}, {11, 3628800}, {-1, nan}, {200, inf}},
		"pow":    {{0, 0, 1}, {0, 1.5, 0}, {0, -1.5, inf}, {1, inf, 1}, {-1, 3, -1}, {-1, 4, 1}, {-2, 1.5, nan}, {inf, 0, 1}, {0.5, inf, 0}},
		"hypot":  {{0, 0, 0}, {3, -4, 5}, {inf, inf, inf}}, "atan2": {{0, 0, 0}, {0, -1, math.Pi}, {-1, 0, -math.Pi / 2}},
		"log_sum_exp":  {{-inf, -inf, -inf}, {-inf, 2, 2}, {inf, inf, inf}, {1, nan, nan}},
		"log_diff_exp": {{1, 1, -inf}, {-inf, -inf, -inf}, {2, -inf, 2}, {1, 2, nan}},
		"lchoose":      {{5, 0, 0}, {5, 5, 0}, {0, 0, 0}, {5, 6, -inf}, {5, 7, nan}}, "lbeta": {{1, 1, 0}, {0, 1, inf}, {-1, 1, nan}},
	} {
		run := all[name].compile()
		for _, c := range cases {
			x, want := c[:len(c)-1], c[len(c)-1]
			for _, got := range []float64{run(x...)[0], all[name].fold(x...)} {
				if got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Errorf("%s%v = %v, want %v", name, x, got, want)
				}
			}
		}
	}
	for name, f := range all {
		if got := f.compile()(nan, 0.25)[0]; !math.IsNaN(got) {
			t.Errorf("%s of NaN is %v", name, got)
		}
	}
}

func TestPowersOfDataAreExact(t *testing.T) {
	all := functions()
	for k := -22; k <= 22; k++ {
		power := all["pow"].fold(10, float64(k))
		if want := math.Pow10(k); power != want || all["log10"].fold(power) != float64(k) || all["log2"].fold(math.Ldexp(1, 40*k)) != float64(40*k) {
			t.Errorf("10^%d is %v, and its logarithm %v", k, power, all["log10"].fold(power))
		}
	}
}
