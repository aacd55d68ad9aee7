package probe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/model"
)

const maxRows, essentialRows = 200, 12

// pair is one quantity on both sides.
type pair struct {
	name string
	a, b float64
}

// same takes any NaN for any other, since no backend promises a NaN's bits.
func (p pair) same() bool {
	return math.Float64bits(p.a) == math.Float64bits(p.b) || math.IsNaN(p.a) && math.IsNaN(p.b)
}

func (p pair) finite() bool { return max(math.Abs(p.a), math.Abs(p.b)) <= math.MaxFloat64 }

// gap is the relative difference. It is -1 for the same bits, so that +0 against −0 ranks above them.
func (p pair) gap() float64 {
	switch {
	case p.same():
		return -1
	case !p.finite():
		return math.Inf(1)
	case p.a == p.b:
		return 0
	}
	return math.Abs(p.a-p.b) / max(math.Abs(p.a), math.Abs(p.b))
}

func (p pair) difference() string {
	// Beyond this, a count of ULPs says less than the relative difference.
	const manyULPs = 1_000_000
	ulps, _ := ieee.Distance(ieee.Value{Format: ieee.F64, Bits: math.Float64bits(p.a)}, ieee.Value{Format: ieee.F64, Bits: math.Float64bits(p.b)})
	switch {
	case p.same():
		return "none"
	case !p.finite() || p.a == p.b:
		return exact(p.a) + " against " + exact(p.b)
	case ulps < manyULPs:
		return finding.Plural(int64(ulps), "ULP")
	}
	return "rel " + finding.Short(p.gap(), 2)
}

func exact(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// judge sets Identical, and the verdict with its reasons.
func (f *Figures) judge(result *finding.Finding) {
	pairs := []pair{{"the log density", float64(f.A.LogP), float64(f.B.LogP)}}
	for i, name := range f.Names {
		pairs = append(pairs, pair{"the gradient by " + name, float64(f.A.Gradient[i]), float64(f.B.Gradient[i])})
	}
	notFinite := slices.IndexFunc(pairs, func(p pair) bool { return !p.finite() })
	differing := slices.DeleteFunc(slices.Clone(pairs), pair.same)
	both := f.A.Backend + " and " + f.B.Backend
	switch f.Identical = len(differing) == 0; {
	case !f.Identical:
		worst := slices.MaxFunc(differing, func(a, b pair) int { return cmp.Compare(a.gap(), b.gap()) })
		result.Verdict, result.Headline = finding.Fail, fmt.Sprintf("%s differ in %s of %s at this point, most in %s: %s.",
			both, finding.Count(int64(len(differing))), finding.Plural(int64(len(pairs)), "value"), worst.name, worst.difference())
	case notFinite >= 0:
		result.Verdict, result.Headline = finding.Inconclusive, fmt.Sprintf("%s agree, but %s is %v at this point; choose another with --at.",
			both, pairs[notFinite].name, pairs[notFinite].a)
	case f.A.Backend == f.B.Backend:
		result.Verdict, result.Headline = finding.Inconclusive, f.A.Backend+" was compared with itself, and gave the same bits twice. Name two backends."
	default:
		result.Verdict, result.Headline = finding.Pass, both+" give the same bits for the log density and its gradient at this point."
	}
	result.Evidence = f.evidence(pairs)
}

func (f *Figures) evidence(pairs []pair) finding.Evidence {
	var e finding.Evidence
	for i, s := range []Side{f.A, f.B} {
		e.Facts = append(e.Facts, finding.Fact{Label: finding.SideName(i), Value: s.Backend + " on " + s.Device})
		if note := model.DeviationNote(s.Device, s.Deviation); s.Deviation != "" && !slices.Contains(e.Notes, note) {
			e.Notes = append(e.Notes, note)
		}
	}
	t := finding.Table{
		ID: "values", Title: "Log density and gradient", Omitted: int64(max(0, len(pairs)-maxRows)), Essential: essentialRows,
		Columns: []finding.Column{{Name: "Value"}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true}, {Name: "Difference"}},
	}
	pairs[0].name = "logp"
	for i, name := range f.Names {
		pairs[i+1].name = "d/d " + name
	}
	slices.SortStableFunc(pairs[1:], func(a, b pair) int { return cmp.Compare(b.gap(), a.gap()) })
	for _, p := range pairs[:min(len(pairs), maxRows)] {
		t.Rows = append(t.Rows, []string{p.name, exact(p.a), exact(p.b), p.difference()})
	}
	e.Tables = []finding.Table{t}
	return e
}
