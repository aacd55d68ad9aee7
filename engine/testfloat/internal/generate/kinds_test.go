package generate_test

import (
	"math/big"
	"slices"

	"github.com/ulpscope/ulpscope/engine/ieee"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Vectors are judged here by their exact results, worked out with big.Float,
// and by what a faulty unit would give for them.

// sample is a vector with its exact result, if that is finite and not zero.
type sample struct {
	vector.Vector
	exact  *big.Float
	places *big.Int // whole last places in its magnitude
	beyond float64  // what is left over, less a half: 0 is a tie
}

func wide() *big.Float { return new(big.Float).SetPrec(600) }

func valueOf(t sf.Type, x sf.Bits) *big.Float {
	negative, sig, exp := t.Value(x)
	v := wide().SetUint64(sig.Hi)
	v.SetMantExp(v, 64).Add(v, wide().SetUint64(sig.Lo)).SetMantExp(v, exp)
	if negative {
		v.Neg(v)
	}
	return v
}

func exactResult(f sf.Function, x [3]sf.Bits) *big.Float {
	for _, operand := range x[:f.Arity()] {
		if class := f.Operand.Class(operand); class != ieee.Normal && class != ieee.Subnormal {
			return wide()
		}
	}
	a, b, c := valueOf(f.Operand, x[0]), valueOf(f.Operand, x[1]), valueOf(f.Operand, x[2])
	switch f.Op {
	case sf.Add:
		return a.Add(a, b)
	case sf.Sub:
		return a.Sub(a, b)
	case sf.Mul, sf.MulAdd:
		return a.Add(a.Mul(a, b), c)
	case sf.Div, sf.Rem: // what a remainder rounds is its quotient
		return a.Quo(a, b)
	case sf.Sqrt:
		if a.Sign() < 0 {
			return wide()
		}
		return a.Sqrt(a)
	}
	return a
}

func toInteger(f sf.Function) bool {
	return f.Result.IsInteger() || f.Op == sf.RoundToInt || f.Op == sf.Rem
}

func precisionOf(spec vector.Spec) int {
	if spec.Function.UsesPrecision() {
		return spec.Mode.Precision.Bits()
	}
	return spec.Function.Result.Precision()
}

func sampleOf(spec vector.Spec, v vector.Vector) sample {
	f, s := spec.Function, sample{Vector: v, beyond: -0.5}
	exact := exactResult(f, v.Operands)
	if exact.Sign() == 0 || f.Op.IsComparison() {
		return s
	}
	scaled := wide().Abs(exact)
	if !toInteger(f) {
		scaled.SetMantExp(scaled, precisionOf(spec)-max(exact.MantExp(nil), 2-f.Result.Bias()))
	}
	s.exact = exact
	s.places, _ = scaled.Int(nil)
	s.beyond, _ = scaled.Sub(scaled, wide().SetInt(s.places)).Sub(scaled, big.NewFloat(0.5)).Float64()
	return s
}

// kind is a sort of vector, and whether arithmetic allows a spec to have any.
type kind struct {
	name   string
	exists bool
	is     func(sample) bool
}

func kindsOf(spec vector.Spec) []kind {
	return slices.Concat(roundingKinds(spec), rangeKinds(spec), operandKinds(spec), faultKinds(spec))
}

func roundingKinds(spec vector.Spec) []kind {
	f, p := spec.Function, precisionOf(spec)
	rounds := f.UsesRounding() || f.Op == sf.Rem
	// A quotient of full precision is a tie only if it is subnormal, and a root never.
	ties := rounds && (f.Op != sf.Sqrt || 2*(p+1) <= f.Operand.Precision())
	normalTies := ties && (f.Op != sf.Div || p < f.Operand.Precision())
	tie := func(parity uint) func(sample) bool {
		return func(s sample) bool {
			return s.beyond == 0 && s.places.Bit(0) == parity && s.Flags&(sf.Underflow|sf.Overflow|sf.Invalid) == 0
		}
	}
	near := 1.0 / 16
	if f.Operand.Width() > 16 && f.Result != sf.F16 {
		near = 1.0 / 128
	}
	return []kind{
		{"tie", ties, func(s sample) bool { return s.beyond == 0 }},
		{"tie above an even number", normalTies, tie(0)},
		{"tie above an odd number", normalTies, tie(1)},
		{"result just below a tie", rounds, func(s sample) bool { return -near <= s.beyond && s.beyond < 0 }},
		{"result just above a tie", rounds, func(s sample) bool { return 0 < s.beyond && s.beyond <= near }},
		{"exact result", rounds, func(s sample) bool { return s.exact != nil && s.beyond == -0.5 }},
	}
}

func rangeKinds(spec vector.Spec) []kind {
	f, r := spec.Function, spec.Mode.Rounding
	in, out := f.Operand, f.Result
	arithmetic := sf.Add <= f.Op && f.Op <= sf.Div
	narrowing := f.Op == sf.Convert && in.IsFloat() && out.IsFloat() && f.UsesRounding()
	overflows := arithmetic || narrowing && in.Bias() > out.Bias() || in.IsInteger() && out == sf.F16
	underflows := f.UsesTininess(spec.Mode.Precision) || f.Op == sf.Div
	before := spec.Mode
	before.Tininess = sf.BeforeRounding
	return []kind{
		{"overflow", overflows, func(s sample) bool { return s.Flags&sf.Overflow != 0 && s.exact != nil }},
		{"result just short of overflow", overflows, func(s sample) bool {
			return s.exact != nil && s.exact.MantExp(nil) == out.Bias()+1 &&
				new(big.Int).Add(s.places, big.NewInt(2)).BitLen() > precisionOf(spec)
		}},
		{"number too large for the integer", out.IsInteger() && in.Bias() >= out.Width(), func(s sample) bool {
			return s.Flags == sf.Invalid && s.exact != nil && s.places.BitLen() <= out.Width()+1
		}},
		{"underflow", underflows, func(s sample) bool { return s.Flags&sf.Underflow != 0 }},
		{"subnormal tie", underflows, func(s sample) bool { return s.Flags&sf.Underflow != 0 && s.beyond == 0 }},
		{"subnormal result of normal operands", arithmetic || f.Op == sf.Rem || narrowing && in.Bias() > out.Bias(), func(s sample) bool {
			return out.Class(s.Result) == ieee.Subnormal && !hasOperand(f, s, ieee.Subnormal)
		}},
		// Neither of these two directions ever rounds up to a power of two.
		{"tininess witness", f.UsesTininess(spec.Mode.Precision) && r != sf.MinMag && r != sf.Odd, func(s sample) bool {
			return differs(f, before, s, s.Operands)
		}},
	}
}

func hasOperand(f sf.Function, s sample, class ieee.Class) bool {
	return slices.ContainsFunc(s.Operands[:f.Arity()], func(x sf.Bits) bool { return f.Operand.Class(x) == class })
}

func differs(f sf.Function, m sf.Mode, s sample, x [3]sf.Bits) bool {
	result, flags := f.Eval(m, x[0], x[1], x[2])
	return result != s.Result || flags != s.Flags
}

func operandKinds(spec vector.Spec) (kinds []kind) {
	f := spec.Function
	for class := ieee.Zero; class <= ieee.SignalingNaN; class++ {
		kinds = append(kinds, kind{class.String() + " operand", f.Operand.IsFloat() || class == ieee.Zero,
			func(s sample) bool { return hasOperand(f, s, class) }})
	}
	return append(kinds, kind{"division by zero", f.Op == sf.Div, func(s sample) bool { return s.Flags == sf.DivideByZero }})
}

// twiceRounded lists the functions for which rounding to so many bits first can change the result.
var twiceRounded = map[string]int{
	"f64_add": 64, "f64_sub": 64, "f64_mul": 64, "f64_div": 64, "f64_sqrt": 64,
	"extF80_add": 113, "extF80_sub": 113, "extF80_mul": 113, "extF80_div": 113, "extF80_sqrt": 113,
	"f16_mulAdd": 24, "f32_mulAdd": 53, "f64_mulAdd": 113,
	"f64_to_f16": 24, "extF80_to_f16": 53, "extF80_to_f32": 53, "f128_to_f16": 64, "f128_to_f32": 64, "f128_to_f64": 64,
	"i64_to_f32": 53, "ui64_to_f32": 53, "f64_to_i32": 24, "f128_to_i64": 64,
}

func faultKinds(spec vector.Spec) []kind {
	f, m := spec.Function, spec.Mode
	alone := func(op sf.Op, a, b sf.Bits) sf.Bits {
		result, _ := sf.Function{Op: op, Operand: f.Operand, Result: f.Operand}.Eval(m, a, b, sf.Bits{})
		return result
	}
	normal := func(s sample) bool { return s.exact != nil && f.Result.Class(s.Result) == ieee.Normal }
	wider := twiceRounded[f.String()]
	kinds := []kind{
		{"double-rounding witness", wider != 0 && m == sf.Mode{}, func(s sample) bool {
			if s.exact == nil || s.beyond == 0 || (s.beyond > 0) != (s.places.Bit(0) == 0) {
				return false
			}
			// The first rounding must land on the tie, which then goes the other way.
			return int(new(big.Float).SetPrec(uint(wider)).Set(s.exact).MinPrec()) == s.places.BitLen()+1
		}},
		{"unfused witness", f.Op == sf.MulAdd, func(s sample) bool {
			return normal(s) && alone(sf.Add, alone(sf.Mul, s.Operands[0], s.Operands[1]), s.Operands[2]) != s.Result
		}},
		{"reciprocal witness", f.Op == sf.Div, func(s sample) bool {
			unit := f.Operand.FromFields(false, f.Operand.Bias(), sf.Bits{})
			return normal(s) && alone(sf.Mul, s.Operands[0], alone(sf.Div, unit, s.Operands[1])) != s.Result
		}},
		{"denormals-are-zero witness", f.Operand.IsFloat() && (f.Op != sf.Convert || f.Result.IsFloat()) && f.Op != sf.RoundToInt, func(s sample) bool {
			x := s.Operands
			for i := range x {
				if f.Operand.Class(x[i]) == ieee.Subnormal {
					x[i] = f.Operand.Zero(f.Operand.Negative(x[i]))
				}
			}
			return differs(f, m, s, x)
		}},
	}
	for _, r := range sf.Roundings() {
		other := m
		other.Rounding = r
		// Roots are positive and not ties; unsigned operands are positive.
		truncate := func(r sf.Rounding) bool { return r == sf.Min || r == sf.MinMag }
		same := truncate(r) && truncate(m.Rounding) && (f.Op == sf.Sqrt || !f.Operand.IsSigned()) ||
			f.Op == sf.Sqrt && m.Precision != sf.Precision32 && max(r, m.Rounding) == sf.NearMaxMag
		kinds = append(kinds, kind{"witness against rounding " + r.String(), f.UsesRounding() && r != m.Rounding && !same,
			func(s sample) bool { return differs(f, other, s, s.Operands) }})
	}
	for _, c := range []sf.Convention{sf.ARM, sf.RISCV} {
		other := m
		other.Convention = c
		same := c == sf.ARM && f.Operand != sf.ExtF80 && f.Op == sf.RoundToInt || c == sf.ARM && f.Op == sf.Convert && f.Result.IsFloat()
		kinds = append(kinds, kind{"witness against " + c.String(), f.UsesConvention() && !same,
			func(s sample) bool { return differs(f, other, s, s.Operands) }})
	}
	return kinds
}
