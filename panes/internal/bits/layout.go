package bits

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

const (
	// twoColumnWidth has room for the details beside the bits of every format.
	twoColumnWidth = 150
	formatsWidth   = 74
	// narrowWidth is the width below which margins are given up.
	narrowWidth = 40
	// titledHeight is the least height at which the title may take a row of its own.
	titledHeight = 12
	// maxReach is the most neighbours shown on each side of a value.
	maxReach = 3
)

// canvas draws the parts of the inspector for one format and one width.
type canvas struct {
	pens    *styled.Pens
	figures floatinfo.Figures
	view    floatinfo.View
	width   int
	// computed is [Subject.Computed].
	computed bool
}

func (c canvas) isPair() bool { return len(c.view.Stored) == 2 }

func (c canvas) margin() styled.Line {
	if c.width < narrowWidth {
		return styled.Line{}
	}
	return styled.Line{}.Space(1)
}

// gutter starts a row with the name of a value, or with as many blanks if side is negative.
func (c canvas) gutter(side int) styled.Line {
	margin := c.margin()
	switch {
	case !c.isPair():
		return margin
	case side < 0:
		return margin.Space(2).Join(margin)
	}
	return margin.Add(c.pens.Strong, finding.SideName(side)).Space(1).Join(margin)
}

func (c canvas) rule(title, aside string) styled.Line {
	return styled.Rule(c.pens.Rule, styled.Text(c.pens.Strong, title), styled.Text(c.pens.Muted, aside), c.width)
}

// fold continues text on further rows, under its start, so that no digit is
// lost. It breaks at a space if it can.
func (c canvas) fold(lead, text styled.Line) []styled.Line {
	room := max(c.width-lead.Width(), 1)
	cells := []rune(ansi.Strip(text.String())) // numbers and our own words: a cell each
	var rows []styled.Line
	for from := 0; from < len(cells); lead = (styled.Line{}).Space(lead.Width()) {
		end := min(from+room, len(cells))
		next := end
		for at := end; end < len(cells) && at > from; at-- {
			if cells[at] == ' ' {
				end, next = at, at+1
				break
			}
		}
		rows, from = append(rows, lead.Join(text.Slice(from, end-from))), next
	}
	return rows
}

// withMoreBelow hints at the rows below, unless that would hide something.
func (c canvas) withMoreBelow(last styled.Line) styled.Line {
	for _, hint := range []string{"↓ more", "↓"} {
		if last.Width()+styled.Width(hint) < c.width {
			return styled.Ends(last, styled.Text(c.pens.Accent, hint), c.width)
		}
	}
	return last
}

// body is the richest layout that fits height, or else the tightest one, to be scrolled.
func (c canvas) body(height int) []styled.Line {
	if c.width >= twoColumnWidth {
		if rows := c.twoColumns(height); len(rows) <= height {
			return rows
		}
	}
	top, details, near, full := c.diagram(height >= titledHeight, false), c.details(), c.neighbours(1), c.inFull()
	spare := height - len(slices.Concat(top, details, near, full))
	switch {
	case spare < 1:
		return slices.Concat(top, details, near, full)
	case len(airy(top, details, near, full)) > height:
		return slices.Concat(airy(top), details, near, full)
	}
	others := c.everyFormat()
	if c.width < formatsWidth || len(airy(top, details, near, full, others)) > height {
		others = nil
	}
	room := height - len(airy(top, details, near, full, others)) + len(near)
	return airy(top, details, c.neighboursWithin(room), full, others)
}

func (c canvas) twoColumns(height int) []styled.Line {
	const gap = 3
	left, right := c, c
	left.width, right.width = c.width-formatsWidth-gap, formatsWidth
	top, details, full := c.diagram(true, true), left.details(), left.inFull()
	neighbours := left.neighboursWithin(height - len(airy(top, details, full)) - 1)
	return airy(top, styled.Beside(airy(details, neighbours, full)[1:], right.everyFormat(), left.width+gap))
}

// neighboursWithin reaches as far as fits height, and at least to the nearest.
func (c canvas) neighboursWithin(height int) []styled.Line {
	for reach := maxReach; ; reach-- {
		if rows := c.neighbours(reach); len(rows) <= height || reach == 1 {
			return rows
		}
	}
}

// airy puts a blank row before each block that is not empty.
func airy(blocks ...[]styled.Line) []styled.Line {
	var rows []styled.Line
	for _, block := range blocks {
		if len(block) > 0 {
			rows = append(append(rows, styled.Line{}), block...)
		}
	}
	return rows
}
