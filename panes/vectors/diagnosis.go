package vectors

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

func (p *pane) arrangeDiagnosis() {
	if p.diagnosis.Lines == nil {
		p.diagnosis.Lines = page.Indent(p.diagnose(p.file(), min(max(p.width-2, 1), proseWidth)), 1)
	}
	p.diagnosis.Clamp(p.height)
}

func (p *pane) diagnose(f *file, width int) []styled.Line {
	var facts []finding.Fact
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, finding.Fact{Label: label, Value: value})
		}
	}
	add("Checked as", f.Spec)
	add("Cause", causeOf(f))
	if f.Model != f.Explanation {
		add("Replayed", f.Model)
	}
	add("Fits as well", strings.Join(f.Alternatives, "; "))
	if f.Variants > 0 {
		add("Also fit", otherForms(f)+" of the same fault")
	}
	add("Closest", f.Nearest)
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
		page.Notes(&p.pens, p.furtherNotes(f), width),
	)
}

func otherForms(f *file) string { return finding.Plural(int64(f.Variants), "other form") }

// furtherNotes are those of a single file's finding that don't repeat its diagnosis.
func (p *pane) furtherNotes(f *file) []string {
	if p.finding == nil || len(p.files) > 1 {
		return nil
	}
	said := slices.Concat(f.Unrevealed, f.Alternatives, []string{f.Nearest, f.NotRunReason, otherForms(f)})
	return slices.DeleteFunc(slices.Clone(p.finding.Evidence.Notes), func(note string) bool {
		return slices.ContainsFunc(said, func(text string) bool { return text != "" && strings.Contains(note, text) })
	})
}

func (p *pane) arrangeSummary() {
	if p.summary.Lines == nil {
		p.summary.Lines = p.summarise(max(p.width-2, 1))
	}
	p.summary.Clamp(p.height)
}

// summarise lays out the finding's own evidence.
func (p *pane) summarise(width int) []styled.Line {
	if p.finding == nil {
		return p.message("The summary comes at the end of a check.")
	}
	evidence := p.finding.Evidence
	if p.finding.Kind == testfloat.Kind {
		evidence.Facts = nil // they work through one row, as the rows do for any
	}
	blocks := [][]styled.Line{page.Facts(&p.pens, evidence.Facts, min(width, proseWidth))}
	for _, table := range evidence.Tables {
		lines := list.TableOf(table).Lines(&p.pens, width)
		if table.Omitted > 0 {
			lines = append(lines, styled.Text(p.pens.Muted, "and "+finding.Count(table.Omitted)+" more"))
		}
		blocks = append(blocks, page.Section(&p.pens, table.Title, lines))
	}
	lines := page.Paragraphs(append(blocks, page.Notes(&p.pens, evidence.Notes, min(width, proseWidth)))...)
	if len(lines) == 0 {
		return p.message("There is nothing to add to the verdict.")
	}
	return page.Indent(lines, 1)
}

func (p *pane) actOnSummary(input tea.Msg) {
	if step, moves := list.Step(input, &p.keys.Keys, p.height); moves {
		p.summary.Top += min(step, len(p.summary.Lines))
	} else if failure := press.Way(input, p.keys.Next, p.keys.Previous); failure != 0 {
		p.setView(matrixView)
		if !p.nextFailingFile(failure) {
			p.notifyNoMore(failure)
		}
	}
}

func (p *pane) actOnDiagnosis(input tea.Msg) {
	k := &p.keys
	step, moves := list.Step(input, &k.Keys, p.height)
	switch sideways, failure := press.Way(input, k.Right, k.Left), press.Way(input, k.Next, k.Previous); {
	case moves:
		p.diagnosis.Top += min(step, len(p.diagnosis.Lines))
	case sideways != 0:
		p.stepFile(sideways)
	case press.Is(input, k.Inspect):
		p.setView(rowsView)
	case failure != 0 && len(p.files) == 1:
		p.setView(rowsView)
	case failure != 0 && !p.nextFailingFile(failure):
		p.notifyNoMore(failure)
	}
}
