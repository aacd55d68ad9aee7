package parity

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// A place's key is one of these and then a name.
const parameterKey, pairKey = "parameter:", "pair:"

func (p *pane) placeOf(row item) finding.Place {
	if p.view == correlationsView {
		return finding.Place{Key: pairKey + row.name, Label: row.name}
	}
	return finding.Place{Key: parameterKey + row.name, Label: row.name}
}

func (p *pane) marksOn(row item) []*sessions.Mark {
	var on []*sessions.Mark
	key := p.placeOf(row).Key
	for i := range p.marks {
		if p.marks[i].Place.Key == key {
			on = append(on, &p.marks[i])
		}
	}
	return on
}

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection {
	row := p.listing().current()
	if row.index < 0 || p.view == summaryView {
		return panes.Selection{}
	}
	if p.view == correlationsView {
		return panes.Selection{Place: p.placeOf(row), Text: p.pair().Sentence()}
	}
	x := p.parameter()
	return panes.Selection{Place: p.placeOf(row), Text: fmt.Sprintf("%s: %s. a %s, b %s. %s", x.Name, x.Verdict, x.Interval(x.A), x.Interval(x.B), x.Reason)}
}

func (p *pane) goToPlace(place finding.Place) tea.Cmd {
	parameter, isParameter := strings.CutPrefix(place.Key, parameterKey)
	pair, isPair := strings.CutPrefix(place.Key, pairKey)
	switch {
	case isParameter && p.reveal(&p.parameters, parameter):
		if p.view == correlationsView || p.view == summaryView {
			p.open(parametersView)
		}
	case isPair && p.reveal(&p.pairs, pair):
		p.open(correlationsView)
	case isParameter || isPair:
		return panes.Notify(place.Label + " is not in this result.")
	}
	return nil
}
