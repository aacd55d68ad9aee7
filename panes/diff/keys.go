package diff

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

type keys struct {
	panes.Keys
	ruleKeys
	previousView, tolerance, line, arrange, refold key.Binding
	scrollLeft, scrollRight, first, last           key.Binding
	firstLine, lead                                key.Binding
}

func newKeys() keys {
	return keys{
		Keys:         panes.CommonKeys(),
		ruleKeys:     newRuleKeys(),
		previousView: panes.Bind("V", "previous view", "V"),
		tolerance:    panes.Bind("t", "tolerance", "t"),
		line:         panes.Bind(":", "go to line", ":"),
		arrange:      panes.Bind("w", "side by side or stacked", "w"),
		refold:       panes.Bind("c", "close the opened folds", "c"),
		scrollLeft:   panes.Bind("H", "scroll left", "H", "shift+left"),
		scrollRight:  panes.Bind("L", "scroll right", "L", "shift+right"),
		first:        panes.Bind("^", "first number", "^"),
		last:         panes.Bind("$", "last number", "$"),
		firstLine:    panes.Bind("F", "first line", "F"),
		lead:         panes.Bind("0", "the headline's pair", "0"),
	}
}

// act carries out one input.
func (p *pane) act(input tea.Msg) {
	if p.actOnRequest(input) || p.actOnRules(input) {
		return
	}
	pressed, _ := input.(tea.KeyPressMsg)
	switch k := &p.keys; {
	case p.inspector != nil:
		p.actOnInspector(input)
	case key.Matches(pressed, k.lead):
		p.goToLead()
	case key.Matches(pressed, k.View):
		p.cycleView(1)
	case key.Matches(pressed, k.previousView):
		p.cycleView(len(views) - 1)
	case key.Matches(pressed, k.Back):
		p.goBack()
	case page.ClickView(input, views, p.width, p.setView):
	case p.view == linesView:
		p.actOnLines(input)
	case p.view == summaryView:
		p.actOnSummary(input)
	case p.view == errorView:
		p.actOnProfile(input)
	default:
		p.actOnListing(input)
	}
}

// actOnRequest takes the inputs that mean the same in every view.
func (p *pane) actOnRequest(input tea.Msg) bool {
	switch input := input.(type) {
	case panes.GoToMsg:
		p.goTo(input.Place)
	case lineMsg:
		p.goTo(input.place)
	case toleranceMsg:
		p.send(panes.Rerun(input.request))
	case search.Msg:
		p.search.Start(input)
		p.inspector = nil
		p.findMatch(numdiff.Forward, true)
	default:
		return false
	}
	return true
}

func (p *pane) cycleView(step int) { p.setView(views[(slices.Index(views, p.view)+step)%len(views)]) }

func (p *pane) setView(v view) {
	p.view, p.back = v, ""
	if r, _ := p.lines.current(); v == errorView && r != nil && !r.hidden() {
		p.profile.moveNear(p.figures.Profile, r.sides[r.lead()].Number)
	}
}

// CanGoBack reports whether Esc has a use, for a pane that holds this one.
func (p *pane) CanGoBack() bool {
	return p.inspector != nil || p.view != linesView || p.back != "" || p.search.Pattern != nil || p.traffic.Trip != nil && p.traffic.Trip.Searching
}

func (p *pane) goBack() {
	switch {
	case p.view != linesView:
		p.setView(linesView)
	case p.back != "":
		p.view, p.back = p.back, ""
	default:
		p.search.Pattern = nil
	}
}

// direction is the way that pressed goes, if it is one of a pair of keys.
func direction(pressed tea.KeyPressMsg, forward, backward key.Binding) (numdiff.Direction, bool) {
	if key.Matches(pressed, backward) {
		return numdiff.Backward, true
	}
	return numdiff.Forward, key.Matches(pressed, forward)
}

// findMatch searches the open list, or else the lines. A fresh search starts with the cursor's own row.
func (p *pane) findMatch(way numdiff.Direction, fresh bool) {
	if !p.search.Resume() {
		if !fresh {
			p.notify(search.NoQuery)
		}
		return
	}
	skip := 0
	if fresh {
		skip = 1
	}
	switch {
	case p.view == worstView || p.view == columnsView:
		p.searchListing(p.listing().cursor.Index-skip, way)
	case p.source != nil:
		p.showLines()
		p.searchLines(p.lines.row-int64(skip), way)
	}
}

func (p *pane) actOnLines(input tea.Msg) {
	l := &p.lines
	if len(l.window.rows) == 0 {
		return
	}
	l.opening, l.untouched, l.wanted = false, false, nil
	if step, ok := p.step(input); ok {
		p.move(p.rowsPer(step))
		return
	}
	switch input := input.(type) {
	case tea.MouseWheelMsg:
		if input.Button == tea.MouseWheelLeft {
			p.scrollSideways(-1)
		} else {
			p.scrollSideways(1)
		}
	case tea.MouseClickMsg:
		p.clickLines(input.X, input.Y-p.headingHeight())
	case tea.KeyPressMsg:
		p.pressOnLines(input)
	}
}

func (p *pane) pressOnLines(pressed tea.KeyPressMsg) {
	k, l := &p.keys, &p.lines
	r, pair := l.current()
	if way, ok := direction(pressed, k.Next, k.Previous); ok {
		p.nextFailure(way)
	} else if way, ok := direction(pressed, k.NextMatch, k.PreviousMatch); ok {
		p.findMatch(way, false)
	} else if way, ok := direction(pressed, k.Right, k.Left); ok {
		p.stepSideways(int(way))
	} else if way, ok := direction(pressed, k.scrollRight, k.scrollLeft); ok {
		p.scrollSideways(int(way))
	}
	switch {
	case key.Matches(pressed, k.first):
		p.pin(min(0, pair))
		if pair < 0 {
			l.offsets = [2]int{}
		}
	case key.Matches(pressed, k.last) && pair >= 0:
		p.pin(len(r.Pairs) - 1)
	case key.Matches(pressed, k.last):
		p.scrollSideways(list.Far)
	case key.Matches(pressed, k.Filter):
		p.cycleFilter()
	case key.Matches(pressed, k.refold):
		l.unfolded = nil
		p.refold()
	case key.Matches(pressed, k.arrange):
		p.rearrange()
	case key.Matches(pressed, k.Inspect):
		p.inspectCurrent()
	}
}

func (p *pane) inspectCurrent() {
	switch r, pair := p.lines.current(); {
	case r.Kind == numdiff.Folded:
		p.unfoldCurrent()
	case r.Kind == numdiff.NotStored:
		p.notify("These lines are not stored in this session.")
	case pair < 0:
		p.notify("No numbers were compared on this line.")
	default:
		p.inspect(p.toleranceOf(r.Pairs[pair]).As)
	}
}

// clickLines takes a click at column x of line y of the rows.
func (p *pane) clickLines(x, y int) {
	l, layout := &p.lines, p.layout()
	if y < 0 || y >= p.listHeight() {
		return
	}
	for _, r := range p.rowsOnScreen() {
		if y >= r.height(layout.stacked) {
			y -= r.height(layout.stacked)
			continue
		}
		again := l.window.rows[l.window.find(l.row)].Index == r.Index
		l.row = r.Index
		if r.Kind == numdiff.Folded && again {
			p.unfoldCurrent()
		}
		side, cell := layout.hit(x, y)
		cell += l.offsets[side]
		extents := r.sides[side].extents
		if pair := r.best(func(i int) float64 { return extents[i].nearness(cell) }); pair >= 0 {
			p.pin(pair)
		}
		return
	}
}
