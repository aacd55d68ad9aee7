package bits

import (
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// The fields of a value, from its first bit to its last.
const (
	signField = iota
	exponentField
	fractionField
	fieldCount
)

// Diagram draws the bits of one or two values of any width, field by field, with
// carets under those that differ.
type Diagram struct {
	Pens *styled.Pens
	// Bits is the width of a value, and Fraction that of its last field. An integer is all one field.
	Bits, Fraction int
	// IntegerBit says that the last field is a whole significand, as the x87's is.
	IntegerBit bool
	Values     []softfloat.Bits
	// Gutter starts the row of a value, or with -1 any other row. Its width is always the same.
	Gutter func(value int) styled.Line
	// Width is the cells that a row may take.
	Width int
}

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
var spacings = [...]spacing{{4, 5}, {4, 2}, {8, 2}, {8, 1}, {128, 1}}

func (d Diagram) fieldOf(bit int) int {
	switch {
	case bit < d.Fraction:
		return fractionField
	case bit == d.Bits-1:
		return signField
	}
	return exponentField
}

func (d Diagram) newStrip(s spacing) strip {
	var cells strip
	for bit := d.Bits - 1; bit >= 0; bit-- {
		cells = append(cells, bit)
		switch {
		case bit == 0:
		case d.fieldOf(bit) != d.fieldOf(bit-1):
			cells = append(cells, slices.Repeat(strip{gap}, s.fieldGap)...)
		case d.fieldOf(bit) == fractionField && bit%s.group == 0:
			cells = append(cells, gap)
		}
	}
	return cells
}

// strips lays the bits out in as few rows as fit, and then as widely as fits.
func (d Diagram) strips() []strip {
	room := max(d.Width-d.Gutter(0).Width(), 1)
	for _, s := range spacings {
		if cells := d.newStrip(s); len(cells) <= room {
			return []strip{cells}
		}
	}
	return slices.Collect(slices.Chunk(d.newStrip(spacings[len(spacings)-1]), room))
}

// Lines draws the diagram, perhaps under the names of the fields and the numbers of the bits.
func (d Diagram) Lines(named, numbered bool) []styled.Line {
	var rows []styled.Line
	strips := d.strips()
	for _, cells := range strips {
		if named {
			rows = append(rows, d.Gutter(-1).Join(d.fieldNames(cells)))
		}
		if numbered {
			rows = append(rows, d.Gutter(-1).Join(d.bitNumbers(cells)))
		}
		rows = append(rows, d.bitRows(cells)...)
	}
	return rows
}

func bitOf(x softfloat.Bits, bit int) uint64 {
	if bit >= 64 {
		return x.Hi >> (bit - 64) & 1
	}
	return x.Lo >> bit & 1
}

func (d Diagram) differs(bit int) bool {
	return len(d.Values) == 2 && bitOf(d.Values[0], bit) != bitOf(d.Values[1], bit)
}

func (d Diagram) bitRows(cells strip) []styled.Line {
	var rows []styled.Line
	for side, value := range d.Values {
		row := d.Gutter(side)
		for _, bit := range cells {
			if bit == gap {
				row = row.Space(1)
				continue
			}
			pen := d.Pens.Series[d.fieldOf(bit)]
			if d.differs(bit) {
				pen = d.Pens.FailingDigits
			}
			row = row.Add(pen, strconv.FormatUint(bitOf(value, bit), 2))
		}
		rows = append(rows, row)
	}
	carets, marked := d.Gutter(-1), false
	for i, bit := range cells {
		if bit != gap && d.differs(bit) {
			carets, marked = carets.Space(d.Gutter(-1).Width()+i-carets.Width()).Add(d.Pens.Fail, "^"), true
		}
	}
	if marked {
		rows = append(rows, carets)
	}
	return rows
}

// fieldNames writes over each field the longest of its names that ends before the next field.
func (d Diagram) fieldNames(cells strip) styled.Line {
	names := [fieldCount][]string{{"sign", "±"}, {"exponent", "exp", "e"}, {"fraction", "frac", "f"}}
	if d.IntegerBit {
		names[fractionField] = []string{"significand", "sig", "s"}
	}
	var row styled.Line
	for field := range fieldCount {
		start := slices.IndexFunc(cells, func(bit int) bool { return bit != gap && d.fieldOf(bit) == field })
		room := slices.IndexFunc(cells, func(bit int) bool { return bit != gap && d.fieldOf(bit) > field }) - 1 - start
		if room < 0 {
			room = d.Width - d.Gutter(-1).Width() - start
		}
		if i := slices.IndexFunc(names[field], func(name string) bool { return styled.Width(name) <= room }); start >= 0 && i >= 0 {
			row = row.Space(start-row.Width()).Add(d.Pens.Series[field], names[field][i])
		}
	}
	return row
}

// bitNumbers numbers the first bit of each group.
func (d Diagram) bitNumbers(cells strip) styled.Line {
	var row styled.Line
	for i, bit := range cells {
		if bit != gap && (i == 0 || cells[i-1] == gap && i > row.Width()) {
			row = row.Space(i-row.Width()).Add(d.Pens.Muted, strconv.Itoa(bit))
		}
	}
	return row
}

// diagram draws the values in the format on screen.
func (c canvas) diagram(named, numbered bool) []styled.Line {
	d := Diagram{Pens: c.pens, Bits: c.view.Format.Width(), Fraction: c.view.Format.FractionBits(), Gutter: c.gutter, Width: c.width}
	for _, s := range c.view.Stored {
		d.Values = append(d.Values, softfloat.Bits{Lo: s.Value.Bits})
	}
	return d.Lines(named, numbered)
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
