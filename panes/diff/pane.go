// Package diff is the workbench's pane for a numeric comparison: the two files
// row by row, the worst pairs, a summary, the columns and the error along the file.
package diff

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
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
	linesView   view = "lines"
	worstView   view = "worst"
	summaryView view = "summary"
	columnsView view = "columns"
	errorView   view = "error"
)

var views = []view{linesView, worstView, summaryView, columnsView, errorView}

type pane struct {
	ctx           context.Context
	canRerun      bool
	keys          keys
	theme         theme.Theme
	pens          styled.Pens
	quietPens     styled.Pens
	width, height int

	results
	marks []sessions.Mark

	view view
	// back is the view from which ⏎ came to the lines, if any.
	back   view
	filter numdiff.Filter
	// hideAside keeps the columns that the headline sets aside out of the worst pairs.
	hideAside bool
	search    search.State

	lines          lines
	worst, columns listing
	summary        page.Scroller
	profile        profile
	inspector      *inspector

	traffic errand.Traffic
	// preview quotes what another view's cursor is on.
	preview      preview
	announcement announcement
	// outbox collects the commands of one Update.
	outbox []tea.Cmd
}

// New returns the pane for findings of [numdiff.Kind].
func New(setup panes.Setup) panes.Pane {
	p := &pane{
		ctx: setup.Context, canRerun: setup.CanRerun, keys: newKeys(),
		view: linesView, filter: numdiff.DifferingRows,
		lines: lines{opening: true, untouched: true},
	}
	p.setTheme(setup.Theme)
	p.request = setup.Request
	p.adoptOptions()
	return p
}

func (p *pane) setTheme(t theme.Theme) {
	p.theme, p.pens, p.quietPens = t, styled.PensOf(t), quietPens(t)
}

func (p *pane) send(cmd tea.Cmd) { p.outbox = append(p.outbox, cmd) }

func (p *pane) notify(text string) { p.send(panes.Notify(text)) }

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height = msg.Width, msg.Height
		p.forgetDrawings()
	case panes.ThemeMsg:
		p.setTheme(msg.Theme)
		p.forgetDrawings()
	case panes.RestoreMsg:
		p.restore(msg.State)
	case ruleFileMsg:
		p.adoptRuleFile(msg)
	case errand.Answer:
		p.receive(msg)
	case tea.KeyPressMsg, tea.MouseWheelMsg, tea.MouseClickMsg, panes.GoToMsg, search.Msg, lineMsg, toleranceMsg, ruleMsg:
		p.enqueue(msg)
	default:
		p.updateResults(msg)
	}
	p.settle()
	cmds := p.outbox
	p.outbox = nil
	return tea.Batch(cmds...)
}

// settle does whatever the pane's state now allows or calls for.
func (p *pane) settle() {
	p.catchUp()
	p.open()
	p.arrange()
	p.traffic.Drain(p.held, func(input tea.Msg) {
		p.act(input)
		p.arrange()
	})
	p.prefetch()
	p.fetchPreview()
}

// arrange brings the open view up to date, and its cursor onto the screen.
func (p *pane) arrange() {
	switch p.view {
	case linesView:
		p.keepCursorOnScreen()
		p.followCursor()
		p.followLabels()
	case worstView, columnsView:
		p.arrangeListing()
	case summaryView:
		p.arrangeSummary()
	case errorView:
		p.arrangeProfile()
	}
}

// forgetDrawings drops what was laid out for other results, or another size or theme.
func (p *pane) forgetDrawings() {
	p.worst.table, p.columns.table = nil, nil
	p.summary.Lines = nil
	p.profile.plot, p.profile.samples = nil, nil
}

// View implements [panes.Pane].
func (p *pane) View() string {
	if p.inspector != nil {
		return p.inspector.View(p.width, p.height, p.theme)
	}
	f := p.frame()
	var body, explanation []styled.Line
	switch p.view {
	case linesView:
		body, explanation = p.drawLines(f.body), p.explainRow()
	case worstView, columnsView:
		body, explanation = p.drawListing(f.body), p.explainListing()
	case summaryView:
		body = p.drawSummary()
	case errorView:
		body, explanation = p.drawProfile(), p.explainStretch()
	}
	if p.problem != nil && p.view == linesView {
		explanation = p.explainProblem()
	}
	return styled.Screen(append(styled.Fill(body, f.body), styled.Fill(explanation, f.explanation)...), p.width, p.height)
}

// frame is the heights of the pane's parts, from the top.
type frame struct{ body, explanation int }

func (p *pane) frame() frame {
	var f frame
	switch {
	case p.view == summaryView:
	case p.height >= 13 && p.view == linesView:
		f.explanation = 4 + min(len(p.rules), 1) + min(len(p.noteLines()), p.height/5)
	case p.height >= 9:
		f.explanation = 3
	}
	f.body = max(p.height-f.explanation, 1)
	return f
}

// message is a sentence in place of a view that has nothing to show.
func (p *pane) message(text string) []styled.Line {
	return page.Message(&p.pens, text, p.width, p.height)
}

func (p *pane) inputName(side int) string {
	if side < len(p.request.Inputs) {
		return p.request.Inputs[side]
	}
	return finding.SideName(side)
}

// listHeight is the number of rows that a body of the open view shows under its heading.
func (p *pane) listHeight() int { return p.frame().body - p.headingHeight() }

func (p *pane) headingHeight() int {
	if p.showsLabels() {
		return 2
	}
	return min(p.frame().body/3, 1)
}

// step is how far input moves down the open view, if it is a key that moves or the wheel.
func (p *pane) step(input tea.Msg) (int, bool) { return list.Step(input, &p.keys.Keys, p.listHeight()) }
