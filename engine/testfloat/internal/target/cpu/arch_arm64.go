package cpu

import (
	"golang.org/x/sys/cpu"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

const fp16 extension = "half-precision arithmetic (FEAT_FP16)"

func thisArchitecture() architecture {
	return architecture{
		name: "arm64", tininess: softfloat.BeforeRounding, convention: softfloat.ARM, kernels: kernels(),
		has:     map[extension]bool{fp16: cpu.ARM64.HasFPHP},
		control: control, statusBits: [5]uint8{4, 3, 2, 1, 0}, quirks: quirks, lacks: lacks,
	}
}

// control is FPCR, with traps, flushing and the default-NaN mode off.
func control(mode softfloat.Mode) uint64 {
	return map[softfloat.Rounding]uint64{softfloat.Max: 1, softfloat.Min: 2, softfloat.MinMag: 3}[mode.Rounding] << 22
}

func quirks(f softfloat.Function, checkNaNs bool) []rule {
	t := f.Operand
	if f.Op != softfloat.MulAdd || !checkNaNs {
		return nil
	}
	return []rule{{"among several NaNs arm64 prefers the addend, and TestFloat the factors", func(a, b, c softfloat.Bits) bool {
		return t.IsNaN(c) && (t.IsNaN(a) || t.IsNaN(b))
	}}}
}

func lacks(f softfloat.Function) string {
	switch {
	case involves(f, softfloat.F128):
		return "arm64 has no f128 instructions"
	case involves(f, softfloat.ExtF80):
		return "arm64 has no extF80 instructions"
	case involves(f, softfloat.BF16):
		return "arm64's optional bf16 instructions are not used"
	}
	return "arm64 has no remainder instruction"
}
