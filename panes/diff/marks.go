package diff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/sessions"
)

func (p *pane) marksOn(r *row) []*sessions.Mark {
	var on []*sessions.Mark
	for i := range p.marks {
		place := p.marks[i].Place
		if !r.hidden() && place.Line > 0 && (place.Input == 0 || place.Input == 1) && r.sides[place.Input].Number == place.Line {
			on = append(on, &p.marks[i])
		}
	}
	return on
}

// markedRows are never folded.
func (p *pane) markedRows() []numdiff.Range {
	var ranges []numdiff.Range
	for _, mark := range p.marks {
		for _, quoted := range mark.Evidence.Rows {
			for _, line := range quoted.Lines {
				if line.Input == mark.Place.Input && line.Number == mark.Place.Line && quoted.Index >= 0 {
					ranges = append(ranges, numdiff.Range{First: quoted.Index, End: quoted.Index + 1})
				}
			}
		}
	}
	return ranges
}

// noteLines are the marks on the cursor's row.
func (p *pane) noteLines() []styled.Line {
	r, _ := p.lines.current()
	if r == nil {
		return nil
	}
	var lines []styled.Line
	for _, mark := range p.marksOn(r) {
		lines = append(lines, page.Mark(&p.pens, mark, p.width)...)
	}
	return lines
}

// preview is the rows around the place that a list's or the chart's cursor is
// on. A mark made there quotes them.
type preview struct {
	place  finding.Place
	errand *errand.Errand
	window window
}

// target is the place that the cursor of a view other than the lines is on. Its line is 0 if there is none.
func (p *pane) target() finding.Place {
	switch p.view {
	case worstView, columnsView:
		if l := p.listing(); l.table != nil && l.cursor.Index < len(l.entries) {
			return l.entries[l.cursor.Index].place
		}
	case errorView:
		if stretch, ok := p.stretch(); ok {
			return finding.Place{Line: lineOf(stretch)}
		}
	}
	return finding.Place{}
}

func (p *pane) fetchPreview() {
	place := p.target()
	if place == p.preview.place || p.source == nil {
		return
	}
	p.preview.errand.Stop()
	p.preview = preview{place: place}
	if place.Line > 0 {
		query := numdiff.Query{Before: contextRows, After: contextRows, Show: numdiff.AllRows}
		p.preview.errand = p.dispatch(reading{locate: atLine(0, place.Line), query: query},
			func(a answer) { p.preview.window = a.window })
	}
}

// previewed is the row and the pair of the target, once they have been read.
func (p *pane) previewed() (*row, int) {
	if w := &p.preview.window; len(w.rows) > 0 {
		if r := &w.rows[w.find(w.around)]; !r.hidden() && r.sides[0].Number == p.preview.place.Line {
			return r, r.pairAt(p.preview.place)
		}
	}
	return nil, -1
}

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection {
	w := &p.lines.window
	r, pair := p.lines.current()
	if p.view != linesView {
		w = &p.preview.window
		r, pair = p.previewed()
	}
	if r == nil || r.hidden() {
		return panes.Selection{Place: p.target()}
	}
	name := placeName("", r.sides[0].Number, r.sides[1].Number)
	var text []string
	if pair >= 0 {
		d := r.Pairs[pair]
		name = placeName(r.label(pair), r.sides[0].Number, r.sides[1].Number)
		text = []string{fmt.Sprintf("%s: a %s, b %s, abs %s, rel %s", name, d.A, d.B,
			finding.Short(float64(d.Abs), 3), finding.Short(float64(d.Rel), 3))}
	} else {
		for side, s := range r.sides {
			if s.Number > 0 {
				text = append(text, fmt.Sprintf("%s:%d: %s", p.inputName(side), s.Number, s.Text))
			}
		}
	}
	if p.inspector != nil {
		text = []string{p.inspector.Text()}
	}
	var quoted []numdiff.Row
	for i := range w.rows {
		if near := &w.rows[i]; !near.hidden() && max(near.Index-r.Index, r.Index-near.Index) <= contextRows {
			quoted = append(quoted, near.Row)
		}
	}
	evidence := numdiff.Excerpt(name, quoted)
	for i := range evidence.Rows {
		if pair >= 0 && evidence.Rows[i].Index == r.Index {
			evidence.Rows[i].Remark = r.remarkOn(pair)
		}
	}
	return panes.Selection{Place: r.place(pair), Evidence: evidence, Text: strings.Join(text, "\n")}
}

// remarkOn describes one pair, where a row's own remark is about its worst.
func (r *row) remarkOn(pair int) string {
	size := "equal"
	if r.status(pair) != finding.Neutral {
		size = "rel " + errorText(r.Pairs[pair].Rel, 2)
	}
	return r.label(pair) + ": " + cmp.Or(r.Pairs[pair].Remark, size)
}
