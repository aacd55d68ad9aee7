package vectors

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// cellPanelHeight has room for the fullest cell, so that the matrix keeps still.
func (p *pane) cellPanelHeight() int {
	m := &p.matrix
	switch {
	case m.grid == nil:
		return 0
	case m.picking:
		return min(max(4, 1+m.grid.fullest), p.height-min(p.height/3, 4))
	case p.height < 9:
		return 0
	default:
		return min(max(4, 1+m.grid.fullest), p.height/3)
	}
}

func (p *pane) drawCellPanel() []styled.Line {
	m, f, cell := &p.matrix, p.file(), p.cell()
	title := f.Function
	if f.function.UsesRounding() || f.mode.Rounding != softfloat.NearEven {
		title += ", " + f.mode.Rounding.String()
	}
	if len(cell) == 1 {
		lines := []styled.Line{page.Title(&p.pens, title, styled.Tail(f.Name, p.width-styled.Width(finding.Visible(title))-8), p.width)}
		lines = append(lines, page.Hang(styled.Line{}.Space(1).Join(p.fileGlyph(f)).Space(1), styled.Plain, p.outcome(f), p.width-1)...)
		if remark := remarkOn(f); remark != "" {
			lines = append(lines, page.Indent(styled.Wrap(p.pens.Muted, remark, p.width-4), 3)...)
		}
		if height := p.panelHeight(); height > 1 && len(lines) > height {
			lines[height-1] = lines[height-1].Add(p.pens.Muted, theme.Ellipsis) // the diagnosis has the rest
		}
		return lines
	}
	count := "file " + strconv.Itoa(m.pick.Index+1) + " of " + strconv.Itoa(len(cell))
	lines := []styled.Line{page.Title(&p.pens, title, count, p.width)}
	names, width := p.namesOf(cell)
	for i := m.pick.Top; i < len(cell) && len(lines) < p.panelHeight(); i++ {
		other, pen := &p.files[cell[i]], styled.Plain
		if i == m.pick.Index {
			pen = p.pens.Strong
		}
		name := styled.Text(pen, styled.Tail(names[i], width)).Fit(width + 2)
		signs := p.drawGutter(m.picking && i == m.pick.Index, p.isMarked(cell[i]))
		line, outcome := signs.Join(p.fileGlyph(other)).Space(1).Join(name), p.outcome(other)
		if other.Cause != nil && line.Width()+len(outcome) > p.width {
			outcome = finding.Count(other.Failed) + " of " + finding.Count(other.Cases) + " fail: " + *other.Cause
		}
		lines = append(lines, line.Add(styled.Plain, outcome))
	}
	return lines
}

// namesOf tells files apart: by their own names if that will do, and otherwise by their paths.
func (p *pane) namesOf(indexes []int) (names []string, width int) {
	for _, name := range []func(*file) string{
		func(f *file) string { return filepath.Base(f.Name) },
		func(f *file) string { return f.Name },
		func(f *file) string {
			return filepath.Base(f.Name) + ":" + strconv.FormatInt(f.FirstLine, 10) + " " + f.Spec
		},
	} {
		names, width = nil, 0
		for _, i := range indexes {
			names = append(names, finding.Visible(name(&p.files[i])))
			width = max(width, styled.Width(names[len(names)-1]))
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			break
		}
	}
	return names, min(width, p.width*2/3)
}

// remarkOn lists a file's classes of failure, or the faults that its pass leaves open.
func remarkOn(f *file) string {
	var classes []string
	for _, group := range f.Classes {
		classes = append(classes, string(group.Class)+" ("+finding.Count(group.Count)+")")
	}
	switch {
	case len(classes) > 0:
		return "By class: " + strings.Join(classes, ", ") + "."
	case len(f.Unrevealed) > 0:
		return "They could not have revealed: " + strings.Join(f.Unrevealed, "; ") + "."
	}
	return ""
}
