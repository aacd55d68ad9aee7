package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A score is -2 log likelihood plus a price for each freedom taken. The simulation in
// this package's tests is what these numbers answer to.
const (
	// lead is the difference in score that rules a class out: odds of 20 to 1.
	lead = 6
	// hiddenLead rules out one more factor of log n, which a large lower term can hide.
	// Fewer than manySizes independent points would too seldom reach it.
	hiddenLead, manySizes = 8, 10
	// termPrice is for a lower-order term, and growthPrice for growing at all.
	termPrice, growthPrice = 10, 3
	// faintPrice is for a leading term that is a small part of the largest cost. Any
	// class fits with a term that is faint enough, so such a term has to prove itself.
	faintPrice = 18
	// A leading term is faint below these shares: beside an intercept, and beside a lower term.
	plainShare, mixedShare = 0.3, 1.0 / 3

	countFloor, timeFloor, leastFloor = 0.01, 0.03, 2e-4
	// smallCount is where rounding to a whole number is as large an error as usual noise.
	smallCount = 10
)

// entry is one curve of one class.
type entry struct {
	class Class
	curve
	price, score float64
	// strained says that the curve needs a faint or a lower term.
	faint, strained bool
}

// terms evaluates the classes. It leaves out those that overflow.
func (d *data) terms(classes []Class) map[string]term {
	terms := map[string]term{}
	for _, c := range classes {
		if t := d.term(c.Name, c.at); !slices.ContainsFunc(t.values, func(x float64) bool { return !(math.Abs(x) < 1e290) }) {
			terms[c.Name] = t
		}
	}
	return terms
}

// rank gives the best curve of each class, the best first, and the number of independent points.
func (d *data) rank(classes []Class, terms map[string]term) ([]entry, float64) {
	one := d.one()
	var all []entry
	for _, c := range classes {
		t, usable := terms[c.Name]
		switch {
		case !usable:
			continue
		case c.constant():
			all = append(all, entry{class: c, curve: d.fit([]term{one})})
			continue
		case c.exponential():
			all = append(all, d.entries(c, growthPrice+termPrice, d.slowerExponential(one), one)...)
		}
		all = append(all, d.entries(c, growthPrice, t, one)...)
		for _, name := range c.lower {
			if len(d.n) > 3 {
				all = append(all, d.entries(c, growthPrice+termPrice, t, terms[name], one)...)
			}
		}
	}
	closest := slices.MinFunc(all, func(a, b entry) int { return cmp.Compare(a.misfit, b.misfit) })
	points := d.independent(closest.curve)
	for i := range all {
		all[i].score = d.score(all[i].curve, points) + all[i].price
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(a.score, b.score) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(e entry) bool {
		again := seen[e.class.Name]
		seen[e.class.Name] = true
		return again || math.IsInf(e.score, 1)
	}), points
}

func (d *data) score(c curve, points float64) float64 {
	return (points - 1) * ln(c.misfit+float64(d.floor*d.floor))
}

// entries fits terms. If the leading one comes out faint, it also fits them with that one held at the least
// that isn't. So a slower class wins only if the data rule out a fair share of each faster one.
func (d *data) entries(c Class, price float64, terms ...term) []entry {
	free := entry{class: c, curve: d.fit(terms), price: price, strained: price > growthPrice}
	last, mixed := d.last(), len(terms) > 2
	rise, share := terms[0].values[last]-terms[0].values[0], plainShare
	if mixed {
		rise, share = terms[0].values[last], mixedShare
	}
	least := share * free.at(last) / rise
	switch {
	case !(least > 0) || math.IsInf(least, 0):
		return nil
	case mixed && -free.factors[1]*terms[1].values[last] > free.factors[0]*rise/2:
		return nil // two terms that cancel can mimic anything
	case mixed && d.cancels(free.curve):
		return nil
	case free.factors[0] >= least:
		return []entry{free}
	}
	held := free
	held.curve = d.fit(terms, least)
	if !(free.factors[0] > 0) {
		return []entry{held}
	}
	free.price, free.faint, free.strained = price+faintPrice, true, true
	return []entry{held, free}
}

// cancels reports a curve whose terms dwarf their sum at some size. With a large intercept
// and a lower term that takes it away again, a slow class can follow a much faster one.
func (d *data) cancels(c curve) bool {
	const dwarfs = 20
	for i, cost := range d.cost {
		if d.whole {
			cost = max(cost, smallCount)
		}
		if -c.factors[1]*c.terms[1].values[i] > dwarfs*cost {
			return true
		}
	}
	return false
}

// slowerExponential is the best b^n with b up to 2, such as the Fibonacci recursion's.
func (d *data) slowerExponential(one term) term {
	// With less than e^8 between the ends, it could pass for a polynomial.
	slowest := min(max(8/(d.n[d.last()]-d.n[0]), 0.05), math.Ln2)
	with := func(rate float64) term { return d.term("", func(n float64) float64 { return exp(rate * n) }) }
	rate := minimise(func(rate float64) float64 { return d.fit([]term{with(rate), one}).misfit }, slowest, math.Ln2, 8)
	t := with(rate)
	t.name = fmt.Sprintf("%.3g^n", exp(rate))
	return t
}
