package digits

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func bracket(text string, r Range) string {
	if r.Start == r.End {
		return text
	}
	return text[:r.Start] + "[" + text[r.Start:r.End] + "]" + text[r.End:]
}

func TestDiffering(t *testing.T) {
	for _, c := range []struct{ a, b, wantA, wantB string }{
		{"3.3136052", "3.3136053", "3.313605[2]", "3.313605[3]"},
		{"-0.77935263", "-0.77935279", "-0.779352[63]", "-0.779352[79]"},
		{"1.2345e-07", "1.2445e-07", "1.2[345]e-07", "1.2[445]e-07"},
		{"1.25e-3", "0.001251", "1.25e-3", "0.00125[1]"},
		{"1.5", "1.5001", "1.5", "1.500[1]"},
		{"129.5", "128.5", "12[9.5]", "12[8.5]"},
		{"0.15D+01", "1,6", "0.1[5]D+01", "1,[6]"},
		{"1.50-270", "1.51E-270", "1.5[0]-270", "1.5[1]E-270"},
		{"0x1.8Ap+3", "0x1.8bp3", "0x1.8[A]p+3", "0x1.8[b]p3"},
		{"0x1.8p3", "0x1.8p4", "[0x1.8p3]", "[0x1.8p4]"},
		{"1.5e-7", "1.5e-8", "[1.5e-7]", "[1.5e-8]"},
		{"9.99", "10.0", "[9.99]", "[10.0]"},
		{"2.5", "3.5", "[2.5]", "[3.5]"},
		{"0", "1e-20", "[0]", "[1e-20]"},
		{"0.0", "-0.0", "[0.0]", "[-0.0]"},
		{"1.0", "NaN", "[1.0]", "[NaN]"},
		{"converged", "conversed", "[converged]", "[conversed]"},
		{"1.2.3", "1.2.4", "[1.2.3]", "[1.2.4]"},
		{"+1.50", "15e-1", "+1.50", "15e-1"},
		{"0.00", "0e9", "0.00", "0e9"},
		{"", "1", "", "[1]"},
	} {
		inA, inB := Differing(c.a, c.b)
		if gotA, gotB := bracket(c.a, inA), bracket(c.b, inB); gotA != c.wantA || gotB != c.wantB {
			t.Errorf("Differing(%q, %q) marks %s and %s, want %s and %s", c.a, c.b, gotA, gotB, c.wantA, c.wantB)
		}
	}
}

func TestSomethingIsMarkedExactlyWhenValuesDiffer(t *testing.T) {
	decimal := rapid.StringMatching(`[01]{1,2}(\.[01]{1,3})?(e-?[0-2])?`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := decimal.Draw(t, "a"), decimal.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		inA, inB := Differing(a, b)
		marked := bracket(a, inA) != a || bracket(b, inB) != b
		if differ := x.Cmp(y) != 0; marked != differ {
			t.Fatalf("%s and %s: values differ: %v", bracket(a, inA), bracket(b, inB), differ)
		}
	})
}
