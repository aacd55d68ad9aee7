package vulkan

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
)

var samples = flag.Int("samples", 20_000, "how many cases of each kind to try on the device")

// holds runs the checks on the device, and compares each result with its definition.
func (r rig) holds(fused bool, checks []check, cases [][3]float64) {
	r.Helper()
	cases = append(cases, make([][3]float64, lanes-len(cases)%lanes)...)
	for cases := range slices.Chunk(cases, 4096*lanes) {
		results, err := try(r.Context(), r.device, fused, checks, cases)
		if err != nil {
			r.Fatal(err)
		}
		for i, x := range cases {
			for k, c := range checks {
				got, want := results[i*len(checks)+k], c.op.Apply(x[0], x[1], x[2], c.narrow)
				if !irtest.Same(got, want) && !(r.flushes && slices.ContainsFunc(append(x[:c.op.Arity()], want), isTiny)) {
					r.Fatalf("%s of %x (narrow: %v) is %x, want %x", c.op, x[:c.op.Arity()], c.narrow, got, want)
				}
			}
		}
	}
}

func awkwardTriples() (cases [][3]float64) {
	awkward := append(irtest.Awkward(), -5e-324, -math.MaxFloat64, smallestNormal, 0x1p-537, -0x1.8p-538, 0x1p512, 2)
	for _, x := range awkward {
		for _, y := range awkward {
			for _, z := range awkward {
				cases = append(cases, [3]float64{x, y, z})
			}
		}
	}
	return cases
}

func TestEveryOperationKeepsEveryBit(t *testing.T) {
	r, random, cases := newRig(t), rand.New(rand.NewPCG(1, 1)), awkwardTriples()
	var all []check
	for op := range ir.FNMA + 1 {
		all = append(all, check{op: op}, check{op: op, narrow: true})
	}
	for range *samples {
		anything := math.Float64frombits(random.Uint64())
		cases = append(cases, [3]float64{anything, random.NormFloat64(), random.NormFloat64()}, [3]float64{random.NormFloat64(), anything, 1},
			[3]float64{1500*random.Float64() - 750, random.NormFloat64(), anything})
	}
	r.holds(r.fused, all, cases)
}

// sparse has few bits set or few clear, so that products and sums often end in ties.
func sparse(random *rand.Rand, exponent int) float64 {
	var fraction uint64
	for range random.IntN(5) {
		fraction ^= 1<<random.IntN(53) - random.Uint64N(2)
	}
	if random.IntN(4) == 0 {
		fraction = random.Uint64()
	}
	return math.Ldexp(math.Float64frombits(random.Uint64()<<63|exponentBias<<52|fraction&(1<<52-1)), exponent)
}

func TestEmulatedFMARoundsOnce(t *testing.T) {
	r, random, cases := newRig(t), rand.New(rand.NewPCG(2, 2)), awkwardTriples()
	for range *samples {
		// The product is near 1, near underflow, near overflow, or anywhere.
		for _, e := range []int{0, -1020 - random.IntN(120), 1020 + random.IntN(6), random.IntN(4200) - 2150} {
			ex := e/2 + random.IntN(1100) - 550
			x, y := sparse(random, ex), sparse(random, e-ex)
			cases = append(cases, [3]float64{x, y, sparse(random, e+random.IntN(240)-120)}, [3]float64{x, y, sparse(random, random.IntN(2100)-1075)},
				[3]float64{x, y, math.Float64frombits(math.Float64bits(-x*y) + random.Uint64N(5) - 2)})
		}
	}
	r.holds(false, []check{{op: ir.FMA}}, cases)
}

// Drivers rewrite operations whose operands they can see.
func TestConstantsAreNotSimplifiedAway(t *testing.T) {
	r, b := newRig(t), ir.NewBuilder()
	x, results := b.Parameter(), []ir.Value{b.Literal(7)}
	for _, value := range []float64{0, math.Copysign(0, -1), 1, -1, 2, 3, math.Inf(1), math.NaN()} {
		c := b.Data(value)
		for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Less, ir.LessEqual} {
			results = append(results, b.Apply(op, x, c), b.Apply(op, c, x))
		}
		results = append(results, b.Sub(b.Add(x, c), c), b.Select(b.Apply(ir.Less, x, c), x, c), b.Mul(b.Apply(ir.Less, c, x), x))
	}
	results = append(results, b.Sub(x, x), b.Div(x, x), b.Apply(ir.Equal, x, x), b.Add(b.Neg(x), x), b.Mul(b.Apply(ir.Sqrt, x), b.Apply(ir.Sqrt, x)))
	for b.Parameters() < len(results)-1 {
		b.Parameter() // the results pose as a gradient
	}
	program := b.Schedule(results, ir.Variant{})
	backend := r.open(program)
	for _, value := range append(irtest.Awkward(), 0.1, 5) {
		r.agree("constants", backend, program, evaluation(slices.Repeat([]float64{value}, b.Parameters())))
	}
}

func TestTheProbeNamesWhatIsWrong(t *testing.T) {
	flush := func(x float64) float64 {
		if math.Abs(x) < smallestNormal {
			return math.Copysign(0, x)
		}
		return x
	}
	exact := func(c check, x [3]float64) float64 { return c.op.Apply(x[0], x[1], x[2], c.narrow) }
	with := func(op ir.Op, f func(x [3]float64) float64) func(check, [3]float64) float64 {
		return func(c check, x [3]float64) float64 {
			if c.op == op {
				return f(x)
			}
			return exact(c, x)
		}
	}
	for _, device := range []struct {
		compute   func(check, [3]float64) float64
		deviation string
		fused     bool
	}{
		{exact, "", true},
		{with(ir.FMA, func(x [3]float64) float64 { return float64(x[0]*x[1]) + x[2] }), "", false},
		{with(ir.Div, func(x [3]float64) float64 { return x[0] * (1 / x[1]) }), "its division is not IEEE 754's (", true},
		{with(ir.Sqrt, func(x [3]float64) float64 { return 1 / (1 / math.Sqrt(x[0])) }), "its square root is not", true},
		{with(ir.Mul, func(x [3]float64) float64 { return float64(x[0]*x[1]) + 0 }), "its multiplication is not IEEE 754's (0 from 0 and -0, not -0)", true},
		{func(c check, x [3]float64) float64 {
			return flush(exact(c, [3]float64{flush(x[0]), flush(x[1]), flush(x[2])}))
		}, "it flushes subnormal numbers to zero", true},
	} {
		var results []float64
		for _, x := range probeCases() {
			for _, c := range checks() {
				results = append(results, device.compute(c, x))
			}
		}
		found := judge(checks(), probeCases(), results)
		got := found.deviation()
		if !strings.HasPrefix(got, device.deviation) || (got == "") != (device.deviation == "") || strings.Contains(got, ";") || found.fused != device.fused {
			t.Errorf("got %q and fused %v, want %q and %v", got, found.fused, device.deviation, device.fused)
		}
	}
}
