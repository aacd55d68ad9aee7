package demo

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
)

const vectorsPerFile = 400

// Vectors returns the request to check the results of a small simulated FPU, which
// cuts two corners. The check is told nothing of them. The results are provided to
// inputs, a file for each function and rounding mode, and computed when they are first read.
func Vectors(inputs *input.Set) (finding.Request, error) {
	var names []string
	for _, f := range fpuFunctions() {
		for _, rounding := range softfloat.Roundings() {
			if rounding == softfloat.Odd || rounding != softfloat.NearEven && !f.UsesRounding() {
				continue
			}
			name := fmt.Sprintf("fpu.%s.r%s.tv", f, rounding)
			inputs.Provide(name, func() (io.ReadCloser, error) {
				return io.NopCloser(bytes.NewReader(fpuLog(f, softfloat.Mode{Rounding: rounding}))), nil
			})
			names = append(names, name)
		}
	}
	request, err := testfloat.NewRequest(names, testfloat.Options{})
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}

func single(op softfloat.Op) softfloat.Function {
	return softfloat.Function{Op: op, Operand: softfloat.F32, Result: softfloat.F32}
}

func fpuFunctions() []softfloat.Function {
	return []softfloat.Function{
		single(softfloat.Add), single(softfloat.Sub), single(softfloat.Mul), single(softfloat.MulAdd), single(softfloat.Div), single(softfloat.Sqrt),
		{Op: softfloat.Lt, Operand: softfloat.F32, Result: softfloat.Bool},
		{Op: softfloat.Convert, Operand: softfloat.F32, Result: softfloat.F16},
		{Op: softfloat.Convert, Operand: softfloat.F32, Result: softfloat.I32},
	}
}

// fpu is the device. It saves area by having no fused unit, only a multiplier that
// feeds the adder, and no logic for ties away from zero in its f16 converter.
func fpu(f softfloat.Function, mode softfloat.Mode, in [3]softfloat.Bits) (softfloat.Bits, softfloat.Flags) {
	if f.Op == softfloat.MulAdd {
		product, first := fpu(single(softfloat.Mul), mode, in)
		sum, second := fpu(single(softfloat.Add), mode, [3]softfloat.Bits{product, in[2]})
		return sum, first | second
	}
	if f.Result == softfloat.F16 && mode.Rounding == softfloat.NearMaxMag {
		mode.Rounding = softfloat.NearEven
	}
	return f.Eval(mode, in[0], in[1], in[2])
}

// fpuLog runs the device on a test bench's operands, and writes TestFloat's lines.
func fpuLog(f softfloat.Function, mode softfloat.Mode) []byte {
	random := rand.NewPCG(754, uint64(f.Op))
	var log []byte
	for range vectorsPerFile {
		row := testfloat.Row{Function: f, FlagsChecked: true}
		for i := range f.Arity() {
			row.Operands[i] = benchOperand(random.Uint64())
		}
		row.Got, row.GotFlags = fpu(f, mode, row.Operands)
		log = append(append(log, row.Text()...), '\n')
	}
	return log
}

// benchOperand makes an f32 from random bits: most are near 1, some are short
// enough to make ties, and a few are at the ends of the range, or beyond them.
func benchOperand(bits uint64) softfloat.Bits {
	exponent, fraction := 120+int(bits>>24&15), bits&(1<<23-1)
	switch kind := bits >> 32 % 32; {
	case kind < 4:
		exponent = [...]int{0, 1, 254, 255}[kind]
		fraction *= bits >> 40 & 1
	case kind < 12:
		fraction &^= 1<<12 - 1
	}
	return softfloat.F32.FromFields(bits>>63 == 1, exponent, softfloat.Bits{Lo: fraction})
}
