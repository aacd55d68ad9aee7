package suggest

import "slices"

// This file finds differences that are small enough for noise, but not shaped like it.

const (
	// crowd is enough pairs to show what is usual.
	crowd = 20
	// beyondRounding is a relative error that float64 rounding reaches only by way of smaller ones.
	beyondRounding = 1e-9
	oneWay         = "always the same way"
)

// takeForReal moves some of a kind of cells to those that look real.
func (d *diagnosis) takeForReal(kind *cells, doubted cells, why string) {
	if taken, others := kind.split(func(k *cell) bool { return slices.Contains(doubted, k) }); taken != nil {
		*kind, d.real, d.doubt = others, sortCells(append(taken, d.real...)), why
	}
}

// findLeap looks for errors far above the rest of the column.
func (d *diagnosis) findLeap() {
	const leap, bulk, smallLeap = 1e5, 5, 1e3
	const why = "far above the column's other errors"
	if below, above := splitAtGap(d.relative, leap); below.total().count >= bulk {
		d.takeForReal(&d.relative, above, why)
	}
	// Cancellation makes a relative error leap too, but not the absolute one with it.
	if below, above := splitAtGap(d.relative, smallLeap); below.total().count >= crowd && above.total().abs > 100*below.total().abs {
		d.takeForReal(&d.relative, above, why)
	}
	sum := d.relative.total()
	if d.real == nil && d.floor == nil && d.lastDigit == nil && 10*sum.count <= d.count && sum.minRel > beyondRounding && sum.ulps32 > fewULPs &&
		!slices.ContainsFunc(d.relative, func(k *cell) bool { return k.lastDigits <= 1000 }) {
		d.takeForReal(&d.relative, d.relative, "the column's other values are equal")
	}
}

// findShift looks for an offset, a factor or a drift. noise is the largest difference in the column's ordinary values.
func (d *diagnosis) findShift(noise float64) {
	if sum := d.relative.total(); sum.isOneWay() && sum.minRel > beyondRounding && sum.lastDigits > 100 && sum.ulps32 > fewULPs {
		d.takeForReal(&d.relative, d.relative, oneWay)
	}
	// Noise changes the last digit of a value now and then, or either way.
	if sum := d.lastDigit.total(); d.relative == nil && sum.isOneWay() && sum.fresh >= crowd && 2*sum.count > d.count {
		d.takeForReal(&d.lastDigit, d.lastDigit, oneWay)
	}
	// Noise around zero has a size of its own, and doesn't shrink with the values.
	large, _ := d.floor.split(func(k *cell) bool { return k.rel > noiseRel })
	if sum := large.total(); sum.isOneWay() && sum.rel < 0.99 && sum.rel < 1.5*sum.minRel && sum.abs > 4*noise &&
		slices.ContainsFunc(large, func(k *cell) bool { return 1000*k.abs < sum.abs }) {
		d.takeForReal(&d.floor, large, oneWay+", in proportion to the values")
	}
}

// splitAtGap cuts cells at the last place where the error leaps by a factor. With no such place, below is empty.
func splitAtGap(all cells, factor float64) (below, above cells) {
	for i := len(all) - 1; i > 0; i-- {
		if all[i].minRel > factor*all[i-1].rel {
			return all[:i:i], all[i:]
		}
	}
	return nil, all
}

// findLoners looks for a few differences that are far above all others in the file.
func (s *Survey) findLoners(all []*diagnosis) {
	const gap, few = 1e4, 3
	var relative cells
	for _, d := range all {
		if d.real == nil {
			relative = append(relative, d.relative...)
		}
	}
	below, above := splitAtGap(sortCells(relative), gap)
	top := above.total()
	standsOut := below.total().count >= crowd || top.minRel > 1e-7 && s.fractions >= 2*top.count
	if !standsOut || top.count > few || top.lastDigits <= 1000 || top.ulps32 <= fewULPs {
		return
	}
	for _, d := range all {
		d.takeForReal(&d.relative, above, "far above any other error in the file")
	}
}

// noiseBeside is the largest relative error that passes for noise in the other columns.
func (d *diagnosis) noiseBeside(all []*diagnosis) (rel float64) {
	for _, other := range all {
		if other != d {
			for _, kind := range []cells{other.relative, other.lastDigit} {
				if kind != nil {
					rel = max(rel, kind[len(kind)-1].rel)
				}
			}
		}
	}
	return rel
}

// findSettings looks for a constant of three digits or fewer, whose last digit
// changed although the file shows no noise that would be likely to do that.
func findSettings(all []*diagnosis) {
	for _, d := range all {
		sum := d.lastDigit.total()
		if sum.fresh == 1 && sum.count == d.count && sum.rel > 1e-3 && !d.isError() && 1000*d.noiseBeside(all) < sum.rel {
			d.takeForReal(&d.lastDigit, d.lastDigit, "a changed setting, or a tie in rounding")
		}
	}
}

// findFaintShifts looks for a steady shift below beyondRounding, where the other columns show how much smaller the noise is.
func findFaintShifts(all []*diagnosis) {
	const steady, gap = 10, 1e4
	for _, d := range all {
		if sum := d.relative.total(); sum.isOneWay() && sum.fresh >= crowd && sum.rel < steady*sum.minRel && sum.minRel > 1e-11 && sum.ulps32 > fewULPs {
			if noise := d.noiseBeside(all); noise > 0 && sum.minRel > gap*noise {
				d.takeForReal(&d.relative, d.relative, oneWay)
			}
		}
	}
}
