package bits

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/digits"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// distinctLength is enough of a mantissa to tell any two float64s apart: a
// sign, "0.000" and 18 digits.
const distinctLength = 24

// decimal is an exact value, in two parts so that its tail of digits can be left off.
type decimal struct {
	mantissa, exponent styled.Line
}

func (d decimal) whole() styled.Line { return d.mantissa.Join(d.exponent) }

// abridged fits d to width, but never so that two values look the same.
func (d decimal) abridged(width int) styled.Line {
	return d.mantissa.Cut(max(width-d.exponent.Width(), distinctLength+1)).Join(d.exponent)
}

// decimal paints v: one of the values, with the first digit in which it differs
// from the other, or a neighbour if side is negative.
func (c canvas) decimal(v ieee.Value, side int) decimal {
	text := floatinfo.Decimal(v)
	line := styled.Text(c.pens.Muted, text)
	if side >= 0 {
		differ, _ := digits.Differing(text, floatinfo.Decimal(c.view.Stored[len(c.view.Stored)-1-side].Value))
		if differ.Start > 0 {
			differ.End = min(differ.End, differ.Start+1) // fifty marked digits would hide where they part
		} else {
			differ = digits.Range{} // they part at once, which needs no pointing out
		}
		line = c.marked(text, differ)
	}
	end := strings.IndexByte(text, 'e')
	if end < 0 {
		end = len(text)
	}
	return decimal{line.Slice(0, end), line.Slice(end, len(text)-end)}
}

// ladder lists the values and up to reach neighbours on each side of them, in order. A NaN has no place on it.
func (c canvas) ladder(reach int) []ieee.Value {
	var values, rungs []ieee.Value
	for _, s := range c.view.Stored {
		if !s.Value.IsNaN() {
			values = append(values, s.Value)
		}
	}
	rungs = slices.Clone(values)
	for _, v := range values {
		below, above := v, v
		for range reach {
			below, above = below.Prev(), above.Next()
			for _, neighbour := range []ieee.Value{below, above} {
				// Comparing values, not bits, keeps a zero of the other sign from slipping in.
				if !slices.ContainsFunc(rungs, func(r ieee.Value) bool { return r.Float64() == neighbour.Float64() }) {
					rungs = append(rungs, neighbour)
				}
			}
		}
	}
	slices.SortFunc(rungs, func(a, b ieee.Value) int {
		return cmp.Or(cmp.Compare(a.Float64(), b.Float64()), cmp.Compare(b.Sign(), a.Sign()))
	})
	return slices.Compact(rungs)
}

// rungLead names the values that v is, and returns the first one's side, or -1 for a neighbour.
func (c canvas) rungLead(v ieee.Value) (lead styled.Line, side int) {
	var names []string
	for i, s := range c.view.Stored {
		if s.Value == v {
			names = append(names, finding.SideName(i))
		}
	}
	side = slices.IndexFunc(c.view.Stored, func(s floatinfo.Stored) bool { return s.Value == v })
	switch {
	case !c.isPair() && side == 0:
		return c.margin().Add(c.pens.Accent, theme.CursorGlyph).Space(1), side
	case !c.isPair():
		return c.margin().Space(2), side
	}
	return c.margin().Add(c.pens.Strong, strings.Join(names, "")).Fit(c.margin().Width() + 3), side
}

// neighbours draws the exact values among those next to them in the format.
func (c canvas) neighbours(reach int) []styled.Line {
	rungs := c.ladder(reach)
	if len(rungs) == 0 {
		return nil
	}
	rows := []styled.Line{c.rule("Exact, with neighbours", c.spacing())}
	if c.width < narrowWidth {
		rows[0] = c.rule("Neighbours", "")
	}
	for i, v := range rungs {
		lead, side := c.rungLead(v)
		if steps, _ := ieee.Distance(rungs[max(i-1, 0)], v); steps > 1 {
			rows = append(rows, styled.Line{}.Space(lead.Width()).Add(c.pens.Muted, theme.FoldGlyph+" "+count(steps-1)+" more"))
		}
		rows = append(rows, c.fold(lead, c.decimal(v, side).abridged(c.width-lead.Width()))...)
	}
	return rows
}

func count(n uint64) string {
	if n >= 1e12 {
		return finding.Short(float64(n), 3)
	}
	return finding.Count(int64(n))
}

// spacing gives the size of an ULP, at each value if they differ.
func (c canvas) spacing() string {
	var sizes []string
	for _, s := range c.view.Stored {
		if s.Value.IsFinite() && !slices.Contains(sizes, s.Spacing()) {
			sizes = append(sizes, s.Spacing())
		}
	}
	switch len(sizes) {
	case 0:
		return ""
	case 1:
		return "1 ULP = " + sizes[0]
	}
	a, b := c.view.Stored[0], c.view.Stored[1]
	return "1 ULP = " + finding.Short(float64(a.ULP), 3) + " at a, " + finding.Short(float64(b.ULP), 3) + " at b"
}

// inFull spells out the exact values that were too long for one row of the neighbours.
func (c canvas) inFull() []styled.Line {
	var rows []styled.Line
	for side, s := range c.view.Stored {
		lead, first := c.rungLead(s.Value)
		d := c.decimal(s.Value, side)
		if first == side && d.abridged(c.width-lead.Width()).Width() < d.whole().Width() {
			rows = append(rows, c.fold(lead, d.whole())...)
		}
	}
	if rows == nil {
		return nil
	}
	return append([]styled.Line{c.rule("Every digit", "")}, rows...)
}
