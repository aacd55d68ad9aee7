package diff

import (
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// arrangement is the user's choice of layout. Empty leaves it to the lines' width.
type arrangement string

const (
	sideBySide arrangement = "side-by-side"
	stacked    arrangement = "stacked"
)

const (
	// signsWidth is the cursor, the mark and the row's symbol, then a blank.
	signsWidth = 4
	// marginWidth holds a row's largest error: " 1.5e-10 ".
	marginWidth = 9
	divider     = " │ "
)

// layout is the widths of the columns of the lines:
//
//	▶◆✗ 41 text │ 41 text   2e-7       ▶◆✗ 41 a text   2e-7
//	                                       42 b text
type layout struct {
	stacked              bool
	number, text, margin int
}

// layout is the first that shows typical lines whole: side by side before stacked, with a margin before without.
func (p *pane) layout() layout {
	l := &p.lines
	lastLine := max(l.lastLine, p.figures.LinesA, p.figures.LinesB)
	digits := min(len(strconv.FormatInt(lastLine, 10)), p.width/4)
	build := func(stacked bool, margin int) layout {
		room := p.width - signsWidth - margin
		if stacked {
			return layout{true, digits, max(room-digits-3, 1), margin}
		}
		return layout{false, digits, max((room-3)/2-digits-1, 1), margin}
	}
	for _, choice := range []arrangement{sideBySide, stacked} {
		for _, margin := range []int{marginWidth, 0} {
			if c := build(choice == stacked, margin); (l.arrangement == "" || l.arrangement == choice) && c.text >= max(l.typical.width, 12) {
				return c
			}
		}
	}
	if p.width < 100 {
		return build(l.arrangement != sideBySide, 0)
	}
	return build(l.arrangement != sideBySide, marginWidth)
}

// typicalLine describes the lines that differ, or all lines if none does.
type typicalLine struct {
	// width is enough for nine in ten of them.
	width int
	// differences is how many numbers differ in the median one.
	differences int
	// headed is whether most of them take their labels from a heading.
	headed bool
}

func measure(rows []row) typicalLine {
	anyDiffers := slices.ContainsFunc(rows, func(r row) bool { return r.Status != finding.Neutral })
	var widths, differences []int
	headed := 0
	for i := range rows {
		r := &rows[i]
		if r.hidden() || anyDiffers && r.Status == finding.Neutral {
			continue
		}
		if r.isHeaded() {
			headed++
		}
		differing := 0
		for pair := range r.Pairs {
			differing += min(severity(r.status(pair)), 1)
		}
		widths, differences = append(widths, max(r.sides[0].width, r.sides[1].width)), append(differences, differing)
	}
	if widths == nil {
		return typicalLine{}
	}
	slices.Sort(widths)
	slices.Sort(differences)
	return typicalLine{widths[len(widths)*9/10], differences[len(differences)/2], 2*headed > len(widths)}
}

// height is the number of lines that r takes.
func (r *row) height(stacked bool) int {
	if stacked && !r.same && (r.Kind == numdiff.Paired || r.Kind == numdiff.TextMismatch) {
		return 2
	}
	return 1
}

// textStart is the column at which a side's text starts.
func (l layout) textStart(side int) int {
	if l.stacked {
		return signsWidth + l.number + 3
	}
	return signsWidth + l.number + 1 + side*(l.text+3+l.number+1)
}

// hit is the side, and the cell of its text, at column x of line y of a row.
func (l layout) hit(x, y int) (side, cell int) {
	if y > 0 || !l.stacked && x > l.textStart(0)+l.text {
		side = 1
	}
	return side, x - l.textStart(side)
}

func (p *pane) rearrange() {
	l, y := &p.lines, p.cursorY()
	if p.layout().stacked {
		l.arrangement = sideBySide
	} else {
		l.arrangement = stacked
	}
	_, pair := l.current()
	l.offsets = [2]int{}
	p.scrollTo(y)
	p.land(pair)
}
