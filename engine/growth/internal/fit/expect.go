package fit

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// AtMost judges whether the cost grows no faster than limit.
func (r *Result) AtMost(limit Class) finding.Verdict {
	if r.Doubt != Decided && r.Doubt != Close {
		return r.byLargestSizes(limit)
	}
	within, beyond := false, false
	for _, m := range r.Matches {
		if m.Plausible {
			faster := r.Faster(m.Class, limit)
			within, beyond = within || !faster, beyond || faster
		}
	}
	switch {
	case !beyond:
		return finding.Pass
	case !within:
		return finding.Fail
	}
	return finding.Inconclusive
}

// Faster reports whether a grows faster than b.
func (r *Result) Faster(a, b Class) bool {
	return len(r.Points) > 0 && compare(a, b, r.Points[len(r.Points)-1].N) > 0
}

// byLargestSizes needs no class. It asks whether cost/limit is still rising at the end.
func (r *Result) byLargestSizes(limit Class) finding.Verdict {
	d := r.data
	if d == nil || len(d.n) < 3 {
		return finding.Inconclusive
	}
	last := d.last()
	from := slices.IndexFunc(d.n, func(n float64) bool { return n*max(leastSpan, power(d.span(), 1.0/3)) >= d.n[last] })
	from = min(from, last-2)
	excess := func(i int) float64 { return ln(d.cost[i]) - limit.logAt(d.n[i]) }
	trend := d.slope(from, limit, d.floor)

	// Costs that curve upward, as n! does, have no slope to speak of.
	const leastExcess = 1.1 // a factor of 3
	climbs := excess(last)-excess(from) > leastExcess
	for i := from; i < last; i++ {
		climbs = climbs && (excess(i+1)-excess(i) > leastExcess/10/float64(last-from) || i < (from+last)/2)
	}
	margin := 0.03
	if d.timed || r.Doubt != NoFit {
		margin = 0.25
	}
	switch {
	case climbs && r.Doubt != RisingTail, trend.Low > margin && r.Doubt != Narrow:
		return finding.Fail
	case r.Doubt == NoFit && trend.High < 0 && excess(last) <= excess(last-1) && r.Exponent.High < limit.slope(d.n[last]) && r.scatter < mostScatter/2:
		return finding.Pass
	}
	return finding.Inconclusive
}
