package arrays

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

type keys struct {
	panes.Keys
	previousView, index, worst, tolerance, part key.Binding
}

func newKeys() keys {
	return keys{
		Keys:         panes.CommonKeys(),
		previousView: panes.Bind("V", "previous view", "V"),
		index:        panes.Bind(":", "go to an index", ":"),
		worst:        panes.Bind("w", "worst", "w"),
		tolerance:    panes.Bind("t", "tolerance", "t"),
		part:         panes.Bind("p", "other part", "p"),
	}
}

// The answers to the prompts.
type (
	indexMsg struct{ index []int64 }
	rerunMsg struct{ request finding.Request }
)

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case press.Is(pressed, p.keys.Search):
		return search.Prompt("a value, an index or a name"), true
	case press.Is(pressed, p.keys.index):
		return panes.Prompt{Label: "Go to index", Hint: "from 0, as in 3, 17; -1 is the last", Submit: func(text string) (tea.Msg, error) {
			index, err := parseIndex(text)
			if err != nil || index == nil {
				return nil, err
			}
			return indexMsg{index}, nil
		}}, true
	case press.Is(pressed, p.keys.tolerance) && p.canRerun && p.finding != nil:
		options, err := finding.OptionsOf[arrays.Options](p.finding.Request)
		hint := "now " + options.String() + "; try 1e-6, abs 1e-12, ulps 4, as f32, exact"
		return panes.Prompt{Label: "Tolerance", Hint: hint, Submit: func(text string) (tea.Msg, error) { return retolerate(p.finding.Request, options, text) }}, err == nil
	}
	return panes.Prompt{}, false
}

func parseIndex(text string) (index []int64, err error) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[](), :", r) }) {
		place, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return nil, errors.New("give a whole number for each axis, such as 3, 17")
		}
		index = append(index, place)
	}
	return index, nil
}

func retolerate(old finding.Request, options arrays.Options, text string) (_ tea.Msg, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if len(old.Inputs) != 2 {
		return nil, fmt.Errorf("this finding names %s, and a comparison needs two", finding.Plural(int64(len(old.Inputs)), "input"))
	}
	if options.Tolerance, err = numdiff.ParseTolerance(text); err != nil {
		return nil, err
	}
	request, err := arrays.NewRequest(old.Inputs[0], old.Inputs[1], options)
	request.Dir = old.Dir
	return rerunMsg{request}, err
}

// act carries out one input.
func (p *pane) act(input tea.Msg) {
	k := &p.keys
	switch input := input.(type) {
	case panes.GoToMsg:
		p.goToPlace(input.Place)
		return
	case rerunMsg:
		p.ask(panes.Rerun(input.request))
		return
	case indexMsg:
		p.goToIndex(input.index)
		return
	}
	if notice, taken := p.search.Act(input, &k.Keys, p.find); notice != "" {
		p.notify(notice)
	} else if !taken && !page.ClickView(input, p.views(), p.width, p.open) {
		p.actInView(input)
	}
}

func (p *pane) actInView(input tea.Msg) {
	k := &p.keys
	next, turn, sideways := press.Way(input, k.Next, k.Previous), press.Way(input, k.View, k.previousView), press.Way(input, k.Right, k.Left)
	rows, moves := list.Step(input, &k.Keys, p.rows())
	click, clicked := input.(tea.MouseClickMsg)
	switch {
	case next != 0:
		p.next(next)
	case press.Is(input, k.worst):
		p.goToWorst()
	case p.inspector != nil:
		p.actOnInspector(input)
	case turn != 0:
		p.open(page.Turn(p.views(), p.view, turn))
	case press.Is(input, k.Filter):
		p.least = map[finding.Status]finding.Status{finding.Neutral: finding.Tolerated, finding.Tolerated: finding.Failing}[p.least]
		p.view = elementsView
		p.goNear(p.index())
	case press.Is(input, k.Inspect):
		p.enter()
	case press.Is(input, k.Back):
		p.back()
	case p.view == summaryView:
		p.summary.Scroll(input, &k.Keys, p.height)
	case p.view == mapView && clicked:
		p.clickMap(click.X, click.Y)
	case p.view == mapView:
		p.moveInMap(rows, sideways)
	case clicked:
		p.click(click.Y - 1)
	case moves && p.view == arraysView:
		p.choose(func() { p.members.Move(rows) })
	case moves:
		p.move(rows)
	case sideways != 0:
		p.choose(func() { p.members.Move(sideways) })
	}
}

func (p *pane) click(row int) {
	again := false
	if p.view == arraysView {
		p.choose(func() { again = p.members.Click(row, len(p.figures.Arrays), p.rows()) })
	} else {
		again = p.cursor.Click(row, len(p.elements), p.rows())
	}
	if again {
		p.enter()
	}
}

// choose moves the cursor among the arrays. Elements are read only once they are to be shown.
func (p *pane) choose(move func()) {
	before := p.members.Index
	move()
	if p.members.Clamp(len(p.figures.Arrays), p.rows()); p.members.Index != before {
		p.window, p.cell = window{}, [2]int{}
		p.open(p.view)
	}
}

func (p *pane) open(v view) {
	switch p.view, p.inspector = v, nil; {
	case v == elementsView && len(p.elements) == 0:
		p.goNear(p.sought)
	case v == mapView:
		p.cell = p.grid().cellOf(p.index())
	}
}

// index is that of the cursor's element, or nil.
func (p *pane) index() []int64 {
	if e := p.current(); e != nil {
		return e.Index
	}
	return p.sought
}

func (p *pane) enter() {
	switch p.view {
	case arraysView:
		p.open(elementsView)
	case mapView:
		p.enterCell()
	case elementsView:
		p.inspect("")
	case summaryView:
	}
}

// CanGoBack reports whether Escape has a use, for a pane that embeds this one.
func (p *pane) CanGoBack() bool {
	return p.inspector != nil || p.search.Pattern != nil || p.view != p.views()[0] || p.Busy()
}

func (p *pane) back() {
	if p.search.Pattern != nil {
		p.search.Pattern = nil
	} else {
		p.open(p.views()[0])
	}
}

func (p *pane) next(way int) {
	switch p.view {
	case arraysView:
		at, found := list.Find(len(p.figures.Arrays), p.members.Index, way, func(i int) bool { return p.figures.Arrays[i].State.Status() == p.soughtStatus() })
		if !found {
			p.noMore(way)
			return
		}
		p.choose(func() { p.members.Index = at })
	case mapView:
		p.nextInMap(way)
	case summaryView:
		p.open(elementsView)
	case elementsView:
		p.nextFailure(way)
	}
}

func (p *pane) find(way int, fresh bool) bool {
	pattern := p.search.Pattern
	switch e := p.current(); p.view {
	case summaryView:
		return p.summary.Find(pattern, way, fresh, p.height)
	case arraysView:
		at, found := list.Search(len(p.figures.Arrays), p.members.Index, way, fresh, func(i int) bool { return pattern.MatchString(p.figures.Arrays[i].Name) })
		if found {
			p.choose(func() { p.members.Index = at })
		}
		return found
	default:
		q := arrays.Query{Backward: way < 0, Least: p.least}
		if e != nil && fresh {
			q.From = e.Position
		} else if e != nil {
			q = beyond(e.Position, q)
		}
		p.view = elementsView
		p.travel(matching(q, pattern), p.rows()/3, func() {
			p.notify("No further match in " + p.title() + ".")
			p.open(elementsView)
		})
		return true
	}
}

func (p *pane) goToIndex(index []int64) {
	a := p.array()
	if a.Compared <= 0 || a.A == nil {
		p.notify("No elements of " + p.title() + " were compared.")
		return
	}
	index = append(index, make([]int64, max(0, len(a.A.Shape)-len(index)))...)
	for axis, length := range a.A.Shape {
		if index[axis] < 0 {
			index[axis] += length
		}
	}
	if _, ok := a.Position(index); !ok {
		p.notify("That index is not in " + a.A.String() + ".")
		return
	}
	p.goExactly(index)
}

func (p *pane) goToWorst() {
	if len(p.figures.Worst) == 0 {
		p.notify("No elements differ.")
		return
	}
	if worst := p.figures.Worst[0]; p.pick(worst.Array) {
		p.goToIndex(append([]int64{}, worst.Index...))
	}
}

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := p.keys, panes.Legend
	k.tolerance.SetEnabled(p.canRerun)
	k.Back.SetEnabled(p.CanGoBack())
	next := legend("e", "next "+p.soughtName())
	if p.inspector != nil {
		help := p.inspector.Help()
		e := p.current()
		k.part.SetEnabled(e != nil && strings.Contains(e.BitsA+e.BitsB, " "))
		help.Hints = append(help.Hints, k.part, k.Back, next)
		return help
	}
	find := k.Search
	if p.search.Pattern != nil {
		find = k.NextMatch
	}
	hints := map[view][]key.Binding{
		arraysView:   {legend("⏎", "elements"), next, k.View, k.tolerance, find},
		elementsView: {next, k.Filter, k.View, k.tolerance, legend("⏎", "bits"), k.worst, legend(":", "index"), k.Back, find},
		mapView:      {legend("h j k l", "move"), legend("⏎", "elements"), next, k.View, k.tolerance, k.Back},
		summaryView:  {k.View, k.Back, legend("j k", "scroll"), k.tolerance, find},
	}
	return panes.Help{Hints: hints[p.view], Groups: []panes.KeyGroup{
		k.Movement(),
		{Title: "Find", Bindings: []key.Binding{
			legend("e E", "next, previous "+p.soughtName()), legend("w", "the worst pair"), k.index, legend("/ n N", "search, next, previous"),
			legend("f", "all, differing, failing"), legend("h l", "previous, next array"),
		}},
		{Title: "Look", Bindings: []key.Binding{legend("v V", "next, previous view"), legend("⏎", "elements, then bits"), k.Back, k.tolerance}},
		{Title: "Symbols", Bindings: []key.Binding{legend("✗ ≈", "fails, differs within tolerance"), legend("⋯", "elements are left out above")}},
	}}
}
