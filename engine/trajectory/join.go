package trajectory

import (
	"context"
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// coverage is what became of the rows.
type coverage struct {
	only    [2]Unmatched
	matched int64
	// last is the latest matched step, as the sides count it, in lap.
	last float64
	lap  int
	// since counts each side's unmatched rows after it, and longest is the most between two matches.
	since   [2]int64
	longest int64
	// lapped says that a lap was shorter on one side.
	lapped bool
	// early is the side that stops before the other, or -1.
	early int
	// adrift says that both sides go on, but at steps that no longer match.
	adrift bool
	// holes are what each side lacks.
	holes [2]holes
}

// join walks the two sides together, and calls matched where they are at one step.
func join(ctx context.Context, sides [2]*side, matched func() error) (*coverage, error) {
	c := &coverage{early: -1}
	a, b := sides[0], sides[1]
	for move := [2]bool{true, true}; ; {
		for i, s := range sides {
			if move[i] {
				if err := s.advance(ctx); err != nil {
					return nil, err
				}
				if s.step > c.last && c.matched > 0 {
					c.holes[i].widest = max(c.holes[i].widest, s.spacing)
				}
			}
		}
		behind := 1
		switch {
		case a.ended && b.ended:
			c.settle(sides)
			return c, nil
		case a.ended:
		case b.ended || a.lap < b.lap:
			behind = 0
		case a.lap > b.lap:
		case sameStep(a, b):
			if step := max(a.step, b.step); c.matched > 0 && a.lap == c.lap && step > c.last {
				for i := range c.holes {
					c.holes[i].add(c.last, step, c.since[1-i])
				}
			}
			c.matched, c.last, c.lap = c.matched+1, max(a.step, b.step), a.lap
			c.longest, c.since, move = max(c.longest, c.since[0]+c.since[1]), [2]int64{}, [2]bool{true, true}
			if err := matched(); err != nil {
				return nil, err
			}
			continue
		case a.step < b.step:
			behind = 0
		}
		c.pass(behind, sides[behind], sides[1-behind])
		move = [2]bool{behind == 0, behind == 1}
	}
}

// sameStep lets two times differ by their rounding, but by no more than a small part of the time between rows.
func sameStep(a, b *side) bool {
	gap := math.Abs(a.step - b.step)
	if gap == 0 || a.step == math.Trunc(a.step) && b.step == math.Trunc(b.step) {
		return gap == 0
	}
	size, spacing := max(math.Abs(a.step), math.Abs(b.step)), min(a.spacing, b.spacing)
	if spacing == 0 {
		return gap <= 1e-6*size && gap <= 1e-9*max(size, 1e3*min(size, 1))
	}
	printed := 0.0
	for _, s := range []*side{a, b} {
		if p := s.batch.prints[s.index]; !p.Exact && p.Fraction && p.Digits >= 3 {
			printed = max(printed, 0.51*resolution{int(p.Digits), math.Pow10(int(p.Finest))}.unit(size))
		}
	}
	return gap <= min(max(1e-5*size, 1e-9*spacing), 0.01*spacing) || gap <= min(printed, 0.25*spacing)
}

// pass counts a row of s that other lacks.
func (c *coverage) pass(i int, s, other *side) {
	only := &c.only[i]
	if c.matched > 0 && s.lap == c.lap && s.step <= c.last && (!other.ended || s.step < c.last || only.Repeated > 0) {
		only.Repeated++
		return
	}
	if only.Rows == 0 {
		only.FirstStep = stepAt(s.sign * s.step)
	}
	c.lapped = c.lapped || !other.ended && s.lap != other.lap && c.longest == 0
	only.Rows++
	c.since[i]++
}

func (c *coverage) settle(sides [2]*side) {
	for i := range c.holes {
		if h := &c.holes[i]; h.suspect > 0 && h.steady {
			h.confirm()
		}
	}
	tail := c.since[0] + c.since[1]
	if c.adrift = c.since[0] > 0 && c.since[1] > 0 && (c.matched < 2 || tail > 2*c.longest+2); c.adrift {
		return
	}
	for i, s := range sides {
		other := sides[1-i]
		if c.since[1-i] == 0 {
			continue
		}
		// Where the two write at different intervals, the last rows needn't match: s is early only if another was due.
		inStep := c.longest == 0 && c.since[i] == 0
		if inStep || other.lap > s.lap || other.lap == s.lap && other.step-s.step >= 0.999*s.spacing && other.step > s.step {
			c.early = i
		}
	}
}

func stepAt(step float64) *finding.Float {
	x := finding.Float(step + 0) // never −0
	return &x
}
