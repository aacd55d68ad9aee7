package vectors

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

func (p *pane) arrangeDiagnosis() {
	if f := p.file(); f != nil && p.diagnosis.Lines == nil {
		width := max(p.width-2, 1)
		p.diagnosis.Lines = page.Indent(page.Paragraphs(p.diagnoseFile(f, min(width, proseWidth)), p.diagnoseAll(width)), 1)
	}
	p.diagnosis.Clamp(p.height)
}

func (p *pane) diagnoseFile(f *file, width int) []styled.Line {
	var facts []finding.Fact
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, finding.Fact{Label: label, Value: value})
		}
	}
	add("Checked as", f.Spec)
	add("Cause", causeOf(f))
	add("Replayed", f.Model)
	add("Fits as well", strings.Join(f.Alternatives, "; "))
	add("Nearest", f.Nearest)
	var classes []styled.Line
	if len(f.Classes) > 0 {
		table := finding.Table{Columns: []finding.Column{{Name: "class"}, {Name: "failures", Numeric: true}, {Name: "first line", Numeric: true}}}
		for _, group := range f.Classes {
			table.Rows = append(table.Rows, []string{string(group.Class), finding.Count(group.Count), finding.Count(group.FirstLine)})
		}
		classes = list.TableOf(table).Lines(&p.pens, width)
	}
	return page.Paragraphs(
		page.Section(&p.pens, styled.Tail(f.Name, width), page.Hang(p.fileGlyph(f).Space(1), styled.Plain, p.outcome(f), width)),
		page.Facts(&p.pens, facts, width),
		classes,
		page.Section(&p.pens, "Faults that these vectors could not have revealed", page.Notes(&p.pens, f.Unrevealed, width)),
	)
}

// diagnoseAll is the finding's own evidence.
func (p *pane) diagnoseAll(width int) []styled.Line {
	if p.finding == nil {
		return nil
	}
	evidence := p.finding.Evidence
	blocks := [][]styled.Line{page.Notes(&p.pens, evidence.Notes, min(width, proseWidth)), page.Facts(&p.pens, evidence.Facts, min(width, proseWidth))}
	for _, table := range evidence.Tables {
		blocks = append(blocks, page.Section(&p.pens, table.Title, list.TableOf(table).Lines(&p.pens, width)))
	}
	return page.Paragraphs(blocks...)
}

func (p *pane) actOnDiagnosis(input tea.Msg) {
	k := &p.keys
	step, moves := list.Step(input, &k.Keys, p.height)
	switch sideways, failure := way(input, k.Right, k.Left), way(input, k.Next, k.Previous); {
	case moves:
		p.diagnosis.Top += min(step, len(p.diagnosis.Lines))
	case sideways != 0:
		p.stepFile(sideways)
	case is(input, k.Inspect):
		p.setView(rowsView)
	case failure != 0 && len(p.files) == 1:
		p.setView(rowsView)
	case failure != 0 && !p.nextFailingFile(failure):
		p.notifyNoMore(failure)
	}
}
