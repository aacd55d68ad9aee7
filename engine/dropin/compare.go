package dropin

import (
	"bytes"
	"slices"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/gap"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// comparer compares blocks, on one goroutine.
type comparer struct {
	*options.Options
	fields [2]*field.Scanner
	// sameIsEqual says that lines with the same bytes need no look.
	sameIsEqual bool
	gap         gap.Gap
	report      report
	tally       tally
}

// newComparer makes a comparer that hands its report to send, piece by piece.
func newComparer(o *options.Options, send func([]byte)) *comparer {
	first, second := &o.Files[0].Syntax, &o.Files[1].Syntax
	return &comparer{
		Options: o, fields: [2]*field.Scanner{field.NewScanner(first), field.NewScanner(second)},
		sameIsEqual: first.Equal(second) && !o.Statistics, report: newReport(o, send),
	}
}

func (c *comparer) compareBlock(b *block) error {
	if err := b.checkText(c.Options); err != nil {
		return err
	}
	r, rest := &c.report, b.text
	r.numbers = b.before
	for _, row := range b.rows {
		for side := range rest {
			if r.lines[side] = nil; row.has(side) {
				r.lines[side], rest[side] = lines.Cut(rest[side])
				r.numbers[side]++
			}
		}
		r.opened = false
		differs := row != matched
		switch {
		case row < matched:
			r.extraLine(int(row))
		case c.Listing != options.Alignment:
			same := c.sameIsEqual && bytes.Equal(r.lines[0], r.lines[1])
			differs = !same && c.linesDiffer()
		}
		if c.tally.differs = c.tally.differs || differs; r.listing != nil {
			r.out = r.listing.appendRow(r.out, r.lines, differs)
		}
		r.flushIfFull()
	}
	return nil
}

func (c *comparer) linesDiffer() (differ bool) {
	x, y, r := c.fields[0], c.fields[1], &c.report
	x.Reset(r.lines[0])
	y.Reset(r.lines[1])
	for {
		if count := x.Run(); count > 0 {
			if count = min(count, y.Run()); count > 0 {
				differ = c.runsDiffer(count) || differ
				continue
			}
		}
		switch hasX, hasY := x.Next(), y.Next(); {
		case !hasX && !hasY:
			return differ
		case !hasY:
			r.extraFields(0, x)
			return true
		case !hasX:
			r.extraFields(1, y)
			return true
		case x.IsNumber() && y.IsNumber():
			if c.numbersDiffer(x, y) {
				differ = true
				r.unequalNumbers(x, y, &c.gap)
			}
		case !c.sameText(x.Text(), y.Text()):
			differ = true
			r.unequalText(x, y)
		}
		if differ && r.silent && !c.Statistics {
			return true
		}
	}
}

// runsDiffer compares the next count fields, which are numbers on both sides.
func (c *comparer) runsDiffer(count int) (differ bool) {
	x, y := c.fields[0], c.fields[1]
	for range count {
		x.Step()
		if y.Step(); c.numbersDiffer(x, y) {
			differ = true
			c.report.unequalNumbers(x, y, &c.gap)
		}
	}
	return differ
}

func (c *comparer) sameText(x, y []byte) bool {
	return bytes.Equal(x, y) || c.IgnoreCase && slices.EqualFunc(x, y, func(a, b byte) bool { return field.Lower(a) == field.Lower(b) })
}

func (c *comparer) numbersDiffer(x, y *field.Scanner) bool {
	g := &c.gap
	g.Measure(&x.Number, &y.Number, c.Base)
	if c.Direction != 0 && g.Moves(-c.Direction) {
		return false
	}
	passes := g.Zero()
	if !passes {
		// The relative tolerance decides if the absolute one passes under -2, or fails without it.
		if passes = c.within(gap.Absolute, x.Position, y.Position); passes == c.Strict {
			passes = c.within(gap.Relative, x.Position, y.Position)
		}
	}
	if c.Statistics {
		c.tally.add(g, passes, place{c.report.numbers, [2]int{x.Position, y.Position}})
	}
	return !passes
}

// within applies the last tolerance that covers the two positions.
func (c *comparer) within(kind gap.Kind, first, second int) bool {
	tolerances := c.Tolerances[kind]
	for i := len(tolerances) - 1; i >= 0; i-- {
		if t := &tolerances[i]; t.Covers(first, second) {
			return c.gap.Within(kind, &t.Limit)
		}
	}
	return false
}
