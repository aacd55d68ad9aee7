package softfloat_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/ieee"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
)

// everyFunction is TestFloat's, and the other combinations that Function promises.
func everyFunction() (all []sf.Function) {
	for from := sf.F16; from < sf.Bool; from++ {
		for to := sf.F16; to < sf.Bool; to++ {
			if from.IsFloat() || to.IsFloat() {
				all = append(all, sf.Function{Op: sf.Convert, Operand: from, Result: to})
			}
		}
		for op := sf.RoundToInt; op <= sf.LtQuiet && from.IsFloat(); op++ {
			f := sf.Function{Op: op, Operand: from, Result: from}
			if op.IsComparison() {
				f.Result = sf.Bool
			}
			all = append(all, f)
		}
	}
	return all
}

// aimer draws operands that are likely to be hard.
type aimer struct{ *rand.Rand }

func (r aimer) mode() sf.Mode {
	return sf.Mode{
		Rounding: sf.Rounding(r.IntN(6)), Tininess: sf.Tininess(r.IntN(2)), Exact: r.IntN(2) == 0,
		Precision: sf.Precision(r.IntN(3)), Convention: sf.Convention(r.IntN(3)),
	}
}

// pattern is bits that are random, short (which makes ties) or in runs (which make carries).
func (r aimer) pattern(length int) sf.Bits {
	x := bigOf(sf.Bits{Hi: r.Uint64(), Lo: r.Uint64()})
	switch cut := r.IntN(length + 1); r.IntN(6) {
	case 0, 1:
		x = up(x, cut)
	case 2:
		x = plus(pow2(cut), integer(r.Int64N(3)-1))
	case 3:
		x = plus(pow2(r.IntN(length+1)), up(integer(-1), cut))
	case 4:
		x = integer(r.Int64N(5) - 2)
	}
	return bitsOf(lowOf(x, length))
}

// number is a value of type t whose exponent is often close to one of those given.
func (r aimer) number(t sf.Type, exponents ...int) sf.Bits {
	if t.IsInteger() {
		return sf.Bits{Lo: r.pattern(t.Width()).Lo >> max(0, r.IntN(2*t.Width())-t.Width())}
	}
	field := r.IntN(2*t.Bias() + 2)
	if spread := []int{0, 1, 3, t.Precision() + 2}[r.IntN(4)]; r.IntN(8) > 0 {
		field = exponents[r.IntN(len(exponents))] + t.Bias() + r.IntN(2*spread+1) - spread
	}
	return t.FromFields(r.IntN(2) == 0, min(max(field, 0), 2*t.Bias()+1), r.pattern(t.Precision()-1))
}

func (r aimer) operands(f sf.Function) (x [3]sf.Bits) {
	t, out := f.Operand, f.Result
	edges := []int{0, 0, t.Precision() - 1, out.Width() - 1}
	if out.IsFloat() {
		edges = []int{0, t.Precision() - 2, -out.Bias(), -out.Bias(), out.Bias(), 1 - out.Bias() - out.Precision()}
	}
	x[0] = r.number(t, edges...)
	if f.Arity() == 1 {
		return x
	}
	_, field, _ := t.Fields(x[0])
	x[1] = r.number(t, 0, field-t.Bias())
	if f.Op == sf.Div && r.IntN(8) == 0 { // only a subnormal quotient can be a tie
		return [3]sf.Bits{r.number(t, -t.Bias()), t.FromFields(false, t.Bias()+1+r.IntN(3), sf.Bits{})}
	}
	eval := func(op sf.Op, a, b sf.Bits) sf.Bits {
		result, _ := sf.Function{Op: op, Operand: t, Result: t}.Eval(sf.Mode{Rounding: sf.Rounding(r.IntN(6))}, a, b, sf.Bits{})
		return result
	}
	// Undoing the operation on an edge gives operands whose result is next to it.
	undo := map[sf.Op]sf.Op{sf.Add: sf.Sub, sf.Sub: sf.Add, sf.Mul: sf.Div, sf.MulAdd: sf.Div, sf.Div: sf.Mul}
	if op, ok := undo[f.Op]; ok && r.IntN(2) == 0 {
		if r.IntN(2) == 0 {
			x[0] = t.FromFields(r.IntN(2) == 0, 1, sf.Bits{})
		}
		x[0] = eval(op, x[0], x[1])
	}
	if f.Op == sf.MulAdd {
		x[2] = t.Negate(eval(sf.Mul, x[0], x[1]))
		if _, field, _ := t.Fields(x[2]); r.IntN(3) > 0 {
			x[2] = r.number(t, field-t.Bias(), field-t.Bias()+t.Precision(), -2*t.Bias())
		}
	}
	return x
}

// disguise adds what an operand may carry without harm: bits beyond its width,
// and for an extF80 the wrong integer bit.
func (r aimer) disguise(t sf.Type, x sf.Bits) sf.Bits {
	if t == sf.ExtF80 && r.IntN(2) == 0 {
		x.Lo ^= 1 << 63
	}
	return bitsOf(lowOf(plus(bigOf(x), up(bigOf(r.pattern(128)), t.Width())), 128))
}

// agree checks every way of calling f against the model.
func agree(t *testing.T, f sf.Function, m sf.Mode, x [3]sf.Bits) verdict {
	t.Helper()
	want := model(f, m, x)
	got, flags := f.Eval(m, x[0], x[1], x[2])
	right := got == want.bits
	if want.open {
		class := f.Result.Class(got)
		right = f.Result.IsInteger() || class == ieee.QuietNaN ||
			class == ieee.SignalingNaN && m.Convention == sf.ARM && f.Result == sf.ExtF80
	}
	if !right || flags != want.flags || !f.Result.Canonical(got) {
		t.Fatalf("%v %+v of %X is %X (%v), want %+v", f, m, x, got, flags, want)
	}
	if bound, boundFlags := f.Bind(f.Relevant(m))(x[0], x[1], x[2]); bound != got || boundFlags != flags {
		t.Fatalf("%v %+v of %X: bound to the relevant settings it gives %X (%v), not %X (%v)", f, m, x, bound, boundFlags, got, flags)
	}
	return want
}

func TestAgainstTheModel(t *testing.T) {
	for i, f := range everyFunction() {
		r := aimer{rand.New(rand.NewPCG(1, uint64(i)))}
		ties, boundaries := 0, 0
		for n := range 1000 * f.Arity() {
			m, x := r.mode(), r.operands(f)
			if n%8 == 0 {
				for j := range x {
					x[j] = r.disguise(f.Operand, x[j])
				}
			}
			want := agree(t, f, m, x)
			if want.tie {
				ties++
			}
			m.Tininess ^= 1
			if _, flags := f.Eval(m, x[0], x[1], x[2]); flags != want.flags {
				agree(t, f, m, x)
				boundaries++
			}
		}
		if !slices.Contains(sf.Functions(), f) {
			continue
		}
		if ties == 0 && f.UsesRounding() && f.Op != sf.Sqrt || boundaries == 0 && f.UsesTininess(sf.Precision32) {
			t.Errorf("%v: the operands missed their aim, with %d ties and %d tininess boundaries", f, ties, boundaries)
		}
	}
}

func FuzzAgainstTheModel(f *testing.F) {
	all := everyFunction()
	f.Add(uint16(0), uint64(0), uint64(0x7FFF), uint64(0x3C00), uint64(0), uint64(1), uint64(0), uint64(0))
	f.Fuzz(func(t *testing.T, which uint16, seed, aHi, aLo, bHi, bLo, cHi, cLo uint64) {
		m := aimer{rand.New(rand.NewPCG(seed, 0))}.mode()
		agree(t, all[int(which)%len(all)], m, [3]sf.Bits{{Hi: aHi, Lo: aLo}, {Hi: bHi, Lo: bLo}, {Hi: cHi, Lo: cLo}})
	})
}
