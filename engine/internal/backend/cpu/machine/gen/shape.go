package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build" //nolint:revive // so that it reads as assembly
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // likewise
	"github.com/mmcloughlin/avo/reg"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
)

// shape is how a scalar or a block lies in registers. It hides how the instruction sets differ.
type shape struct {
	name        string
	lanes       int
	register    func() reg.VecVirtual
	accumulator []Op
	// interleaved is how many registers go through a recipe side by side, to hide its latency.
	interleaved int
}

var (
	// A scalar uses the packed instructions too, and its upper lane means nothing.
	scalar = shape{"scalar", 1, XMM, []Op{reg.X0}, 1}
	bundle = shape{"bundle", isa.BundleSize, YMM, []Op{reg.Y0}, 1}
	avx2   = shape{"avx2", 4, YMM, []Op{reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7}, 1}
	avx512 = shape{"avx512", 8, ZMM, []Op{reg.Z0, reg.Z1, reg.Z2, reg.Z3}, 2}
)

// masks reports whether conditions lie in mask registers.
func (s shape) masks() bool { return s.lanes == 8 }

func (s shape) part(first Mem, i int) Mem { return first.Offset(8 * s.lanes * i) }

// move loads or stores a register.
func (s shape) move(from, to Op) {
	if s.lanes == 1 {
		VMOVSD(from, to)
	} else {
		VMOVUPD(from, to)
	}
}

func (s shape) inRegister(x Op) Op {
	if IsRegister(x) {
		return x
	}
	loaded := s.register()
	s.move(x, loaded)
	return loaded
}

var constants = map[uint64]Mem{}

// constant fills a register with a bit pattern.
func (s shape) constant(bits uint64) Op {
	if _, done := constants[bits]; !done {
		constants[bits] = ConstData(fmt.Sprintf("x%016x", bits), U64(bits))
	}
	filled := s.register()
	if s.lanes == 1 {
		VMOVDDUP(constants[bits], filled)
	} else {
		VBROADCASTSD(constants[bits], filled)
	}
	return filled
}

// binary is the one instruction that op is, or nil. It takes the right operand first.
func (shape) binary(op isa.Op) func(...Op) {
	return map[isa.Op]func(...Op){
		isa.Add: VADDPD, isa.Sub: VSUBPD, isa.Mul: VMULPD, isa.Div: VDIVPD, isa.Min: VMINPD, isa.Max: VMAXPD,
	}[op]
}

func (s shape) compare(op isa.Op, x, y Op) (condition Op) {
	if condition = s.register(); s.masks() {
		condition = K()
	}
	VCMPPD(map[isa.Op]U8{isa.Equal: 0x00, isa.Less: 0x11, isa.LessEqual: 0x12}[op], y, x, condition)
	return condition
}

func (s shape) blend(condition, yes, no, out Op) {
	if s.masks() {
		// avo's own VBLENDMPD takes out for an input too, and so runs out of registers.
		Instruction(&ir.Instruction{Opcode: "VBLENDMPD", Operands: []Op{yes, no, condition, out}, Inputs: []Op{yes, no, condition}, Outputs: []Op{out}})
	} else {
		VBLENDVPD(condition, yes, no, out)
	}
}

// keepWhere gives x where the condition holds, and 0 elsewhere.
func (s shape) keepWhere(condition, x, out Op) {
	if s.masks() {
		VMOVAPD_Z(x, condition, out)
	} else {
		VANDPD(condition, x, out)
	}
}

func (s shape) narrow(x, out Op) {
	half := XMM()
	switch s.lanes {
	case 1:
		VCVTPD2PSX(x, half)
	case 4:
		VCVTPD2PSY(x, half)
	default:
		half = YMM()
		VCVTPD2PS(x, half)
	}
	VCVTPS2PD(half, out)
}

// vector is a physical or a virtual register.
type vector interface {
	reg.Register
	reg.Vec
}
