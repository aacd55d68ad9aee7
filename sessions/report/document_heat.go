package report

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// offScale is the value of a heat chart's cell that held NaN or an infinity.
var offScale = finding.Float(math.Inf(1))

// heatOf keeps every row, since a blank one says something too, and every cell that has a place.
func heatOf(c finding.Chart) (rows []finding.Series, skipped int64) {
	shaded := false
	for _, s := range c.Series {
		row := finding.Series{Name: finding.Visible(s.Name)}
		for i := range min(len(s.X), len(s.Y)) {
			y := s.Y[i]
			if !onAxis(finding.Axis{}, y) {
				y = offScale
			}
			if !onAxis(c.X, s.X[i]) {
				skipped++
				continue
			}
			row.X, row.Y = append(row.X, s.X[i]), append(row.Y, y)
			shaded = shaded || y > 0 || !c.Y.Log
		}
		rows = append(rows, row)
	}
	if !shaded {
		return nil, 0
	}
	return rows, skipped
}

// heatGrid is a heat chart cut into columns of equal width.
type heatGrid struct {
	across, shades extent
	// cells holds 0 for a blank, then the shades from the lightest, then one more for what is off the scale.
	cells       [][]int
	hasOffScale bool
}

// newHeatGrid gives each column the darkest of the cells that reach it. A cell lasts until the next one's X.
func newHeatGrid(c chart, columns, shades int) heatGrid {
	xs, ys := c.points()
	g := heatGrid{shades: extent{1, 1, c.Y.Log}}
	if ys = slices.DeleteFunc(ys, func(y finding.Float) bool { return !onAxis(c.Y, y) }); len(ys) > 0 {
		g.shades = extentOf(c.Y, ys)
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	last := xs[len(xs)-1]
	if len(xs) > 1 && onAxis(c.X, last+(last-xs[len(xs)-2])) {
		last += last - xs[len(xs)-2]
	}
	g.across = c.extentAcross(append(xs, last))
	for _, s := range c.Series {
		row := make([]int, columns)
		for i, y := range s.Y {
			shade := shades + 1
			if y == offScale {
				g.hasOffScale = true
			} else if shade = 0; onAxis(c.Y, y) {
				shade = 1 + g.shades.cell(y, shades)
			}
			from, to := 0, columns
			if g.across.low < g.across.high {
				at, _ := slices.BinarySearch(xs, s.X[i])
				end := last
				if at+1 < len(xs) {
					end = xs[at+1]
				}
				from = g.across.cell(s.X[i], columns)
				to = max(int(g.across.share(float64(end))*float64(columns)), from+1)
			}
			for at := from; at < to; at++ {
				row[at] = max(row[at], shade)
			}
		}
		g.cells = append(g.cells, row)
	}
	return g
}
