package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// listing is the state of the worst pairs or of the columns: a table whose rows lead to places.
type listing struct {
	cursor list.Cursor
	// table is nil when it has to be built again.
	table   *list.Table
	entries []entry
	// placed says that the cursor has been given its first row.
	placed bool
}

// entry is what one row of a listing stands for: a pair and its column, or a column.
type entry struct {
	place  finding.Place
	status finding.Status
	pair   numdiff.Located
	column numdiff.Column
}

func (p *pane) listing() *listing {
	if p.view == columnsView {
		return &p.columns
	}
	return &p.worst
}

func (p *pane) arrangeListing() {
	l := p.listing()
	if l.table == nil && p.view == worstView {
		p.buildWorst()
	} else if l.table == nil {
		p.buildColumns()
	}
	// A restored cursor waits for its rows.
	if len(l.entries) > 0 {
		l.cursor.Clamp(len(l.entries), p.listHeight())
	}
}

func (p *pane) buildWorst() {
	const aColumn, bColumn = 3, 4
	var worst []numdiff.Located
	if p.source != nil {
		worst = p.source.Worst()
	}
	var entries []entry
	var rows [][]string
	columns := map[string]numdiff.Column{}
	for _, c := range p.figures.Columns {
		columns[c.Label] = c
	}
	for _, w := range worst {
		if status, c := statusOf(w.Failing), columns[w.Label]; selects(p.filter, status) && (!p.hideAside || c.Aside == "") {
			entries = append(entries, entry{place: placeOf(w), status: status, pair: w, column: c})
			rows = append(rows, []string{" ", strconv.FormatInt(w.LineA, 10), w.Label, w.A, w.B, errorText(w.Abs, 2), errorText(w.Rel, 2)})
		}
	}
	table := list.NewTable([]list.Column{
		{}, {Name: "line", Numeric: true}, {Name: "label", Elastic: true, Spare: 1},
		{Name: "a", Numeric: true}, {Name: "b", Numeric: true},
		{Name: "abs", Numeric: true, Spare: 2}, {Name: "rel", Numeric: true},
	}, rows)
	table.Paint = func(row, column int, text string, width int) styled.Line {
		e := entries[row]
		if (column == aColumn || column == bColumn) && (p.search.Pattern == nil || !p.search.Pattern.MatchString(text)) {
			return p.drawNumber(e.pair.Difference, e.status, column-aColumn, width)
		}
		return p.drawCell(e, column, text, width)
	}
	p.worst.table, p.worst.entries = table, entries
	if p.hasAside() && !p.worst.placed && p.worst.cursor.Index == 0 { // start on the pair that the headline calls the worst
		p.worst.placed = true
		p.worst.cursor.Index = max(slices.IndexFunc(entries, func(e entry) bool { return e.column.Aside == "" }), 0)
		p.worst.cursor.Top = p.worst.cursor.Index
	}
}

func (p *pane) buildColumns() {
	var entries []entry
	var rows [][]string
	for _, c := range p.figures.Columns {
		if status := statusOf(c.Failing > 0); selects(p.filter, status) {
			entries = append(entries, entry{place: finding.Place{Line: max(c.WorstLine, c.FirstLine), Label: c.Label}, status: status, column: c})
			rows = append(rows, []string{
				" ", columnName(c), finding.Count(c.Differing), finding.Count(c.Failing),
				errorText(c.MaxAbs, 2), errorText(c.MaxRel, 2), errorText(c.MeanRel, 2), finding.Count(c.FirstLine), finding.Count(c.WorstLine), c.Aside,
			})
		}
	}
	columns := []list.Column{
		{}, {Name: "column", Elastic: true}, {Name: "differ", Numeric: true, Spare: 1}, {Name: "fail", Numeric: true},
		{Name: "max abs", Numeric: true, Spare: 2}, {Name: "max rel", Numeric: true}, {Name: "mean rel", Numeric: true, Spare: 5},
		{Name: "first line", Numeric: true, Spare: 3}, {Name: "worst line", Numeric: true, Spare: 4}, {Name: "set aside"},
	}
	if !p.hasAside() {
		columns = columns[:len(columns)-1]
		for i := range rows {
			rows[i] = rows[i][:len(columns)]
		}
	}
	table := list.NewTable(columns, rows)
	table.Paint = func(row, column int, text string, width int) styled.Line {
		return p.drawCell(entries[row], column, text, width)
	}
	p.columns.table, p.columns.entries = table, entries
	if lead := p.figures.Lead; lead != nil && !p.columns.placed {
		p.columns.placed = true
		p.columns.cursor.Index = max(slices.IndexFunc(entries, func(e entry) bool { return e.column.Label == lead.Label }), 0)
	}
}

func (p *pane) hasAside() bool {
	return slices.ContainsFunc(p.figures.Columns, func(c numdiff.Column) bool { return c.Aside != "" })
}

func columnName(c numdiff.Column) string {
	return cmp.Or(c.Label, "(no label)")
}

func (p *pane) drawCell(e entry, column int, text string, width int) styled.Line {
	text = cutBeforeIndex(text, width)
	switch {
	case column == 0:
		return p.pens.Glyph(e.status)
	case p.search.Pattern == nil && e.column.Aside != "":
		return styled.Text(p.pens.Muted, text)
	case p.search.Pattern != nil:
		return styled.Paint(text, styled.Plain, p.matchStrokes(p.search.Pattern.FindAllStringIndex(text, -1)))
	default:
		return styled.Text(styled.Plain, text)
	}
}

// cutBeforeIndex shortens a label such as "processor grid #2" ahead of the number, which alone tells it from its neighbours.
func cutBeforeIndex(label string, width int) string {
	at := strings.LastIndex(label, " #")
	if at < 0 || styled.Width(label) <= width || width <= 2*len(label[at:]) {
		return label
	}
	return page.Plain([]styled.Line{styled.Text(styled.Plain, label[:at]).Cut(width - len(label[at:]))}) + label[at:]
}

func (p *pane) drawListing(height int) []styled.Line {
	l := p.listing()
	switch {
	case len(l.entries) > 0:
		return l.table.Window(&p.pens, l.cursor, p.width, height+1-p.headingHeight())[1-p.headingHeight():]
	case p.finding == nil:
		return p.message(p.unfinished())
	case p.view == worstView && p.hideAside:
		return p.message("All of the worst pairs are in columns that the headline sets aside. Press f to list them, or 0 for the headline's pair.")
	case p.figures.Differing > 0 && p.filter == numdiff.FailingRows:
		return p.message("No number fails. Press f to list those that differ.")
	default:
		return p.message("No two numbers differ.")
	}
}

func (p *pane) explainListing() []styled.Line {
	l := p.listing()
	if len(l.entries) == 0 {
		return nil
	}
	e := l.entries[l.cursor.Index]
	position := finding.Count(int64(l.cursor.Index+1)) + " of " + finding.Count(int64(len(l.entries)))
	if p.view == columnsView {
		return append([]styled.Line{p.title(columnName(e.column), position)}, p.prose(styled.Plain, describeColumn(e.column))...)
	}
	total := p.figures.Differing
	if p.filter == numdiff.FailingRows {
		total = p.figures.Failing
	}
	if total > int64(len(l.entries)) {
		position = fmt.Sprintf("%d of the worst %s, out of %s", l.cursor.Index+1, finding.Count(int64(len(l.entries))), finding.Count(total))
	}
	pair := numdiff.Pair{Difference: e.pair.Difference, Rule: e.pair.Rule}
	if r, i := p.previewed(); i >= 0 && r.Pairs[i].A == pair.A && r.Pairs[i].B == pair.B {
		pair = r.Pairs[i]
	}
	var rule styled.Line
	if pair.Rule > 0 {
		rule = styled.Text(p.pens.Muted, fmt.Sprintf("the rule on line %d", pair.Rule))
	}
	return append([]styled.Line{p.title(placeName(e.pair.Label, e.pair.LineA, e.pair.LineB), position)}, p.explainPair(pair, e.status, rule)...)
}

func describeColumn(c numdiff.Column) string {
	return fmt.Sprintf("%s from line %s on, with %s. The largest relative error is %s, on line %s, and the mean is %s.",
		finding.Plural(c.Differing, "difference"), finding.Count(c.FirstLine), finding.Plural(c.Failing, "failure"),
		errorText(c.MaxRel, 3), finding.Count(max(c.WorstLine, c.FirstLine)), errorText(c.MeanRel, 3))
}

func (p *pane) actOnListing(input tea.Msg) {
	l, k := p.listing(), &p.keys
	pressed, _ := input.(tea.KeyPressMsg)
	if key.Matches(pressed, k.Filter) {
		p.cycleFilter()
	}
	if len(l.entries) == 0 {
		return
	}
	e := l.entries[l.cursor.Index]
	if step, ok := p.step(input); ok {
		l.cursor.Move(step)
	} else if click, ok := input.(tea.MouseClickMsg); ok {
		p.clickListing(click.Y - p.headingHeight())
	} else if way, ok := direction(pressed, k.NextMatch, k.PreviousMatch); ok {
		p.findMatch(way, false)
	} else if way, ok := direction(pressed, k.Next, k.Previous); ok {
		var found bool
		l.cursor.Index, found = list.Find(len(l.entries), l.cursor.Index, int(way), func(i int) bool { return selects(p.sought(), l.entries[i].status) })
		if !found {
			p.notifyNoMore(soughtName(p.sought()), way)
		}
	}
	switch {
	case key.Matches(pressed, k.Inspect):
		p.goTo(e.place)
	case key.Matches(pressed, k.firstLine) && p.view == columnsView:
		p.goTo(finding.Place{Line: e.column.FirstLine, Label: e.column.Label})
	}
}

// clickListing selects the row on line y, or follows it if it was selected already.
func (p *pane) clickListing(y int) {
	l := p.listing()
	switch index := l.cursor.Top + y; {
	case y < 0 || y >= p.listHeight() || index >= len(l.entries):
	case index == l.cursor.Index:
		p.goTo(l.entries[index].place)
	default:
		l.cursor.Index = index
	}
}

func (p *pane) searchListing(from int, way numdiff.Direction) {
	l := p.listing()
	length := len(l.entries)
	for steps := 1; steps <= length; steps++ {
		if i := (from + steps*int(way) + 2*length) % length; slices.ContainsFunc(l.table.Row(i), p.search.Pattern.MatchString) {
			l.cursor.Index = i
			return
		}
	}
	p.notifyNoMatch()
}
