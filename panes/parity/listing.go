package parity

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes/internal/list"
)

// filter picks rows by verdict. Its name is shown, and saved in sessions.
type filter string

const (
	everything filter = ""
	notPassing filter = "failing or in doubt"
	failing    filter = "failing"
)

func filters() []filter { return []filter{everything, notPassing, failing} }

func (f filter) keeps(verdict finding.Verdict) bool {
	return f == everything || verdict == finding.Fail || f == notPassing && verdict != finding.Pass
}

// item is a parameter or a pair, as lists, searches and marks know it.
type item struct {
	// index is its place in the figures.
	index   int
	name    string
	verdict finding.Verdict
}

// listing is the rows that the filter leaves, and a cursor among them.
type listing struct {
	shown  []item
	cursor list.Cursor
	// table is nil when it has to be laid out again.
	table *list.Table
}

// current is under the cursor. Its name is empty if there are no rows.
func (l *listing) current() item {
	if l.cursor.Index < 0 || l.cursor.Index >= len(l.shown) {
		return item{index: -1}
	}
	return l.shown[l.cursor.Index]
}

func (l *listing) goTo(name string) bool {
	at := slices.IndexFunc(l.shown, func(i item) bool { return i.name == name })
	if at >= 0 {
		l.cursor.Index = at
	}
	return at >= 0
}

// show keeps the cursor on its item, if the filter does.
func (l *listing) show(all []item, f filter) {
	name := l.current().name
	*l = listing{shown: slices.DeleteFunc(all, func(i item) bool { return !f.keeps(i.verdict) })}
	l.goTo(name)
}

// listing is that of the open view.
func (p *pane) listing() *listing {
	if p.view == correlationsView {
		return &p.pairs
	}
	return &p.parameters
}

// relist follows a change of finding, filter or order.
func (p *pane) relist() {
	all := p.figures.Parameters
	var parameters, pairs []item
	for i := range all {
		parameters = append(parameters, item{i, all[i].Name, all[i].Verdict})
	}
	if !p.fileOrder {
		slices.SortStableFunc(parameters, func(x, y item) int { return parity.ByAgreement(p.figures.Contract, &all[x.index], &all[y.index]) })
	}
	for i, pair := range p.figures.Correlations.Worst {
		pairs = append(pairs, item{i, pair.Name(), pair.Verdict})
	}
	p.parameters.show(parameters, p.filter)
	p.pairs.show(pairs, p.filter)
	p.forgetDrawings()
}

// parameter is the one under the cursor, or nil.
func (p *pane) parameter() *parity.Parameter {
	if at := p.parameters.current().index; at >= 0 {
		return &p.figures.Parameters[at]
	}
	return nil
}

// pair is the one under the cursor, or nil.
func (p *pane) pair() *parity.Pair {
	if at := p.pairs.current().index; at >= 0 {
		return &p.figures.Correlations.Worst[at]
	}
	return nil
}

// listHeight is the lines of the open view's table, heading included. The panel has the rest.
func (p *pane) listHeight() int {
	const fewestForPanel = 8
	if p.height < fewestForPanel {
		return p.height
	}
	most := p.height / 2
	if p.view != parametersView {
		most = max(most, p.height-textPanelHeight)
	}
	return min(len(p.listing().shown)+1, most)
}
