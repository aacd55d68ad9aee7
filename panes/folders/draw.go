package folders

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

const (
	symbolColumn = iota
	nameColumn
	resultColumn
	failingColumn
	differingColumn
	comparedColumn
	relColumn
	headlineColumn
)

// optional are the columns that give way to the names, in this order, and about the room that each needs.
var optional = []struct{ column, width int }{{headlineColumn, 40}, {comparedColumn, 10}, {differingColumn, 11}}

func (p *pane) explanationHeight() int {
	switch {
	case p.height >= 24:
		return 6
	case p.height >= 10:
		return 4
	}
	return 0
}

// listHeight is the number of files on the screen.
func (p *pane) listHeight() int { return max(p.height-p.explanationHeight()-1, 1) }

// View implements [panes.Pane].
func (p *pane) View() string {
	var lines []styled.Line
	switch {
	case p.inside != nil && p.height < 2:
		return p.inside.pane.View()
	case p.inside != nil:
		return p.insideRule() + "\n" + p.inside.pane.View()
	case p.view == summaryView && p.finding != nil:
		p.layOutSummary()
		lines = p.summary.Draw(&p.pens, p.search.Pattern, p.width, p.height)
	case p.view == summaryView || len(p.shown) == 0:
		lines = page.Message(&p.pens, p.whyNothing(), p.width, p.height)
	default:
		p.layOutTable()
		lines = append(p.table.Window(&p.pens, p.cursor, p.width, p.listHeight()+1), p.explain(p.current())...)
	}
	return styled.Screen(lines, p.width, p.height)
}

func (p *pane) whyNothing() string {
	switch {
	case p.finding == nil && p.running:
		return "Comparing…"
	case p.finding == nil:
		return "The run did not finish."
	case len(p.files) == 0:
		return "There are no files to compare."
	}
	return "No file is " + string(p.filter) + ". f shows the others."
}

func (p *pane) layOutSummary() {
	if p.summary.Lines == nil && p.finding != nil {
		p.summary.Lines = page.Evidence(&p.pens, p.finding.Evidence, p.width)
	}
	p.summary.Clamp(p.height)
}

func (p *pane) layOutTable() {
	if p.table != nil {
		return
	}
	columns := []list.Column{
		{}, {Name: "file", Elastic: true}, {Name: "result"}, {Name: "failing", Numeric: true, Spare: 1},
		{Name: "differing", Numeric: true}, {Name: "compared", Numeric: true}, {Name: "max rel", Numeric: true, Spare: 2}, {Elastic: true, Spare: 3},
	}
	rows, longest := make([][]string, len(p.shown)), 0
	for i, file := range p.shown {
		rows[i], longest = p.cells(file), max(longest, styled.Width(finding.Visible(file.Name)))
	}
	const allButNames = 104
	excess := longest + allButNames - p.width
	for _, o := range optional {
		if excess <= 0 {
			break
		}
		excess, columns[o.column] = excess-o.width, list.Column{}
		for _, row := range rows {
			row[o.column] = ""
		}
	}
	p.table = list.NewTable(columns, rows)
	p.table.Paint = p.paint
}

func (p *pane) cells(file *folders.File) []string {
	row := []string{symbolColumn: "  ", nameColumn: file.Name, resultColumn: file.Status.String(), headlineColumn: file.Headline}
	if p.accepted[file.Name] {
		row[resultColumn] = "accepted"
	}
	for i, count := range []int64{file.Failing, file.Differing, file.Compared} {
		if count > 0 {
			row[failingColumn+i] = finding.Count(count)
		}
	}
	if file.MaxRel > 0 {
		row[relColumn] = finding.Short(float64(file.MaxRel), 2)
	}
	return row
}

func (p *pane) paint(row, column int, text string, width int) styled.Line {
	file := p.shown[row]
	switch column {
	case symbolColumn:
		if len(p.marksIn(file.Name)) > 0 {
			return p.symbol(file).Add(p.pens.Mark, theme.MarkGlyph)
		}
		return p.symbol(file)
	case nameColumn:
		return page.Highlight(&p.pens, styled.Plain, styled.Tail(finding.Visible(text), width), p.search.Pattern)
	case resultColumn:
		if fails(file) && !p.accepted[file.Name] {
			return styled.Text(p.pens.Fail, text)
		}
		return styled.Text(p.pens.Muted, text)
	case headlineColumn:
		return styled.Text(p.pens.Muted, text)
	}
	return styled.Text(styled.Plain, text)
}

func (p *pane) symbol(file *folders.File) styled.Line {
	if file.Status == folders.Tolerated {
		return p.pens.Glyph(finding.Tolerated)
	}
	return page.Verdict(&p.pens, file.Status.Verdict())
}

func (p *pane) position() string {
	return finding.Count(int64(p.cursor.Index+1)) + " of " + finding.Count(int64(len(p.shown)))
}

// explain has the file's headline and the notes on it.
func (p *pane) explain(file *folders.File) []styled.Line {
	const aroundTitle = 24
	title := styled.Tail(finding.Visible(file.Name), max(p.width-aroundTitle, 1))
	text := file.Headline
	if margin := file.Margin(); margin != "" {
		text += " The worst pair uses " + margin + " of the tolerance."
	}
	var notes []styled.Line
	for _, mark := range p.marksIn(file.Name) {
		notes = append(notes, page.Mark(&p.pens, &mark, p.width)...)
	}
	prose := page.Prose(styled.Plain, text, p.width)
	if room := max(p.explanationHeight()-1-len(notes), 1); len(prose) > room {
		prose = append(prose[:room-1], prose[room-1].Join(prose[room]).Cut(p.width-1))
	}
	lines := slices.Concat([]styled.Line{page.Title(&p.pens, title, p.position(), p.width)}, prose, notes)
	return styled.Fill(lines, p.explanationHeight())
}

// Rule implements [panes.Ruler]. Over an open file it names that, and a click on it goes back.
func (p *pane) Rule(width int) string {
	if file := p.current(); p.inside != nil && file != nil {
		position := styled.Text(p.pens.Muted, " "+p.position()+" ").Add(p.pens.Rule, "─")
		name := styled.Tail(finding.Visible(file.Name), max(width/2, 1))
		crumb := styled.Text(p.pens.Rule, "─ ").Add(p.pens.Muted, "‹ ").Add(p.pens.Strong, name).Space(1).Join(p.symbol(file)).Space(1)
		room := max(width-position.Width()-2, 1)
		crumb = crumb.Add(styled.Plain, file.Headline).Cut(room).Space(1)
		return crumb.Repeat(p.pens.Rule, "─", width-crumb.Width()-position.Width()).Join(position).Cut(width).String()
	}
	var status []string
	if p.running && p.finding != nil {
		status = append(status, "earlier result")
	}
	if p.view == filesView {
		status = append(status, string(p.filter))
	}
	return page.ViewRule(&p.pens, views, p.view, append(status, p.tolerance()), width)
}

func (p *pane) insideRule() string {
	if ruler, ok := p.inside.pane.(panes.Ruler); ok {
		return ruler.Rule(p.width)
	}
	return styled.Text(p.pens.Rule, strings.Repeat("─", p.width)).String()
}
