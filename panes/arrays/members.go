package arrays

import (
	"cmp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

func (p *pane) layOutMembers() *list.Table {
	const glyphColumn, nameColumn, resultColumn = 0, 1, 2
	rows := make([][]string, len(p.figures.Arrays))
	for i, a := range p.figures.Arrays {
		if rows[i] = []string{" ", a.Name, a.State.String(), a.Holding()}; a.Differing+a.Failing > 0 {
			rows[i] = append(rows[i], finding.Count(a.Differing), finding.Count(a.Failing), errorText(a.MaxAbs), errorText(a.MaxRel), arrays.ULPsText(a.MaxULPs))
		}
	}
	table := list.NewTable([]list.Column{
		{}, {Name: "name", Elastic: true}, {Name: "result"}, {Name: "holds", Spare: 1}, {Name: "differ", Numeric: true, Spare: 3}, {Name: "fail", Numeric: true},
		{Name: "max abs", Numeric: true, Spare: 5}, {Name: "max rel", Numeric: true}, {Name: "ULPs", Numeric: true, Spare: 4},
	}, rows)
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		status := p.figures.Arrays[row].State.Status()
		switch column {
		case glyphColumn:
			return p.pens.Glyph(status)
		case nameColumn:
			return page.Highlight(&p.pens, styled.Plain, text, p.search.Pattern)
		case resultColumn:
			return styled.Text(p.pens.Status(status), text)
		}
		return styled.Text(styled.Plain, text)
	}
	return table
}

func (p *pane) explainArray() []styled.Line {
	a := p.array()
	facts := []finding.Fact{{Label: "a", Value: a.A.String()}, {Label: "b", Value: a.B.String()}}
	if a.Compared > 0 {
		facts = append(facts, finding.Fact{Label: "Tolerance", Value: cmp.Or(a.Tolerance, "none: values must be equal") + byRule(a)})
	} else {
		facts = append(facts, finding.Fact{Label: "Result", Value: a.State.String() + byRule(a)})
	}
	if a.A == nil && a.B == nil {
		facts = facts[2:]
	}
	if a.Where != "" {
		facts = append(facts, finding.Fact{Label: "Where", Value: a.Where})
	}
	aside := finding.Count(int64(p.members.Index+1)) + " of " + finding.Count(int64(len(p.figures.Arrays))+p.figures.Omitted)
	return append([]styled.Line{page.Title(&p.pens, a.Name, aside, p.width)}, page.Indent(page.Facts(&p.pens, facts, p.width-3), 2)...)
}

// pick puts the cursor on the array of that name, if there is one. It reads nothing.
func (p *pane) pick(name string) bool {
	at := slices.IndexFunc(p.figures.Arrays, func(a arrays.Array) bool { return a.Name == name })
	if at >= 0 && at != p.members.Index {
		p.members.Index, p.window = at, window{}
	}
	return at >= 0
}
