package main

import (
	"fmt"
	"slices"
	"strings"
)

const arm64Macros = `
// A kernel finds its operands in F0, F1 and F2, and the first in R0 too.
#define ENTER \
	MOVD f+0(FP), R1 \
	MOVD frame_a(R1), R0 \
	FMOVD R0, F0 \
	FMOVD frame_b(R1), F1 \
	FMOVD frame_c(R1), F2 \
	MOVD frame_control(R1), R2 \
	MRS FPCR, R3 \
	MRS FPSR, R4 \
	MSR R2, FPCR \
	MSR ZR, FPSR

#define LEAVE(move, result) \
	MRS FPSR, R2 \
	MSR R3, FPCR \
	MSR R4, FPSR \
	MOVD R2, frame_status(R1) \
	move result, frame_result(R1) \
	RET
`

// armFloat is a floating-point type as A64 encodes it. Go's assembler lacks the
// half-precision instructions and most conversions, so all are given as words.
type armFloat struct {
	name, register string
	field          uint32 // "ftype"
	needs          string
}

// armInteger is an integer type as A64's conversions encode it.
type armInteger struct {
	name, register, sign string
	bits                 uint32 // "sf", and the opcode's bit for unsigned
}

func arm64Kernels() []kernel {
	floats := []armFloat{{"f16", "h", 3, "fp16"}, {"f32", "s", 0, ""}, {"f64", "d", 1, ""}}
	integers := []armInteger{
		{"i32", "w", "s", 0}, {"i64", "x", "s", 1 << 31}, {"ui32", "w", "u", 1 << 16}, {"ui64", "x", "u", 1<<31 | 1<<16},
	}
	kernels := []kernel{{function: "f64_to_f32", rounding: "odd", body: givesFloat("WORD $0x7e616800 // fcvtxn s0, d0")}}
	for _, t := range floats {
		own := slices.Concat(t.arithmetic(), t.comparisons())
		for _, integer := range integers {
			own = append(own, t.conversions(integer)...)
		}
		for _, k := range own {
			k.needs = t.needs
			kernels = append(kernels, k)
		}
		// The base architecture converts f16, although it can't compute with it.
		for _, to := range floats {
			if to != t {
				convert := t.word(0x1e224000|to.field<<15, "fcvt "+to.register+"0, _0")
				kernels = append(kernels, kernel{function: t.name + "_to_" + to.name, body: givesFloat(convert)})
			}
		}
	}
	return kernels
}

// word is an instruction on type t. In its assembly text, _ stands for t's kind of register.
func (t armFloat) word(encoding uint32, text string) string {
	return fmt.Sprintf("WORD $%#08x // %s", encoding|t.field<<22, strings.ReplaceAll(text, "_", t.register))
}

func givesFloat(instructions ...string) []string {
	return slices.Concat([]string{"ENTER"}, instructions, []string{"LEAVE(FMOVD, F0)"})
}

func givesInteger(instructions ...string) []string {
	return slices.Concat([]string{"ENTER"}, instructions, []string{"LEAVE(MOVD, R0)"})
}

// roundQuietly and roundAwayQuietly round to an integer without raising inexact.
func (t armFloat) roundQuietly() string     { return t.word(0x1e27c000, "frinti _0, _0") }
func (t armFloat) roundAwayQuietly() string { return t.word(0x1e264000, "frinta _0, _0") }

func (t armFloat) arithmetic() []kernel {
	round := t.name + "_roundToInt"
	return []kernel{
		{function: t.name + "_add", body: givesFloat(t.word(0x1e212800, "fadd _0, _0, _1"))},
		{function: t.name + "_sub", body: givesFloat(t.word(0x1e213800, "fsub _0, _0, _1"))},
		{function: t.name + "_mul", body: givesFloat(t.word(0x1e210800, "fmul _0, _0, _1"))},
		{function: t.name + "_div", body: givesFloat(t.word(0x1e211800, "fdiv _0, _0, _1"))},
		{function: t.name + "_sqrt", body: givesFloat(t.word(0x1e21c000, "fsqrt _0, _0"))},
		{function: t.name + "_mulAdd", body: givesFloat(t.word(0x1f010800, "fmadd _0, _0, _1, _2"))},
		{function: round, exactness: "exact", body: givesFloat(t.word(0x1e274000, "frintx _0, _0"))},
		{function: round, exactness: "notexact", body: givesFloat(t.roundQuietly())},
		{function: round, exactness: "notexact", rounding: "near_maxMag", body: givesFloat(t.roundAwayQuietly())},
	}
}

func (t armFloat) comparisons() []kernel {
	var kernels []kernel
	for _, c := range comparisons() {
		compare := t.word(0x1e212000, "fcmp _0, _1")
		if c.signaling {
			compare = t.word(0x1e212010, "fcmpe _0, _1")
		}
		// These conditions are false for unordered operands.
		condition := map[string]string{"eq": "EQ", "le": "LS", "lt": "MI"}[c.relation]
		kernels = append(kernels, kernel{function: t.name + "_" + c.name, body: givesInteger(compare, "CSET "+condition+", R0")})
	}
	return kernels
}

func (t armFloat) conversions(i armInteger) []kernel {
	convert := func(letter string, encoding uint32) string {
		return t.word(encoding|i.bits, "fcvt"+letter+i.sign+" "+i.register+"0, _0")
	}
	to, truncate := t.name+"_to_"+i.name, convert("z", 0x1e380000)
	return []kernel{
		{function: i.name + "_to_" + t.name, body: givesFloat(t.word(0x1e220000|i.bits, i.sign+"cvtf _0, "+i.register+"0"))},
		{function: to, exactness: "exact", rounding: "near_even", body: givesInteger(convert("n", 0x1e200000))},
		{function: to, exactness: "exact", rounding: "near_maxMag", body: givesInteger(convert("a", 0x1e240000))},
		{function: to, exactness: "exact", rounding: "minMag", body: givesInteger(truncate)},
		{function: to, exactness: "exact", rounding: "min", body: givesInteger(convert("m", 0x1e300000))},
		{function: to, exactness: "exact", rounding: "max", body: givesInteger(convert("p", 0x1e280000))},
		{function: to, exactness: "notexact", body: givesInteger(t.roundQuietly(), truncate)},
		{function: to, exactness: "notexact", rounding: "near_maxMag", body: givesInteger(t.roundAwayQuietly(), truncate)},
	}
}
