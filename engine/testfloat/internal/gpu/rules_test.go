package gpu

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

const (
	specials   = vk.SignedZeroInfNaNPreserve
	subnormals = vk.DenormPreserve
	nearest    = vk.RoundingModeRTE
	everything = specials | subnormals | nearest | vk.RoundingModeRTZ
)

// deviceWith describes a device that has every type, and the same controls for each.
func deviceWith(controls vk.Controls) vk.Info {
	return vk.Info{
		Floats: map[int]vk.Controls{16: controls, 32: controls, 64: controls}, Int64: true,
		Subnormals: vk.AllIndependent, Rounding: vk.AllIndependent,
	}
}

func specNamed(t testing.TB, name string) vector.Spec {
	t.Helper()
	settings, err := vector.Named(name)
	if err != nil || !settings.Has(vector.Function) {
		t.Fatalf("%s: %v", name, err)
	}
	return settings.Spec
}

func kernelNamed(t testing.TB, name string, controls vk.Controls) kernel {
	t.Helper()
	k, err := kernelFor(deviceWith(controls), specNamed(t, name))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return k
}

func patterns(t *testing.T, text string) (all []softfloat.Bits) {
	t.Helper()
	for _, word := range strings.Fields(text) {
		n, err := strconv.ParseUint(word, 16, 64)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, softfloat.Bits{Lo: n})
	}
	return all
}

// ruling has results on both sides of a bound, in hex, worked out from the specification.
type ruling struct {
	why, spec                      string
	controls                       vk.Controls
	operands, permitted, forbidden string
}

func checkRulings(t *testing.T, rulings []ruling) {
	t.Helper()
	for _, r := range rulings {
		k := kernelNamed(t, r.spec, r.controls)
		var in operands
		copy(in[:], patterns(t, r.operands))
		for want, results := range map[bool]string{true: r.permitted, false: r.forbidden} {
			for _, got := range patterns(t, results) {
				if k.permits(in, got) != want {
					t.Errorf("%s: %s of %s = %X: permitted should be %v", r.why, r.spec, r.operands, got.Lo, want)
				}
			}
		}
	}
}

func TestCorrectRounding(t *testing.T) {
	checkRulings(t, []ruling{
		{"either neighbour", "f32_add", specials, "3F800000 33000000", "3F800000 3F800001", "3F7FFFFF 3F800002 7FC00000"},
		{"an exact result", "f32_add", specials, "3F800000 3F800000", "40000000", "3FFFFFFF 40000001"},
		{"RTE", "f32_add", everything, "3F800000 33C00000", "3F800001", "3F800000"},
		{"RTZ", "f32_add.rminMag", everything, "3F800000 33C00000", "3F800000", "3F800001"},
		{"negative", "f16_sub", specials, "BC00 0C00", "BC00 BC01", "BBFF BC02 3C00"},
		{"overflow", "f16_mul", specials, "7BFF 4000", "7BFF 7C00", "7BFE FC00 7E00"},
		{"overflow under RTE", "f16_mul", everything, "7BFF 4000", "7C00", "7BFF"},
		{"f64 as precise as f32", "f64_add", specials, "3FF0000000000000 3CB0000000000000",
			"3FF0000000000000 3FF0000020000000", "3FEFFFFFFFFFFFFF 3FF0000020000001"},
		{"negative f64", "f64_add", specials, "BFF0000000000000 BCB0000000000000",
			"BFF0000000000000 BFF0000020000000", "BFEFFFFFFFFFFFFF BFF0000020000001"},
		{"a declared mode binds f64", "f64_add", everything, "3FF0000000000000 3CB0000000000000", "3FF0000000000001", "3FF0000000000000"},
		{"rounding twice", "f64_to_f16", everything, "3FF0020000000001", "3C01", "3C00"},
		{"rounding twice, no mode", "f64_to_f16", specials, "3FF0020000000001", "3C00 3C01", "3C02"},
		{"from an integer", "i32_to_f32", 0, "01000001", "4B800000 4B800001", "4B7FFFFF 4B800002"},
		{"from an integer under RTE", "ui32_to_f32", everything, "01000001", "4B800000", "4B800001"},
		{"floor", "f32_roundToInt.rmin", 0, "BFC00000", "C0000000", "BF800000"},
		{"a tie", "f32_roundToInt", 0, "40200000", "40000000", "40400000"},
		{"to an integer", "f32_to_i32.rmax", 0, "3FC00000", "2", "1 3"},
		{"out of range", "f32_to_i32", everything, "4F000000", "0 12345", ""},
		{"just in range", "f32_to_i32", everything, "CF000000", "80000000", "0"},
		{"a comparison", "f32_lt", 0, "3F800000 40000000", "1", "0"},
	})
}

func TestSubnormals(t *testing.T) {
	const flushing = specials | nearest
	checkRulings(t, []ruling{
		{"a result", "f32_mul", flushing, "00800000 3F000000", "00400000 0 80000000", "00400001"},
		{"a result kept", "f32_mul", everything, "00800000 3F000000", "00400000", "0 80000000"},
		{"tiny before rounding", "f32_mul", flushing, "00800000 3F7FFFFF", "00800000 0", "007FFFFF"},
		{"the smallest normal", "f32_mul", flushing, "00800000 3F800000", "00800000", "0"},
		{"an operand", "f32_mul", flushing, "00400000 4B000000", "0B800000 0", "0B800001"},
		{"an operand kept", "f32_mul", everything, "00400000 4B000000", "0B800000", "0"},
		{"one operand of two", "f16_add", flushing, "0300 0200", "0500 0300 0200 0", "0400"},
		{"zero times infinity", "f16_mul", flushing, "0001 7C00", "7C00 7E00", "0"},
		{"widening", "f16_to_f32", flushing, "0001", "33800000 0", "33800001"},
		{"widening kept", "f16_to_f32", everything, "0001", "33800000", "0"},
		{"a comparison", "f32_eq", flushing, "1 0", "0 1", ""},
		{"a comparison kept", "f32_eq", everything, "1 0", "0", "1"},
		{"keeping doesn't bind ceil", "f32_roundToInt.rmax", everything, "1", "3F800000 0", "1"},
		{"nor a conversion to an integer", "f32_to_i32.rmax", everything, "1", "0 1", "2"},
		{"nor division", "f32_div", everything, "00400000 3E000000", "01800000 0", "00800000"},
		{"nor sqrt", "f32_sqrt", everything, "00200000", "1F800000 0", "20800000"},
		{"but fma", "f32_mulAdd", everything, "00400000 4B000000 0", "0B800000", "0"},
		{"fma otherwise", "f32_mulAdd", flushing, "00400000 4B000000 0", "0B800000 0 0C000000", "0C000001"},
		{"a fused result is tiny", "f32_mulAdd", flushing, "00800000 33800000 80800000", "80800000 80000000", "80400000"},
		{"a fused result kept", "f32_mulAdd", everything, "00800000 33800000 80800000", "80800000", "80000000"},
		{"fma's product", "f16_mulAdd", flushing, "0400 3800 0800", "0800 0900 0A00", "07FF 0A01"},
	})
}

func TestSpecials(t *testing.T) {
	checkRulings(t, []ruling{
		{"any NaN", "f32_add", specials, "7F800001 0", "7FC00000 FFC12345 7F800001", "0 7F800000"},
		{"a NaN ignored", "f32_add", 0, "7FC00000 0", "0 3F800000", ""},
		{"invalid", "f32_sub", specials, "7F800000 7F800000", "FFC00000", "0"},
		{"an infinity", "f32_add", specials, "7F800000 3F800000", "7F800000", "7F7FFFFF 7FC00000"},
		{"overflow ignored", "f16_mul", nearest, "7BFF 4000", "0 7E00", ""},
		{"the sign of zero", "f32_mul", specials, "80000000 3F800000", "80000000", "0"},
		{"the sign of zero ignored", "f32_mul", 0, "80000000 3F800000", "80000000 0", "1"},
		{"cancellation", "f32_sub", everything, "3F800000 3F800000", "0", "80000000"},
		{"cancellation with no mode", "f32_sub", specials, "3F800000 3F800000", "0 80000000", "1"},
		{"unordered", "f32_le", specials, "7FC00000 0", "0", "1"},
		{"unordered ignored", "f32_le", 0, "7FC00000 0", "0 1", ""},
		{"by zero", "f32_div", specials, "3F800000 80000000", "FF800000", "7F800000 FF7FFFFF"},
		{"by infinity", "f32_div", specials, "BF800000 7F800000", "80000000", "0 7FC00000"},
		{"of a NaN", "f32_div", specials, "7FC00000 7F000000", "7FC00001", "0"},
		{"zero divided", "f32_div", specials, "80000000 3F800000", "80000000 2", "0 3"},
		{"0/0 is undefined", "f32_div", specials, "0 0", "7FC00000 0", ""},
		{"the control doesn't bind fma", "f32_mulAdd", everything, "7FC00000 0 0", "0", ""},
		{"nor sqrt", "f32_sqrt", everything, "80000000", "0 80000000", "1 7FC00000"},
		{"a negative root", "f32_sqrt", everything, "BF800000", "7FC00000 3F800000", ""},
	})
}

func TestBounds(t *testing.T) {
	checkRulings(t, []ruling{
		{"2.5 ULP of 3", "f32_div", everything, "40C00000 40000000", "403FFFFE 40400002", "403FFFFD 40400003 C0400000 0 7F800000 7FC00000"},
		{"negative", "f32_div", everything, "40C00000 C0000000", "C03FFFFE C0400002", "C03FFFFD C0400003 40400000"},
		{"the lower gap at a power of two", "f32_div", everything, "40000000 3F800000", "3FFFFFFE 40000001", "3FFFFFFD 40000002"},
		{"a third is …AAA.AB", "f32_div", everything, "3F800000 40400000", "3EAAAAA9 3EAAAAAD", "3EAAAAA8 3EAAAAAE"},
		{"exactly 2.5 ULP", "f16_div", everything, "0401 4000", "01FE 0203 0", "01FD 0204"},
		{"the largest divisor", "f32_div", everything, "7E800000 7E800000", "3F800000", "0"},
		{"beyond it", "f32_div", everything, "7E800001 7E800001", "3F800000 0 7FC00000", ""},
		{"the smallest divisor", "f16_div", everything, "0400 0400", "3C00", "7C00"},
		{"below it", "f16_div", everything, "0400 03FF", "7C00", ""},
		{"f16's largest divisor", "f16_div", everything, "7400 7400", "3C00", "0"},
		{"beyond f16's", "f16_div", everything, "7400 7401", "0", ""},
		{"the range passes the largest", "f16_div", everything, "7BFD 3C00", "7BFF 7C00", "7BFA FC00"},
		{"the range stops short of it", "f16_div", everything, "7BFC 3C00", "7BFE", "7BFF 7C00"},
		{"far beyond the largest", "f16_div", everything, "7BFF 3400", "7BFF 7C00", "7BFE"},
		{"the range reaches a subnormal", "f16_div", everything, "0401 3C00", "0 03FF", "03FE"},
		{"the range stops short of one", "f16_div", everything, "0402 3C00", "0400", "0"},
		{"f64 in f32's ULPs", "f64_div", everything, "4018000000000000 4000000000000000",
			"4007FFFFB0000000 4008000050000000", "4007FFFFAFFFFFFF 4008000050000001"},
		// 1/sqrt(1) may be 1−2u to 1+2u, with u = 2^−24. The reciprocals reach 1−4u and 1+6u.
		{"sqrt", "f32_sqrt", everything, "3F800000", "3F7FFFFA 3F800003", "3F7FFFF9 3F800004 BF800000 0 7F800000 7FC00000"},
		{"f64 sqrt", "f64_sqrt", everything, "3FF0000000000000", "3FF0000060000000", "3FF0000080000000"},
		// (1+2^−12)² − 1 is 2^−11 + 2^−24, and the product alone rounds to 1 + 2^−11.
		{"unfused", "f32_mulAdd", everything, "3F800800 3F800800 BF800000", "3A000000 3A000400 3A000800", "39FFFFFF 3A000801 7FC00000"},
		{"nothing to round", "f32_mulAdd", everything, "40000000 40400000 3F800000", "40E00000", "40DFFFFF 40E00001"},
		{"the product overflows", "f16_mulAdd", everything, "7BFF 4000 FBFF", "7BFF 7C00 0", ""},
	})
}

func half(pattern uint64) float64 { return valueOf(softfloat.F16, softfloat.Bits{Lo: pattern}) }

// halvesWithin is a slow model of the ULP bound in float64, which has bits to spare for f16.
func halvesWithin(n, x float64) (all []float64) {
	above := uint64(1)
	for half(above) < x {
		above++
	}
	for p := above - min(above, 8); p < above+8; p++ {
		if math.Abs(half(p)-x) <= n*(half(above)-half(above-1)) {
			all = append(all, half(p))
		}
	}
	return all
}

func TestRootsAgainstEveryWayThroughTheFormula(t *testing.T) {
	k, random := kernelNamed(t, "f16_sqrt", everything), rand.New(rand.NewPCG(1, 1))
	for i := range uint64(100) {
		// Half are near a power of four, where the gaps change.
		a := [2]uint64{0x400 + random.Uint64N(0x7800), 0x3C00 - 25 + i/2}[i%2]
		x, worst := math.Sqrt(half(a)), 0.0
		for _, inverse := range halvesWithin(2, 1/x) {
			for _, root := range halvesWithin(2.5, 1/inverse) {
				worst = max(worst, math.Abs(root-x))
			}
		}
		middle, _ := k.function.Eval(softfloat.Mode{}, softfloat.Bits{Lo: a}, softfloat.Bits{}, softfloat.Bits{})
		for got := middle.Lo - 14; got <= middle.Lo+14; got++ {
			if want := math.Abs(half(got)-x) <= worst; k.permits(operands{{Lo: a}}, softfloat.Bits{Lo: got}) != want {
				t.Errorf("sqrt of %04X = %04X: permitted should be %v", a, got, want)
			}
		}
	}
}

func TestIEEEIsAlwaysPermittedAndNothingPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, controls := range []vk.Controls{0, specials, everything} {
		for k, spec := range kernelsOf(deviceWith(controls)) {
			for range 150 {
				f := spec.Function
				in := operands{awkward(f.Operand, random), awkward(f.Operand, random), awkward(f.Operand, random)}
				if want, _ := f.Eval(spec.Mode, in[0], in[1], in[2]); !k.permits(in, want) {
					t.Fatalf("%s of %X with controls %b: IEEE 754's %X is forbidden", spec, in, controls, want)
				}
				k.permits(in, awkward(f.Result, random))
			}
		}
	}
}

// awkward is a value at or near an edge of its type, or any value.
func awkward(t softfloat.Type, random *rand.Rand) softfloat.Bits {
	pattern := random.Uint64()
	if t.IsFloat() && random.IntN(3) > 0 {
		edges := []uint64{0, grid{t}.smallestNormal(), t.FromFields(false, t.Bias(), softfloat.Bits{}).Lo, t.Infinity(false).Lo}
		pattern = edges[random.IntN(len(edges))] + random.Uint64N(3) - 1 ^ random.Uint64N(2)<<(t.Width()-1)
	}
	return softfloat.Bits{Lo: pattern << (64 - t.Width()) >> (64 - t.Width())}
}
