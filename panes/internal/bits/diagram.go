package bits

import (
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// The fields of a value, from its first bit to its last.
const (
	signField = iota
	exponentField
	fractionField
	fieldCount
)

// gap stands for a blank cell among the bit numbers of a [strip].
const gap = -1

// strip says what each cell of a row of bits shows: a bit's number, or a gap.
type strip []int

// spacing says how a strip is spread out.
type spacing struct {
	// group is the bits of the fraction that stand together, counted from the last, as hex digits are.
	group int
	// fieldGap is the cells between fields.
	fieldGap int
}

// spacings run from the widest to the tightest.
var spacings = [...]spacing{{4, 5}, {4, 2}, {8, 2}, {8, 1}, {64, 1}}

func fieldOf(format ieee.Format, bit int) int {
	switch {
	case bit == format.Width()-1:
		return signField
	case bit >= format.FractionBits():
		return exponentField
	}
	return fractionField
}

func newStrip(format ieee.Format, s spacing) strip {
	var cells strip
	for bit := format.Width() - 1; bit >= 0; bit-- {
		cells = append(cells, bit)
		switch {
		case bit == 0:
		case fieldOf(format, bit) != fieldOf(format, bit-1):
			cells = append(cells, slices.Repeat(strip{gap}, s.fieldGap)...)
		case fieldOf(format, bit) == fractionField && bit%s.group == 0:
			cells = append(cells, gap)
		}
	}
	return cells
}

// strips lays the bits out in as few rows as fit, and then as widely as fits.
func (c canvas) strips() []strip {
	room := max(c.width-c.gutter(0).Width(), 1)
	for _, s := range spacings {
		if cells := newStrip(c.view.Format, s); len(cells) <= room {
			return []strip{cells}
		}
	}
	return slices.Collect(slices.Chunk(newStrip(c.view.Format, spacings[len(spacings)-1]), room))
}

// diagram draws the bits of the values, with carets under those that differ.
func (c canvas) diagram(named, numbered bool) []styled.Line {
	var rows []styled.Line
	strips := c.strips()
	for _, cells := range strips {
		if named {
			rows = append(rows, c.gutter(-1).Join(c.fieldNames(cells)))
		}
		if numbered {
			rows = append(rows, c.gutter(-1).Join(c.bitNumbers(cells)))
		}
		rows = append(rows, c.bitRows(cells)...)
	}
	return rows
}

// differing has a bit set wherever the two values differ.
func (c canvas) differing() uint64 {
	if !c.isPair() {
		return 0
	}
	return c.view.Stored[0].Value.Bits ^ c.view.Stored[1].Value.Bits
}

func (c canvas) bitRows(cells strip) []styled.Line {
	var rows []styled.Line
	for side, s := range c.view.Stored {
		row := c.gutter(side)
		for _, bit := range cells {
			if bit == gap {
				row = row.Space(1)
				continue
			}
			pen := c.pens.Series[fieldOf(c.view.Format, bit)]
			if c.differing()>>bit&1 == 1 {
				pen = c.pens.FailingDigits
			}
			row = row.Add(pen, strconv.FormatUint(s.Value.Bits>>bit&1, 2))
		}
		rows = append(rows, row)
	}
	carets, marked := c.gutter(-1), false
	for i, bit := range cells {
		if bit != gap && c.differing()>>bit&1 == 1 {
			carets, marked = carets.Space(c.gutter(-1).Width()+i-carets.Width()).Add(c.pens.Fail, "^"), true
		}
	}
	if marked {
		rows = append(rows, carets)
	}
	return rows
}

// fieldNames writes over each field the longest of its names that ends before the next field.
func (c canvas) fieldNames(cells strip) styled.Line {
	names := [fieldCount][]string{{"sign", "±"}, {"exponent", "exp", "e"}, {"fraction", "frac", "f"}}
	var row styled.Line
	for field := range fieldCount {
		start := slices.IndexFunc(cells, func(bit int) bool { return bit != gap && fieldOf(c.view.Format, bit) == field })
		room := slices.IndexFunc(cells, func(bit int) bool { return bit != gap && fieldOf(c.view.Format, bit) > field }) - 1 - start
		if room < 0 {
			room = c.width - c.gutter(-1).Width() - start
		}
		if i := slices.IndexFunc(names[field], func(name string) bool { return styled.Width(name) <= room }); start >= 0 && i >= 0 {
			row = row.Space(start-row.Width()).Add(c.pens.Series[field], names[field][i])
		}
	}
	return row
}

// bitNumbers numbers the first bit of each group.
func (c canvas) bitNumbers(cells strip) styled.Line {
	var row styled.Line
	for i, bit := range cells {
		if bit != gap && (i == 0 || cells[i-1] == gap && i > row.Width()) {
			row = row.Space(i-row.Width()).Add(c.pens.Muted, strconv.Itoa(bit))
		}
	}
	return row
}

// everyFormat draws the bits and the exact values in the formats that are not on screen.
func (c canvas) everyFormat() []styled.Line {
	var blocks [][]styled.Line
	for _, view := range c.figures.Formats {
		if view.Format == c.view.Format {
			continue
		}
		other := c
		other.view = view
		block := append([]styled.Line{other.rule(view.Format.LongName(), other.verdict())}, other.diagram(false, false)...)
		for side, s := range view.Stored {
			lead := other.gutter(side).Add(c.pens.Muted, "= ")
			block = append(block, lead.Join(other.decimal(s.Value, side).abridged(c.width-lead.Width())))
		}
		blocks = append(blocks, block)
	}
	return airy(blocks...)[1:]
}

// verdict is a phrase on the distance of two values, or on the rounding of one.
func (c canvas) verdict() string {
	if !c.isPair() {
		if s := c.view.Stored[0]; s.Rounding == floatinfo.Up || s.Rounding == floatinfo.Down {
			return "rounded " + s.Outcome()
		}
		return c.view.Stored[0].Outcome()
	}
	switch count := int64(*c.view.DifferingBits); count {
	case 0:
		return c.view.Distance()
	case 1:
		return c.view.Distance() + ", 1 bit differs"
	default:
		return c.view.Distance() + ", " + finding.Plural(count, "bit") + " differ"
	}
}
