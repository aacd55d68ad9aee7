package elementary

import (
	"encoding/binary"
	"flag"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/elementary/recipe"
)

var samples = flag.Int("samples", 1000, "how many arguments of each kind to try")

type function struct {
	name      string
	compiled  func(float64) float64
	steps     func(recipe.Arithmetic[float64, bool], float64) float64
	exact     func(*big.Float) *big.Float
	arguments []func(*rand.Rand) float64
	digest    uint64
}

func between(from, to float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return from + float64((to-from)*r.Float64()) }
}

// binades picks evenly among the bit patterns from one value to another of its sign.
func binades(from, to float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 {
		return math.Float64frombits(math.Float64bits(from) + r.Uint64N(math.Float64bits(to)-math.Float64bits(from)))
	}
}

// The narrow ranges are where the reduced argument is largest, or the result leaves the normal range.
func functions() []function {
	type kinds = []func(*rand.Rand) float64
	return []function{
		{"exp", Exp, recipe.Exp[float64, bool], exactExp, kinds{
			between(-746, 709.78), between(-3, 3), between(0.33, 0.36), between(-0.36, -0.33), between(-710, -708),
			between(709.4, 709.78), binades(0x1p-60, 1), binades(-0x1p-60, -1),
		}, 0x17444d435a581d6f},
		{"log", Log, recipe.Log[float64, bool], exactLog, kinds{
			binades(5e-324, math.MaxFloat64), binades(5e-324, 0x1p-1021), between(0.25, 4), between(0.69, 0.72), between(1.39, 1.43),
			between(0.77, 0.8), between(1.26, 1.29), between(1-1e-9, 1+1e-9),
		}, 0x692aa658ec222ec2},
		{"log1p", Log1p, recipe.Log1p[float64, bool], exactLog1p, kinds{
			binades(5e-324, math.MaxFloat64), binades(-5e-324, -1), binades(0x1p-60, 0x1p60), binades(-0x1p-60, -1), between(-1, 3),
			between(-0.31, -0.28), between(0.39, 0.43), between(-1+1e-16, -1+1e-12),
		}, 0x9e9a0a71e816bec4},
	}
}

func (f function) each(count int, visit func(x float64)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, argument := range f.arguments {
		for range count {
			visit(argument(random))
		}
	}
}

func TestErrorsAreBelowOneULP(t *testing.T) {
	for _, f := range functions() {
		worst, at := 0.0, 0.0
		f.each(*samples, func(x float64) {
			if e := ulps(f.compiled(x), f.exact(number(x))); e > worst {
				worst, at = e, x
			}
		})
		t.Logf("%s: %.3f ULP at %v", f.name, worst, at)
		if worst >= 1 || worst < 0.5 {
			t.Errorf("%s: the worst error should be from 0.5 to 1 ULP", f.name)
		}
	}
}

func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func TestSpecialValues(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	cases := map[string][][2]float64{
		"exp": {
			{nan, nan}, {inf, inf}, {-inf, 0}, {0, 1}, {minusZero, 1}, {5e-324, 1}, {1, math.E}, {1e300, inf}, {-1e300, 0},
			{709.782712893384, 1.7976931348622732e308}, {709.7827128933841, inf}, {-745.1332191019411, 5e-324}, {-745.1332191019412, 0},
		},
		"log": {
			{nan, nan}, {inf, inf}, {-inf, nan}, {0, -inf}, {minusZero, -inf}, {-5e-324, nan}, {-1, nan}, {1, 0}, {2, math.Ln2},
			{5e-324, -1074 * math.Ln2}, {math.MaxFloat64, 1024 * math.Ln2},
		},
		"log1p": {
			{nan, nan}, {inf, inf}, {-inf, nan}, {0, 0}, {minusZero, minusZero}, {-1, -inf}, {-1 - 0x1p-52, nan}, {1, math.Ln2},
			{5e-324, 5e-324}, {-5e-324, -5e-324}, {-1 + 0x1p-53, -53 * math.Ln2}, {math.MaxFloat64, 1024 * math.Ln2},
		},
	}
	for _, f := range functions() {
		for _, c := range cases[f.name] {
			if got := f.compiled(c[0]); !same(got, c[1]) || !same(f.steps(words{}, c[0]), c[1]) {
				t.Errorf("%s(%v) = %v, want %v", f.name, c[0], got, c[1])
			}
		}
	}
}

func TestFunctionsFollowTheirRecipesOnEveryMachine(t *testing.T) {
	for _, f := range functions() {
		digest := fnv.New64a()
		f.each(1000, func(x float64) {
			if got, want := f.compiled(x), f.steps(words{}, x); !same(got, want) {
				t.Fatalf("%s(%v) = %v, but its recipe gives %v: run go generate", f.name, x, got, want)
			}
			digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(f.compiled(x))))
		})
		if digest.Sum64() != f.digest {
			t.Errorf("%s has the digest %#x, want %#x", f.name, digest.Sum64(), f.digest)
		}
	}
}

// words follows recipe.Arithmetic to the letter, with 32-bit integers as a shader has.
type words struct{}

func (words) Const(x float64) float64                { return x }
func (words) Add(x, y float64) float64               { return x + y }
func (words) Sub(x, y float64) float64               { return x - y }
func (words) Mul(x, y float64) float64               { return float64(x * y) }
func (words) Div(x, y float64) float64               { return x / y }
func (words) Less(x, y float64) bool                 { return x < y }
func (words) Equal(x, y float64) bool                { return x == y }
func (words) Select(c bool, yes, no float64) float64 { return choose(c, yes, no) }
func (words) Min(x, y float64) float64               { return choose(x < y, x, y) }
func (words) Max(x, y float64) float64               { return choose(y < x, x, y) }

func (words) PowerOfTwo(x float64) float64 { return join(uint32(math.Float64bits(x))<<20, 0) }

func (words) Split(x float64) (m, k float64) {
	high := int32(math.Float64bits(x) >> 32)
	exponent := (high - recipe.SplitAt) >> 20
	return join(uint32(high-exponent<<20), uint32(math.Float64bits(x))), float64(exponent)
}

func join(high, low uint32) float64 { return math.Float64frombits(uint64(high)<<32 | uint64(low)) }

// Each call waits for the one before, as in a scan.
func BenchmarkLatency(b *testing.B) {
	for _, f := range functions() {
		b.Run(f.name, func(b *testing.B) {
			x := 0.5
			for b.Loop() {
				x = 0.5 + f.compiled(x)/8
			}
		})
	}
}
