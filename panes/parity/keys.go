package parity

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

type keys struct {
	panes.Keys
	previousView, order, contract, tolerance key.Binding
}

func newKeys() keys {
	return keys{
		Keys:         panes.CommonKeys(),
		previousView: panes.Bind("V", "previous view", "V"),
		order:        panes.Bind("w", "worst first, or file order", "w"),
		contract:     panes.Bind("c", "contract", "c"),
		tolerance:    panes.Bind("t", "tolerance", "t"),
	}
}

// rerunMsg answers the prompt for tolerances.
type rerunMsg struct{ request finding.Request }

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search):
		return search.Prompt("part of a name"), true
	case key.Matches(pressed, p.keys.tolerance) && p.canRerun && p.finding != nil:
		request := p.finding.Request
		options, err := finding.OptionsOf[parity.Options](request)
		submit := func(text string) (tea.Msg, error) {
			options.Tolerances = strings.Fields(text)
			changed, err := parity.WithOptions(request, options)
			return rerunMsg{changed}, err
		}
		hint := "X for all and NAME=X for some, as in: 0.2 tau=1 theta*=0.5"
		return panes.Prompt{Label: "Tolerance", Initial: strings.Join(options.Tolerances, " "), Hint: hint, Submit: submit}, err == nil
	}
	return panes.Prompt{}, false
}

// act carries out one input.
func (p *pane) act(input tea.Msg) tea.Cmd {
	switch input := input.(type) {
	case panes.GoToMsg:
		return p.goToPlace(input.Place)
	case rerunMsg:
		return panes.Rerun(input.request)
	case search.Msg:
		if p.search.Start(input) {
			return p.findMatch(0, 1)
		}
	case tea.MouseClickMsg:
		if !page.ClickView(input, views(), p.width, p.open) {
			p.click(input.Y)
		}
	case tea.MouseWheelMsg:
		p.move(input)
	case tea.KeyPressMsg:
		return p.press(input)
	}
	return nil
}

func (p *pane) press(pressed tea.KeyPressMsg) tea.Cmd {
	k := &p.keys
	is := func(bindings ...key.Binding) bool { return key.Matches(pressed, bindings...) }
	way := 1
	if is(k.previousView, k.Previous, k.PreviousMatch, k.Left) {
		way = -1
	}
	switch {
	case is(k.View, k.previousView):
		p.open(page.Turn(views(), p.view, way))
	case is(k.Next, k.Previous):
		return p.nextFailure(way)
	case is(k.NextMatch, k.PreviousMatch):
		return p.findMatch(way, way)
	case is(k.Left, k.Right) && p.view != summaryView:
		p.listing().cursor.Move(way)
	case is(k.Filter):
		p.filter = page.Turn(filters(), p.filter, 1)
		p.relist()
	case is(k.order):
		p.fileOrder = !p.fileOrder
		p.relist()
	case is(k.contract) && p.canRerun:
		return p.nextContract()
	case is(k.Inspect):
		p.inspect()
	case is(k.Back) && p.view == parametersView:
		p.search.Pattern = nil
	case is(k.Back):
		p.open(parametersView)
	default:
		p.move(pressed)
	}
	return nil
}

func (p *pane) move(input tea.Msg) {
	if p.view == summaryView {
		rows, _ := list.Step(input, &p.keys.Keys, p.height)
		p.summary.Top += rows
		return
	}
	rows, _ := list.Step(input, &p.keys.Keys, p.listHeight()-1)
	p.listing().cursor.Move(rows)
}

func (p *pane) click(y int) {
	l := p.listing()
	switch index := l.cursor.Top + y - 1; {
	case p.view == summaryView, p.view == chartsView, y < 1, y >= p.listHeight():
	case index == l.cursor.Index:
		p.inspect()
	default:
		l.cursor.Index = index
	}
}

// inspect opens the charts of the cursor's parameter, or of its pair's first.
func (p *pane) inspect() {
	switch pair := p.pair(); {
	case p.view == chartsView:
		p.open(parametersView)
	case p.view == correlationsView && pair != nil:
		p.reveal(&p.parameters, pair.First)
		p.open(chartsView)
	case p.view == parametersView || p.view == contractsView:
		p.open(chartsView)
	}
}

// reveal goes to a row, and drops the filter if it hides the row.
func (p *pane) reveal(l *listing, name string) bool {
	if !l.goTo(name) && p.filter != everything {
		p.filter = everything
		p.relist()
	}
	return l.goTo(name)
}

// nextFailure stops at whatever doesn't pass, and runs on from the parameters to the correlations.
func (p *pane) nextFailure(way int) tea.Cmd {
	if p.view == summaryView {
		p.open(parametersView)
	}
	seek := func(l *listing, from int) bool {
		at, found := list.Find(len(l.shown), from, way, func(i int) bool {
			return l.shown[i].verdict != finding.Pass || p.view == contractsView && l == &p.parameters && p.isDisputed(l.shown[i])
		})
		if found {
			l.cursor.Index = at
		}
		return found
	}
	switch l := p.listing(); {
	case seek(l, l.cursor.Index):
	case way > 0 && l == &p.parameters && p.figures.Contract == parity.Quantile && seek(&p.pairs, -1):
		p.open(correlationsView)
	case way < 0 && l == &p.pairs && seek(&p.parameters, len(p.parameters.shown)):
		p.open(parametersView)
	case way > 0:
		return panes.Notify("Nothing further fails or is in doubt.")
	default:
		return panes.Notify("Nothing earlier fails or is in doubt.")
	}
	return nil
}

func (p *pane) isDisputed(row item) bool {
	v := p.figures.Parameters[row.index].Verdicts
	return finding.Worst(v.Quantile, v.Robust, v.Moments) != finding.Pass
}

// findMatch starts some rows from the cursor, and wraps around.
func (p *pane) findMatch(start, way int) tea.Cmd {
	if !p.search.Resume() {
		return panes.Notify(search.NoQuery)
	}
	if p.view == summaryView {
		p.open(parametersView)
	}
	l := p.listing()
	for step, n := 0, len(l.shown); step < n; step++ {
		if at := (l.cursor.Index + start + step*way + n) % n; p.search.Pattern.MatchString(l.shown[at].name) {
			l.cursor.Index = at
			return nil
		}
	}
	if p.filter != everything {
		return panes.Notify(fmt.Sprintf("Nothing that is %s matches %s.", p.filter, p.search.Query()))
	}
	return panes.Notify("No name matches " + p.search.Query() + ".")
}

// nextContract drops the tolerances, which are in the old contract's units.
func (p *pane) nextContract() tea.Cmd {
	old, err := finding.OptionsOf[parity.Options](p.finding.Request)
	if err != nil {
		return panes.Complain(err)
	}
	request, err := parity.WithOptions(p.finding.Request, parity.Options{
		Contract: page.Turn(parity.Contracts(), p.figures.Contract, 1), Parameters: old.Parameters, Exclude: old.Exclude, NoCorrelations: old.NoCorrelations,
	})
	if err != nil {
		return panes.Complain(err)
	}
	return panes.Rerun(request)
}
