package vectors

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/sessions"
)

// quotedAround is how many lines on each side of its own a mark may quote.
const quotedAround = 2

func (p *pane) marksOn(row *testfloat.Row) []*sessions.Mark {
	var on []*sessions.Mark
	for i := range p.marks {
		if place := p.marks[i].Place; place.Input == row.Input && place.Line == row.Line {
			on = append(on, &p.marks[i])
		}
	}
	return on
}

// isMarked is whether any row of a file has a mark.
func (p *pane) isMarked(index int) bool {
	f := &p.files[index]
	return slices.ContainsFunc(p.marks, func(m sessions.Mark) bool {
		return m.Place.Input == f.Input && f.FirstLine <= m.Place.Line && m.Place.Line <= f.LastLine
	})
}

// noteLines are the marks on the cursor's row.
func (p *pane) noteLines() []styled.Line {
	var lines []styled.Line
	if row := p.rows.row(); row != nil {
		for _, mark := range p.marksOn(row) {
			lines = append(lines, page.Mark(&p.pens, mark, p.width)...)
		}
	}
	return lines
}

// Selection implements [panes.Pane]. Outside the rows, a file's first failure stands for it.
func (p *pane) Selection() panes.Selection {
	f, row := p.file(), p.rows.row()
	if f == nil {
		return panes.Selection{}
	}
	place := finding.Place{Input: f.Input, Line: f.FirstLine, Label: f.Spec}
	if p.view != rowsView || row == nil {
		if len(f.Failures) > 0 {
			place.Line = f.Failures[0].Line
		}
		if p.view == rowsView && p.rows.entry() != nil {
			place.Line = p.cursorLine()
		}
		return panes.Selection{Place: place, Text: f.Name + ": " + p.outcome(f)}
	}
	var quoted []testfloat.Row
	for _, e := range p.rows.entries {
		if e.gap == 0 && max(e.Line-row.Line, row.Line-e.Line) <= quotedAround {
			quoted = append(quoted, e.Row)
		}
	}
	// The bare line can be pasted into a file of vectors.
	text := row.Text()
	if p.explaining() {
		text = row.ID() + " (" + f.Spec + ")\n" + text + "\n" + p.sheetText(row)
	}
	place.Line = row.Line
	return panes.Selection{Place: place, Evidence: testfloat.Excerpt(row.ID(), quoted), Text: text}
}
