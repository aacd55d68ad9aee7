package testfloat

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/exact"
)

// edgyBits has runs of ones and zeros, which make ties and carries.
func edgyBits(random *rand.Rand, width int) *big.Int {
	n, bit := new(big.Int), random.UintN(2)
	runs := []int{1, 2, width/2 + 1, width}[random.IntN(4)]
	for i := range width {
		if n.SetBit(n, i, bit); random.IntN(runs) == 0 {
			bit = random.UintN(2)
		}
	}
	return n
}

// edgyOperand lies near the limits of its own type, or of the result's.
func edgyOperand(random *rand.Rand, f softfloat.Function) softfloat.Bits {
	t := f.Operand
	if !t.IsFloat() {
		return exact.Bits(edgyBits(random, 1+random.IntN(t.Width())))
	}
	near := []int{-t.Bias(), -t.Bias(), t.Bias() + 1, 0, 0, 0, -t.Bias() / 2, t.Precision(), 31, 63}
	if f.Result.IsFloat() {
		near = append(near, f.Result.Bias(), -f.Result.Bias(), -f.Result.Bias()-f.Result.Precision())
	}
	exponent := t.Bias() + near[random.IntN(len(near))] + random.IntN(3) - 1
	fraction := edgyBits(random, t.Precision()-1)
	if random.IntN(4) == 0 {
		fraction.SetInt64(0)
	}
	x := t.FromFields(random.IntN(2) == 0, min(max(exponent, 0), 2*t.Bias()+1), exact.Bits(fraction))
	if t == softfloat.ExtF80 && random.IntN(10) == 0 {
		x.Lo ^= 1 << 63 // not canonical
	}
	return x
}

func TestExplanationsArriveAtSoftfloatsAnswers(t *testing.T) {
	for i, f := range softfloat.Functions() {
		random := rand.New(rand.NewPCG(uint64(i), 4))
		for range 250 {
			mode := softfloat.Mode{
				Rounding: softfloat.Rounding(random.IntN(6)), Tininess: softfloat.Tininess(random.IntN(2)), Exact: random.IntN(2) == 0,
				Precision: softfloat.Precision(random.IntN(3)), Convention: softfloat.Convention(random.IntN(3)),
			}
			in := [3]softfloat.Bits{edgyOperand(random, f), edgyOperand(random, f), edgyOperand(random, f)}
			wantExplained(t, f, mode, in)
		}
	}
}

func wantExplained(t *testing.T, f softfloat.Function, mode softfloat.Mode, in [3]softfloat.Bits) {
	t.Helper()
	e := Explain(f, mode, in)
	result, flags := f.Eval(mode, in[0], in[1], in[2])
	text := explanationText(e)
	if e.Result.Bits != result || e.Flags != flags || e.Reason == "" || strings.Contains(text, "%!") || e.Contrast(result) != "" {
		t.Fatalf("%s in %+v gives %s with %s, but:\n%s", f, mode, f.Result.Hex(result), flags, text)
	}
	// Bits may be borrowed from softfloat only where the standard leaves them open.
	if e.open != (f.Result.IsNaN(result) || f.Result.IsInteger() && flags&softfloat.Invalid != 0) {
		t.Fatalf("%s in %+v: open is %t:\n%s", f, mode, e.open, text)
	}
	for _, mode.Rounding = range e.rivals {
		other := e.Cut.Candidates[1-e.Cut.Chosen]
		if result, _ := f.Eval(mode, in[0], in[1], in[2]); other.Class != OutOfRange && result != other.Bits {
			t.Fatalf("%s in %+v gives %s, not the other candidate %s:\n%s", f, mode, f.Result.Hex(result), other, text)
		}
	}
}

func explanationText(e Explanation) string {
	var lines []string
	for _, fact := range e.Facts(softfloat.AllFlags) {
		lines = append(lines, fact.Label+": "+fact.Value)
	}
	if c := e.Cut; c != nil {
		lines = append(lines, c.Kept+"|"+c.Dropped+" at "+c.Position, c.Candidates[0].String(), c.Candidates[1].String())
	}
	return strings.Join(lines, "\n")
}

func TestExplanationsInWords(t *testing.T) {
	before := softfloat.Mode{Tininess: softfloat.BeforeRounding}
	for _, c := range []struct {
		function string
		mode     softfloat.Mode
		in       [3]uint64
		reported uint64
		want     []string
	}{
		{"f16_add", softfloat.Mode{}, [3]uint64{0x3C00, 0x1000}, 0x3C01, []string{
			"a + b: 1.00048828…", "1.0000000000|1 at 0.5", "are a tie", "1 ULP too large: the other candidate, as under near_maxMag, max, odd"}},
		{"f32_add", softfloat.Mode{}, [3]uint64{1, 0x3EFFFFFF}, 0, []string{"a + b: 0.49999997019… (b + 1.40…e-45)"}},
		{"f32_sqrt", softfloat.Mode{}, [3]uint64{0x3F800002}, 0, []string{"√a: 1.0000001192… (the right result − 7.10…e-15)"}},
		{"f32_mul", softfloat.Mode{}, [3]uint64{1, 0x3F800000}, 0, []string{"fits in 1 bit,"}},
		{"f32_div", softfloat.Mode{}, [3]uint64{0x3F800000, 0x41200000}, 0x3DCCCCCA, []string{
			"a ÷ b: 0.1\n", "|110011001100110011001100… at 0.8", "3 ULPs too small: neither candidate"}},
		{"f64_sqrt", softfloat.Mode{}, [3]uint64{0x4000000000000000}, 0, []string{"√a: 1.414213562373095048…", "at least 2^61 ULPs too small"}},
		{"f32_mul", softfloat.Mode{}, [3]uint64{0x00800001, 0x3F7FFFFE}, 0x00800000, []string{"No underflow: Rounding to 24 bits reaches 2^-126"}},
		{"f32_mul", before, [3]uint64{0x00800001, 0x3F7FFFFE}, 0x00800000, []string{"Underflow: It is inexact, and tiny before rounding"}},
		{"f32_mul", before, [3]uint64{0x00800000, 0x3F000000}, 0, []string{"but exact", "zero in place of a subnormal"}},
		{"f16_mul", softfloat.Mode{Rounding: softfloat.MinMag}, [3]uint64{0x7BFF, 0x4000}, 0x7C00, []string{
			"131008", "stops at the largest finite", "exponent is 16, and the largest is 15", "infinite, where a finite"}},
		{"f16_sub", softfloat.Mode{Rounding: softfloat.Min}, [3]uint64{0x3C00, 0x3C00}, 0, []string{"8000 = -0", "cancel exactly", "of the wrong sign"}},
		{"f32_add", softfloat.Mode{}, [3]uint64{0, 0x7F800001}, 0x7FC00000, []string{"b is a signaling NaN", "b, made quiet", "a quiet NaN too"}},
		{"f32_to_ui32", softfloat.Mode{Rounding: softfloat.Min}, [3]uint64{0xBF000000}, 0, []string{"But -1 is outside the range of ui32", "0.|1 at 0.5"}},
		{"f32_to_i32", softfloat.Mode{}, [3]uint64{0x40200000}, 3, []string{"00000002 = 2", "only the exact variant", "1 too large"}},
		{"f32_rem", softfloat.Mode{}, [3]uint64{0x40E00000, 0x40000000}, 0x3F800000, []string{"n: 4", "a − n × b: -1"}},
		{"f16_lt", softfloat.Mode{}, [3]uint64{0x8000, 0}, 1, []string{"a zero's sign doesn't count, so lt is false", "the opposite"}},
	} {
		f, _ := softfloat.FunctionNamed(c.function)
		e := Explain(f, c.mode, [3]softfloat.Bits{{Lo: c.in[0]}, {Lo: c.in[1]}, {Lo: c.in[2]}})
		text := explanationText(e) + "\n" + e.Contrast(softfloat.Bits{Lo: c.reported})
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("%s of %X lacks %q:\n%s", f, c.in, want, text)
			}
		}
	}
}
