// Package nan is the workbench's pane for NaN and Inf events: their sites, their
// timeline and their stack graph, each with the stack and the source code of
// what the cursor is on. It also shows two runs compared, and what fuzzing found.
package nan

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/sessions"
)

// view is one of the pane's screens. Its name is shown, and saved in sessions.
type view string

const (
	sitesView    view = "sites"
	timelineView view = "timeline"
	graphView    view = "graph"
	summaryView  view = "summary"
)

type pane struct {
	ctx                   context.Context
	keys                  keys
	pens                  styled.Pens
	width, height         int
	canRerun, canReadCode bool

	results
	marks []sessions.Mark

	view   view
	filter filter
	// touched is set by the first key. Until then there is no state worth saving.
	touched bool
	search  search.State

	sites    sites
	timeline timeline
	graph    graph
	summary  page.Scroller
	panel    panel
	// code has an entry for each file that was asked for, which is nil until the answer comes.
	code map[string]*panes.CodeMsg

	traffic errand.Traffic
	// outbox collects the commands of one Update.
	outbox []tea.Cmd
}

// New returns the pane for the findings of nan log, run, diff and fuzz.
func New(setup panes.Setup) panes.Pane {
	p := &pane{
		ctx: setup.Context, keys: newKeys(), pens: styled.PensOf(setup.Theme), view: sitesView,
		canRerun: setup.CanRerun, canReadCode: setup.CanReadCode, code: map[string]*panes.CodeMsg{},
	}
	p.request = setup.Request
	return p
}

func (p *pane) send(cmd tea.Cmd) { p.outbox = append(p.outbox, cmd) }

func (p *pane) notify(text string) { p.send(panes.Notify(text)) }

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height, p.summary.Lines = msg.Width, msg.Height, nil
	case panes.ThemeMsg:
		p.pens, p.summary.Lines = styled.PensOf(msg.Theme), nil
	case panes.MarksMsg:
		p.marks = msg.Marks
	case panes.RestoreMsg:
		p.restore(msg.State)
	case panes.CodeMsg:
		p.code[msg.File] = &msg
	case errand.Answer:
		if err := p.traffic.Receive(msg); err != nil {
			p.timeline.problem = err
			p.send(panes.Complain(err))
		}
	case tea.KeyPressMsg, tea.MouseWheelMsg, tea.MouseClickMsg, panes.GoToMsg, search.Msg, fileMsg, eventMsg:
		p.traffic.Enqueue(msg, &p.keys.Keys, p.held, p.giveUp)
	default:
		p.updateResults(msg)
	}
	p.arrange()
	p.traffic.Drain(p.held, func(input tea.Msg) {
		p.act(input)
		p.arrange()
	})
	p.askForCode()
	cmds := p.outbox
	p.outbox = nil
	return tea.Batch(cmds...)
}

// held reports whether input has to wait for a run's results.
func (p *pane) held(input tea.Msg) bool {
	return p.running && p.view != timelineView && press.Way(input, p.keys.View, p.keys.previousView) == 0
}

// arrange brings the open view up to date, and its cursor onto the screen.
func (p *pane) arrange() {
	switch p.view {
	case sitesView:
		p.arrangeSites()
	case timelineView:
		p.arrangeTimeline()
	case graphView:
		p.arrangeGraph()
	case summaryView:
		p.arrangeSummary()
	}
	if cursor, length := p.list(); cursor != nil {
		cursor.Clamp(length, p.listHeight()-1)
	}
	p.arrangePanel()
}

// list is the open view's cursor, and how many rows it has in hand.
func (p *pane) list() (cursor *list.Cursor, length int) {
	switch p.view {
	case sitesView:
		return &p.sites.cursor, len(p.sites.shown)
	case timelineView:
		return &p.timeline.cursor, len(p.timeline.events)
	case graphView:
		return &p.graph.cursor, len(p.graph.shown)
	}
	return nil, 0
}

// subject describes the row under the cursor. It is nil if there is none.
func (p *pane) subject() *subject {
	cursor, length := p.list()
	if cursor == nil || cursor.Index >= length {
		return nil
	}
	switch p.view {
	case timelineView:
		return p.eventSubject(&p.timeline.events[cursor.Index])
	case graphView:
		return p.nodeSubject(p.graph.shown[cursor.Index])
	}
	return &p.sites.shown[cursor.Index].subject
}

// listHeight is the lines of the open view's list, with its heading. What a short list leaves goes to the panel.
func (p *pane) listHeight() int {
	const leastForPanel, mostForPanel = 10, 26
	if p.height < leastForPanel {
		return p.height
	}
	rows := int64(len(p.sites.all))
	switch p.view {
	case timelineView:
		rows = p.timeline.most
	case graphView:
		rows = int64(len(p.graph.rows))
	}
	panel := min(p.height*11/20, mostForPanel)
	if p.view == graphView { // the tree is a stack already
		panel = min(p.height*2/5, mostForPanel)
	}
	return int(min(int64(p.height-panel), max(rows+2, 4)))
}

func (p *pane) arrangeSummary() {
	if p.summary.Lines == nil && p.finding != nil {
		p.summary.Lines = page.Indent(page.Evidence(&p.pens, p.finding.Evidence, p.width-2), 1)
	}
	p.summary.Clamp(p.height)
}

// View implements [panes.Pane].
func (p *pane) View() string { return styled.Screen(p.draw(), p.width, p.height) }

func (p *pane) draw() []styled.Line {
	p.panel.frameAt = nil
	if p.view == summaryView && len(p.summary.Lines) > 0 {
		return p.summary.Window(&p.pens, p.width, p.height)
	}
	s := p.subject()
	switch {
	case s == nil:
		return page.Message(&p.pens, p.whyEmpty(), p.width, p.height)
	case p.panel.open:
		return p.drawPanel(s, 0, p.height)
	}
	height := p.listHeight()
	var lines []styled.Line
	switch p.view {
	case timelineView:
		lines = p.timeline.table.Window(&p.pens, p.timeline.cursor, p.width, max(height, 2))
	case graphView:
		lines = p.drawGraph(max(height, 2))
	default:
		lines = p.sites.table.Window(&p.pens, p.sites.cursor, p.width, max(height, 2))
	}
	// With one line to draw in, the heading gives way.
	return append(lines[len(lines)-height:], p.drawPanel(s, height, p.height-height)...)
}

func (p *pane) whyEmpty() string {
	switch {
	case p.problem != nil:
		return p.problem.Error()
	case p.view == timelineView && p.timeline.problem != nil:
		return p.timeline.problem.Error()
	case p.running || p.view == timelineView && p.traffic.Trip != nil:
		return "Waiting for the results…"
	case p.finding == nil:
		return "The run stopped before it had any results."
	case p.view == summaryView:
		return "The headline says it all."
	case p.view == graphView && p.filter != filter{}:
		return "Nothing passes the filter. Esc clears it."
	case p.view == graphView && p.graph.ChangedOnly:
		return "Every edge has the same count in a and b. f shows them all."
	case p.view == graphView:
		return "There are no stacks to draw."
	case p.filter != filter{} || p.view == timelineView && p.timeline.site != nil:
		return "Nothing passes the filter. Esc clears it."
	case p.following:
		return "No events yet. They will show here as the log grows."
	case p.fuzzed != nil:
		return "No site was tried."
	case p.view == sitesView && p.figures.Records > 0:
		return "No event has a frame of the program's own code. The timeline lists them all."
	}
	return "There are no NaN or Inf events."
}

// Rule implements [panes.Ruler]. It names the views, and the state of things.
func (p *pane) Rule(width int) string {
	var status []string
	if p.traffic.Trip != nil && p.traffic.Trip.Searching {
		status = append(status, "searching, Esc stops")
	}
	if p.following {
		status = append(status, "● following")
	}
	switch p.view {
	case sitesView:
		status = append(status, p.filter.describe(p.fuzzed)...)
		status = append(status, p.sitesStatus()...)
	case timelineView:
		status = append(status, p.filter.describe(p.fuzzed)...)
		status = append(status, p.timelineStatus()...)
	case graphView:
		status = append(status, p.graphStatus()...)
	}
	return page.ViewRule(&p.pens, p.views(), p.view, status, width)
}

// highlighted is text in a pen, with what the search finds picked out.
func (p *pane) highlighted(pen styled.Pen, text string) styled.Line {
	return page.Highlight(&p.pens, pen, finding.Visible(text), p.search.Pattern)
}
