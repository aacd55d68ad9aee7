package gap

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestScientific(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for exp := -1100; exp <= 1100; exp++ {
		for _, digits := range []uint64{1e10, 1e11 - 1, 10_000_999_000, 1e10 + random.Uint64N(9e10)} {
			want := fmt.Sprintf("=%d.%010de%+d", digits/1e10, digits%1e10, exp)
			if got := string(appendScientific([]byte("="), digits, exp-10)); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
	if got := string(appendScientific(nil, 1e11, -11)); got != "1.0000000000e+0" {
		t.Errorf("a carry gave %s", got)
	}
}
