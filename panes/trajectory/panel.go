package trajectory

import (
	"fmt"
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// panelHeight is the lines at the bottom that describe the cursor's step: a title, remarks, and values under a heading.
func (p *pane) panelHeight() int {
	const besideValues = 3
	switch {
	case p.height < 9:
		return p.height / 4
	case p.view == heatView:
		return max(besideValues+1, p.height-chartTrim-max(len(p.columns.listed), 2))
	}
	return min(besideValues+max(len(p.columns.all), 2), max(p.height*3/8, besideValues+1))
}

func (p *pane) chartHeight() int { return p.height - p.panelHeight() }

// remarks are the marks on the cursor's step and what happens there. They take room from the values.
func (p *pane) remarks() []styled.Line {
	if p.current == nil {
		return nil
	}
	lines := p.notes(func(at address) bool { return at.Kind == stepAddress && at.Row == p.current.Row })
	if text := p.happenings(p.current.Row); text != "" {
		lines = append(lines, page.Prose(p.pens.Accent, text, p.width)...)
	}
	return head(lines, max(p.panelHeight()-3, 0))
}

// head is at most the first n lines, with an ellipsis if more follow.
func head(lines []styled.Line, n int) []styled.Line {
	if len(lines) <= n {
		return lines
	}
	lines = styled.Fill(lines, n)
	if n > 0 {
		lines[n-1] = lines[n-1].Add(styled.Plain, theme.Ellipsis)
	}
	return lines
}

// listHeight is how many columns the open view lists at once.
func (p *pane) listHeight() int {
	if p.view == heatView {
		return p.chartHeight() - chartTrim
	}
	return p.valuesHeight()
}

func (p *pane) valuesHeight() int { return p.panelHeight() - len(p.remarks()) - 2 }

func (p *pane) drawPanel() []styled.Line {
	if p.current == nil {
		return nil
	}
	c := &p.columns
	lines := append([]styled.Line{page.Title(&p.pens, p.stepName(p.current.Step), p.whereabouts(), p.width)}, p.remarks()...)
	// In the heat map, the values may have less room than the rows above them.
	window, height := c.cursor, max(p.valuesHeight(), 1)
	window.Clamp(len(c.listed), height)
	var values []trajectory.Value
	cursor := list.Cursor{Index: -1}
	for i := window.Top; i < min(window.Top+height, len(c.listed)); i++ {
		if v, ok := p.valueOf(c.listed[i]); ok {
			if i == window.Index {
				cursor.Index = len(values)
			}
			values = append(values, v)
		}
	}
	switch {
	case len(values) > 0:
		return append(lines, p.valueTable(values).Window(&p.pens, cursor, p.width, len(values)+1)...)
	case c.differingOnly && len(p.current.Values) > 0:
		return append(lines, page.Prose(p.pens.Muted, "No column differs here. f lists them all.", p.width)...)
	}
	return append(lines, page.Prose(p.pens.Muted, "These values were not kept in the session.", p.width)...)
}

// whereabouts places the cursor's step in the inputs, or in the warm-up.
func (p *pane) whereabouts() string {
	var parts []string
	switch r := p.current; {
	case p.sampler != nil:
		parts = append(parts, p.tuningAt(int(r.Row)+1))
	case r.LineA > 0 && r.LineA == r.LineB:
		parts = append(parts, "line "+finding.Count(r.LineA))
	case r.LineA > 0 && r.LineB > 0:
		parts = append(parts, fmt.Sprintf("line %s of a, %s of b", finding.Count(r.LineA), finding.Count(r.LineB)))
	}
	if c := &p.columns; p.view != heatView && len(c.listed) > p.listHeight() {
		parts = append(parts, fmt.Sprintf("column %d of %d", c.cursor.Index+1, len(c.listed)))
	}
	return strings.Join(parts, " · ")
}

// The columns of the table of values.
const (
	markCell = iota
	nameCell
	aCell
	bCell
)

func (p *pane) valueTable(values []trajectory.Value) *list.Table {
	c := &p.columns
	rows := make([][]string, len(values))
	for i, v := range values {
		f := &c.all[v.Column]
		a, b := page.Exact(v.A), page.Exact(v.B)
		c.numberWidth = max(c.numberWidth, len(a), len(b))
		rows[i] = []string{" ", f.Name, a, b, errorText(v, f), finding.Short(math.Abs(float64(v.A-v.B)), 2), finding.Short(float64(f.Scale), 3), p.history(f)}
	}
	const besideNames, leastName = 22, 10
	nameWidth := min(c.nameWidth, max(p.width-2*c.numberWidth-besideNames, leastName))
	for _, row := range rows {
		row[nameCell] = page.Plain([]styled.Line{styled.Text(styled.Plain, row[nameCell]).Cut(nameWidth)})
	}
	// Padded headings keep each column as wide at every step.
	number := func(name string, width, spare int) list.Column {
		return list.Column{Name: fmt.Sprintf("%*s", width, name), Numeric: true, Spare: spare}
	}
	table := list.NewTable([]list.Column{
		{}, {Name: fmt.Sprintf("%-*s", nameWidth, "column")}, number("a", c.numberWidth, 0), number("b", c.numberWidth, 0),
		number("error", 7, 1), number("|a−b|", 7, 2), number("scale", 8, 4), {Name: fmt.Sprintf("%-18s", "parts at"), Spare: 3},
	}, rows)
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		v, pattern := values[row], p.search.Pattern
		judged := c.all[v.Column].Role == trajectory.Judged
		switch {
		case column == markCell && p.isMarked(p.stepAddress(v.Column)):
			return styled.Text(p.pens.Mark, theme.MarkGlyph)
		case column <= bCell && pattern != nil && pattern.MatchString(text):
			return page.Highlight(&p.pens, styled.Plain, text, pattern)
		case !judged || column > bCell+1:
			return styled.Text(p.pens.Muted, text)
		case column == aCell || column == bCell:
			return page.Differing(p.digitsPen(), text, rows[row][aCell+bCell-column])
		}
		return styled.Text(styled.Plain, text)
	}
	return table
}

func (p *pane) digitsPen() styled.Pen { return page.DigitsPen(&p.pens, p.finding.Verdict) }

// errorText says why a column doesn't count, in place of its error.
func errorText(v trajectory.Value, f *trajectory.ColumnFigures) string {
	if f.Role != trajectory.Judged {
		return string(f.Role)
	}
	return finding.Short(float64(v.Error), 2)
}

func (p *pane) history(f *trajectory.ColumnFigures) string {
	if f.FirstStep == nil {
		return "never"
	}
	return p.stepName(*f.FirstStep)
}
