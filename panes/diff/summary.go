package diff

import (
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// twoColumns is the width from which the summary has its histogram beside its figures.
const twoColumns = 130

// summary is the state of the page of notes, facts, thresholds and the histogram.
type summary struct {
	top int
	// lines is nil when the page has to be laid out again.
	lines []styled.Line
}

func (p *pane) arrangeSummary() {
	s := &p.summary
	if p.finding == nil {
		return
	}
	if s.lines == nil {
		s.lines = p.layOutSummary(p.finding.Evidence)
	}
	s.top = max(min(s.top, len(s.lines)-p.frame().body), 0)
}

func (p *pane) layOutSummary(evidence finding.Evidence) []styled.Line {
	width := p.width - 2
	if p.width >= twoColumns {
		width = (width - 4) / 2
	}
	words := paragraphs(p.drawNotes(evidence.Notes, width), p.drawFacts(evidence.Facts, width))
	var histogram, thresholds []styled.Line
	for _, c := range evidence.Charts {
		if c.ID == numdiff.HistogramChart {
			histogram = p.section(c.Title, chart.Bars(c, &p.pens, width))
		}
	}
	for _, table := range evidence.Tables {
		if table.ID == numdiff.ThresholdsTable && len(table.Rows) > 0 {
			thresholds = p.section(table.Title, list.TableOf(table).Lines(&p.pens, width))
		}
	}
	if p.width >= twoColumns {
		return indent(styled.Beside(paragraphs(words, thresholds), histogram, width+4), 1)
	}
	return indent(paragraphs(paragraphs(words, histogram), thresholds), 1)
}

func paragraphs(first, second []styled.Line) []styled.Line {
	if len(first) > 0 && len(second) > 0 {
		first = append(first, styled.Line{})
	}
	return append(first, second...)
}

func (p *pane) section(title string, lines []styled.Line) []styled.Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]styled.Line{styled.Text(p.pens.Strong, title)}, lines...)
}

func (p *pane) drawNotes(notes []string, width int) []styled.Line {
	if p.stored {
		notes = append([]string{leftOut}, notes...)
	}
	var lines []styled.Line
	for _, note := range notes {
		lines = append(lines, styled.Beside([]styled.Line{styled.Text(p.pens.Accent, "•")}, styled.Wrap(styled.Plain, note, width-2), 2)...)
	}
	return lines
}

func (p *pane) drawFacts(facts []finding.Fact, width int) []styled.Line {
	labelWidth := 0
	for _, fact := range facts {
		labelWidth = min(max(labelWidth, styled.Width(finding.Visible(fact.Label))), width/3)
	}
	var lines []styled.Line
	for _, fact := range facts {
		label := styled.Wrap(p.pens.Muted, fact.Label, labelWidth)
		lines = append(lines, styled.Beside(label, styled.Wrap(styled.Plain, fact.Value, width-labelWidth-2), labelWidth+2)...)
	}
	return lines
}

func (p *pane) drawSummary() []styled.Line {
	if p.finding == nil {
		return p.message(p.unfinished())
	}
	rest, height := p.summary.lines[p.summary.top:], p.frame().body
	if len(rest) <= height || height < 3 {
		return rest
	}
	more := styled.Text(p.pens.Muted, "↓ "+finding.Plural(int64(len(rest)-height+1), "more line"))
	return append(styled.Fill(rest, height-1), styled.Rule(p.pens.Rule, styled.Line{}, more, p.width))
}

func (p *pane) actOnSummary(input tea.Msg) {
	pressed, _ := input.(tea.KeyPressMsg)
	if step, ok := p.step(input); ok {
		p.summary.top += step
	} else if way, ok := direction(pressed, p.keys.NextMatch, p.keys.PreviousMatch); ok {
		p.findMatch(way, false)
	} else if way, ok := direction(pressed, p.keys.Next, p.keys.Previous); ok && len(p.lines.window.rows) > 0 {
		p.showLines()
		p.nextFailure(way)
	}
}
