package vulkan

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

// check is an operation that Vulkan lets a device get wrong.
type check struct {
	name   string
	op     ir.Op
	narrow bool
}

func checks() []check {
	return []check{
		{"addition", ir.Add, false}, {"multiplication", ir.Mul, false}, {"division", ir.Div, false},
		{"square root", ir.Sqrt, false}, {"floor", ir.Floor, false}, {"comparison", ir.Less, false},
		{"conversion to float32", ir.Abs, true}, {"fma", ir.FMA, false},
	}
}

// behaviour is what the probe found.
type behaviour struct {
	// fused says that the device's fma can be used.
	fused bool
	// flushes says that subnormals are not kept. Faults lists all else that is wrong.
	flushes bool
	faults  []string
}

// deviation says why results may differ from the program's definition, if they may.
func (b behaviour) deviation() string {
	if b.flushes {
		return strings.Join(append([]string{"it flushes subnormal numbers to zero"}, b.faults...), "; ")
	}
	return strings.Join(b.faults, "; ")
}

// probeCases has special values in every pair, and operands that are hard to round.
func probeCases() [][3]float64 {
	special := []float64{
		0, math.Copysign(0, -1), 1, -3, 0.5, 0x1p-1074, -0x1.8p-1030, smallestNormal, 0x1.4p-600, 0x1.4p-460, 0x1.8p-140,
		1 + 0x1p-24, 1 + 0x3p-24, 0x1p128, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
	}
	var cases [][3]float64
	for i, x := range special {
		for j, y := range special {
			cases = append(cases, [3]float64{x, y, special[(i+j)%len(special)]})
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for len(cases) < 64*lanes {
		x, y := math.Ldexp(1+random.Float64(), random.IntN(80)-40), math.Ldexp(1+random.Float64(), random.IntN(80)-40)
		halfULP := (math.Nextafter(x, math.Inf(1)) - x) / 2
		// Quotients and roots that lie close to halfway between two floats.
		cases = append(cases, [3]float64{x, -y, x * y}, [3]float64{math.FMA(x, y, halfULP*y), y, x}, [3]float64{math.FMA(x, x, 2*halfULP*x), y, -x})
	}
	return cases[:64*lanes]
}

// probe tries the device's arithmetic. Conversions count only for a program that narrows.
func probe(ctx context.Context, device *vk.Device, narrows bool) (behaviour, error) {
	wanted := slices.DeleteFunc(checks(), func(c check) bool { return c.narrow && !narrows })
	cases := probeCases()
	results, err := try(ctx, device, true, wanted, cases)
	if err != nil {
		return behaviour{}, err
	}
	return judge(wanted, cases, results), nil
}

// try runs each check on each case, of which there are whole workgroups. A case's results are adjacent.
func try(ctx context.Context, device *vk.Device, fused bool, checks []check, cases [][3]float64) ([]float64, error) {
	in, err := device.NewBuffer(3*len(cases) + 1)
	if err != nil {
		return nil, err
	}
	out, err := device.NewBuffer(len(checks) * len(cases))
	if err != nil {
		return nil, err
	}
	for i := range cases {
		copy(view[float64](in.Words)[1+3*i:], cases[i][:])
	}
	pipeline, err := device.NewPipeline(trialShader(newArithmetic(device.Info, fused), checks), in, out)
	if err != nil {
		return nil, err
	}
	if err := pipeline.Run(ctx, len(cases)/lanes); err != nil {
		return nil, err
	}
	return view[float64](out.Words), nil
}

// trialShader reads a zero and then the cases from its first buffer.
func trialShader(a arithmetic, checks []check) []uint32 {
	in, out, i := a.Buffer(a.double), a.Buffer(a.double), a.Invocation()
	a.zero = a.Load(in, a.integer(0))
	var x [3]spirv.Value
	for k := range x {
		x[k] = a.Load(in, a.plus(a.times(i, len(x)), a.integer(1+k)))
	}
	for k, c := range checks {
		a.Store(out, a.plus(a.times(i, len(checks)), a.integer(k)), a.operate(c.op, c.narrow, x[:c.op.Arity()]...))
	}
	return a.Words()
}

func judge(checks []check, cases [][3]float64, results []float64) (b behaviour) {
	for k, c := range checks {
		switch flushes, fault := c.judge(cases, func(i int) float64 { return results[i*len(checks)+k] }); {
		case c.op == ir.FMA:
			// It is checked last. Where all else flushes, so would its emulation.
			b.fused = fault == "" && (b.flushes || !flushes)
		case fault != "":
			b.faults = append(b.faults, fault)
		case flushes:
			b.flushes = true
		}
	}
	return b
}

// judge describes the first wrong result that flushing doesn't explain, or else says whether there was any.
func (c check) judge(cases [][3]float64, result func(i int) float64) (flushes bool, fault string) {
	for i, x := range cases {
		switch got, want := result(i), c.op.Apply(x[0], x[1], x[2], c.narrow); {
		case math.Float64bits(got) == math.Float64bits(want), math.IsNaN(got) && math.IsNaN(want):
		case c.explainedByFlushing(x, got):
			flushes = true
		default:
			operands := fmt.Sprint(x[0])
			if c.op.Arity() > 1 {
				operands += fmt.Sprint(" and ", x[1])
			}
			return false, fmt.Sprintf("its %s is not IEEE 754's (%v from %s, not %v)", c.name, got, operands, want)
		}
	}
	return flushes, ""
}

// explainedByFlushing reports whether got is the result with subnormal operands, or a subnormal result, taken as zero.
func (c check) explainedByFlushing(x [3]float64, got float64) bool {
	least := smallestNormal
	if c.narrow {
		least = 0x1p-126
	}
	flush := func(x float64) float64 {
		if math.Abs(x) < least {
			return math.Copysign(0, x)
		}
		return x
	}
	exact := c.op.Apply(x[0], x[1], x[2], c.narrow)
	flushed := c.op.Apply(flush(x[0]), flush(x[1]), flush(x[2]), c.narrow)
	if got == 0 && exact != 0 && math.Abs(exact) <= least {
		return true
	}
	hasSubnormal := slices.ContainsFunc(x[:c.op.Arity()], func(x float64) bool { return x != 0 && flush(x) == 0 })
	return hasSubnormal && (got == flushed || got == flush(flushed) || math.IsNaN(got) && math.IsNaN(flushed))
}
