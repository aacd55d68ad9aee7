package report

import (
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	maxBarWidth   = 40
	maxSparkWidth = 64
	briefBars     = 20
	// minSparkPoints is the fewest points that have a shape worth a sparkline.
	minSparkPoints = 4
)

func (t *textReport) chart(c chart) {
	switch c.Kind {
	case finding.Bars:
		t.bars(c)
	case finding.Heat:
		t.heat(c)
	default:
		t.sparklines(c)
	}
}

// barGlyph tells series apart without colour. Failures are the solid ones.
func barGlyph(c chart, series int) string {
	switch c.Series[series].Status {
	case finding.Failing:
		return "█"
	case finding.Tolerated:
		return "░"
	}
	glyphs := [...]string{"▓", "▒", "#", "=", "+"}
	return glyphs[series%len(glyphs)]
}

func (t *textReport) bars(c chart) {
	bars := barsOf(c)
	if t.brief() {
		// One row stands for a run of empty categories, so that a gap still shows.
		bars = slices.CompactFunc(bars, func(a, b bar) bool { return a.total == 0 && b.total == 0 })
		bars = bars[:t.take("bar", len(bars), briefBars)]
	}
	labelWidth, amountWidth, longest := 0, 0, 0.0
	for _, b := range bars {
		labelWidth, amountWidth = max(labelWidth, width(b.label)), max(amountWidth, len(amount(b.total)))
		longest = max(longest, b.total)
	}
	room := max(min(t.width-len(indent)-labelWidth-amountWidth-2*len(columnGap)-len(c.Series), maxBarWidth), 1)

	var legend []string
	for s, series := range c.Series {
		legend = append(legend, t.paint(statusStyle(series.Status), barGlyph(c, s))+" "+series.Name)
	}
	t.title(c.Title)
	for _, b := range bars {
		if b.total == 0 && t.brief() {
			t.line(indent + t.paint(faint, padLeft("⋯", labelWidth)))
			continue
		}
		text := indent + padLeft(b.label, labelWidth) + columnGap + padLeft(amount(b.total), amountWidth) + columnGap
		for s, value := range b.values {
			if value > 0 { // the smallest value still gets a cell
				cells := max(1, int(math.Round(value/longest*float64(room))))
				text += t.paint(statusStyle(c.Series[s].Status), strings.Repeat(barGlyph(c, s), cells))
			}
		}
		t.line(text)
	}
	if len(c.Series) > 1 {
		t.hanging(indent, strings.Join(legend, "   "))
	}
}

// cell is the one of count cells that v falls in.
func (e extent) cell(v finding.Float, count int) int {
	return min(int(e.share(float64(v))*float64(count)), count-1)
}

func (e extent) describe(label string, format func(float64) string) string {
	text := joinGiven(" ", label, format(e.low))
	if high := format(e.high); high != format(e.low) {
		text += " to " + high
	}
	if e.log && e.low < e.high {
		text += " (log scale)"
	}
	return text
}

// sparklines draws each series on one line, with the highest point in each cell.
func (t *textReport) sparklines(c chart) {
	xs, ys := c.points()
	nameWidth := 0
	for _, s := range c.Series {
		nameWidth = max(nameWidth, width(s.Name))
	}
	if len(xs) < minSparkPoints && t.brief() {
		t.leftOut["chart"]++
		return
	}
	across, up := c.extentAcross(xs), extentOf(finding.Axis{Log: c.Y.Log}, ys)
	room := max(min(t.width-len(indent+columnGap+"||")-nameWidth, maxSparkWidth), 1)
	if span := across.high - across.low; span < float64(room) && !slices.ContainsFunc(xs, hasFraction) {
		room = int(span) + 1 // a cell for each line or step
	}
	joined := c.Kind == finding.Lines && c.Skipped == 0 // a gap may stand for a NaN
	t.title(c.Title)
	for _, s := range c.Series {
		spark := t.paint(statusStyle(s.Status), sparkline(s, across, up, room, joined))
		t.line(indent + padRight(s.Name, nameWidth) + columnGap + "│" + spark + "│")
	}
	t.moments(c, across, len(indent+columnGap+"|")+nameWidth, room)
	t.hanging(indent, across.describe(c.X.Label, amount)+"; "+up.describe(c.Y.Label, twoDigits))
	if c.Skipped > 0 {
		t.hanging(indent, c.Caveat())
	}
}

func hasFraction(x finding.Float) bool { return float64(x) != math.Trunc(float64(x)) }

// sparkline fills the cells between a line's points, if they are joined.
func sparkline(s finding.Series, across, up extent, room int, joined bool) string {
	glyphs := []rune(" ▁▂▃▄▅▆▇█")
	heights := make([]int, room)
	for i, x := range s.X {
		at := across.cell(x, room)
		heights[at] = max(heights[at], 1+up.cell(s.Y[i], len(glyphs)-1))
	}
	for from, to := -1, 0; joined && to < room; to++ {
		if heights[to] == 0 {
			continue
		}
		for at := from + 1; from >= 0 && at < to; at++ {
			heights[at] = (heights[from]*(to-at) + heights[to]*(at-from) + (to-from)/2) / (to - from)
		}
		from = to
	}
	spark := make([]rune, room)
	for i, height := range heights {
		spark[i] = glyphs[height]
	}
	return string(spark)
}
