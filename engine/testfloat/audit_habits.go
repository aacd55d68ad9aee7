package testfloat

import (
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// habits count what a target did. Each is judged only on the vectors that the
// others can't disturb, so that flushing, say, doesn't pass for bad rounding.
type habits struct {
	// misrounded counts wrong values where no NaN or subnormal is involved.
	misrounded int
	// lead counts those of them that each rounding mode would give.
	lead [softfloat.Odd + 1]int
	// heedsMode is whether the values follow the mode that was asked for, rather than another.
	heedsMode bool
	// results and operands count the subnormals of the function's own format. either
	// counts where both are subnormal, as they always are between bf16 and f32.
	results, operands, either flushCount
	nans, integers            conventionCount
	// wrongFlags were wrong beside a right value, with no subnormal operand.
	wrongFlags softfloat.Flags
}

// flushCount counts subnormals. A garbled one was neither kept nor taken for zero.
type flushCount struct{ kept, flushed, garbled int }

func (c *flushCount) add(more flushCount) {
	c.kept += more.kept
	c.flushed += more.flushed
	c.garbled += more.garbled
}

func (c *flushCount) count(flushed, kept bool) {
	switch {
	case flushed:
		c.flushed++
	case kept:
		c.kept++
	default:
		c.garbled++
	}
}

// countResult passes over results below four units, which bad rounding could make zero too.
func (c *flushCount) countResult(f softfloat.Function, got, want *vector.Vector) {
	if t := f.Result; formatOf(f) == t && t.Class(want.Result) == ieee.Subnormal {
		if _, units, _ := t.Value(want.Result); units.Hi > 0 || units.Lo > 3 {
			_, exponent, _ := t.Fields(got.Result)
			c.count(t.Class(got.Result) == ieee.Zero, exponent <= 1)
		}
	}
}

// conventionCount counts results that IEEE 754 leaves open, and how many of them each convention gives.
type conventionCount struct {
	seen   int
	fitted [softfloat.RISCV + 1]int
}

func (c *conventionCount) add(more conventionCount) {
	c.seen += more.seen
	for i, n := range more.fitted {
		c.fitted[i] += n
	}
}

func (c *conventionCount) count(spec vector.Spec, got *vector.Vector) {
	c.seen++
	for _, spec.Mode.Convention = range softfloat.Conventions() {
		if result, _ := spec.Function.Eval(spec.Mode, got.Operands[0], got.Operands[1], got.Operands[2]); result == got.Result {
			c.fitted[spec.Mode.Convention]++
		}
	}
}

// observe takes a batch that has been checked.
func observe(b *batch) habits {
	// The check let any NaN pass, but here their bits are looked at.
	var declines func(*vector.Vector) target.Unsupported
	if selective, ok := b.on.(target.Selective); ok {
		declines = selective.Declines(b.spec, true)
	}
	var h habits
	for i := range b.got {
		if got := &b.got[i]; declines == nil || declines(got) == "" {
			h.count(b.spec, got, &vector.Vector{Operands: got.Operands, Result: b.want[i].Result, Flags: b.want[i].Flags})
		}
	}
	h.heedsMode = h.followsItsMode(b)
	return h
}

func (h *habits) count(spec vector.Spec, got, want *vector.Vector) {
	f := spec.Function
	right := vector.Strictness{}.ValuePasses(f, got, want.Result, want.Flags)
	zeroed := withSubnormalsZeroed(f, want.Operands)
	tinyOperand := zeroed != want.Operands
	tinyResult := f.Result.IsFloat() && isTiny(spec, want)
	if right && !tinyOperand {
		h.wrongFlags |= got.Flags ^ want.Flags
	}
	switch {
	case tinyOperand && tinyResult:
		h.either.countResult(f, got, want)
	case tinyOperand:
		h.countOperand(spec, zeroed, got, want)
	case tinyResult:
		h.results.countResult(f, got, want)
	case f.Op == softfloat.MulAdd && f.Operand.IsNaN(zeroed[2]) && target.ZeroTimesInfinity(f.Operand, zeroed[0], zeroed[1]):
		// Processors differ here from the conventions that are named for them.
	case f.Result.IsNaN(want.Result):
		h.nans.count(spec, got)
	case f.Result.IsInteger() && want.Flags&softfloat.Invalid != 0:
		h.integers.count(spec, got)
	case !right:
		h.countMisrounded(spec, got)
	}
}

// isTiny reports whether a vector's result is tiny by either rule.
func isTiny(spec vector.Spec, want *vector.Vector) bool {
	t := spec.Function.Result
	if _, exponent, _ := t.Fields(want.Result); exponent > 1 {
		return false
	}
	spec.Mode.Tininess = softfloat.BeforeRounding
	_, flags := spec.Function.Eval(spec.Mode, want.Operands[0], want.Operands[1], want.Operands[2])
	return flags&softfloat.Underflow != 0 || t.Class(want.Result) == ieee.Subnormal
}

func withSubnormalsZeroed(f softfloat.Function, operands [3]softfloat.Bits) [3]softfloat.Bits {
	for i, x := range operands[:f.Arity()] {
		if f.Operand.Class(x) == ieee.Subnormal {
			operands[i] = f.Operand.Zero(f.Operand.Negative(x))
		}
	}
	return operands
}

// countOperand looks at a vector only if zeroing its subnormals gives another class of
// result than keeping them does in any rounding mode, and nothing overflows.
func (h *habits) countOperand(spec vector.Spec, zeroed [3]softfloat.Bits, got, want *vector.Vector) {
	f, mode, x := spec.Function, spec.Mode, &want.Operands
	if formatOf(f) != f.Operand {
		return
	}
	alike := func(a, b softfloat.Bits) bool {
		return a == b || f.Result != softfloat.Bool && f.Result.Class(a) == f.Result.Class(b)
	}
	ifZeroed, flags := f.Eval(mode, zeroed[0], zeroed[1], zeroed[2])
	kept := false
	for _, mode.Rounding = range softfloat.Roundings() {
		ifKept, raised := f.Eval(mode, x[0], x[1], x[2])
		if alike(ifKept, ifZeroed) || (raised|flags)&softfloat.Overflow != 0 {
			return
		}
		kept = kept || alike(ifKept, got.Result)
	}
	h.operands.count(vector.Strictness{}.ValuePasses(f, got, ifZeroed, flags), kept)
}

// countMisrounded notes which rounding modes would have given a wrong value.
func (h *habits) countMisrounded(spec vector.Spec, got *vector.Vector) {
	h.misrounded++
	for _, spec.Mode.Rounding = range softfloat.Roundings() {
		if result, _ := spec.Function.Eval(spec.Mode, got.Operands[0], got.Operands[1], got.Operands[2]); result == got.Result {
			h.lead[spec.Mode.Rounding]++
		}
	}
}

// followsItsMode reports whether no other rounding mode gives more of a batch's values than its own does.
func (h *habits) followsItsMode(b *batch) bool {
	mode := b.spec.Mode
	for _, mode.Rounding = range softfloat.Roundings() {
		lead, eval := h.lead[mode.Rounding], b.spec.Function.Bind(mode)
		for i := 0; i < len(b.got) && lead > 0; i++ {
			v := &b.got[i]
			if result, _ := eval(v.Operands[0], v.Operands[1], v.Operands[2]); v.Result == b.want[i].Result && v.Result != result {
				lead--
			}
		}
		if lead > 0 {
			return false
		}
	}
	return true
}
