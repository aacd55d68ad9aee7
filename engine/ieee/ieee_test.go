package ieee

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// samples are non-negative finite values: all of a 16-bit format's, and for the
// others the edges of every binade and some at random.
func samples(f Format) (values []Value) {
	if f.Width() == 16 {
		for bits := range f.infinityBits() {
			values = append(values, Value{f, bits})
		}
		return values
	}
	random := rand.New(rand.NewPCG(1, uint64(f)))
	for start := uint64(0); start < f.infinityBits(); start += f.hiddenBit() {
		for _, fraction := range []uint64{0, f.hiddenBit() - 1, random.Uint64N(f.hiddenBit())} {
			values = append(values, Value{f, start + fraction})
		}
	}
	return values
}

// meaning works out a non-negative v from its fields alone, as the standard
// defines them. Infinity comes out as the next power of two, which is how rounding treats it.
func meaning(v Value) *big.Float {
	fractionBits := v.Format.FractionBits()
	exponent, significand := int(v.Bits>>fractionBits), v.Bits%(1<<fractionBits)
	if exponent == 0 {
		exponent = 1
	} else {
		significand += 1 << fractionBits
	}
	x := new(big.Float).SetPrec(200).SetUint64(significand)
	return x.SetMantExp(x, exponent-v.Format.Bias()-fractionBits)
}

func eachFormat(t *testing.T, test func(*testing.T, Format)) {
	for _, f := range Formats() {
		t.Run(f.String(), func(t *testing.T) { t.Parallel(); test(t, f) })
	}
}

func wantParse(t *testing.T, text string, want Value) {
	t.Helper()
	if got, err := want.Format.Parse(text); err != nil || got != want {
		t.Fatalf("%v.Parse(%.80q) = %#x, %v; want %#x", want.Format, text, got.Bits, err, want.Bits)
	}
}

func TestValuesAgreeWithTheirFields(t *testing.T) {
	eachFormat(t, func(t *testing.T, f Format) {
		for _, v := range samples(f) {
			x, next := v.Float64(), v.Next()
			gap := new(big.Float).Sub(meaning(next), meaning(v))
			exact, _ := new(big.Rat).SetString(v.Exact())
			across, _ := Distance(v, next.negated())
			switch {
			case big.NewFloat(x).Cmp(meaning(v)) != 0 || v.negated().Float64() != -x:
				t.Fatalf("%#x: Float64 is %v, want %v", v.Bits, x, meaning(v))
			case f.FromFloat64(x) != v || f.FromFloat64(-x) != v.negated():
				t.Fatalf("%#x doesn't come back from float64", v.Bits)
			case big.NewFloat(v.ULP()).Cmp(gap) != 0:
				t.Fatalf("%#x: ULP is %v, want %v", v.Bits, v.ULP(), gap)
			case exact.Cmp(new(big.Rat).SetFloat64(x)) != 0:
				t.Fatalf("%#x: Exact is %s", v.Bits, v.Exact())
			case next.Prev() != v || across != 2*v.Bits+1:
				t.Fatalf("%#x: wrong neighbour or distance", v.Bits)
			}
		}
	})
}

// Text a hair from a midpoint has that midpoint as its nearest float64, so rounding twice fails here.
func TestParseAroundEveryMidpoint(t *testing.T) {
	eachFormat(t, func(t *testing.T, f Format) {
		for _, below := range samples(f) {
			above, even := below.Next(), below
			if below.Bits&1 == 1 {
				even = above
			}
			middle := new(big.Float).Add(meaning(below), meaning(above))
			middle.SetMantExp(middle, -1)
			if x, accuracy := middle.Float64(); accuracy == big.Exact && f.FromFloat64(x) != even {
				t.Fatalf("the midpoint above %#x doesn't round to even", below.Bits)
			}
			// middle = digits × 10^-places, with 20 zeros to spare.
			_, power := below.parts()
			places := max(1-power, 0) + 20
			ratio, _ := middle.Rat(nil)
			digits := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
			digits.Quo(digits.Mul(digits, ratio.Num()), ratio.Denom())
			for i, want := range []Value{below, even, above} {
				text := new(big.Int).Add(digits, big.NewInt(int64(i-1))).String() + "e-" + strconv.Itoa(places)
				if below.Bits&2 == 0 {
					text, want = "-"+text, want.negated()
				}
				wantParse(t, text, want)
			}
		}
	})
}

func TestStringIsShortest(t *testing.T) {
	eachFormat(t, func(t *testing.T, f Format) {
		for _, v := range samples(f)[1:] {
			text := v.String()
			wantParse(t, text, v)
			mantissa, _, _ := strings.Cut(text, "e")
			fewer := len(strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "0")) - 1
			if fewer == 0 {
				continue
			}
			// If any shorter decimal read back, so would the one just below v or the one just above.
			exact, power, _ := strings.Cut(strconv.FormatFloat(v.Float64(), 'e', 120, 64), "e")
			down, _ := strconv.Atoi(strings.ReplaceAll(exact, ".", "")[:fewer])
			exponent, _ := strconv.Atoi(power)
			for _, digits := range []int{down, down + 1} {
				shorter := strconv.Itoa(digits) + "e" + strconv.Itoa(exponent-fewer+1)
				if back, _ := f.Parse(shorter); back == v {
					t.Fatalf("%#x prints as %s, but %s reads back too", v.Bits, text, shorter)
				}
			}
		}
	})
}

func TestKnownValues(t *testing.T) {
	zeros := strings.Repeat("0", 200_000)
	for text, want := range map[string]Value{
		"0.1":                      {F16, 0x2e66},
		"65519.999":                {F16, 0x7bff},
		"65520":                    {F16, 0x7c00},
		"3.14159":                  {BF16, 0x4049},
		"-1e-400":                  {F32, 0x80000000},
		"1e999999999999999999999":  {BF16, 0x7f80},
		"1e-999999999999999999999": {F16, 0},
		"0x1.8":                    {F32, 0x3fc00000},
		"-0X1P-24":                 {F16, 0x8001},
		"0x1.00200000000000001p0":  {F16, 0x3c01},
		"-Infinity":                {F64, 0xfff0 << 48},
		"-nan":                     {F32, 0xffc00000},
		"NaN(0x7ff)":               {F16, 0x7e00},

		"1" + zeros + "e-200000":               {F64, 0x3ff0 << 48},
		"-0." + zeros + "2E200001":             {F64, 0xc000 << 48},
		"2049." + zeros:                        {F16, 0x6800},
		"2049." + zeros + "1":                  {F16, 0x6801},
		"9007199254740993." + zeros + "1":      {F64, 0x4340000000000001},
		"0x1.002" + zeros + "1":                {F16, 0x3c01},
		"-" + zeros:                            {F16, 0x8000},
		zeros + "1e99999999999999999999999999": {F16, 0x7c00},
	} {
		wantParse(t, text, want)
	}
	for v, want := range map[Value][2]string{
		{F16, 0x2e66}:     {"0.1", "0.0999755859375"},
		{F16, 0xfbff}:     {"-65500", "-65504"},
		{BF16, 0x8000}:    {"-0", "-0"},
		{BF16, 0x42c8}:    {"100", "100"},
		{F32, 0x3dcccccd}: {"0.1", "0.100000001490116119384765625"},
		{F16, 0xfc00}:     {"-Inf", "-Inf"},
		{BF16, 0x7fc1}:    {"NaN", "NaN"},
	} {
		if got := [2]string{v.String(), v.Exact()}; got != want {
			t.Errorf("%v %#x: got %q, want %q", v.Format, v.Bits, got, want)
		}
	}
}

func TestParseRefusesWhatIsNoNumber(t *testing.T) {
	long := strings.Repeat("1", 1000)
	for _, text := range []string{"", "-", ".", "1e", " 1", "1,5", "0x", "--1", "nan(", "nano", "1.5f", long + "x", long + "e", long + "..", "--" + long} {
		if v, err := F16.Parse(text); err == nil || len(err.Error()) > 130 {
			t.Errorf("%.20q: got %v and error %v", text, v, err)
		}
	}
}

func TestParseDoesNotAllocate(t *testing.T) {
	text := []byte("-3.3136052e-3")
	for _, f := range Formats() {
		if n := testing.AllocsPerRun(10, func() { _, _ = f.Parse(string(text)) }); n > 0 {
			t.Errorf("%v: %v allocations", f, n)
		}
	}
}

func TestSpecialValues(t *testing.T) {
	eachFormat(t, func(t *testing.T, f Format) {
		zero, inf, nan := Value{Format: f}, f.FromFloat64(math.Inf(1)), f.FromFloat64(math.NaN())
		for v, want := range map[Value]string{
			zero.negated(): "zero", zero.Prev(): "subnormal", inf.Prev(): "normal", inf: "infinite",
			nan: "quiet NaN", {f, inf.Bits + 1}: "signaling NaN",
		} {
			if v.Class().String() != want || v.IsNaN() != math.IsNaN(v.Float64()) || v.IsInf() != math.IsInf(v.Float64(), 0) {
				t.Errorf("%#x is %v, want %s", v.Bits, v.Class(), want)
			}
		}
		if inf.Next() != inf || inf.negated().Prev() != inf.negated() || nan.Prev() != nan || zero.negated().Next() != zero.Next() {
			t.Error("wrong neighbours of Inf, NaN or -0")
		}
		if ulps, ok := Distance(zero, zero.negated()); !ok || ulps != 0 {
			t.Errorf("the zeros are %d apart", ulps)
		}
		if ulps, ok := Distance(inf.negated(), inf); !ok || ulps != 2*inf.Bits {
			t.Errorf("the infinities are %d apart", ulps)
		}
		if _, ok := Distance(nan, nan); ok || !math.IsNaN(inf.ULP()) {
			t.Error("NaN has a distance, or Inf a ULP")
		}
		if lowPayload := math.Float64frombits(F64.infinityBits() + 1); !f.FromFloat64(lowPayload).IsNaN() {
			t.Error("a NaN with a low payload stopped being one")
		}
		if v := f.FromFloat64(-2.5); v.Sign() != 1 || v.Exponent() != uint64(f.Bias()+1) || v.Fraction() != f.hiddenBit()/4 {
			t.Errorf("-2.5 has fields %d %d %#x", v.Sign(), v.Exponent(), v.Fraction())
		}
	})
	if _, ok := Distance(Value{Format: F16}, Value{Format: BF16}); ok {
		t.Error("values of two formats have a distance")
	}
}

func TestFormatNames(t *testing.T) {
	for _, f := range Formats() {
		var back Format
		encoded, _ := json.Marshal(f)
		long, _ := FormatNamed(strings.ToUpper(f.LongName()))
		if err := json.Unmarshal(encoded, &back); err != nil || back != f || long != f {
			t.Errorf("%v came back as %v and %v (%v)", f, back, long, err)
		}
	}
	if _, err := FormatNamed("f128"); err == nil {
		t.Error("f128 was accepted")
	}
}

func TestFloat32AgreesWithTheProcessor(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		x := math.Ldexp(random.Float64()-0.5, random.IntN(340)-190)
		if math.Abs(x) <= math.MaxFloat32 && F32.FromFloat64(x).Bits != uint64(math.Float32bits(float32(x))) {
			t.Fatalf("%x rounds to %v, want %v", x, F32.FromFloat64(x), float32(x))
		}
	}
}

// strconv rounds to float32 directly, so it checks the method that all narrow formats share.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1.00000005960464477539062500001", "0x1.000001p0", "7.006492321624085e-46", "-inf", "16_777_217", "0x_1.000003p0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := F32.Parse(text)
		want, wantErr := strconv.ParseFloat(text, 32)
		if wantErr == nil && len(text) <= maxDigits && (err != nil || got != F32.FromFloat64(want)) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	})
}
