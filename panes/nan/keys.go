package nan

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

var errStopped = errors.New("the reading was stopped; change the view or the filter to start it again")

type keys struct {
	panes.Keys
	previousView, previousFilter, class, file, order key.Binding
	siteEvents, event, fold, load, edit, follow      key.Binding
}

func newKeys() keys {
	return keys{
		Keys:           panes.CommonKeys(),
		previousView:   panes.Bind("V", "previous view", "V"),
		previousFilter: panes.Bind("F", "previous filter", "F"),
		class:          panes.Bind("c", "NaN or Inf", "c"),
		file:           panes.Bind("p", "file", "p"),
		order:          panes.Bind("S", "sort", "S"),
		siteEvents:     panes.Bind("t", "its events", "t"),
		event:          panes.Bind(":", "go to an event", ":"),
		fold:           panes.Bind("z", "library frames", "z"),
		load:           panes.Bind("L", "read the source", "L"),
		edit:           panes.Bind("O", "edit", "O"),
		follow:         panes.Bind("w", "follow", "w"),
	}
}

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search):
		return search.Prompt("a file, function, operation or value"), true
	case key.Matches(pressed, p.keys.file):
		submit := func(text string) (tea.Msg, error) { return fileMsg(strings.TrimSpace(text)), nil }
		return panes.Prompt{Label: "Only sites in", Initial: p.filter.File, Hint: "part of a file's path, or nothing for all files", Submit: submit}, true
	case key.Matches(pressed, p.keys.event) && slices.Contains(p.views(), timelineView):
		return panes.Prompt{Label: "Go to event", Submit: submitEvent}, true
	}
	return panes.Prompt{}, false
}

func submitEvent(text string) (tea.Msg, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	number, ok := search.LineNumber(text)
	if !ok {
		return nil, errors.New("give an event's number, from 1")
	}
	return eventMsg(number - 1), nil
}

// act carries out one input.
func (p *pane) act(input tea.Msg) {
	p.touched = true
	if p.actOnRequest(input) || p.actOnSetting(input) {
		return
	}
	k := &p.keys
	turn, repeat, next := press.Way(input, k.View, k.previousView), press.Way(input, k.NextMatch, k.PreviousMatch), press.Way(input, k.Next, k.Previous)
	switch {
	case turn != 0:
		p.setView(page.Turn(p.views(), p.view, turn))
	case repeat != 0 && !p.search.Resume():
		p.notify(search.NoQuery)
	case repeat != 0:
		p.findMatch(repeat, false)
	case next != 0:
		p.findNotable(next)
	case press.Is(input, k.Back):
		p.goBack()
	case page.ClickView(input, p.views(), p.width, p.setView):
	case press.Is(input, k.Inspect):
		p.panel.open, p.panel.shift = !p.panel.open && p.subject() != nil, 0
	case press.Is(input, k.edit):
		p.edit()
	case press.Is(input, k.load):
		p.loadSource()
	case press.Is(input, k.siteEvents) && p.view == sitesView:
		p.showSiteEvents()
	case p.panel.open:
		p.actOnPanel(input)
	default:
		p.actOnList(input)
	}
}

// actOnRequest takes the answers to prompts, and the workbench's wish to see a mark.
func (p *pane) actOnRequest(input tea.Msg) bool {
	switch input := input.(type) {
	case panes.GoToMsg:
		p.goTo(input.Place.Key)
	case eventMsg:
		p.setView(timelineView)
		p.goToEvent(int64(input))
	case fileMsg:
		p.toFilteredView()
		p.setFilter(filter{p.filter.Kind, p.filter.Class, string(input)})
	case search.Msg:
		if p.search.Start(input) {
			p.findMatch(1, true)
		}
	default:
		return false
	}
	return true
}

// actOnSetting takes the keys that change what is shown.
func (p *pane) actOnSetting(input tea.Msg) bool {
	k, g := &p.keys, &p.graph
	switch filter := press.Way(input, k.Filter, k.previousFilter); {
	case filter != 0 && p.view == graphView && g.whole.Compared:
		g.ChangedOnly, g.rows = !g.ChangedOnly, nil
	case filter != 0:
		p.toFilteredView()
		p.cycleKind(filter)
	case press.Is(input, k.class):
		p.toFilteredView()
		p.cycleClass()
	case press.Is(input, k.order) && p.view == graphView:
		g.Upward, g.rows = !g.Upward, nil
	case press.Is(input, k.order) && p.view == sitesView:
		p.noteCursor()
		p.sites.resorted, p.sites.table = !p.sites.resorted, nil
	case press.Is(input, k.fold):
		p.panel.unfolded = !p.panel.unfolded
	case press.Is(input, k.follow):
		p.toggleFollowing()
	default:
		return false
	}
	return true
}

// toFilteredView leaves a view on which filters have no effect.
func (p *pane) toFilteredView() {
	if p.view == summaryView {
		p.setView(sitesView)
	}
}

func (p *pane) actOnList(input tea.Msg) {
	cursor, length := p.list()
	step, moves := list.Step(input, &p.keys.Keys, p.listHeight()-1)
	sideways := press.Way(input, p.keys.Right, p.keys.Left)
	click, clicked := input.(tea.MouseClickMsg)
	switch {
	case p.view == summaryView:
		step, _ = list.Step(input, &p.keys.Keys, p.height)
		p.summary.Top += step
	case length == 0:
	case moves && p.view == timelineView:
		p.moveInTimeline(step)
	case moves:
		cursor.Move(step)
		cursor.Clamp(length, p.listHeight()-1)
		p.noteCursor()
	case sideways != 0 && p.view == graphView:
		p.graph.stepSideways(sideways)
	case sideways != 0:
		p.stepFrame(sideways)
	case clicked && click.Y >= p.listHeight():
		p.clickPanel(click.X, click.Y)
	case clicked && click.Y > 0 && cursor.Top+click.Y-1 < length:
		p.panel.open = cursor.Index == cursor.Top+click.Y-1
		cursor.Index = cursor.Top + click.Y - 1
		p.noteCursor()
	}
}

// actOnPanel moves through the frames by single steps, and through the source by larger ones.
func (p *pane) actOnPanel(input tea.Msg) {
	k := &p.keys
	step, moves := list.Step(input, &k.Keys, p.height/2)
	click, clicked := input.(tea.MouseClickMsg)
	switch sideways := press.Way(input, k.Right, k.Left); {
	case press.Way(input, k.Down, k.Up) != 0 || press.Way(input, k.Bottom, k.Top) != 0:
		p.stepFrame(step)
	case moves:
		p.scrollSource(step)
	case sideways != 0:
		p.panel.shift = min(max(p.panel.shift+sideways*shiftStep, 0), longestLine)
	case clicked:
		p.clickPanel(click.X, click.Y)
	}
}

// noteCursor remembers the row that the user has moved to, so that the cursor finds it again when the rows change.
func (p *pane) noteCursor() {
	s := p.subject()
	switch {
	case s == nil:
	case p.view == timelineView:
		p.timeline.at, p.timeline.pinned = p.timeline.events[p.timeline.cursor.Index].Index, false
	case p.view == graphView:
		p.graph.At = s.key
	default:
		p.sites.at = s.key
	}
}

func (p *pane) setView(v view) { p.view, p.panel.open, p.timeline.problem = v, false, nil }

func (p *pane) goBack() {
	switch {
	case p.panel.open:
		p.panel.open = false
	case p.search.Pattern != nil:
		p.search.Pattern = nil
	case p.view == timelineView && p.timeline.site != nil:
		p.timeline.site = nil
		p.setFilter(p.filter)
		p.setView(sitesView)
	case p.filter != filter{} && p.view != summaryView:
		p.setFilter(filter{})
	default:
		p.setView(sitesView)
	}
}

// goTo shows the row with a key, lifting the filters that hide it.
func (p *pane) goTo(key string) {
	found := true
	switch number, isEvent := strings.CutPrefix(key, eventKey); {
	case key == "":
	case isEvent && slices.Contains(p.views(), timelineView):
		index, _ := strconv.ParseInt(number, 10, 64) // a damaged key leads to the start
		p.timeline.site = nil
		p.setFilter(filter{})
		p.setView(timelineView)
		p.goToEvent(max(index, 0))
	case strings.HasPrefix(key, nodeKey) && slices.Contains(p.views(), graphView):
		p.setFilter(filter{})
		p.setView(graphView)
		found = p.goToNode(key)
	default:
		at := slices.IndexFunc(p.sites.all, func(row *siteRow) bool { return row.key == key })
		if found = at >= 0; found && !p.filter.takes(p.sites.all[at]) {
			p.setFilter(filter{})
		}
		p.sites.at, p.sites.table = key, nil
		p.setView(sitesView)
	}
	if !found {
		p.notify("This finding no longer has that place.")
	}
}

// goToNode tries the tree both ways up, since a key names an edge.
func (p *pane) goToNode(key string) bool {
	g := &p.graph
	for range 2 {
		g.ChangedOnly, g.rows = false, nil
		p.arrangeGraph()
		if row, found := list.Find(len(g.rows), -1, 1, func(row int) bool { return g.key(row) == key }); found {
			g.reveal(row)
			return true
		}
		g.Upward, g.rows = !g.Upward, nil
	}
	return false
}

// findMatch searches the open view. A fresh search starts with the cursor's own row.
func (p *pane) findMatch(way int, fresh bool) {
	pattern := p.search.Pattern
	p.find(way, fresh, "No further match for “"+p.search.Query()+"”.", seeking{
		site:  func(row *siteRow) bool { return pattern.MatchString(row.text(row.cells)) },
		event: func(e *nan.Event) bool { return pattern.MatchString(subjectOf(e).text(eventCells(e))) },
		node:  func(n finding.Node, _ int) bool { return pattern.MatchString(n.Label + "\n" + n.Detail) },
	})
}

func (p *pane) findNotable(way int) {
	p.find(way, false, "There is no further "+p.notableName()+" that way.", seeking{
		site:  func(row *siteRow) bool { return row.notable },
		event: func(e *nan.Event) bool { return isTurn(kindOf(e.Kind, e.Deliberate)) },
		node:  func(_ finding.Node, row int) bool { return p.graph.notable(row) },
	})
}

func (p *pane) notableName() string {
	switch {
	case p.fuzzed != nil:
		return "failure"
	case p.compared != nil:
		return "change"
	}
	return "gen or kill"
}

// seeking says what is wanted in each view. Event is called away from the pane's goroutine.
type seeking struct {
	site  func(*siteRow) bool
	event func(*nan.Event) bool
	node  func(node finding.Node, row int) bool
}

func (p *pane) find(way int, here bool, missing string, wanted seeking) {
	if p.view == summaryView {
		p.setView(sitesView)
		p.arrangeSites()
	}
	var found bool
	switch s, g := &p.sites, &p.graph; p.view {
	case timelineView:
		p.seekEvent(way, here, wanted.event, missing)
		return
	case graphView:
		found = g.seek(way, here, func(row int) bool { return wanted.node(g.whole.Nodes[g.rows[row].Node], row) })
	default:
		// The cursor starts on the first NaN and not at the top, so a fresh search goes round the end.
		from, length := s.cursor.Index, len(s.shown)
		test := func(i int) bool { return wanted.site(s.shown[i]) }
		at, ok := list.Find(length, from, way, test)
		if here && length > 0 && test(from) {
			at, ok = from, true
		} else if here && !ok {
			at, ok = list.Find(length, -1, 1, test)
		}
		if found = ok; found {
			s.cursor.Index = at
			p.noteCursor()
		}
	}
	if !found {
		p.notify(missing)
	}
}
