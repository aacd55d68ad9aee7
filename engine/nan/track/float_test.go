package track

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

func bitsOf[P Precision](x Float[P]) softfloat.Bits {
	switch bits[P]() {
	case 16:
		return softfloat.Bits{Lo: uint64(x.Value())}
	case 32:
		return softfloat.Bits{Lo: uint64(math.Float32bits(float32(x.value)))}
	}
	return softfloat.Bits{Lo: math.Float64bits(x.Float64())}
}

func fromBits[P Precision](b uint64) Float[P] {
	switch bits[P]() {
	case 16:
		return New[P](widen(Half(b)))
	case 32:
		return New[P](float64(math.Float32frombits(uint32(b))))
	}
	return New[P](math.Float64frombits(b))
}

func same[P Precision](got Float[P], want softfloat.Bits) bool {
	return bitsOf(got) == want || math.IsNaN(got.Float64()) && math.IsNaN(fromBits[P](want.Lo).Float64())
}

func checkArithmetic[P Precision](t *testing.T, format softfloat.Type) {
	random := rand.New(rand.NewPCG(7, uint64(bits[P]())))
	// Runs of zeros and ones make the ties that random bits seldom do.
	draw := func() Float[P] {
		b := random.Uint64()
		if low := uint64(1)<<random.IntN(int(bits[P]())) - 1; b&3 == 0 {
			b &^= low
		} else if b&3 == 1 {
			b |= low
		}
		return fromBits[P](b)
	}
	for range 60000 {
		x, y, z := draw(), draw(), draw()
		for op, got := range map[softfloat.Op]Float[P]{
			softfloat.Add: x.Add(y), softfloat.Sub: x.Sub(y), softfloat.Mul: x.Mul(y), softfloat.Div: x.Div(y),
			softfloat.Sqrt: x.Sqrt(), softfloat.MulAdd: x.FMA(y, z),
		} {
			f := softfloat.Function{Op: op, Operand: format, Result: format}
			if want, _ := f.Eval(softfloat.Mode{}, bitsOf(x), bitsOf(y), bitsOf(z)); !same(got, want) {
				t.Fatalf("%s(%v, %v, %v) = %x, want %x", f, x, y, z, bitsOf(got), want)
			}
		}
	}
}

func TestArithmeticIsCorrectlyRounded(t *testing.T) {
	checkArithmetic[Half](t, softfloat.F16)
	checkArithmetic[float32](t, softfloat.F32)
	checkArithmetic[float64](t, softfloat.F64)
}

// The product lies exactly between two float32s, and an addend far below float64's last place breaks the tie.
func TestFMARoundsOnce(t *testing.T) {
	x := New[float32](1 + 0x1p-12)
	if got, want := x.FMA(x, New[float32](0x1p-100)).Float64(), 1+0x1p-11+0x1p-23; got != want {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestEveryHalfAndEveryTie(t *testing.T) {
	convert := softfloat.Function{Op: softfloat.Convert, Operand: softfloat.F64, Result: softfloat.F16}
	for b := range uint64(1 << 16) {
		x := fromBits[Half](b)
		if !math.IsNaN(x.Float64()) && x.Value() != Half(b) {
			t.Fatalf("%04x comes back as %04x", b, x.Value())
		}
		printed, _ := strconv.ParseFloat(x.String(), 64)
		if !same(New[Half](printed), bitsOf(x)) {
			t.Fatalf("%04x prints as %v", b, x)
		}
		tie := (x.Float64() + max(min(fromBits[Half](b+1).Float64(), 65536), -65536)) / 2
		for _, wide := range []float64{x.Float64(), tie, math.Nextafter(tie, 1e9), math.Nextafter(tie, -1e9)} {
			if want, _ := convert.Eval(softfloat.Mode{}, bitsOf(New[float64](wide)), softfloat.Bits{}, softfloat.Bits{}); !same(New[Half](wide), want) {
				t.Fatalf("%x rounds to %x, want %x", wide, narrow(wide), want)
			}
		}
	}
}

func TestPrintingAndInt(t *testing.T) {
	got := fmt.Sprint(New[Half](1).Value() == 0x3c00, New[Half](0.1), New[float32](0.1), New[Half](65504),
		New[float64](math.NaN()).Int(), New[float32](-2.9).Int(), New[float64](1e300).Int() == math.MaxInt, New[float32](0.5).Value()) +
		fmt.Sprintf(" %.6f|%5s|%+v", New[Half](0.1), New[Half](2), New[float64](3))
	if want := "true 0.1 0.1 65504 0 -2 true 0.5 0.099976|    2|3"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func BenchmarkDot(b *testing.B) {
	plain := make([]float64, 1000)
	for i := range plain {
		plain[i] = float64(i)
	}
	b.Run("float64", func(b *testing.B) {
		for b.Loop() {
			sum := 0.0
			for _, x := range plain {
				sum += x * x
			}
			plain[0] = sum * 0
		}
	})
	for name, start := range map[string]float64{"tracked": 0, "all-NaN": math.NaN()} {
		b.Run(name, func(b *testing.B) {
			tracker, err := Start(Options{})
			if err != nil {
				b.Fatal(err)
			}
			xs := Slice[float64](plain...)
			for b.Loop() {
				sum := New[float64](start)
				for _, x := range xs {
					sum = sum.Add(x.Mul(x))
				}
			}
			if err := tracker.Close(); err != nil {
				b.Fatal(err)
			}
		})
	}
}
