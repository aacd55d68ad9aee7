package arrays

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// grid is an array's map, fitted to the screen. Its pairs are for rows and then columns.
type grid struct {
	*arrays.Map
	shape []int64
	// A tile takes in group cells of the map, and is drawn size lines and characters large.
	tiles, group, size [2]int
	margin             int
}

func (g grid) valid() bool { return g.Map != nil }

func (p *pane) grid() grid {
	a := p.array()
	m := a.Map
	if m == nil || a.A == nil || len(m.Rows) == 0 || m.Rows[0] == "" || m.ColumnAxis < 0 || m.RowAxis < -1 ||
		max(m.RowAxis, m.ColumnAxis) >= len(a.A.Shape) || min(m.RowStep, m.ColumnStep) < 1 ||
		slices.ContainsFunc(m.Rows, func(row string) bool { return len(row) != len(m.Rows[0]) }) {
		return grid{}
	}
	g := grid{Map: m, shape: a.A.Shape, margin: 3}
	if m.RowAxis >= 0 {
		g.margin += len(strconv.FormatInt(g.shape[m.RowAxis], 10)) + 1
	}
	room, largest := [2]int{max(1, p.rows()), max(1, p.width-g.margin-1)}, [2]int{3, 6}
	for way, cells := range [2]int{len(m.Rows), len(m.Rows[0])} {
		g.group[way] = (cells + room[way] - 1) / room[way]
		g.tiles[way] = (cells + g.group[way] - 1) / g.group[way]
		g.size[way] = min(room[way]/g.tiles[way], largest[way])
	}
	return g
}

// severity orders cells: equal, then tolerated and failing ones by size, then NaN.
func severity(c arrays.Cell) int {
	status, decade, finite := c.Read()
	switch {
	case status == finding.Neutral:
		return 0
	case !finite:
		return 300
	case status == finding.Failing:
		return 200 + decade
	}
	return 100 + decade
}

// worst is the worst cell of a tile.
func (g grid) worst(tile [2]int) (worst arrays.Cell) {
	top, left := tile[0]*g.group[0], tile[1]*g.group[1]
	for _, row := range g.Rows[top:min(top+g.group[0], len(g.Rows))] {
		for _, c := range []byte(row[left:min(left+g.group[1], len(row))]) {
			if severity(arrays.Cell(c)) > severity(worst) {
				worst = arrays.Cell(c)
			}
		}
	}
	return worst
}

func (g grid) tileOf(cell [2]int) (tile [2]int) {
	for way := range tile {
		tile[way] = max(0, min(cell[way]/g.group[way], g.tiles[way]-1))
	}
	return tile
}

func (g grid) cellOf(index []int64) (cell [2]int) {
	if !g.valid() || len(index) != len(g.shape) {
		return cell
	}
	if cell[1] = int(index[g.ColumnAxis] / g.ColumnStep); g.RowAxis >= 0 {
		cell[0] = int(index[g.RowAxis] / g.RowStep)
	}
	return cell
}

// box is the first and last index of a tile on each axis.
func (g grid) box(tile [2]int) (low, high []int64) {
	low, high = make([]int64, len(g.shape)), make([]int64, len(g.shape))
	for axis, length := range g.shape {
		high[axis] = length - 1
	}
	for way, axis := range [2]int{g.RowAxis, g.ColumnAxis} {
		if step := int64(g.group[way]) * [2]int64{g.RowStep, g.ColumnStep}[way]; axis >= 0 {
			low[axis] = int64(tile[way]) * step
			high[axis] = min(high[axis], low[axis]+step-1)
		}
	}
	return low, high
}

func (p *pane) goToTile(g grid, tile [2]int) {
	for way := range tile {
		p.cell[way] = max(0, min(tile[way], g.tiles[way]-1)) * g.group[way]
	}
}

func (p *pane) moveInMap(down, right int) {
	if g := p.grid(); g.valid() {
		tile := g.tileOf(p.cell)
		p.goToTile(g, [2]int{tile[0] + min(down, g.tiles[0]), tile[1] + right})
	}
}

func (p *pane) clickMap(x, y int) {
	g := p.grid()
	if !g.valid() || x < g.margin || y < 1 {
		return
	}
	switch tile := [2]int{(y - 1) / g.size[0], (x - g.margin) / g.size[1]}; {
	case tile == g.tileOf(p.cell):
		p.enterCell()
	case tile[0] < g.tiles[0] && tile[1] < g.tiles[1]:
		p.goToTile(g, tile)
	}
}

func (p *pane) nextInMap(way int) {
	if g := p.grid(); g.valid() {
		tile, across := g.tileOf(p.cell), g.tiles[1]
		if at, found := list.Find(g.tiles[0]*across, tile[0]*across+tile[1], way, func(i int) bool {
			status, _, _ := g.worst([2]int{i / across, i % across}).Read()
			return status == p.soughtStatus()
		}); found {
			p.goToTile(g, [2]int{at / across, at % across})
			return
		}
	}
	p.noMore(way)
}

// enterCell lists the elements from the first of the tile that has the tile's status.
func (p *pane) enterCell() {
	if g := p.grid(); g.valid() {
		tile := g.tileOf(p.cell)
		q := arrays.Query{}
		q.Low, q.High = g.box(tile)
		q.Least, _, _ = g.worst(tile).Read()
		p.view = elementsView
		p.travel(firstOf(q), p.rows()/3, func() {
			p.view = mapView
			p.notify("This result keeps no element from there, and its inputs are not at hand.")
		})
	}
}

// shades has the largest decade of the lighter of the two shades of each status, and then of the darker.
type shades map[finding.Status][2]int

func (g grid) shades() shades {
	ranges := shades{}
	for i := range g.tiles[0] * g.tiles[1] {
		if status, decade, finite := g.worst([2]int{i / g.tiles[1], i % g.tiles[1]}).Read(); finite {
			r, seen := ranges[status]
			if !seen {
				r = [2]int{decade, decade}
			}
			ranges[status] = [2]int{min(r[0], decade), max(r[1], decade)}
		}
	}
	for status, r := range ranges {
		ranges[status] = [2]int{r[0] + (r[1]-r[0]+1)/2 - 1, r[1]}
	}
	return ranges
}

// glyphs tell the statuses apart without colour.
var glyphs = map[finding.Status][2]string{finding.Tolerated: {"░", "▒"}, finding.Failing: {"▓", "█"}}

func (s shades) glyph(c arrays.Cell) string {
	switch status, decade, finite := c.Read(); {
	case status == finding.Neutral:
		return "·"
	case !finite:
		return "×"
	case decade <= s[status][0]:
		return glyphs[status][0]
	default:
		return glyphs[status][1]
	}
}

func (p *pane) drawMap() []styled.Line {
	g := p.grid()
	scale, cursor := g.shades(), g.tileOf(p.cell)
	ruler := styled.Line{}.Space(g.margin)
	for column := 0; column < g.tiles[1]; column += (9 + g.size[1]) / g.size[1] {
		low, _ := g.box([2]int{0, column})
		label, at := "╷"+strconv.FormatInt(low[g.ColumnAxis], 10), g.margin+column*g.size[1]
		if column == 0 || at > ruler.Width() && at+len(label) <= p.width {
			ruler = ruler.Fit(at).Add(p.pens.Muted, label)
		}
	}
	lines := []styled.Line{ruler}
	for y := range g.tiles[0] * g.size[0] {
		row, isTop := y/g.size[0], y%g.size[0] == 0
		line := styled.Line{}.Space(1)
		if row == cursor[0] && isTop {
			line = styled.Text(p.pens.Accent, theme.CursorGlyph)
		}
		label := styled.Line{}
		if low, _ := g.box([2]int{row, 0}); g.RowAxis >= 0 && isTop {
			label = styled.Text(p.pens.Muted, strconv.FormatInt(low[g.RowAxis], 10))
		}
		line = line.Join(label.Right(g.margin-3)).Add(p.pens.Rule, " │")
		for column := range g.tiles[1] {
			c := g.worst([2]int{row, column})
			status, _, _ := c.Read()
			pen, glyph := p.pens.Status(status), scale.glyph(c)
			if [2]int{row, column} == cursor {
				pen, glyph = p.pens.Strong, "●"
			} else if status == finding.Neutral {
				pen = p.pens.Rule
			}
			line = line.Repeat(pen, glyph, g.size[1])
		}
		lines = append(lines, line)
	}
	return lines
}

func bound(decade int) string {
	switch {
	case decade > 0:
		return "2"
	case decade == 0:
		return "1"
	}
	return "1e" + strconv.Itoa(decade)
}

func (p *pane) explainCell() []styled.Line {
	g, a := p.grid(), p.array()
	tile := g.tileOf(p.cell)
	low, high := g.box(tile)
	axes := make([]string, len(low))
	for axis := range axes {
		switch {
		case low[axis] == high[axis]:
			axes[axis] = strconv.FormatInt(low[axis], 10)
		case high[axis]-low[axis]+1 == g.shape[axis]:
			axes[axis] = ":"
		default:
			axes[axis] = fmt.Sprintf("%d:%d", low[axis], high[axis]+1)
		}
	}
	status, decade, finite := g.worst(tile).Read()
	says := "All are equal here."
	switch {
	case finite && status == finding.Failing:
		says = "The worst here fails, by up to rel " + bound(decade) + "."
	case finite:
		says = "The worst here differs by up to rel " + bound(decade) + ", within tolerance."
	case status == finding.Failing:
		says = "A NaN or an Inf fails here."
	}
	aside := fmt.Sprintf("axis %d across", g.ColumnAxis)
	if g.RowAxis >= 0 {
		aside = fmt.Sprintf("axis %d down, %s", g.RowAxis, aside)
	}
	lines := []styled.Line{
		page.Title(&p.pens, a.Name+"["+strings.Join(axes, ", ")+"]", aside, p.width),
		styled.Line{}.Space(2).Join(p.pens.Glyph(status)).Add(styled.Plain, " "+says),
		p.legend(g),
	}
	if subject := map[bool]string{true: "  Failures: ", false: "  Differences: "}[a.Failing > 0]; a.Where != "" {
		lines = append(lines, styled.Text(p.pens.Muted, subject).Add(styled.Plain, strings.ToLower(a.Where[:1])+a.Where[1:]+"."))
	}
	return lines
}

// legend explains only the glyphs that are on the map.
func (p *pane) legend(g grid) styled.Line {
	scale, used := g.shades(), map[string]bool{}
	for i := range g.tiles[0] * g.tiles[1] {
		used[scale.glyph(g.worst([2]int{i / g.tiles[1], i % g.tiles[1]}))] = true
	}
	var line styled.Line
	add := func(pen styled.Pen, glyph, meaning string) {
		if used[glyph] {
			line = line.Space(2).Add(pen, glyph).Add(p.pens.Muted, " "+meaning)
		}
	}
	add(p.pens.Rule, "·", "equal")
	for _, status := range []finding.Status{finding.Tolerated, finding.Failing} {
		add(p.pens.Status(status), glyphs[status][0], "≤"+bound(scale[status][0]))
		add(p.pens.Status(status), glyphs[status][1], "≤"+bound(scale[status][1])+" "+string(status))
	}
	add(p.pens.Fail, "×", "NaN, Inf")
	return line
}
