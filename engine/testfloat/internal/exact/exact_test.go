package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

func number(x float64) Number { return Of(softfloat.F64, softfloat.Bits{Lo: math.Float64bits(x)}) }

func TestDecimal(t *testing.T) {
	for want, x := range map[string]Number{
		"0.1":              number(1).Quo(number(10)),
		"-0.333333333…":    number(-1).Quo(number(3)),
		"1.41421356…":      number(2).Sqrt(),
		"1.5":              number(2.25).Sqrt(),
		"1.00000000…":      number(1).Add(number(1e-300)),
		"0.999999999…":     number(1).Add(number(-1e-300)),
		"65504":            number(65504),
		"1e22":             number(1e22),
		"-0":               number(0).Neg(),
		"1.18973149…e4932": New(false, big.NewInt(1), 16384),
	} {
		if got := x.Decimal(9); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// strconv gives every digit of a float64, which has at most 767.
func TestDigitsAreStrconvs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		x := math.Float64frombits(1 + random.Uint64N(0x7FEF<<48))
		digits, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', 800, 64), "e")
		want, _ := new(big.Rat).SetString(digits[:21] + "e" + power)
		text := number(x).Decimal(20)
		got, _ := new(big.Rat).SetString(strings.Replace(text, "…", "", 1))
		_, exponent := math.Frexp(x)
		if got.Cmp(want) != 0 || strings.Contains(text, "…") == (strings.Trim(digits[21:], "0") == "") || number(x).Log2() != exponent-1 {
			t.Fatalf("%g is %s, with its leading bit at %d", x, text, number(x).Log2())
		}
	}
}
