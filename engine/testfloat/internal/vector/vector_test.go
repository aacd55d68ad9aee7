package vector

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

func layoutNamed(name string) Layout {
	f, _ := softfloat.FunctionNamed(name)
	return Layout{Function: f}
}

func randomBits(random *rand.Rand, t softfloat.Type) softfloat.Bits {
	if t.Width() <= 64 {
		return softfloat.Bits{Lo: random.Uint64() >> (64 - t.Width())}
	}
	return softfloat.Bits{Hi: random.Uint64() >> (128 - t.Width()), Lo: random.Uint64()}
}

func randomLines(random *rand.Rand, l Layout, n int) (text []byte, vectors []Vector) {
	for range n {
		var v Vector
		for i := range l.Function.Arity() {
			v.Operands[i] = randomBits(random, l.Function.Operand)
		}
		if l.Columns != OperandsOnly {
			v.Result = randomBits(random, l.Function.Result)
		}
		if l.Columns == Complete {
			v.Flags = softfloat.Flags(random.IntN(32))
		}
		text, vectors = l.Append(text, &v), append(vectors, v)
	}
	return text, vectors
}

// withEachDecoder runs test on the portable code, and on the kernel if there is one.
func withEachDecoder(test func()) {
	defer func(was bool) { useKernel = was }(useKernel)
	test()
	useKernel = false
	test()
}

func TestEveryLayoutIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var p Parser // shared, since nothing of one layout may be left in the next
	withEachDecoder(func() {
		for _, f := range softfloat.Functions() {
			for columns := range OperandsOnly + 1 {
				l := Layout{f, columns}
				text, want := randomLines(random, l, 150)
				for _, form := range [][]byte{text, bytes.ToLower(text), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))} {
					if err := p.Parse(l, form); err != nil || !slices.Equal(p.Vectors, want) || p.Lines[149] != 149 {
						t.Fatalf("%v, kernel %t: %v", l, useKernel, err)
					}
					p.Vectors, p.Lines = p.Vectors[:0], p.Lines[:0]
					if count, _ := p.decodeRun(form, 0); count != run {
						t.Fatalf("%v, kernel %t: plain lines missed the fast path", l, useKernel)
					}
				}
			}
		}
	})
}

// agreesWithLines checks a Parser against Layout.Parse.
func agreesWithLines(t *testing.T, p *Parser, l Layout, text []byte) {
	var want []Vector
	var numbers []int32
	number, badLine := 0, -1
	for line := range bytes.Lines(text) {
		if v := new(Vector); !IsBlank(line) {
			if l.Parse(line, v) != nil {
				badLine = number
				break
			}
			want, numbers = append(want, *v), append(numbers, int32(number))
		}
		number++
	}
	withEachDecoder(func() {
		err := p.Parse(l, text)
		if bad, ok := errors.AsType[*LineError](err); ok != (badLine >= 0) || ok && bad.Line != badLine {
			t.Fatalf("%v, kernel %t: got %v, want an error on line %d of %q", l, useKernel, err, badLine, text)
		}
		if err == nil && (!slices.Equal(p.Vectors, want) || !slices.Equal(p.Lines, numbers)) {
			t.Fatalf("%v, kernel %t: %q was misread", l, useKernel, text)
		}
	})
}

func TestEveryByteInEveryPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var p Parser
	for _, name := range []string{"f16_lt", "extF80_to_f32", "f128_sqrt"} {
		l := layoutNamed(name)
		text, _ := randomLines(random, l, 4)
		for at := range len(text) / 2 {
			for c := range 256 {
				changed := slices.Clone(text)
				changed[at] = byte(c)
				agreesWithLines(t, &p, l, changed)
			}
		}
	}
}

func FuzzParser(f *testing.F) {
	random, functions := rand.New(rand.NewPCG(5, 6)), softfloat.Functions()
	for i := 0; i < len(functions); i += 9 {
		text, _ := randomLines(random, Layout{Function: functions[i]}, 6)
		f.Add(uint8(i), uint8(Complete), text)
		f.Add(uint8(i), uint8(Complete), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
		f.Add(uint8(i), uint8(NoFlags), slices.Concat([]byte("# spec: f16_add\n\n 0x"), text))
	}
	f.Fuzz(func(t *testing.T, function, columns uint8, text []byte) {
		l := Layout{functions[int(function)%len(functions)], Columns(columns % 3)}
		var p Parser
		agreesWithLines(t, &p, l, text)
		if IsHeading(text) {
			_, _ = Heading(text)
		}
		var first, again Vector
		if l.Parse(text, &first) == nil && (l.Parse(l.Append(nil, &first), &again) != nil || again != first) {
			t.Fatalf("%q changed when written and read again", text)
		}
	})
}

func TestTolerated(t *testing.T) {
	l := layoutNamed("f16_add")
	for _, line := range []string{
		"3c00 1000 3c00 01\r\n", "  3C00\t1000   3C00 01 ", "0x3C00, 0X1000, 0x3C00, 0x01", "3C00;1000;3C00;01",
		"3C00 1000 3C00 01# a tie", "3C00 1000 3C00 01 // a tie",
	} {
		var v Vector
		if err := l.Parse([]byte(line), &v); err != nil || l.Format(&v) != "3C00 1000 3C00 01" {
			t.Errorf("%q gave %s, %v", line, l.Format(&v), err)
		}
	}
}

func TestMalformed(t *testing.T) {
	for _, c := range []struct{ function, line, want string }{
		{"f16_add", "3C00 1000 3C00 0", "cut off"},
		{"f16_add", "3C00 1000 3C00", "3 fields where 4 are expected (A B RESULT FLAGS)"},
		{"f16_add", "3C00 1000 3C00 01 01", "5 fields"},
		{"f16_add", "3C00 1000 3C00 01 1 2 3 4", "8 fields"},
		{"f16_add", "3C00 1 3C00 01", "operand b, \"1\", has 1 digit"},
		{"f16_add", "3C00 1000 xxxx 01", "the result, \"xxxx\", is not hexadecimal"},
		{"f16_add", "3C00 1000 3C00 20", "above 1F"},
		{"f16_lt", "3C00 1000 2 00", "0 or 1"},
	} {
		if err := layoutNamed(c.function).Parse([]byte(c.line), new(Vector)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v, want %q", c.line, err, c.want)
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]string{
		"f64_mulAdd.rminMag.tininessbefore.tv": "f64_mulAdd.rminMag.tininessbefore",
		"extF80_add.rmax.precision32.tv":       "extF80_add.rmax.precision32",
		"f32_to_i32.rnear_even.exact.tv":       "f32_to_i32.exact",
		"f16_add/03.f32_mul.tv.gz":             "f32_mul",
		"dut-F32_LE_QUIET.txt":                 "f32_le_quiet",
		"f64_div_rtz.out":                      "f64_div.rminMag",
		"f64_to_ui32.not-exact.RISCV":          "f64_to_ui32.RISCV",
		"f32_add.rnear_maxMag.ARM-VFPv2":       "f32_add.rnear_maxMag.ARM-VFPv2",
	} {
		if got, err := Named(name); err != nil || !got.Has(Function) || got.Spec.String() != want {
			t.Errorf("%s names %v, %v; want %s", name, got.Spec, err, want)
		}
	}
	for _, name := range []string{"f32_add.f32_mul.tv", "f32_add.rmin.rmax.tv"} {
		if _, err := Named(name); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
	if got, _ := Named("f32_addition.tv"); got.Has(Function) {
		t.Errorf("part of a word named %v", got.Spec)
	}
}

func TestLeniency(t *testing.T) {
	for _, c := range []struct {
		function, line string
		passes         bool
	}{
		{"f32_mul", "7F800000 00000000 7FC12345 10", true},
		{"f32_mul", "7F800000 00000000 7F812345 10", false},
		{"f32_mul", "7F800000 00000000 FFC00000 00", false},
		{"f32_mul", "7F800000 3F800000 7FC00000 00", false},
		{"f32_to_i32", "7F800000 7FFFFFFF 10", true},
		{"f32_to_i32", "7F800000 00000000 10", false},
		{"f32_to_i32", "7FC00000 00000000 10", true},
		{"f32_to_i32", "7FC00000 FFFFFFFF 10", false},
		{"f32_to_i32", "CF000000 7FFFFFFF 00", false},
		{"f32_to_ui64", "BF800000 0000000000000000 10", true},
		{"f32_to_ui64", "BF800000 8000000000000000 10", false},
	} {
		l := layoutNamed(c.function)
		var v Vector
		if err := l.Parse([]byte(c.line), &v); err != nil {
			t.Fatal(err)
		}
		want, flags := l.Function.Eval(softfloat.Mode{}, v.Operands[0], v.Operands[1], v.Operands[2])
		if (Strictness{}).Passes(l.Function, &v, want, flags) != c.passes || (Strictness{NaNs: true, InvalidInts: true}).Passes(l.Function, &v, want, flags) {
			t.Errorf("%s %s: want passes = %t by default, and a failure when strict", c.function, c.line, c.passes)
		}
	}
}

func BenchmarkParser(b *testing.B) {
	l := layoutNamed("f64_mulAdd")
	text, _ := randomLines(rand.New(rand.NewPCG(1, 2)), l, 1800)
	parse := func(text []byte) func(*testing.B) {
		return func(b *testing.B) {
			var p Parser
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if err := p.Parse(l, text); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	withEachDecoder(func() { b.Run(map[bool]string{true: "kernel", false: "portable"}[useKernel], parse(text)) })
	b.Run("spaced", parse(bytes.ReplaceAll(text, []byte(" "), []byte("  "))))
}
