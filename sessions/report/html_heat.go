package report

import (
	"fmt"
	"html/template"
	"strings"
)

const (
	// heatShades is how many shades the style sheet has. One more is for NaN and Inf.
	heatShades  = 8
	heatColumns = 250
)

// heatScale is the legend of a heat chart.
type heatScale struct {
	Low, High string
	OffScale  bool
}

// drawHeat writes a path for each shade, in which neighbouring cells are one rectangle.
func (f *figure) drawHeat() {
	g := newHeatGrid(f.chart, heatColumns, heatShades)
	f.Heat = &heatScale{twoDigits(g.shades.low), twoDigits(g.shades.high), g.hasOffScale}
	f.Legend = nil
	// A logarithmic axis gets its ticks on wider ends than the cells have.
	wide, ticks := g.across.withTicks()
	f.XTicks = ticks
	left, right := wide.share(g.across.low), wide.share(g.across.high)
	if left == right {
		left, right = 0, 1
	}

	var paths [heatShades + 2]strings.Builder
	for y, row := range g.cells {
		for from, to := 0, 0; from < len(row); from = to {
			for to < len(row) && row[to] == row[from] {
				to++
			}
			fmt.Fprintf(&paths[row[from]], "M%d %d.04h%dv.92h-%[3]dz", from, y, to-from)
		}
	}
	var svg strings.Builder
	whole := heatColumns / (right - left)
	fmt.Fprintf(&svg, `<svg viewBox="%.1f 0 %.1f %d" preserveAspectRatio="none" aria-hidden="true">`, -left*whole, whole, len(g.cells))
	for shade := 1; shade < len(paths); shade++ {
		paint := fmt.Sprintf(`fill="var(--series-1)" opacity="%.2f"`, float64(shade)/heatShades)
		if shade > heatShades {
			paint = `fill="var(--fail)"`
		}
		if paths[shade].Len() > 0 {
			fmt.Fprintf(&svg, `<path %s d="%s"/>`, paint, paths[shade].String())
		}
	}
	f.SVG = template.HTML(svg.String() + "</svg>")
	f.placeMoments(wide)
}
