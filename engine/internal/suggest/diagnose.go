package suggest

import (
	"slices"
)

// Where noise is taken to end. docs/rules.md gives these in words.
const (
	// noiseRel is the largest relative error that passes for noise: about 100 float32 ULPs.
	noiseRel = 1e-5
	// lastDigitRel is the largest that 1 in the last printed digit may be.
	lastDigitRel = 1e-2
	// nearZero is the share of a column's scale below which a value is near zero,
	// and floorShare the share that a difference there may be on no other evidence.
	nearZero, floorShare = 1e-3, 1e-9
	// tiny is the size below which a whole column may be noise, and tinyError that for one named as an error.
	tiny, tinyError = 1e-11, 1e-9
	// fewULPs is the most that is better said in ULPs than as a relative error.
	fewULPs = 16
)

// FewULPs reports whether a relative error may be few enough ULPs of float64, and of float32, to be worth counting.
func FewULPs(rel float64) (in64, in32 bool) { return rel < 2*fewULPs*0x1p-52, rel < 2*fewULPs*0x1p-23 }

// diagnosis sorts a column's differences by what would cover them.
type diagnosis struct {
	*Column
	floor, relative, lastDigit, real cells
	// allNoise says that the floor is for a column with nothing but noise, and
	// truncated that it is for integers that were cut from fractions.
	allNoise, truncated bool
	// doubt says why differences look real, where that is not just their size.
	doubt string
}

func (s *Survey) diagnose(columns []*Column) []*diagnosis {
	var largest float64
	for _, c := range s.columns {
		largest = max(largest, c.maxSize)
	}
	truncated := areTruncated(columns)
	all := make([]*diagnosis, len(columns))
	for i, c := range columns {
		d := &diagnosis{Column: c}
		counts, fractions := c.sorted().split(func(k *cell) bool { return k.integers && (truncated || 2*c.integers > c.count) })
		if d.allNoise = c.isAllNoise(largest); d.allNoise {
			d.floor = fractions
		} else {
			d.sort(fractions)
		}
		if d.truncated = truncated && counts != nil && fractions == nil; d.truncated {
			d.floor = counts
		} else if counts != nil {
			d.real, d.doubt = sortCells(append(d.real, counts...)), "whole numbers"
		}
		all[i] = d
	}
	s.findLoners(all)
	findSettings(all)
	findFaintShifts(all)
	for _, d := range all {
		d.settle()
	}
	return all
}

// areTruncated reports many large integers, of which a minority are off by 1 either way, as when a fraction is cut off.
func areTruncated(columns []*Column) bool {
	const many = 20
	var off cells
	var count int64
	for _, c := range columns {
		if integers, _ := c.sorted().split(func(k *cell) bool { return k.integers }); integers != nil {
			off, count = append(off, integers...), count+c.count
		}
	}
	sum := off.total()
	return sum.count >= many && sum.abs == 1 && sum.rel <= lastDigitRel && 2*sum.count < count && 0 < sum.higher && sum.higher < sum.count
}

// isAllNoise reports a column of what should be zeros: tiny, and mostly without
// even two digits in common. A quantity in small units would start by agreeing.
func (c *Column) isAllNoise(largestInFile float64) bool {
	const belowRounding = 1e-20
	all := c.sorted()
	apart, _ := all.split(func(k *cell) bool { return k.rel > 0.01 })
	limit := tiny
	// An error that has grown a hundredfold, to well above rounding, is no longer noise.
	if c.isError() && !slices.ContainsFunc(all, func(k *cell) bool { return k.rel > 0.99 && k.abs > 10*tiny }) {
		limit = tinyError
	}
	return c.maxSize < limit && c.maxSize < 1e-8*largestInFile && (c.maxSize > belowRounding || c.crossings > 0) &&
		2*apart.total().count > all.total().count
}

func (c *Column) isError() bool {
	return wordsOf(c.label).has("error err residual resid difference diff defect")
}

// sort divides differences among the floor, the limits and what looks real.
func (d *diagnosis) sort(all cells) {
	scale := d.scale()
	isNearZero := func(k *cell) bool { return k.size() <= nearZero*scale }
	inLastDigit := func(k *cell) bool { return k.inLastDigit && k.rel <= lastDigitRel }
	// Noise that is seen in the column's ordinary values is there around zero too.
	ordinary, _ := all.split(func(k *cell) bool { return !isNearZero(k) && k.rel <= noiseRel })
	printed, _ := all.split(inLastDigit)
	allowed := max(floorShare*scale, min(4*ordinary.total().abs, noiseRel*scale))
	// In single precision, noise of one size is above noiseRel well before values are near zero. One floor covers it all.
	isLevel := ordinary.total().count >= crowd && slices.ContainsFunc(all, func(k *cell) bool {
		return k.rel > noiseRel && k.abs <= allowed && !isNearZero(k) && !k.inLastDigit && 10*k.size() <= scale
	})
	if level, _ := all.split(func(k *cell) bool { return k.abs <= allowed }); isLevel {
		sum := level.total()
		isLevel = !sum.isOneWay()
	}
	d.floor, all = all.split(func(k *cell) bool {
		return (isLevel || isNearZero(k)) && k.abs <= allowed || k.inLastDigit && !inLastDigit(k) && k.abs <= printed.total().abs
	})
	// Where all 17 digits are printed, the last is no coarser than a ULP, which says more.
	d.lastDigit, all = all.split(func(k *cell) bool { return inLastDigit(k) && k.ulps64 > fewULPs })
	const halfULPs = 4 // in half precision, even one is far above noiseRel
	d.relative, d.real = all.split(func(k *cell) bool { return k.rel <= noiseRel || k.ulps64 <= halfULPs && k.rel <= lastDigitRel })
	d.findLeap()
	d.findShift(ordinary.total().abs)
}

// settle drops what needs no limit of its own, and all limits where small errors are just the start of large ones.
func (d *diagnosis) settle() {
	const apart = 1000
	if d.real != nil && d.real.total().minRel < apart*max(d.relative.total().rel, d.lastDigit.total().rel) {
		d.real = sortCells(slices.Concat(d.floor, d.relative, d.lastDigit, d.real))
		d.floor, d.relative, d.lastDigit, d.doubt = nil, nil, nil, ""
		return
	}
	// A floor, once rounded up, must not cover what was doubted for its shape. An offset is there at zero too.
	if floor := d.floor.total().abs; d.doubt != "" && slices.ContainsFunc(d.real, func(k *cell) bool { return k.abs <= 2*floor }) {
		d.real, d.floor = sortCells(slices.Concat(d.floor, d.real)), nil
	}
	// A second limit is worth having only if it keeps the first much tighter.
	const worthwhile = 100
	if d.floor.total().rel <= min(worthwhile*max(d.relative.total().rel, d.lastDigit.total().rel), noiseRel) {
		d.relative, d.floor = sortCells(append(d.relative, d.floor...)), nil
	}
	if d.relative != nil {
		small, large := d.lastDigit.split(func(k *cell) bool { return k.rel <= noiseRel })
		d.relative, d.lastDigit = sortCells(append(d.relative, small...)), large
	}
	_, d.floor = d.floor.split(func(k *cell) bool { return k.rel <= d.relative.total().rel })
}
