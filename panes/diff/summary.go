package diff

import (
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// twoColumns is the width from which the summary has its histogram beside its figures.
const twoColumns = 130

func (p *pane) arrangeSummary() {
	s := &p.summary
	if p.finding == nil {
		return
	}
	if s.Lines == nil {
		s.Lines = p.layOutSummary(p.finding.Evidence)
	}
	s.Clamp(p.frame().body)
}

func (p *pane) layOutSummary(evidence finding.Evidence) []styled.Line {
	width := p.width - 2
	if p.width >= twoColumns {
		width = (width - 4) / 2
	}
	if p.stored {
		evidence.Notes = append([]string{leftOut}, evidence.Notes...)
	}
	words := page.Paragraphs(page.Notes(&p.pens, evidence.Notes, width), page.Facts(&p.pens, evidence.Facts, width))
	var histogram, thresholds, rules []styled.Line
	for _, c := range evidence.Charts {
		if c.ID == numdiff.HistogramChart {
			histogram = page.Section(&p.pens, c.Title, chart.Bars(c, &p.pens, width))
		}
	}
	for _, table := range evidence.Tables {
		if table.ID == numdiff.ThresholdsTable && len(table.Rows) > 0 {
			thresholds = page.Section(&p.pens, table.Title, list.TableOf(table).Lines(&p.pens, width))
		}
		if table.ID == numdiff.RulesTable && len(table.Rows) > 0 {
			rules = page.Section(&p.pens, table.Title, list.TableOf(table).Lines(&p.pens, p.width-2))
		}
	}
	if p.width >= twoColumns {
		return page.Indent(page.Paragraphs(styled.Beside(page.Paragraphs(words, thresholds), histogram, width+4), rules), 1)
	}
	return page.Indent(page.Paragraphs(words, rules, histogram, thresholds), 1)
}

func (p *pane) drawSummary() []styled.Line {
	if p.finding == nil {
		return p.message(p.unfinished())
	}
	return p.summary.Window(&p.pens, p.width, p.frame().body)
}

func (p *pane) actOnSummary(input tea.Msg) {
	pressed, _ := input.(tea.KeyPressMsg)
	if step, ok := p.step(input); ok {
		p.summary.Top += step
	} else if way, ok := direction(pressed, p.keys.NextMatch, p.keys.PreviousMatch); ok {
		p.findMatch(way, false)
	} else if way, ok := direction(pressed, p.keys.Next, p.keys.Previous); ok && len(p.lines.window.rows) > 0 {
		p.showLines()
		p.nextFailure(way)
	}
}
