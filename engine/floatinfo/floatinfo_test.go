package floatinfo

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// optionsOf reads "0.1 0.2" or "0x3f80 as bf16".
func optionsOf(text string) Options {
	values, as, _ := strings.Cut(text, " as ")
	return Options{Values: strings.Fields(values), As: as}
}

func inspect(t rapid.TB, text string) Figures {
	t.Helper()
	figures, err := Inspect(optionsOf(text))
	if err != nil {
		t.Fatal(err)
	}
	return figures
}

func run(t *testing.T, text string) *finding.Finding {
	t.Helper()
	request, err := NewRequest(optionsOf(text))
	if err != nil {
		t.Fatal(err)
	}
	f, err := Run(t.Context(), request, engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestHeadlines(t *testing.T) {
	for text, want := range map[string]string{
		"0.1":                     "0.1 rounds up by 5.6e-18 (0.4 ULP) in float64, and is exact in no format.",
		"-0.1":                    "-0.1 rounds down by 5.6e-18 (0.4 ULP) in float64, and is exact in no format.",
		"0x1.8p3":                 "0x1.8p3 is exact in every format.",
		"1.5D+0":                  "1.5D+0 is exact in every format.",
		"-0e5":                    "-0e5 is exact in every format.",
		"-inf":                    "-inf is exact in every format.",
		"65504":                   "65504 is exact in float16, float32 and float64.",
		"16777217 as f32":         "16777217 rounds down by 1 (0.5 ULP) in float32, and is exact in float64.",
		"65520 as f16":            "65520 overflows in float16, and is exact in float32 and float64.",
		"1e999999999":             "1e999999999 overflows in float64, and is exact in no format.",
		"1e-999999999":            "1e-999999999 underflows to zero in float64, and is exact in no format.",
		"5e-324":                  "5e-324 rounds down by 0.012 ULP in float64, and is exact in no format.",
		"NaN":                     "NaN is a float64 quiet NaN.",
		"0x3f800000":              "0x3f800000 is the float32 1.",
		"0x3f80 as bf16":          "0x3f80 is the bfloat16 1.",
		"0b0_01111_0000000000":    "0b0_01111_0000000000 is the float16 1.",
		"0x1 as f64":              "0x1 is the float64 5e-324.",
		"0x7f800001":              "0x7f800001 is a float32 signaling NaN.",
		"0.3 0.30000000000000004": "0.3 and 0.30000000000000004 are 1 ULP apart in float64, and the same in float16, bfloat16 and float32.",
		"0x3f800000 1.0000002":    "0x3f800000 and 1.0000002 are 2 ULPs apart in float32, and the same in float16 and bfloat16.",
		"1 1.0":                   "1 and 1.0 are the same in every format.",
		"0 -0":                    "0 and -0 are zeros of opposite sign in float64.",
		"1 nan":                   "1 and nan are unordered in float64.",
		"1e400 1e500":             "1e400 and 1e500 are both infinite in float64.",
		"1e30 1.001e30 as f16":    "1e30 and 1.001e30 are both infinite in float16, and the same in bfloat16.",
		"1e-30 2e-30 as f16":      "1e-30 and 2e-30 are both rounded to zero in float16.",
		"-2 2":                    "-2 and 2 are 9223372036854775808 ULPs apart in float64.",
	} {
		if got := run(t, text).Headline; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFiguresOfOneTenth(t *testing.T) {
	got := inspect(t, "0.1").In(ieee.F32).Stored[0]
	want := Stored{
		Value: ieee.Value{Format: ieee.F32, Bits: 0x3dcccccd}, Bits: "0x3dcccccd", Exponent: 123, Fraction: 0x4ccccd, Class: "normal",
		Shortest: "0.1", Exact: "0.100000001490116119384765625", HexFloat: "0x1.99999ap-04",
		Rounding: Up, Error: 1.490116119384765625e-9, ErrorULPs: 0.2, ULP: 0x1p-27, Previous: "0.099999994", Next: "0.10000001",
	}
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestJSONHoldsValuesThatAreNotFinite(t *testing.T) {
	encoded, err := json.Marshal(run(t, "1e39 nan as f32"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"values":["1e39","nan"],"format":"f32"`, `"rounding":"overflow","error":"+Inf"`, `"ulp":"NaN"`, `"bits":"0x7f800000"`} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("%s is missing from %s", want, encoded)
		}
	}
	if strings.Contains(string(encoded), `"ulps":`) {
		t.Errorf("a NaN has a distance in %s", encoded)
	}
}

func TestLikelyFormat(t *testing.T) {
	for text, want := range map[string]ieee.Format{
		"0.1": ieee.F64, "3.14159": ieee.F64, "3.14159265": ieee.F64, "12345678": ieee.F64, "1.0000000000000000": ieee.F64,
		"3.1415927": ieee.F32, "1.00000001e-01": ieee.F32, "0.10000000149011612": ieee.F32, "3.313605 3.313606": ieee.F32,
		"0.33325195 0.33349609": ieee.F16, "0.333984375 0.3359375": ieee.BF16, "3.1415927 nan": ieee.F32,
		"3.1415927 3.1415926535": ieee.F64, "3.1415927 1e-400": ieee.F64,
	} {
		if got := inspect(t, text).Format; got != want {
			t.Errorf("%s looks like %s, want %s", text, got, want)
		}
	}
}

func TestBadValuesSayWhatToDo(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "one value or two",
		"1 2 3":                     "one value or two",
		"1,5":                       "is not a number",
		"1 as f8":                   "f8",
		"0x10":                      "--as",
		"-0x3f800000":               "drop the sign",
		"0x3f800000 as f16":         "16 bits of float16",
		"0x1ffffffffffffffff":       "more than 64 bits",
		"0b12":                      "0 and 1",
		"0x":                        "hex digits",
		strings.Repeat("1", 30_000): "the most is 20,000",
	} {
		if _, err := NewRequest(optionsOf(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q in it", text, err, want)
		}
	}
}

func TestNoPatternsReadsHexAsANumber(t *testing.T) {
	figures, err := Inspect(Options{Values: []string{"-0x10"}, NoPatterns: true})
	if err != nil || figures.In(ieee.F64).Stored[0].Exact != "-16" {
		t.Errorf("got %+v, %v", figures, err)
	}
}

func TestStoredValuesAgreeWithExactArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[1-9]\.[0-9]{1,25}e-?[0-4]?[0-9]`).Draw(t, "text")
		given, _ := new(big.Rat).SetString(text)
		for _, view := range inspect(t, text).Formats {
			s := view.Stored[0]
			if s.Rounding == Overflow {
				continue
			}
			stored, ok := new(big.Rat).SetString(Decimal(s.Value))
			if !ok || stored.Cmp(new(big.Rat).SetFloat64(s.Value.Float64())) != 0 {
				t.Fatalf("%s is not the value of %s", Decimal(s.Value), s.Bits)
			}
			if want := []Rounding{Down, Exact, Up}[stored.Cmp(given)+1]; s.Rounding != want && stored.Sign() != 0 || math.Abs(float64(s.ErrorULPs)) > 0.5 {
				t.Fatalf("%s in %s: %s by %v ULP, want %s by at most half", text, view.Format, s.Rounding, s.ErrorULPs, want)
			}
			if math.Ldexp(s.significand(), s.Power()) != math.Abs(s.Value.Float64()) || s.significand() >= 2 {
				t.Fatalf("%s is not %s", s.Meaning(), s.Exact)
			}
		}
	})
}

func TestPatternsKeepEveryBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom(ieee.Formats()).Draw(t, "format")
		pattern := ^rapid.Uint64().Draw(t, "bits") >> (64 - format.Width())
		s := inspect(t, "0x"+strconv.FormatUint(pattern, 16)+" as "+format.String()).In(format).Stored[0]
		if s.Value.Bits != pattern || s.Rounding != Exact {
			t.Fatalf("%#x became %s, %s", pattern, s.Bits, s.Rounding)
		}
	})
}

func TestEvidenceMarksTheBitsThatDiffer(t *testing.T) {
	excerpts := run(t, "0x3c00 0xbc06").Evidence.Excerpts
	line := excerpts[0].Rows[0].Lines[1]
	if line.Text != "1 01111 0000000110" || len(line.Spans) != 2 || line.Spans[0].End != 1 || line.Spans[1].Start != 15 || line.Spans[1].End != 17 {
		t.Errorf("got %+v", line)
	}
}
