package numtext

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestDecimalArithmeticMatchesRat(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	draw := func() (Decimal, *big.Rat) {
		d := NewDecimal(random.Uint64()>>random.IntN(65), random.IntN(2) == 0, random.IntN(80)-40)
		return d, ratOf(d)
	}
	for range 5000 {
		d, x := draw()
		e, y := draw()
		if ratOf(d.Sub(e)).Cmp(new(big.Rat).Sub(x, y)) != 0 || ratOf(d.Mul(e)).Cmp(new(big.Rat).Mul(x, y)) != 0 || d.Cmp(e) != x.Cmp(y) {
			t.Fatalf("wrong difference, product or order of %v and %v", d, e)
		}
	}
}

func ratOf(d Decimal) *big.Rat {
	r, _ := new(big.Rat).SetString(d.String())
	return r
}

func TestHugeExponentsAreNotExpanded(t *testing.T) {
	huge, one := NewDecimal(1, false, 999999999), NewDecimal(1, false, 0)
	if less := huge.Sub(one); less.Cmp(huge) >= 0 || less.Cmp(NewDecimal(9999999999999999999, false, 999999999-19)) <= 0 {
		t.Error("1e999999999 − 1 is not just below 1e999999999")
	}
}
