package testfloat_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/ieee"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// The faulty units here are built another way than the models are, and share no code with them.

func recompute(spec vector.Spec, v *vector.Vector) {
	v.Result, v.Flags = spec.Function.Eval(spec.Mode, v.Operands[0], v.Operands[1], v.Operands[2])
}

func inMode(change func(*sf.Mode), next unit) unit {
	return func(spec vector.Spec, v *vector.Vector) {
		change(&spec.Mode)
		recompute(spec, v)
		next(spec, v)
	}
}

func withFlags(keep, add sf.Flags, first unit) unit {
	return func(spec vector.Spec, v *vector.Vector) {
		first(spec, v)
		v.Flags = v.Flags&keep | add
	}
}

// armFlush uses that a value is below the least normal number exactly if truncating it leaves it so.
func armFlush(spec vector.Spec, v *vector.Vector) {
	t, cut := spec.Function.Result, *v
	spec.Mode.Rounding = sf.MinMag
	recompute(spec, &cut)
	if class := t.Class(cut.Result); class == ieee.Subnormal || class == ieee.Zero && cut.Flags&sf.Inexact != 0 {
		v.Result, v.Flags = t.Zero(t.Negative(cut.Result)), sf.Underflow
	}
}

func sseFlush(spec vector.Spec, v *vector.Vector) {
	if t := spec.Function.Result; v.Flags&sf.Underflow != 0 || t.Class(v.Result) == ieee.Subnormal {
		v.Result, v.Flags = t.Zero(t.Negative(v.Result)), sf.Underflow|sf.Inexact
	}
}

func flushAfterwards(spec vector.Spec, v *vector.Vector) {
	if t := spec.Function.Result; t.Class(v.Result) == ieee.Subnormal {
		v.Result = t.Zero(t.Negative(v.Result))
	}
}

func denormalsZero(next unit) unit {
	return func(spec vector.Spec, v *vector.Vector) {
		t, read := spec.Function.Operand, *v
		for i, x := range v.Operands {
			if negative, exponent, _ := t.Fields(x); exponent == 0 {
				read.Operands[i] = t.Zero(negative)
			}
		}
		recompute(spec, &read)
		next(spec, &read)
		v.Result, v.Flags = read.Result, read.Flags
	}
}

// unfused makes a mulAdd of two operations of another unit.
func unfused(each unit) unit {
	return func(spec vector.Spec, v *vector.Vector) {
		product := vector.Vector{Operands: [3]sf.Bits{v.Operands[0], v.Operands[1]}}
		spec.Function.Op = sf.Mul
		recompute(spec, &product)
		each(spec, &product)
		sum := vector.Vector{Operands: [3]sf.Bits{product.Result, v.Operands[2]}}
		spec.Function.Op = sf.Add
		recompute(spec, &sum)
		each(spec, &sum)
		v.Result, v.Flags = sum.Result, product.Flags|sum.Flags
	}
}

func hasOp(ops ...sf.Op) func(sf.Function) bool {
	return func(f sf.Function) bool { return slices.Contains(ops, f.Op) }
}

func underflows(f sf.Function) bool {
	return hasOp(sf.Mul, sf.Div, sf.MulAdd)(f) || f.Op == sf.Convert && f.Operand.IsFloat() && f.Result.IsFloat() && f.Result.Width() < f.Operand.Width()
}

func hasSubnormalResults(f sf.Function) bool {
	return underflows(f) || hasOp(sf.Add, sf.Sub, sf.Rem)(f)
}

func TestFaultyUnitsAreDiagnosed(t *testing.T) {
	truncate := func(m *sf.Mode) { m.Rounding = sf.MinMag }
	basic := hasOp(sf.Add, sf.Sub, sf.Mul, sf.Div, sf.MulAdd)
	for _, c := range []struct {
		cause, says string
		unit        unit
		applies     func(sf.Function) bool
	}{
		{"flush-to-zero", "SSE", sseFlush, hasSubnormalResults},
		{"flush-to-zero", "ARM", armFlush, hasSubnormalResults},
		{"flush-to-zero", "unflushed", flushAfterwards, hasSubnormalResults},
		{"denormals-are-zero", "", denormalsZero(correct), func(f sf.Function) bool { return f.Op > sf.RoundToInt }},
		{"denormals-are-zero+flush-to-zero", "ARM", denormalsZero(armFlush), basic},
		{"rounding-mode", "minMag", inMode(truncate, correct), sf.Function.UsesRounding},
		{"rounding-mode", "(odd)", inMode(func(m *sf.Mode) { m.Rounding = sf.Odd }, correct), sf.Function.UsesRounding},
		{"tininess", "before", inMode(func(m *sf.Mode) { m.Tininess = sf.BeforeRounding }, correct), func(f sf.Function) bool { return f.UsesTininess(0) }},
		{"precision", "64", inMode(func(m *sf.Mode) { m.Precision = sf.Precision64 }, correct), sf.Function.UsesPrecision},
		{"extra-flag", "--exact", inMode(func(m *sf.Mode) { m.Exact = true }, correct), sf.Function.UsesExact},
		{"extra-flag", "overflow", withFlags(sf.AllFlags, sf.Overflow, correct), func(sf.Function) bool { return true }},
		{"missing-flag", "invalid", withFlags(^sf.Invalid, 0, correct), func(f sf.Function) bool { return basic(f) || f.Result.IsInteger() }},
		{"missing-flag", "underflow", withFlags(^sf.Underflow, 0, correct), underflows},
		{"missing-flag", "any flag", withFlags(0, 0, correct), basic},
		{"missing-flag+rounding-mode", "inexact", withFlags(^sf.Inexact, 0, inMode(truncate, correct)), basic},
		{"flush-to-zero+rounding-mode", "minMag", inMode(truncate, sseFlush), basic},
		{"unfused", "both steps", unfused(correct), hasOp(sf.MulAdd)},
		{"flush-to-zero+unfused", "SSE", unfused(sseFlush), hasOp(sf.MulAdd)},
		{"denormals-are-zero+flush-to-zero+unfused", "ARM", unfused(denormalsZero(armFlush)), hasOp(sf.MulAdd)},
	} {
		var files []string
		for _, f := range sf.Functions() {
			if c.applies(f) {
				files = append(files, f.String()+".tv", answersOf(c.unit, vector.Spec{Function: f}, vector.Complete, 600))
			}
		}
		for _, file := range check(t, testfloat.Options{}, files...).Files {
			// Where no result is negative, rounding down is rounding toward zero.
			unsigned := c.says == "minMag" && (strings.HasPrefix(file.Function, "ui") || strings.HasSuffix(file.Function, "sqrt"))
			if file.Cause == nil || *file.Cause != c.cause || !strings.Contains(file.Model, c.says) || (len(file.Alternatives) > 0) != unsigned {
				t.Errorf("%s with %s (%s): got %q, or %q", file.Name, c.cause, c.says, file.Model, file.Alternatives)
			}
		}
	}
}

// These use the machine's own arithmetic, which gives no flags.
func TestNativeMistakesAreDiagnosed(t *testing.T) {
	one := math.Exp(0) // not a constant, so that multiplying by it quiets a NaN
	double := func(op func(a, b, c float64) float64) unit {
		return func(_ vector.Spec, v *vector.Vector) {
			x := func(i int) float64 { return math.Float64frombits(v.Operands[i].Lo) }
			v.Result.Lo = math.Float64bits(op(x(0), x(1), x(2)))
		}
	}
	single := func(op func(a, b, c float64) float64) unit {
		return func(_ vector.Spec, v *vector.Vector) {
			x := func(i int) float64 { return float64(math.Float32frombits(uint32(v.Operands[i].Lo))) }
			v.Result.Lo = uint64(math.Float32bits(float32(op(x(0), x(1), x(2)))))
		}
	}
	for _, c := range []struct {
		spec, cause string
		unit        unit
	}{
		{"f64_mulAdd", "unfused", double(func(a, b, c float64) float64 { return float64(a*b) + c })},
		{"f64_div", "reciprocal", double(func(a, b, _ float64) float64 { return a * (1 / b) })},
		{"f64_mul", "precision", double(func(a, b, _ float64) float64 { return float64(float32(a) * float32(b)) })},
		{"f64_add.rmin", "rounding-mode", double(func(a, b, _ float64) float64 { return a + b })},
		{"f64_roundToInt", "rounding-mode", double(func(a, _, _ float64) float64 { return math.Round(a * one) })},
		{"f32_mulAdd", "double-rounding", single(math.FMA)},
		{"f32_div", "none", single(func(a, b, _ float64) float64 { return a / b })},
		{"i64_to_f32", "double-rounding", func(_ vector.Spec, v *vector.Vector) {
			v.Result.Lo = uint64(math.Float32bits(float32(math.Float64frombits(math.Float64bits(float64(int64(v.Operands[0].Lo)))))))
		}},
	} {
		got := check(t, testfloat.Options{}, c.spec+".tv", answersOf(c.unit, specNamed(t, c.spec), vector.NoFlags, 2000))
		if got.cause() != c.cause || !strings.Contains(got.Headline, "Flags went unchecked") {
			t.Errorf("%s: got %s, want %s: %s", c.spec, got.cause(), c.cause, got.Headline)
		}
	}
}

func TestConventionIsDiagnosedOnlyWhenChecked(t *testing.T) {
	riscv := inMode(func(m *sf.Mode) { m.Convention = sf.RISCV }, correct)
	for _, name := range []string{"f32_add.tv", "f64_to_i32.tv"} {
		text := answersOf(riscv, specNamed(t, name), vector.Complete, 600)
		strict := testfloat.Options{CheckNaNs: true, CheckInvalidInts: true}
		lenient, blamed := check(t, testfloat.Options{}, name, text), check(t, strict, name, text)
		strict.Specialization = "riscv"
		if told := check(t, strict, name, text); lenient.Failed+told.Failed > 0 || blamed.cause() != "nan-convention" || !strings.Contains(blamed.Headline, "RISCV") {
			t.Errorf("%s: %s / %s / %s", name, lenient.Headline, blamed.Headline, told.Headline)
		}
	}
}

// A cause must explain the passing vectors too, wherever they are.
func TestOnePassingVectorRulesACauseOut(t *testing.T) {
	flushed := answersOf(sseFlush, specNamed(t, "f32_mul"), vector.Complete, 20_000)
	got := check(t, testfloat.Options{}, "f32_mul.tv", flushed+"00000001 3F800000 00000001 00\n")
	if file := got.Files[0]; got.cause() != testfloat.Unexplained || !strings.Contains(file.Nearest, "flushing") || file.Classes[0].Class != testfloat.Subnormal {
		t.Errorf("%s\nnearest: %s", got.Headline, file.Nearest)
	}
}

func TestIndistinguishableCausesAreAllNamed(t *testing.T) {
	// 1 + 2^-11 is a tie, which three modes round away from 1.
	got := check(t, testfloat.Options{}, "f16_add.tv", "3C00 1000 3C01 01\n")
	if file := got.Files[0]; got.cause() != "rounding-mode" || len(file.Alternatives) != 2 || !strings.Contains(got.Headline, "equally by 2 other") {
		t.Errorf("%s %q", got.Headline, file.Alternatives)
	}
}

func TestAPassSaysWhatItCouldNotReveal(t *testing.T) {
	hidden := check(t, testfloat.Options{}, "f16_mul.tv", "3C01 3C01 3C02 01\n").Files[0].Unrevealed
	for label, want := range map[string]bool{
		"flush-to-zero": true, "rounding mode minMag": true, "overflow never raised": true,
		"rounding mode max": false, "inexact never raised": false, "divide-by-zero never raised": false,
	} {
		if slices.Contains(hidden, label) != want {
			t.Errorf("%s: want listed = %t in %q", label, want, hidden)
		}
	}
}

func TestClasses(t *testing.T) {
	for _, c := range []struct {
		spec, line string
		want       testfloat.Class
	}{
		{"f16_add", "3C00 3C00 4000 01", testfloat.FlagsOnly},
		{"f16_add", "3C00 3C00 3FFF 00", testfloat.OneULP},
		{"f16_add", "3C00 3C00 4010 00", testfloat.FewULPs},
		{"f16_add", "3C00 3C00 4011 00", testfloat.WrongValue},
		{"f16_add", "3C00 3C00 C000 00", testfloat.WrongSign},
		{"f16_add", "3C00 3C00 7C00 00", testfloat.InfinityOrFinite},
		{"f16_add", "3C00 3C00 7E00 00", testfloat.NaNOrNumber},
		{"f16_add", "3C00 BC00 8000 00", testfloat.SignOfZero},
		{"f16_add", "0001 0001 0000 00", testfloat.Subnormal},
		{"f16_mul", "0400 3BFF 0000 03", testfloat.Subnormal},
		{"f16_add", "7C00 FC00 7C01 10", testfloat.NaNBits},
		{"f16_lt", "3C00 4000 0 00", testfloat.WrongComparison},
		{"f16_to_i32", "0000 FFFFFFFF 00", testfloat.OneULP},
		{"f16_to_ui32", "0000 FFFFFFFF 00", testfloat.WrongValue},
		{"f16_to_i32", "7C00 00000005 10", testfloat.InvalidInteger},
		{"extF80_sqrt", "3FFF8000000000000000 3FFEFFFFFFFFFFFFFFFF 00", testfloat.OneULP},
		{"extF80_sqrt.precision32", "3FFF8000000000000000 3FFF8000010000000000 00", testfloat.OneULP},
	} {
		if got := check(t, testfloat.Options{}, c.spec+".tv", c.line).Files[0].Classes; len(got) != 1 || got[0].Class != c.want {
			t.Errorf("%s %s: %v, want %s", c.spec, c.line, got, c.want)
		}
	}
}
