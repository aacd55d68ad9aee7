package cpu

import (
	"golang.org/x/sys/cpu"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
)

const (
	sse41  extension = "SSE4.1"
	fma    extension = "FMA"
	f16c   extension = "F16C"
	avx512 extension = "AVX-512"
)

func thisArchitecture() architecture {
	return architecture{
		name: "x86", tininess: softfloat.AfterRounding, convention: softfloat.X86, kernels: kernels(),
		// HasAVX also says that the system saves the registers that FMA and F16C use.
		has: map[extension]bool{
			sse41: cpu.X86.HasSSE41, fma: cpu.X86.HasFMA && cpu.X86.HasAVX,
			f16c: cpu.X86.HasF16C && cpu.X86.HasAVX, avx512: cpu.X86.HasAVX512F,
		},
		control: control, statusBits: [5]uint8{5, 4, 3, 2, 0}, quirks: quirks, lacks: lacks,
	}
}

// control is MXCSR, and above it the x87's control word. Both mask every exception.
func control(mode softfloat.Mode) uint64 {
	rounding := map[softfloat.Rounding]uint64{softfloat.Min: 1, softfloat.Max: 2, softfloat.MinMag: 3}[mode.Rounding]
	precision := map[softfloat.Precision]uint64{softfloat.Precision80: 3, softfloat.Precision64: 2}[mode.Precision]
	mxcsr, x87 := 0x1f80|rounding<<13, 0x7f|precision<<8|rounding<<10
	return x87<<32 | mxcsr
}

func quirks(f softfloat.Function, checkNaNs bool) []rule {
	t := f.Operand
	switch {
	case t == softfloat.ExtF80:
		return []rule{{"the x87 rejects operands whose integer bit contradicts their exponent", func(a, b, _ softfloat.Bits) bool {
			return !t.Canonical(a) || f.Arity() > 1 && !t.Canonical(b)
		}}}
	case f.Op == softfloat.MulAdd:
		return []rule{{"IEEE 754 lets x86 raise no invalid for 0×∞ + quiet NaN, where TestFloat does", func(a, b, c softfloat.Bits) bool {
			// With a signaling addend the flags agree, but x86 returns the addend.
			return target.ZeroTimesInfinity(t, a, b) && (t.Class(c) == ieee.QuietNaN || checkNaNs && t.IsNaN(c))
		}}}
	case f.Op == softfloat.Rem && checkNaNs:
		return []rule{{"rem is the x87's, which chooses between two NaNs by another rule than SSE", func(a, b, _ softfloat.Bits) bool {
			return t.IsNaN(a) && t.IsNaN(b)
		}}}
	}
	return nil
}

func lacks(f softfloat.Function) string {
	switch {
	case involves(f, softfloat.F128):
		return "x86 has no f128 instructions"
	case involves(f, softfloat.BF16):
		return "x86 has no IEEE 754 instructions for bf16"
	case involves(f, softfloat.F16):
		return "F16C only converts between f16 and f32"
	}
	return "the x87 has no unsigned conversions"
}
