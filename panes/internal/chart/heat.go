package chart

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// heatLevels rise in height as well as in colour, so that they read without colour.
var heatLevels = []rune("▁▂▃▄▅▆▇")

// Heat is a heat map laid out for one width: a row of cells for each series.
// A cell shows the highest of its points, or else the nearest. A dot is a value
// below the scale, such as zero on a logarithmic one, a cross is infinity, and a blank is NaN.
// A tolerated series is muted, and the others set the scale.
type Heat struct {
	xAxis
	shades  scale
	series  []finding.Series
	moments []finding.Moment
}

// NewHeat lays out c in width cells, names included.
func NewHeat(c finding.Chart, pens *styled.Pens, width int) *Heat {
	h := &Heat{xAxis: xAxis{pens: pens, width: width, x: newScale(c.X)}, shades: newScale(c.Y), series: c.Series, moments: c.Moments}
	all := h.shades
	for _, series := range c.Series {
		name := styled.Width(finding.Visible(series.Name))
		if series.Status == finding.Tolerated {
			name = min(name, width/6)
		}
		h.margin = max(h.margin, name)
		for i := range min(len(series.X), len(series.Y)) {
			h.x.include(float64(series.X[i]))
			if all.include(float64(series.Y[i])); series.Status != finding.Tolerated {
				h.shades.include(float64(series.Y[i]))
			}
		}
	}
	if h.shades.empty() {
		h.shades = all
	}
	h.shades.toDecades()
	h.margin = min(h.margin, width/4) + len("> |") + 1
	h.columns = max(width-h.margin, 1)
	return h
}

// HeatCursor is a cell of a heat map.
type HeatCursor struct {
	Series int
	X      float64
}

// Lines draws the rows of count series from top, and then the x axis in two lines.
func (h *Heat) Lines(top, count int, cursor *HeatCursor) []styled.Line {
	at := -1
	if cursor != nil {
		if column, ok := h.Column(cursor.X); ok {
			at = column - h.margin
		}
	}
	var lines []styled.Line
	for s := max(top, 0); s < min(top+count, len(h.series)); s++ {
		cells, lead, pen := h.row(h.series[s]), styled.Line{}.Space(2), styled.Plain
		if cursor != nil && s == cursor.Series {
			lead, pen = styled.Text(h.pens.Accent, theme.CursorGlyph).Space(1), h.pens.Key
			if at >= 0 {
				cells[at] = cell{'●', h.pens.Strong}
			}
		} else if at >= 0 {
			cells[at] = cell{'│', h.pens.Strong}
		}
		name := styled.Text(pen, h.series[s].Name).Fit(h.margin - 4)
		lines = append(lines, lead.Join(name).Add(h.pens.Rule, " │").Join(join(cells)).Slice(0, h.width))
	}
	axis := slices.Repeat([]cell{{'─', h.pens.Rule}}, h.columns)
	for _, moment := range h.moments {
		if column, ok := h.Column(float64(moment.X)); ok {
			axis[column-h.margin] = cell{'┴', h.pens.Muted}
		}
	}
	if at >= 0 {
		axis[at] = cell{'▲', h.pens.Accent}
	}
	return append(lines, styled.Line{}.Space(h.margin-1).Add(h.pens.Rule, "└").Join(join(axis)).Slice(0, h.width), h.labels())
}

func (h *Heat) row(series finding.Series) []cell {
	values, filled := make([]float64, h.columns), make([]bool, h.columns)
	for i := range min(len(series.X), len(series.Y)) {
		column, ok := h.Column(float64(series.X[i]))
		if !ok {
			continue
		}
		at, y := column-h.margin, float64(series.Y[i])
		if !filled[at] || y > values[at] || math.IsNaN(values[at]) {
			values[at], filled[at] = y, true
		}
	}
	cells, last := slices.Repeat([]cell{{glyph: ' '}}, h.columns), -1
	for at := range cells {
		if !filled[at] {
			continue
		}
		if cells[at] = h.shade(values[at]); series.Status == finding.Tolerated {
			cells[at].pen = h.pens.Rule
		}
		for between := last + 1; last >= 0 && between < at; between++ {
			if cells[between] = cells[at]; between-last <= at-between {
				cells[between] = cells[last]
			}
		}
		last = at
	}
	return cells
}

func (h *Heat) shade(value float64) cell {
	level, ok := h.shades.step(value, len(heatLevels))
	switch {
	case ok:
		return h.level(level)
	case math.IsInf(value, 1):
		return cell{'×', h.pens.Fail}
	case math.IsNaN(value):
		return cell{glyph: ' '}
	}
	return cell{'·', h.pens.Rule}
}

func (h *Heat) level(level int) cell {
	p := h.pens
	return cell{heatLevels[level], [...]styled.Pen{p.Series[0], p.Series[0], p.Series[2], p.Series[2], p.Tolerated, p.Tolerated, p.Fail}[level]}
}

// Legend is the levels between the two ends of their scale.
func (h *Heat) Legend() styled.Line {
	if h.shades.empty() {
		return styled.Line{}
	}
	cells := make([]cell, len(heatLevels))
	for i := range cells {
		cells[i] = h.level(i)
	}
	return styled.Text(h.pens.Muted, finding.Short(h.shades.at(0), 3)+" ").Join(join(cells)).Add(h.pens.Muted, " "+finding.Short(h.shades.at(1), 3))
}
