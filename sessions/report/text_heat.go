package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// briefHeatRows is how many rows of a heat chart a brief report shows.
const briefHeatRows = 8

func (t *textReport) heat(c chart) {
	glyphs := []rune(" ░▒▓█!")
	shown := len(c.Series)
	if t.brief() {
		shown = t.take("chart row", shown, briefHeatRows)
	}
	nameWidth := 0
	for _, s := range c.Series[:shown] {
		nameWidth = min(max(nameWidth, width(s.Name)), t.width/3)
	}
	room := max(min(t.width-len(indent+columnGap+"||")-nameWidth, maxSparkWidth), 1)
	g := newHeatGrid(c, room, len(glyphs)-2)
	t.title(c.Title)
	for i, s := range c.Series[:shown] {
		var cells strings.Builder
		for _, shade := range g.cells[i] {
			cells.WriteRune(glyphs[shade])
		}
		t.line(indent + padRight(ansi.Truncate(s.Name, nameWidth, "…"), nameWidth) + columnGap + "│" + cells.String() + "│")
	}
	t.moments(c, g.across, len(indent+columnGap+"|")+nameWidth, room)
	xs, _ := c.points()
	legend := extentOf(c.X, xs).describe(c.X.Label, amount) + "; ░▒▓█ " + g.shades.describe(c.Y.Label, twoDigits)
	if g.hasOffScale {
		legend += "; ! NaN or Inf"
	}
	t.hanging(indent, legend)
	if c.Skipped > 0 {
		t.hanging(indent, c.Caveat())
	}
}

func twoDigits(v float64) string { return finding.Short(v, 2) }

// moments points at each one from below a picture that takes room columns, from the column left.
func (t *textReport) moments(c chart, across extent, left, room int) {
	for _, m := range c.Moments {
		if at := left + across.cell(m.X, room); at+2+width(m.Label) > t.width && at > width(m.Label) {
			t.line(padLeft(m.Label+" ↑", at+1))
		} else {
			t.line(spaces(at) + "↑ " + m.Label)
		}
	}
}
