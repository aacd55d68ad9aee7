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
	// results and operands count the subnormals of the function's own format. either
	// counts where both are subnormal, as they always are between bf16 and f32.
	results, operands, either flushCount
	nans, integers            conventionCount
	// wrongFlags were wrong beside a right value, with no subnormal operand.
	wrongFlags softfloat.Flags
}

type flushCount struct{ kept, flushed int }

func (c *flushCount) add(more flushCount) {
	c.kept += more.kept
	c.flushed += more.flushed
}

func (c *flushCount) count(flushed bool) {
	if flushed {
		c.flushed++
	} else {
		c.kept++
	}
}

// countResult passes over results below four units, which bad rounding could make zero too.
func (c *flushCount) countResult(f softfloat.Function, got, want *vector.Vector) {
	if t := f.Result; formatOf(f) == t && t.Class(want.Result) == ieee.Subnormal {
		if _, units, _ := t.Value(want.Result); units.Hi > 0 || units.Lo > 3 {
			c.count(t.Class(got.Result) == ieee.Zero)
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
	return h
}

func (h *habits) count(spec vector.Spec, got, want *vector.Vector) {
	f := spec.Function
	right := vector.Strictness{}.ValuePasses(f, got, want.Result, want.Flags)
	zeroed := want.Operands
	for i, x := range zeroed[:f.Arity()] {
		if f.Operand.Class(x) == ieee.Subnormal {
			zeroed[i] = f.Operand.Zero(f.Operand.Negative(x))
		}
	}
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
	case f.Result.IsNaN(want.Result):
		h.nans.count(spec, got)
	case f.Result.IsInteger() && want.Flags&softfloat.Invalid != 0:
		h.integers.count(spec, got)
	case !right:
		h.misrounded++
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

// countOperand looks at a vector only if zeroing its subnormals changes the result by more than bad rounding could.
func (h *habits) countOperand(spec vector.Spec, zeroed [3]softfloat.Bits, got, want *vector.Vector) {
	f := spec.Function
	ifZeroed, flags := f.Eval(spec.Mode, zeroed[0], zeroed[1], zeroed[2])
	telling := ifZeroed != want.Result && (f.Result == softfloat.Bool || f.Result.Class(ifZeroed) != f.Result.Class(want.Result))
	if telling && formatOf(f) == f.Operand {
		h.operands.count(vector.Strictness{}.ValuePasses(f, got, ifZeroed, flags))
	}
}
