package probe

import (
	"math"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestHeadlines(t *testing.T) {
	nan, negativeZero := math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		a, b      []float64
		identical bool
		verdict   finding.Verdict
		headline  string
	}{
		{[]float64{1, 2, 3}, []float64{1, 2, 3}, true, finding.Pass, "cpu and vulkan give the same bits for the log density and its gradient at this point."},
		{[]float64{1, 2, 3}, []float64{math.Nextafter(1, 2), 2, 3}, false, finding.Fail, "cpu and vulkan differ in 1 of 3 values at this point, most in the log density: 1 ULP."},
		{[]float64{1, 2, 3}, []float64{1, 2.001, 4}, false, finding.Fail, "cpu and vulkan differ in 2 of 3 values at this point, most in the gradient by y: rel 0.25."},
		{[]float64{1, 0, 3}, []float64{1, negativeZero, 3}, false, finding.Fail, "cpu and vulkan differ in 1 of 3 values at this point, most in the gradient by x: 0 against -0."},
		{[]float64{1, 2, 3}, []float64{1, nan, 4}, false, finding.Fail, "cpu and vulkan differ in 2 of 3 values at this point, most in the gradient by x: 2 against NaN."},
		{[]float64{1, nan, 3}, []float64{1, -nan, 3}, true, finding.Inconclusive, "cpu and vulkan agree, but the gradient by x is NaN at this point; choose another with --at."},
	} {
		f := Figures{
			Names: []string{"x", "y"},
			A:     Side{Backend: "cpu", LogP: finding.Float(c.a[0]), Gradient: floatsOf(c.a[1:])},
			B:     Side{Backend: "vulkan", Device: "X", Deviation: "it flushes subnormals", LogP: finding.Float(c.b[0]), Gradient: floatsOf(c.b[1:])},
		}
		var got finding.Finding
		f.judge(&got)
		if f.Identical != c.identical || got.Verdict != c.verdict || got.Headline != c.headline {
			t.Errorf("%v and %v: identical is %v; %s: %s", c.a, c.b, f.Identical, got.Verdict, got.Headline)
		}
		if notes := got.Evidence.Notes; len(notes) != 1 || notes[0] != "X may not give the CPU's bits: it flushes subnormals." {
			t.Errorf("the notes are %q", notes)
		}
	}
}
