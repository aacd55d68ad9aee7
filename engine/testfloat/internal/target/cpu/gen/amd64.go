package main

import "slices"

const amd64Macros = `
// An SSE kernel finds its operands in X0, X1 and X2, and the first in AX too.
// Loading MXCSR clears its flags.
#define SSE_ENTER \
	MOVQ f+0(FP), DI \
	MOVQ frame_a(DI), AX \
	MOVQ AX, X0 \
	MOVQ frame_b(DI), X1 \
	MOVQ frame_c(DI), X2 \
	STMXCSR frame_saved(DI) \
	LDMXCSR frame_control(DI)

#define SSE_LEAVE(result) \
	STMXCSR frame_status(DI) \
	LDMXCSR frame_saved(DI) \
	MOVQ result, frame_result(DI) \
	RET

// An x87 kernel works from memory, and leaves the register stack empty. Its
// control word is the upper half of frame.control.
#define X87_ENTER \
	MOVQ f+0(FP), DI \
	FSTCW frame_saved(DI) \
	FCLEX \
	FLDCW (frame_control+4)(DI)

#define X87_LEAVE \
	FSTSW frame_status(DI) \
	FCLEX \
	FLDCW frame_saved(DI) \
	RET
`

func amd64Kernels() []kernel {
	return slices.Concat(sseKernels("f32", "SS"), sseKernels("f64", "SD"), []kernel{
		{function: "f32_to_f64", body: sse("X0", "CVTSS2SD X0, X0")},
		{function: "f64_to_f32", body: sse("X0", "CVTSD2SS X0, X0")},
		// The other lanes hold zeros, which raise nothing.
		{function: "f16_to_f32", needs: "f16c", body: sse("X0", "VCVTPH2PS X0, X0")},
		{function: "f32_to_f16", needs: "f16c", body: sse("X0", "VCVTPS2PH $4, X0, X0")},
	}, x87Kernels())
}

func sse(result string, instructions ...string) []string {
	return slices.Concat([]string{"SSE_ENTER"}, instructions, []string{"SSE_LEAVE(" + result + ")"})
}

// sseKernels are the kernels of type t, whose instructions end in s.
func sseKernels(t, s string) []kernel {
	// Immediate 4 rounds as MXCSR says, and 8 keeps inexact from being raised.
	round, roundQuietly := "ROUND"+s+" $4, X0, X0", "ROUND"+s+" $12, X0, X0"
	kernels := []kernel{
		{function: t + "_add", body: sse("X0", "ADD"+s+" X1, X0")},
		{function: t + "_sub", body: sse("X0", "SUB"+s+" X1, X0")},
		{function: t + "_mul", body: sse("X0", "MUL"+s+" X1, X0")},
		{function: t + "_div", body: sse("X0", "DIV"+s+" X1, X0")},
		{function: t + "_sqrt", body: sse("X0", "SQRT"+s+" X0, X0")},
		{function: t + "_mulAdd", needs: "fma", body: sse("X2", "VFMADD231"+s+" X1, X0, X2")},
		{function: t + "_roundToInt", exactness: "exact", needs: "sse41", body: sse("X0", round)},
		{function: t + "_roundToInt", exactness: "notexact", needs: "sse41", body: sse("X0", roundQuietly)},
		{function: "i32_to_" + t, body: sse("X0", "CVTSL2"+s+" AX, X0")},
		{function: "i64_to_" + t, body: sse("X0", "CVTSQ2"+s+" AX, X0")},
		{function: "ui32_to_" + t, body: sse("X0", "CVTSQ2"+s+" AX, X0")},
		{function: "ui64_to_" + t, needs: "avx512", body: sse("X0", "VCVTUSI2"+s+"Q AX, X0, X0")},
	}
	for _, to := range []struct{ integer, instruction, needs, quietNeeds string }{
		{"i32", "CVT" + s + "2SL", "", "sse41"},
		{"i64", "CVT" + s + "2SQ", "", "sse41"},
		{"ui32", "VCVT" + s + "2USIL", "avx512", "avx512"},
		{"ui64", "VCVT" + s + "2USIQ", "avx512", "avx512"},
	} {
		convert := to.instruction + " X0, AX"
		kernels = append(kernels,
			kernel{function: t + "_to_" + to.integer, exactness: "exact", needs: to.needs, body: sse("AX", convert)},
			kernel{function: t + "_to_" + to.integer, exactness: "notexact", needs: to.quietNeeds, body: sse("AX", roundQuietly, convert)})
	}
	for _, c := range comparisons() {
		compare := map[bool]string{false: "UCOMI", true: "COMI"}[c.signaling] + s + " X0, X1"
		kernels = append(kernels, kernel{function: t + "_" + c.name, body: sse("AX", append([]string{compare}, x86Truth(c)...)...)})
	}
	return kernels
}

// comparison is one of TestFloat's six. Its relation is "eq", "le" or "lt".
type comparison struct {
	name, relation string
	signaling      bool
}

func comparisons() []comparison {
	return []comparison{
		{"eq", "eq", false}, {"le", "le", true}, {"lt", "lt", true},
		{"eq_signaling", "eq", true}, {"le_quiet", "le", false}, {"lt_quiet", "lt", false},
	}
}

// x86Truth sets AL from a comparison of b with a. That way round, the carry
// that unordered operands set makes both inequalities false.
func x86Truth(c comparison) []string {
	return map[string][]string{
		"eq": {"SETEQ AL", "SETPC BL", "ANDB BL, AL"},
		"le": {"SETCC AL"},
		"lt": {"SETHI AL"},
	}[c.relation]
}

// x87Move is Go's name for the instruction that loads a type; with a P, it stores and pops.
func x87Move(t string) string {
	return map[string]string{"f32": "FMOVF", "f64": "FMOVD", "extF80": "FMOVX", "i32": "FMOVL", "i64": "FMOVV", "ui32": "FMOVV"}[t]
}

func load(t, operand string) string { return x87Move(t) + " frame_" + operand + "(DI), F0" }
func store(t string) string         { return x87Move(t) + "P F0, frame_result(DI)" }

func x87(instructions ...string) []string {
	return slices.Concat([]string{"X87_ENTER"}, instructions, []string{"X87_LEAVE"})
}

func x87Kernels() []kernel {
	const t, pop = "extF80", "FMOVDP F0, F0"
	a, b := load(t, "a"), load(t, "b")
	kernels := []kernel{
		{function: t + "_add", body: x87(a, b, "FADDDP F0, F1", store(t))},
		{function: t + "_sub", body: x87(a, b, "FSUBDP F0, F1", store(t))},
		{function: t + "_mul", body: x87(a, b, "FMULDP F0, F1", store(t))},
		{function: t + "_div", body: x87(a, b, "FDIVDP F0, F1", store(t))},
		{function: t + "_sqrt", body: x87(a, "FSQRT", store(t))},
		{function: t + "_roundToInt", exactness: "exact", body: x87(a, "FRNDINT", store(t))},
	}
	for _, t := range []string{"f32", "f64", t} {
		// FPREM1 sets bit 10 of the status word until its reduction is complete.
		kernels = append(kernels, kernel{function: t + "_rem", body: x87(load(t, "b"), load(t, "a"),
			"reduce: FPREM1", "FSTSW AX", "TESTW $0x400, AX", "JNE reduce", store(t), pop)})
	}
	for _, from := range []string{"f32", "f64", "i32", "i64", "ui32"} {
		kernels = append(kernels, kernel{function: from + "_to_" + t, body: x87(load(from, "a"), store(t))})
	}
	for _, to := range [][2]string{{"f32", ""}, {"f64", ""}, {"i32", "exact"}, {"i64", "exact"}} {
		kernels = append(kernels, kernel{function: t + "_to_" + to[0], exactness: to[1], body: x87(a, store(to[0]))})
	}
	for _, c := range comparisons() {
		compare := map[bool]string{false: "FUCOMIP F0, F1", true: "FCOMIP F1, F0"}[c.signaling]
		body := slices.Concat([]string{a, b, compare}, x86Truth(c), []string{"MOVB AL, frame_result(DI)", pop})
		kernels = append(kernels, kernel{function: t + "_" + c.name, body: x87(body...)})
	}
	return kernels
}
