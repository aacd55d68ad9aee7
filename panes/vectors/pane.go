// Package vectors is the workbench's pane for TestFloat vectors: a matrix of
// functions and rounding modes, a file's rows, one row explained, a file's
// diagnosis, and a summary of them all.
package vectors

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/sessions"
)

// view is one of the pane's screens. Its name is shown, and saved in sessions.
type view string

const (
	matrixView    view = "matrix"
	rowsView      view = "rows"
	diagnosisView view = "diagnosis"
	summaryView   view = "summary"
)

// proseWidth keeps sentences readable on a wide screen.
const proseWidth = 120

type pane struct {
	ctx           context.Context
	keys          keys
	pens          styled.Pens
	width, height int

	results
	marks []sessions.Mark

	view view
	// chosen indexes files: it is the matrix's cursor, and whose rows and diagnosis
	// are shown. During a run it may be a file that has not been reached.
	chosen int
	// opening lasts until the first key. Till then, the cursor follows the first failure.
	opening bool
	search  search.State

	matrix             matrix
	rows               rows
	sheet              sheet
	diagnosis, summary page.Scroller

	traffic errand.Traffic
	// outbox collects the commands of one Update.
	outbox []tea.Cmd
}

// New returns the pane for findings of a check or an audit.
func New(setup panes.Setup) panes.Pane {
	p := &pane{ctx: setup.Context, keys: newKeys(), pens: styled.PensOf(setup.Theme), view: rowsView, opening: true}
	p.request = setup.Request
	return p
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
		p.pens = styled.PensOf(msg.Theme)
		p.forgetDrawings()
	case panes.RestoreMsg:
		p.restore(msg.State)
	case errand.Answer:
		p.receive(msg)
	case tea.KeyPressMsg, tea.MouseWheelMsg, tea.MouseClickMsg, panes.GoToMsg, search.Msg, idMsg:
		p.enqueue(msg)
	default:
		p.updateResults(msg)
	}
	p.arrange()
	p.traffic.Drain(p.held, func(input tea.Msg) {
		p.act(input)
		p.arrange()
	})
	p.prefetch()
	cmds := p.outbox
	p.outbox = nil
	return tea.Batch(cmds...)
}

// arrange brings the open view up to date, and its cursor onto the screen.
func (p *pane) arrange() {
	if p.opening {
		p.open()
	}
	if p.file() == nil {
		return
	}
	switch p.view {
	case matrixView:
		p.arrangeMatrix()
	case rowsView:
		p.arrangeRows()
	case diagnosisView:
		p.arrangeDiagnosis()
	case summaryView:
		p.arrangeSummary()
	}
}

// open follows the results as they come, to the first file that fails.
func (p *pane) open() {
	p.view = p.views()[0]
	if len(p.files) == 0 {
		return
	}
	first := p.worstOf(p.inOrder())
	if first != p.chosen || p.rows.filter != firstFilter(&p.files[first]) {
		p.choose(first)
	}
}

// choose turns to a file. Its rows are read once they are looked at.
func (p *pane) choose(index int) {
	p.abandon()
	p.chosen, p.problem = index, nil
	p.rows = rows{filter: firstFilter(&p.files[index])}
	p.matrix.goal = p.files[index].mode.Rounding
	p.diagnosis = page.Scroller{}
}

// views leaves out the matrix and the summary for a single file.
func (p *pane) views() []view {
	if len(p.files) > 1 || p.running && len(p.request.Inputs) > 1 {
		return []view{matrixView, rowsView, diagnosisView, summaryView}
	}
	return []view{rowsView, diagnosisView}
}

// forgetDrawings drops what was laid out for other results, or another size or theme.
func (p *pane) forgetDrawings() {
	p.matrix.grid, p.sheet.Lines, p.diagnosis.Lines, p.summary.Lines = nil, nil, nil, nil
}

// View implements [panes.Pane].
func (p *pane) View() string {
	var body, panel []styled.Line
	switch {
	case p.file() == nil:
		body = p.message(p.whyNoFile())
	case p.view == matrixView:
		body, panel = p.drawMatrix(), p.drawCellPanel()
	case p.view == diagnosisView:
		body = p.diagnosis.Window(&p.pens, p.width, p.height)
	case p.view == summaryView:
		body = p.summary.Window(&p.pens, p.width, p.height)
	case p.explaining():
		return styled.Screen(p.drawSheet(), p.width, p.height)
	default:
		body, panel = p.drawRows(), p.drawRowPanel()
	}
	return styled.Screen(append(styled.Fill(body, p.height-p.panelHeight()), panel...), p.width, p.height)
}

// panelHeight is the lines at the bottom that describe what the cursor is on.
func (p *pane) panelHeight() int {
	switch {
	case p.view == matrixView:
		return p.cellPanelHeight()
	case p.view != rowsView || p.height < 9:
		return 0
	case p.height < 14:
		return 3
	default:
		return 5 + min(len(p.noteLines()), p.height/5)
	}
}

func (p *pane) headingHeight() int { return min((p.height-p.panelHeight())/3, 1) }

// listHeight is the number of rows that the open view shows under its heading.
func (p *pane) listHeight() int { return p.height - p.panelHeight() - p.headingHeight() }

func (p *pane) message(text string) []styled.Line {
	return page.Message(&p.pens, text, p.width, p.height)
}

// Rule implements [panes.Ruler]. It names the views, and the state of things.
func (p *pane) Rule(width int) string {
	var status []string
	if p.traffic.Trip != nil && p.traffic.Trip.Searching {
		status = append(status, "searching, Esc stops")
	}
	if f := p.file(); f != nil && p.view == rowsView {
		if p.source != nil && !p.source.Complete(p.chosen) {
			status = append(status, "stored rows")
		}
		status = append(status, describeFilter(p.rows.filter, f), f.Spec)
	} else if p.view == matrixView && p.matrix.failingOnly {
		status = append(status, "failing functions")
	}
	if p.figures.Target != "" {
		status = append(status, "on "+p.figures.Target)
	}
	return page.ViewRule(&p.pens, p.views(), p.view, status, width)
}

// file is the chosen one, or nil.
func (p *pane) file() *file {
	if p.chosen < len(p.files) {
		return &p.files[p.chosen]
	}
	return nil
}
