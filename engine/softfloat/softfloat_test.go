package softfloat_test

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/ieee"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
)

// specNamed reads a name such as f32_mul.rmin.RISCV.
func specNamed(t testing.TB, name string) (f sf.Function, m sf.Mode) {
	t.Helper()
	function, _, _ := strings.Cut(name, ".")
	f, ok := sf.FunctionNamed(function)
	if !ok {
		t.Fatalf("no function %q", function)
	}
	has := func(word string) bool { return strings.Contains(name+".", "."+word+".") }
	for i := range uint8(6) {
		if has("r" + sf.Rounding(i).String()) {
			m.Rounding = sf.Rounding(i)
		}
		if has("tininess" + sf.Tininess(i).String()) {
			m.Tininess = sf.Tininess(i)
		}
		if has("precision" + sf.Precision(i).String()) {
			m.Precision = sf.Precision(i)
		}
		if has(sf.Convention(i).String()) {
			m.Convention = sf.Convention(i)
		}
	}
	m.Exact = has("exact")
	return f, m
}

// checkLine recomputes a line in TestFloat's format.
func checkLine(t *testing.T, f sf.Function, m sf.Mode, line string) {
	t.Helper()
	var x [3]sf.Bits
	fields := strings.Fields(line)
	for i := range f.Arity() {
		n, _ := new(big.Int).SetString(fields[i], 16)
		x[i] = bitsOf(n)
	}
	result, flags := f.Eval(m, x[0], x[1], x[2])
	if got := fmt.Sprintf("%s %02X", f.Result.Hex(result), uint8(flags)); got != strings.Join(fields[f.Arity():], " ") {
		t.Errorf("%v %+v: got %s for %s", f, m, got, line)
	}
}

func TestTestFloatVectors(t *testing.T) {
	const corpus = "../../../shared/corpus/testfloat/vectors.tar.gz"
	file, err := os.Open(corpus)
	if err != nil {
		t.Skipf("needs the corpus of testfloat_gen's vectors: %v", err)
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[sf.Function]int{}
	for archive := tar.NewReader(unzipped); !t.Failed(); {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if path.Ext(header.Name) != ".tv" {
			continue
		}
		f, m := specNamed(t, path.Base(header.Name))
		for lines := bufio.NewScanner(archive); lines.Scan(); cases[f]++ {
			checkLine(t, f, m, lines.Text())
		}
	}
	if len(cases) != len(sf.Functions()) {
		t.Errorf("the corpus had vectors for %d functions", len(cases))
	}
}

// The model leaves these bits open. They are what SoftFloat's three specializations give.
func TestConventions(t *testing.T) {
	for _, test := range []struct{ function, operands, x86, arm, riscv, flags string }{
		{"f32_sqrt", "BF800000", "FFC00000", "7FC00000", "7FC00000", "10"},
		{"f32_add", "FFC00001 7F800002", "FFC00001", "7FC00002", "7FC00000", "10"},
		{"f32_add", "7F800001 FF800002", "7FC00001", "7FC00001", "7FC00000", "10"},
		{"f32_sub", "3F800000 FFC00002", "FFC00002", "FFC00002", "7FC00000", "00"},
		{"f16_mulAdd", "0000 7C00 7E01", "FE00", "7E00", "7E00", "10"},
		{"f16_mulAdd", "0000 7C00 7C01", "FE00", "7E01", "7E00", "10"},
		{"f16_mulAdd", "7C02 3C00 7C01", "7E02", "7E01", "7E00", "10"},
		{"f16_mulAdd", "3C00 3C00 FE01", "FE01", "FE01", "7E00", "00"},
		{"f64_to_f32", "FFF4000020000001", "FFE00001", "FFE00001", "7FC00000", "10"},
		{"f32_to_extF80", "7FC00001", "7FFFC000010000000000", "7FFFC000010000000000", "7FFFC000000000000000", "00"},
		{"bf16_to_f32", "7F82", "7FC10000", "7FC10000", "7FC00000", "10"},
		{"f32_to_bf16", "FF97847C", "FFEF", "FFEF", "7FC0", "10"},
		{"extF80_mul", "7FFF8000000000000009 7FFFC000000000000001", "7FFFC000000000000001", "7FFF8000000000000009", "7FFFC000000000000000", "10"},
		{"extF80_mul", "7FFFC000000000000001 FFFFC000000000000002", "FFFFC000000000000002", "7FFFC000000000000001", "7FFFC000000000000000", "00"},
		{"extF80_mul", "FFFFC000000000000001 7FFFC000000000000001", "7FFFC000000000000001", "FFFFC000000000000001", "7FFFC000000000000000", "00"},
		{"f32_to_i32", "4F000000", "80000000", "7FFFFFFF", "7FFFFFFF", "10"},
		{"f32_to_i32", "FF800000", "80000000", "80000000", "80000000", "10"},
		{"f32_to_i32", "FFC00000", "80000000", "00000000", "7FFFFFFF", "10"},
		{"f32_to_ui32", "4F800000", "FFFFFFFF", "FFFFFFFF", "FFFFFFFF", "10"},
		{"f32_to_ui32", "BF800000", "FFFFFFFF", "00000000", "00000000", "10"},
		{"extF80_to_ui64", "FFFFC000000000000000", "FFFFFFFFFFFFFFFF", "0000000000000000", "FFFFFFFFFFFFFFFF", "10"},
	} {
		f, m := specNamed(t, test.function)
		for i, result := range []string{test.x86, test.arm, test.riscv} {
			m.Convention = sf.Conventions()[i]
			checkLine(t, f, m, test.operands+" "+result+" "+test.flags)
		}
	}
}

func TestNonCanonicalOperandsAreReadForTheirValue(t *testing.T) {
	f, m := specNamed(t, "extF80_mul")
	const unit = " 3FFF8000000000000000 "
	checkLine(t, f, m, "40004000000000000000"+unit+"3FFF8000000000000000 00") // unnormal
	checkLine(t, f, m, "C0000000000000000000"+unit+"80000000000000000000 00") // pseudo-zero
	checkLine(t, f, m, "00008000000000000001"+unit+"00018000000000000001 00") // pseudo-denormal
	checkLine(t, f, m, "7FFF0000000000000000"+unit+"7FFF8000000000000000 00") // pseudo-infinity
	checkLine(t, f, m, "7FFF0000000000000001"+unit+"7FFFC000000000000001 10") // pseudo-NaN
}

// The estimate of a root is right only if its error bound holds everywhere.
func TestSquareRootsAgainstTheProcessor(t *testing.T) {
	var m sf.Mode
	for x := math.Float32bits(1); x < math.Float32bits(4); x += 7 {
		if got, _ := m.SqrtF32(x); got != math.Float32bits(float32(math.Sqrt(float64(math.Float32frombits(x))))) {
			t.Fatalf("the root of %08X is not %08X", x, got)
		}
		wide := math.Float64bits(float64(math.Float32frombits(x))) | uint64(x)*0x9E3779B9%(1<<29)
		if got, _ := m.SqrtF64(wide); got != math.Float64bits(math.Sqrt(math.Float64frombits(wide))) {
			t.Fatalf("the root of %016X is not %016X", wide, got)
		}
	}
}

func TestTypedEntryPoints(t *testing.T) {
	checkTyped(t, sf.F32, map[sf.Op]func(sf.Mode, uint32, uint32) (uint32, sf.Flags){
		sf.Add: sf.Mode.AddF32, sf.Sub: sf.Mode.SubF32, sf.Mul: sf.Mode.MulF32, sf.Div: sf.Mode.DivF32, sf.Rem: sf.Mode.RemF32,
		sf.Sqrt:   func(m sf.Mode, a, _ uint32) (uint32, sf.Flags) { return m.SqrtF32(a) },
		sf.MulAdd: func(m sf.Mode, a, b uint32) (uint32, sf.Flags) { return m.MulAddF32(a, b, a) },
	})
	checkTyped(t, sf.F64, map[sf.Op]func(sf.Mode, uint64, uint64) (uint64, sf.Flags){
		sf.Add: sf.Mode.AddF64, sf.Sub: sf.Mode.SubF64, sf.Mul: sf.Mode.MulF64, sf.Div: sf.Mode.DivF64, sf.Rem: sf.Mode.RemF64,
		sf.Sqrt:   func(m sf.Mode, a, _ uint64) (uint64, sf.Flags) { return m.SqrtF64(a) },
		sf.MulAdd: func(m sf.Mode, a, b uint64) (uint64, sf.Flags) { return m.MulAddF64(a, b, a) },
	})
}

func checkTyped[W uint32 | uint64](t *testing.T, typ sf.Type, calls map[sf.Op]func(sf.Mode, W, W) (W, sf.Flags)) {
	for op, call := range calls {
		f, r := sf.Function{Op: op, Operand: typ, Result: typ}, aimer{rand.New(rand.NewPCG(2, 0))}
		for range 200 {
			m, x := r.mode(), r.operands(f)
			want, wantFlags := f.Eval(m, x[0], x[1], x[0])
			if got, flags := call(m, W(x[0].Lo), W(x[1].Lo)); uint64(got) != want.Lo || flags != wantFlags {
				t.Fatalf("%v %+v of %X is %X (%v), want %X (%v)", f, m, x, got, flags, want.Lo, wantFlags)
			}
		}
	}
}

func TestFunctionNames(t *testing.T) {
	names := map[string]bool{}
	for _, f := range sf.Functions() {
		names[f.String()] = true
		if found, ok := sf.FunctionNamed(f.String()); !ok || found != f {
			t.Errorf("%v is found as %v", f, found)
		}
	}
	if len(names) != 131 || !names["extF80_lt_quiet"] || !names["ui64_to_f128"] || names["extF80_mulAdd"] {
		t.Errorf("%d names: %v", len(names), names)
	}
}

func TestTypesDescribeTheirValues(t *testing.T) {
	r := aimer{rand.New(rand.NewPCG(3, 0))}
	for typ := sf.F16; typ < sf.Bool; typ++ {
		for range 500 {
			x := r.number(typ, -typ.Bias(), typ.Bias())
			want := decode(typ, x)
			class := typ.Class(x)
			if typ.IsNaN(x) != want.nan || (class == ieee.SignalingNaN) != want.signaling || (class == ieee.Infinite) != want.infinite ||
				(class == ieee.Zero) != want.isZero() || typ.Negative(x) != want.negative {
				t.Fatalf("%v %X is %v, want %+v", typ, x, class, want)
			}
			if _, sig, exp := typ.Value(x); want.num != nil && (sig != bitsOf(want.num) || exp != want.exp) {
				t.Fatalf("%v %X is %X × 2^%d, want %+v", typ, x, sig, exp, want)
			}
			if typ.IsFloat() && typ.FromFields(typ.Fields(x)) != x {
				t.Fatalf("%v %X does not survive being taken apart", typ, x)
			}
		}
	}
}

func TestNonsenseIsInvalidAndNeverPanics(t *testing.T) {
	known := map[sf.Function]bool{}
	for _, f := range everyFunction() {
		known[f] = true
	}
	r := rand.New(rand.NewPCG(4, 0))
	for range 50_000 {
		f := sf.Function{Op: sf.Op(r.IntN(18)), Operand: sf.Type(r.IntN(18)), Result: sf.Type(r.IntN(18))}
		m := sf.Mode{Rounding: sf.Rounding(r.Uint32()), Precision: sf.Precision(r.Uint32()), Convention: sf.Convention(r.Uint32())}
		x := sf.Bits{Hi: r.Uint64(), Lo: r.Uint64()}
		if got, flags := f.Eval(m, x, x, x); !known[f] && (got != sf.Bits{} || flags != sf.Invalid) {
			t.Fatalf("%+v gives %X (%v)", f, got, flags)
		}
	}
}

func TestEvalDoesNotAllocate(t *testing.T) {
	x := sf.Bits{Hi: 0x3FFF_0000_0000_3FFF, Lo: 0xBFF1_2345_3F81_3C01}
	for _, f := range sf.Functions() {
		if n := testing.AllocsPerRun(5, func() { f.Eval(sf.Mode{}, x, x, x) }); n != 0 {
			t.Errorf("%v allocates %v times", f, n)
		}
	}
}
