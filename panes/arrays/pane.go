// Package arrays is the workbench's pane for the comparison of arrays: their
// elements, a map of where the errors lie, the members of an archive, and a summary.
package arrays

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// view is one of the pane's screens. Its name is shown, and saved in sessions.
type view string

const (
	arraysView   view = "arrays"
	elementsView view = "elements"
	mapView      view = "map"
	summaryView  view = "summary"
)

type pane struct {
	ctx           context.Context
	keys          keys
	theme         theme.Theme
	pens          styled.Pens
	width, height int
	canRerun      bool

	// finding is nil until there is one, and problem is why its figures can't be read.
	finding *finding.Finding
	figures arrays.Figures
	problem error
	running bool
	source  *arrays.Source
	marks   []sessions.Mark

	traffic errand.Traffic
	// commands gathers what an update has asked for.
	commands []tea.Cmd

	view view
	// least is the filter: elements of a lesser status are hidden.
	least  finding.Status
	search search.State
	// members has the cursor on the array that the other views show.
	members     list.Cursor
	memberTable *list.Table
	window
	// cell is the map's cursor: a row and a column of the finding's map.
	cell    [2]int
	summary page.Reader
	// inspector is nil unless it is open. Part is 1 for the imaginary part.
	inspector *bits.Inspector
	part      int
	// restored is a state that came before the finding.
	restored *state
}

// New returns the pane for findings of a comparison of arrays.
func New(setup panes.Setup) panes.Pane {
	return &pane{ctx: setup.Context, keys: newKeys(), theme: setup.Theme, pens: styled.PensOf(setup.Theme), canRerun: setup.CanRerun, view: elementsView}
}

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height, p.summary.Lines = msg.Width, msg.Height, nil
	case panes.ThemeMsg:
		p.theme, p.pens, p.summary.Lines = msg.Theme, styled.PensOf(msg.Theme), nil
	case panes.StartMsg:
		p.running = true
	case panes.StopMsg:
		p.running = false
	case panes.ProgressMsg:
	case panes.FindingMsg:
		p.take(msg.Finding)
	case panes.SourceMsg:
		if p.source, _ = msg.Source.(*arrays.Source); p.finding != nil && !p.running {
			p.apply(p.state())
		}
	case panes.MarksMsg:
		p.marks = msg.Marks
	case panes.RestoreMsg:
		p.restore(msg.State)
	case errand.Answer:
		if err := p.traffic.Receive(msg); err != nil {
			p.ask(panes.Complain(err))
		}
	default:
		p.traffic.Enqueue(msg, &p.keys.Keys, func(tea.Msg) bool { return true }, func() { p.traffic.Abandon() })
	}
	p.arrange()
	p.traffic.Drain(func(tea.Msg) bool { return p.finding == nil && p.running }, func(input tea.Msg) {
		if p.finding != nil {
			p.act(input)
			p.arrange()
		}
	})
	commands := p.commands
	p.commands = nil
	return tea.Batch(commands...)
}

func (p *pane) ask(cmd tea.Cmd) { p.commands = append(p.commands, cmd) }

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool { return p.traffic.Trip != nil }

// take keeps the cursor on its element from one finding to the next.
func (p *pane) take(f *finding.Finding) {
	before, isFirst := p.state(), p.finding == nil
	p.finding, p.running, p.summary.Lines = f, false, nil
	if p.figures, p.problem = finding.FiguresOf[arrays.Figures](f); p.problem != nil {
		p.figures = arrays.Figures{}
	}
	p.memberTable = p.layOutMembers()
	switch {
	case p.restored != nil:
		before, p.restored = *p.restored, nil
	case isFirst && len(p.figures.Arrays) > 1:
		before.View = arraysView
	case isFirst && p.figures.Compared == 0:
		before.View = summaryView
	}
	p.apply(before)
}

func (p *pane) views() []view {
	all := []view{arraysView, elementsView, mapView, summaryView}
	if len(p.figures.Arrays) < 2 {
		return all[1:]
	}
	return all
}

// array is the one under the cursor. It is never nil.
func (p *pane) array() *arrays.Array {
	if p.members.Index < 0 || p.members.Index >= len(p.figures.Arrays) {
		return &arrays.Array{}
	}
	return &p.figures.Arrays[p.members.Index]
}

// arrange brings the cursors onto the screen.
func (p *pane) arrange() {
	p.members.Clamp(len(p.figures.Arrays), p.rows())
	p.cursor.Clamp(len(p.elements), p.rows())
	if p.view == summaryView && p.finding != nil {
		if p.summary.Lines == nil {
			width := min(p.width, page.ProseWidth) - 2
			p.summary.Lines = page.Indent(page.Paragraphs(styled.Wrap(styled.Plain, p.finding.Headline, width), page.Evidence(&p.pens, p.finding.Evidence, width)), 1)
		}
		p.summary.Clamp(p.height)
	}
}

// panelHeight is the lines under a list or the map that explain the cursor's place.
func (p *pane) panelHeight() int {
	if p.height < 10 {
		return 0
	}
	return 5
}

// rows is how many fit under a list's heading.
func (p *pane) rows() int { return max(1, p.height-p.panelHeight()-1) }

// View implements [panes.Pane].
func (p *pane) View() string {
	if p.inspector != nil {
		return p.inspector.View(p.width, p.height, p.theme)
	}
	return styled.Screen(p.draw(), p.width, p.height)
}

func (p *pane) draw() []styled.Line {
	if why := p.whyNothing(); why != "" {
		return page.Message(&p.pens, why, p.width, p.height)
	}
	var top, panel []styled.Line
	switch p.view {
	case summaryView:
		return p.summary.Draw(&p.pens, p.search.Pattern, p.width, p.height)
	case arraysView:
		top, panel = p.memberTable.Window(&p.pens, p.members, p.width, p.rows()+1), p.explainArray()
	case mapView:
		top, panel = p.drawMap(), p.explainCell()
	default:
		top, panel = p.drawElements(), p.explainElement()
	}
	return slices.Concat(styled.Fill(top, p.rows()+1), styled.Fill(panel, p.panelHeight()))
}

// whyNothing is empty if the open view has something to show.
func (p *pane) whyNothing() string {
	switch a := p.array(); {
	case p.finding == nil && p.running:
		return "Comparing the arrays…"
	case p.finding == nil:
		return "There is no result."
	case p.problem != nil:
		return p.problem.Error()
	case p.view == summaryView || p.view == arraysView || p.view == mapView && p.grid().valid() || p.view == elementsView && len(p.elements) > 0:
		return ""
	case a.Compared <= 0:
		return "No elements were compared: " + p.title() + " is " + whyNotCompared(a) + "."
	case p.view == mapView && a.Differing+a.Failing == 0:
		return "Nothing differs in " + p.title() + ", so there is no map."
	case p.view == mapView:
		return "Maps are kept for the worst arrays of more than one element."
	case p.Busy():
		return "Reading the elements…"
	case p.source == nil && len(a.Elements) == 0:
		return "This result keeps no elements of " + p.title() + ", and its inputs are not at hand."
	}
	return "No element of " + p.title() + " is " + filterName(p.least) + ". Press f to change the filter."
}

func whyNotCompared(a *arrays.Array) string {
	if a.State == arrays.ShapeMismatch {
		return a.A.String() + " in a, and " + a.B.String() + " in b"
	}
	if a.State == "" {
		return "empty"
	}
	return a.State.String()
}

func (p *pane) title() string {
	if name := p.array().Name; name != "" {
		return name
	}
	return "the array"
}

// Rule implements [panes.Ruler]. It names the views, and the state of things.
func (p *pane) Rule(width int) string {
	var status []string
	if p.view == elementsView && p.least != finding.Neutral {
		status = append(status, "only "+filterName(p.least))
	}
	if p.view == elementsView && p.source == nil && p.finding != nil {
		status = append(status, "stored excerpt")
	}
	if a := p.array(); (p.view == elementsView || p.view == mapView) && a.Holding() != "" {
		if a.Name != "" {
			status = append(status, a.Name)
		}
		status = append(status, a.Holding())
	}
	return page.ViewRule(&p.pens, p.views(), p.view, status, width)
}
