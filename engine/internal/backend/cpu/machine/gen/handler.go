package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that it reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise
	"github.com/mmcloughlin/avo/reg"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/elementary/recipe"
)

// handler writes the code of one opcode.
type handler struct {
	shape
	opcode isa.Opcode
	// words counts those of the instruction that have been read.
	words int
}

func writeHandler(c isa.Opcode, blocks shape) {
	TEXT(handlerName(c, blocks), NOSPLIT|NOFRAME, "func()")
	h := handler{scalar, c, 1}
	if c.Has(isa.Block) {
		h.shape = blocks
	}
	switch op := c.Op(); {
	case op == isa.Stop:
		VZEROUPPER()
		RET()
		return
	case c.Clobbers():
		h.elementaryBlock()
		dispatch(h.words, nil)
		return
	case c.Has(isa.Bundled):
		h.elementaryBundle()
		dispatch(h.words, h.accumulator)
		return
	case op == isa.Reduce:
		h.reduce()
		dispatch(h.words, nil)
		return
	case op == isa.Gather:
		h.gather()
	case op == isa.Splat:
		h.splat()
	default:
		h.elementWise()
	}
	if c.Has(isa.Stores) {
		to := h.address(reg.RDX)
		for i, part := range h.accumulator {
			h.move(part, h.part(to, i))
		}
	}
	dispatch(h.words, h.accumulator)
}

// address reads the instruction's next word.
func (h *handler) address(index reg.GPPhysical) Mem {
	MOVL(Mem{Base: code, Disp: 4 * h.words}, index.As32())
	h.words++
	return Mem{Base: memory, Index: index, Scale: 8}
}

// operand lists the parts of operand k, each a register's worth.
func (h *handler) operand(k int) []Op {
	if k == h.opcode.Held() {
		return h.accumulator
	}
	first, parts := h.address([]reg.GPPhysical{reg.RAX, reg.RBX, reg.RCX}[k]), make([]Op, len(h.accumulator))
	for i := range parts {
		parts[i] = h.part(first, i)
	}
	return parts
}

func (h *handler) elementWise() {
	var operands [][]Op
	for k := range h.opcode.Op().Arity() {
		operands = append(operands, h.operand(k))
	}
	compute := h.operation(h.opcode.Op())
	for i, out := range h.accumulator {
		var x [3]Op
		for k := range operands {
			// Only the last operand of a step can come straight from memory, and no scalar, as that would read two.
			last := k == len(operands)-1 || k == 1 && h.opcode.Op() == isa.MulAdd
			if x[k] = operands[k][i]; !last || h.lanes == 1 {
				x[k] = h.inRegister(x[k])
			}
		}
		compute(x[0], x[1], x[2], out)
	}
}

// operation loads the constants that op needs, and returns what writes it for one register.
func (h *handler) operation(op isa.Op) func(x, y, z, out Op) {
	if plain := h.binary(op); plain != nil {
		return func(x, y, _, out Op) { plain(y, x, out) }
	}
	switch op {
	case isa.Less, isa.LessEqual, isa.Equal:
		one := h.constant(math.Float64bits(1))
		return func(x, y, _, out Op) { h.keepWhere(h.compare(op, x, y), one, out) }
	case isa.Select:
		zero := h.constant(0)
		return func(x, y, z, out Op) { h.blend(h.compare(isa.Equal, x, zero), z, y, out) }
	case isa.MulAdd:
		return func(x, y, z, out Op) {
			product := h.register()
			VMULPD(y, x, product)
			VADDPD(z, product, out)
		}
	case isa.FMA, isa.FMS, isa.FNMA:
		fused := map[isa.Op]func(...Op){isa.FMA: VFMADD213PD, isa.FMS: VFMSUB213PD, isa.FNMA: VFNMADD213PD}[op]
		return func(x, y, z, out Op) {
			fused(z, y, x)
			VMOVAPD(x, out)
		}
	}
	unary := h.unary(op)
	return func(x, _, _, out Op) { unary(x, out) }
}

func (h *handler) unary(op isa.Op) func(x, out Op) {
	const sign, roundDownQuietly = 1 << 63, 9
	switch op {
	case isa.Move:
		return func(x, out Op) { VMOVUPD(x, out) }
	case isa.Neg:
		mask := h.constant(sign)
		return func(x, out Op) { VXORPD(x, mask, out) }
	case isa.Abs:
		mask := h.constant(sign - 1)
		return func(x, out Op) { VANDPD(x, mask, out) }
	case isa.Square:
		return func(x, out Op) {
			x = h.inRegister(x)
			VMULPD(x, x, out)
		}
	case isa.Sqrt:
		return func(x, out Op) { VSQRTPD(x, out) }
	case isa.Floor:
		if h.masks() {
			return func(x, out Op) { VRNDSCALEPD(U8(roundDownQuietly), x, out) }
		}
		return func(x, out Op) { VROUNDPD(U8(roundDownQuietly), x, out) }
	case isa.Narrow:
		return h.narrow
	}
	return func(x, out Op) { VMOVAPD(h.elementary(value{x})[0], out) }
}

func (h *handler) elementary(x value) value {
	steps := map[isa.Op]func(recipe.Arithmetic[value, value], value) value{
		isa.Exp: recipe.Exp[value, value], isa.Log: recipe.Log[value, value], isa.Log1p: recipe.Log1p[value, value],
	}
	return steps[h.opcode.Op()](arithmetic{h.shape}, x)
}

func (h *handler) elementaryBlock() {
	from, to := h.address(reg.RAX), h.address(reg.RDX)
	LEAQ(Mem{Base: reg.RAX, Disp: isa.Width}, reg.RCX)
	Label("next")
	x := make(value, h.interleaved)
	for i := range x {
		x[i] = h.inRegister(h.part(from, i))
	}
	for i, y := range h.elementary(x) {
		h.move(y, h.part(to, i))
	}
	ADDQ(U8(h.interleaved*h.lanes), reg.RAX)
	ADDQ(U8(h.interleaved*h.lanes), reg.RDX)
	CMPQ(reg.RAX, reg.RCX)
	JB(LabelRef("next"))
}

func (h *handler) elementaryBundle() {
	if h.shape = bundle; h.opcode.Held() < 0 {
		h.gather()
	}
	all := h.accumulator[0].(vector)
	VMOVAPD(h.elementary(value{all})[0], all)
	upper := XMM()
	VEXTRACTF128(U8(1), all, upper)
	for _, pair := range []Op{all.AsX(), upper} {
		VMOVSD(pair, h.address(reg.RDX))
		VMOVHPD(pair, h.address(reg.RDX))
	}
}

func (h *handler) splat() {
	from := h.address(reg.RAX)
	for _, part := range h.accumulator {
		VBROADCASTSD(from, part)
	}
}

// gather uses plain loads, since many processors take longer over VGATHERDPD.
func (h *handler) gather() {
	for _, part := range h.accumulator {
		h.gatherInto(part.(vector))
	}
}

func (h *handler) gatherInto(out vector) {
	switch out.Size() {
	case 16:
		VMOVSD(h.address(reg.RAX), out)
		VMOVHPD(h.address(reg.RAX), out, out)
	case 32:
		low, high := XMM(), XMM()
		h.gatherInto(low)
		h.gatherInto(high)
		VINSERTF128(U8(1), high, low.AsY(), out)
	default:
		low, high := YMM(), YMM()
		h.gatherInto(low)
		h.gatherInto(high)
		VINSERTF64X4(U8(1), high, low.AsZ(), out)
	}
}

func (h *handler) reduce() {
	parts := h.operand(0)
	for len(parts) > 1 {
		halved := make([]Op, len(parts)/2)
		for i := range halved {
			halved[i] = h.register()
			VADDPD(parts[i+len(halved)], h.inRegister(parts[i]), halved[i])
		}
		parts = halved
	}
	sum, upper := parts[0].(vector), YMM()
	if h.masks() {
		VEXTRACTF64X4(U8(1), sum, upper)
		VADDPD(upper, sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), upper.AsX())
	VADDPD(upper.AsX(), sum.AsX(), sum.AsX())
	VUNPCKHPD(sum.AsX(), sum.AsX(), upper.AsX())
	VADDSD(upper.AsX(), sum.AsX(), sum.AsX())
	VMOVSD(sum.AsX(), h.address(reg.RDX))
}
