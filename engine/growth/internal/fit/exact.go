package fit

import (
	"math"
	"slices"
)

// formula looks for a sum of up to three classes and a constant that gives every cost to within
// its rounding. That settles the class, however large the lower terms are. Classes are the slowest first.
func (d *data) formula(classes []Class, terms map[string]term) (entry, bool) {
	one := d.one()
	if slices.Min(d.cost) == slices.Max(d.cost) {
		return entry{class: classes[0], curve: d.curve([]term{one}, d.cost[:1])}, true
	}
	growing := slices.DeleteFunc(slices.Clone(classes), func(c Class) bool { return c.constant() || terms[c.Name].values == nil })
	// Each formula has to hold at two sizes more than it has factors, and the longest at three.
	for count, sizes := range []int{4, 5, 7} {
		if len(d.n) < sizes {
			break
		}
		var found []entry
		for i, c := range growing {
			eachChoice(growing[:i], count, nil, func(lower []Class) {
				chosen := []term{terms[c.Name]}
				for _, l := range lower {
					chosen = append(chosen, terms[l.Name])
				}
				if exact, ok := d.exactly(append(chosen, one)); ok {
					found = append(found, entry{class: c, curve: exact})
				}
			})
		}
		if len(found) > 0 {
			return found[0], found[0].class.Name == found[len(found)-1].class.Name
		}
	}
	return entry{}, false
}

// eachChoice visits each way to add count of the classes to chosen, the fastest first.
func eachChoice(classes []Class, count int, chosen []Class, visit func([]Class)) {
	if count == 0 {
		visit(chosen)
		return
	}
	for i, c := range classes {
		eachChoice(classes[:i], count-1, append(chosen, c), visit)
	}
}

func (d *data) rounding(i int) float64 {
	if d.whole {
		return 0.5 + float64(1e-10*d.cost[i])
	}
	return 1e-6 * d.cost[i]
}

func (d *data) exactly(terms []term) (curve, bool) {
	c := curve{terms: terms, factors: d.solve(terms, func(i int) (float64, float64) { return d.cost[i], 1 / d.rounding(i) })}
	var square float64
	for i, cost := range d.cost {
		r := (cost - c.at(i)) / d.rounding(i)
		square += float64(r * r)
	}
	// The leading term must be far more than rounding, or it may only be soaking that up.
	const roundings, leastShare = 200, 1e-4
	last := d.last()
	rise := c.factors[0] * (terms[0].values[last] - terms[0].values[0])
	if !(square <= 0.6*float64(len(d.n)) && rise > max(roundings*d.rounding(last), leastShare*d.cost[last])) {
		return c, false
	}
	// Where counts are small, several terms can follow any smooth curve to within rounding.
	if square > 1e-6 && (d.cost[last] < power(10, float64(len(terms)+1))*d.rounding(last) || rise > 3*d.cost[last]) {
		return c, false
	}
	c = d.curve(terms, c.factors)
	return c, !math.IsInf(c.misfit, 1)
}

// formulaBeforeStep is formula for all but the largest size, if that one is within a factor of 2. A table that
// doubles costs the same for each item at 1,000, 2,000 and 64,000, and another amount at 100,000.
func (d *data) formulaBeforeStep(classes []Class, terms map[string]term) (entry, bool) {
	last := d.last()
	if last < 5 {
		return entry{}, false
	}
	e, ok := d.first(last).formula(classes, terms)
	if !ok || e.class.constant() {
		return entry{}, false
	}
	e.terms[len(e.terms)-1] = d.one()
	e.curve = d.curve(e.terms, e.factors)
	// A step is at a size that is out of line with those before it.
	stride, before := d.n[last]/d.n[last-1], d.n[last-1]/d.n[last-2]
	return e, math.Abs(ln(d.cost[last]/e.at(last))) < math.Ln2 && math.Abs(stride/before-1) > 0.01
}
