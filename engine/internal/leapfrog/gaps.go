package leapfrog

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// couple is one quantity on both sides.
type couple struct {
	name string
	a, b float64
}

// same takes any NaN for any other, since no backend promises a NaN's bits.
func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return !finite(x) })
}

func isFinite(s *backend.State) bool {
	return finite(s.LogDensity) && allFinite(s.Gradient) && allFinite(s.Position) && allFinite(s.Momentum)
}

func (c couple) same() bool   { return same(c.a, c.b) }
func (c couple) finite() bool { return finite(c.a) && finite(c.b) }

// gap is the relative difference. It is -1 for the same bits, so that +0 against −0 ranks above them.
func (c couple) gap() float64 {
	switch {
	case c.same():
		return -1
	case !c.finite():
		return math.Inf(1)
	case c.a == c.b:
		return 0
	}
	return math.Abs(c.a-c.b) / max(math.Abs(c.a), math.Abs(c.b))
}

func (c couple) ulps() float64 {
	ulps, _ := ieee.Distance(ieee.Value{Format: ieee.F64, Bits: math.Float64bits(c.a)}, ieee.Value{Format: ieee.F64, Bits: math.Float64bits(c.b)})
	return float64(ulps)
}

// manyULPs is where a count of them starts to say less than the relative difference.
const manyULPs = 1_000_000

func (c couple) difference() string {
	switch {
	case c.same():
		return "none"
	case !c.finite() || c.a == c.b:
		return exact(c.a) + " against " + exact(c.b)
	case c.ulps() < manyULPs:
		return finding.Plural(int64(c.ulps()), "ULP")
	}
	return "rel " + finding.Short(c.gap(), 2)
}

func exact(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func (g *Gap) add(c couple) {
	if c.same() {
		return
	}
	abs, ulps := math.Inf(1), math.Inf(1)
	if c.finite() {
		abs, ulps = math.Abs(c.a-c.b), c.ulps()
	}
	if g.Differing++; g.Differing == 1 || c.gap() > float64(g.Rel) {
		g.Name, g.A, g.B, g.Rel = c.name, finding.Float(c.a), finding.Float(c.b), finding.Float(c.gap())
	}
	g.Abs, g.ULPs = max(g.Abs, finding.Float(abs)), max(g.ULPs, finding.Float(ulps))
}

// Add takes in two more states, of parameters with these names.
func (g *Gaps) Add(names []string, a, b *backend.State) {
	g.LogP.add(couple{"", a.LogDensity, b.LogDensity})
	for i, name := range names {
		g.Position.add(couple{name, a.Position[i], b.Position[i]})
		g.Momentum.add(couple{name, a.Momentum[i], b.Momentum[i]})
		g.Gradient.add(couple{name, a.Gradient[i], b.Gradient[i]})
	}
}

// Differ reports whether any bit does.
func (g *Gaps) Differ() bool {
	return g.Position.Differing+g.Momentum.Differing+g.Gradient.Differing+g.LogP.Differing > 0
}

// Floats is values in the form that JSON can hold.
func Floats(values []float64) []finding.Float {
	floats := make([]finding.Float, len(values))
	for i, x := range values {
		floats[i] = finding.Float(x)
	}
	return floats
}

func listed(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

// Parameters counts a model's, and names the first few.
func Parameters(names []string) string {
	return finding.Plural(len(names), "unconstrained parameter") + ": " + listed(names, 8)
}
