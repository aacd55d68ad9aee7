package vectors

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// detail is how much a cell says.
type detail int

const (
	fullCounts    detail = iota // ✗ 78/1,200 (2)
	shortCounts                 // ✗ 78 (2)
	bareCounts                  // ✗ 78
	shortHeadings               // ✗ 78, under rne
	glyphsOnly                  // ✗
)

// gutter is the cells for the cursor's symbol and a mark's.
const gutter = 2

// gridLayout is the widths of the matrix's columns. A cell's includes a blank on each side.
type gridLayout struct {
	detail   detail
	name     int
	headings []string
	cells    []int
}

func (l gridLayout) width() int {
	total := gutter + l.name
	for _, width := range l.cells {
		total += width
	}
	return total
}

// columnAt is -1 outside the cells.
func (l gridLayout) columnAt(x int) int {
	x -= gutter + l.name
	for column, width := range l.cells {
		if 0 <= x && x < width {
			return column
		}
		x -= width
	}
	return -1
}

// layOutGrid says as much as fits.
func (p *pane) layOutGrid(g *grid) (l gridLayout) {
	name, causes := 0, 0
	for _, row := range g.functions {
		name = max(name, styled.Width(finding.Visible(row.name))+1)
		causes = max(causes, len(strings.Join(row.causes, ", ")))
	}
	for detail := fullCounts; detail <= glyphsOnly; detail++ {
		l = gridLayout{detail: detail, name: name}
		for _, rounding := range g.roundings {
			heading := rounding.String()
			if detail >= shortHeadings {
				heading = [...]string{"rne", "rmm", "rtz", "rdn", "rup", "odd"}[rounding] // RISC-V's names
			}
			width := styled.Width(heading)
			for _, row := range g.functions {
				width = max(width, p.drawCell(row.cells[rounding], detail).Width())
			}
			l.headings, l.cells = append(l.headings, heading), append(l.cells, width+1)
		}
		if spare := max(p.width-l.width()-causes-2, 0) / len(l.cells); l.width() <= p.width {
			for i := range l.cells {
				l.cells[i] += min(spare, 1) + min(spare/4, 2)
			}
			return l
		}
	}
	l.name = max(l.name-(l.width()-p.width), 0)
	return l
}

// drawCell adds up some files.
func (p *pane) drawCell(indexes []int, detail detail) styled.Line {
	if len(indexes) == 0 {
		return styled.Text(p.pens.Muted, noFileGlyph)
	}
	var sum testfloat.Counts
	unfinished := false
	for _, i := range indexes {
		f := &p.files[i]
		sum.Cases, sum.Failed, sum.NotRun = sum.Cases+f.Cases, sum.Failed+f.Failed, sum.NotRun+f.NotRun
		sum.Permitted, sum.Disputed = sum.Permitted+f.Permitted, sum.Disputed+f.Disputed
		unfinished = unfinished || p.unfinished(f)
	}
	glyph, pen := p.glyph(sum)
	if unfinished && sum.Failed == 0 {
		glyph, pen = theme.Ellipsis, p.pens.Muted
	}
	count := shortCount
	if detail == fullCounts {
		count = finding.Count
	}
	line := styled.Text(pen, glyph)
	switch {
	case detail == glyphsOnly:
		return line
	case sum.Failed > 0 && detail == fullCounts:
		line = line.Add(pen, " "+count(sum.Failed)).Add(styled.Plain, "/"+count(sum.Cases))
	case sum.Failed > 0:
		line = line.Add(pen, " "+count(sum.Failed))
	case glyph == notRunGlyph && detail >= bareCounts:
		return line
	case glyph == notRunGlyph:
		return line.Add(pen, " not run")
	default:
		line = line.Add(styled.Plain, " "+count(sum.Cases))
	}
	if sum.NotRun > 0 {
		line = line.Add(styled.Plain, "*")
	}
	if len(indexes) > 1 && detail < bareCounts {
		line = line.Add(styled.Plain, " ("+strconv.Itoa(len(indexes))+")")
	}
	return line
}

// shortCount is n in at most four characters, rounded down: 999, 1.2k, 46k, 6.1M.
func shortCount(n int64) string {
	text := finding.Count(n)
	groups := strings.Split(text, ",")
	if len(groups) == 1 || len(groups) > 5 {
		return text
	}
	if len(groups[0]) == 1 && groups[1][0] != '0' {
		groups[0] += "." + groups[1][:1]
	}
	return groups[0] + "kMGT"[len(groups)-2:len(groups)-1]
}

func (p *pane) drawMatrix() []styled.Line {
	m := &p.matrix
	g := m.grid
	heading := styled.Line{}.Space(gutter + g.layout.name)
	for column, name := range g.layout.headings {
		pen := p.pens.Muted
		if g.roundings[column] == p.file().mode.Rounding {
			pen = p.pens.Strong
		}
		heading = heading.Join(styled.Line{}.Space(1).Add(pen, name).Fit(g.layout.cells[column]))
	}
	lines := styled.Fill([]styled.Line{heading}, p.headingHeight())
	for index := m.cursor.Top; index < min(len(g.functions), m.cursor.Top+p.listHeight()); index++ {
		lines = append(lines, p.drawFunction(&g.functions[index], index == m.cursor.Index))
	}
	return lines
}

func (p *pane) drawFunction(row *functionRow, isCursor bool) styled.Line {
	g, marked := p.matrix.grid, false
	var cells styled.Line
	for column, rounding := range g.roundings {
		files := row.cells[rounding]
		cell := styled.Line{}.Space(1).Join(p.drawCell(files, g.layout.detail)).Fit(g.layout.cells[column])
		if isCursor && rounding == p.file().mode.Rounding {
			_, pen := p.glyph(p.files[p.worstOf(files)].Counts)
			cell = cell.Over(pen + p.pens.Selected)
		}
		cells, marked = cells.Join(cell), marked || slices.ContainsFunc(files, p.isMarked)
	}
	line := p.drawGutter(isCursor && !p.matrix.picking, marked).Join(p.highlight(row.name).Fit(g.layout.name), cells)
	if room := p.width - line.Width() - 1; room >= 8 && len(row.causes) > 0 {
		pen := p.pens.Tolerated
		if row.breaching {
			pen = p.pens.Fail
		}
		line = line.Space(1).Join(styled.Text(pen, strings.Join(row.causes, ", ")).Cut(room))
	}
	return line
}

func (p *pane) drawGutter(isCursor, marked bool) styled.Line {
	var line styled.Line
	if isCursor {
		line = line.Add(p.pens.Accent, theme.CursorGlyph)
	}
	if marked {
		line = line.Fit(1).Add(p.pens.Mark, theme.MarkGlyph)
	}
	return line.Fit(gutter)
}

// highlight picks out what the search matches in text.
func (p *pane) highlight(text string) styled.Line {
	return styled.Paint(text, styled.Plain, p.matches(text))
}

func (p *pane) matches(text string) []styled.Stroke {
	return page.Matches(&p.pens, text, p.search.Pattern)
}
