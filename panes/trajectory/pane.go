// Package trajectory is the workbench's pane for two time series: their error
// against the step, an overlay of one column, and a heat map of them all. For a
// sampler's run it adds the warm-up, the divergent transitions, and the descent
// from an iteration to its leapfrog steps to the first operation that differs.
package trajectory

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// view is one of the pane's screens. Its name is shown, and saved in sessions.
type view string

const (
	errorView       view = "error"
	overlayView     view = "overlay"
	heatView        view = "heat"
	warmupView      view = "warm-up"
	divergencesView view = "divergences"
	summaryView     view = "summary"
)

// hasCursor is whether the view has the cursor on a step and a column.
func (v view) hasCursor() bool { return v == errorView || v == overlayView || v == heatView }

type pane struct {
	ctx           context.Context
	keys          keys
	theme         theme.Theme
	pens          styled.Pens
	width, height int

	running bool
	// finding is nil during a run, and sampler unless it is of a sampler's run.
	finding   *finding.Finding
	figures   trajectory.Figures
	sampler   *verify.SameSeed
	tolerance string
	landmarks []landmark
	marks     []sessions.Mark
	// handed is the workbench's live source, from which source and descender are made.
	handed    any
	source    source
	descender descender

	view view
	// opening lasts until the first key. Till then, the cursor follows the results.
	opening bool
	// restored is a session's state that waits for a finding.
	restored *state
	search   search.State
	timeline
	columns     columns
	heat        *chart.Heat
	warmup      warmup
	divergences divergences
	summary     page.Reader
	// These cover the view, the last on top.
	descent   *descent
	inspector *bits.Inspector

	// The trip reads the cursor's row, and the refill the picture.
	traffic errand.Traffic
	// replay reads a descent or an operation.
	replay *errand.Errand
	// outbox collects the commands of one Update.
	outbox []tea.Cmd
}

// New returns the pane for findings of a trajectory.
func New(setup panes.Setup) panes.Pane {
	return &pane{ctx: setup.Context, keys: newKeys(), theme: setup.Theme, pens: styled.PensOf(setup.Theme), view: errorView, opening: true}
}

func (p *pane) send(cmd tea.Cmd) { p.outbox = append(p.outbox, cmd) }

func (p *pane) notify(text string) {
	if text != "" {
		p.send(panes.Notify(text))
	}
}

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height = msg.Width, msg.Height
		p.forgetDrawings()
	case panes.ThemeMsg:
		p.theme, p.pens = msg.Theme, styled.PensOf(msg.Theme)
		p.forgetDrawings()
	case panes.RestoreMsg:
		p.restored = decodeState(msg.State)
	case errand.Answer:
		p.receive(msg)
	case tea.KeyPressMsg, tea.MouseWheelMsg, tea.MouseClickMsg, panes.GoToMsg, search.Msg, stepMsg:
		p.traffic.Enqueue(msg, &p.keys.Keys, p.held, func() { p.traffic.Abandon(); p.asked = nil })
	default:
		p.updateResults(msg)
	}
	p.arrange()
	p.traffic.Drain(p.held, func(input tea.Msg) {
		p.act(input)
		p.arrange()
	})
	cmds := p.outbox
	p.outbox = nil
	return tea.Batch(cmds...)
}

func (p *pane) receive(a errand.Answer) {
	if err := p.traffic.Receive(a, &p.replay); err != nil {
		p.send(panes.Complain(err))
	}
}

// held is whether input has to wait: for the finding, or for a replay whose result it is about.
func (p *pane) held(input tea.Msg) bool { return p.running || p.replay != nil && !p.keys.leaves(input) }

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool { return p.traffic.Trip != nil }

// ready is whether there are rows to show.
func (p *pane) ready() bool { return p.finding != nil && p.source != nil }

// arrange brings the open view up to date, and its cursors onto the screen.
func (p *pane) arrange() {
	if p.finding == nil {
		return
	}
	if p.restored != nil {
		p.restore()
	}
	if p.summary.Lines == nil && p.view == summaryView {
		evidence := p.finding.Evidence
		evidence.Charts = nil // the other views are these
		p.summary.Lines = page.Indent(page.Evidence(&p.pens, evidence, p.width-2), 1)
	}
	if p.ready() {
		p.arrangeTimeline()
		p.arrangeColumns()
	}
}

// forgetDrawings drops what was laid out for other results, or another size or theme.
func (p *pane) forgetDrawings() { p.heat, p.summary.Lines = nil, nil }

func (p *pane) views() []view {
	if p.sampler != nil {
		return []view{errorView, overlayView, heatView, warmupView, divergencesView, summaryView}
	}
	return []view{errorView, overlayView, heatView, summaryView}
}

// View implements [panes.Pane].
func (p *pane) View() string {
	var lines []styled.Line
	switch {
	case p.running:
		lines = p.message("The charts come at the end of the run.")
	case p.finding == nil:
		lines = p.message("The run did not finish, so there is nothing to draw.")
	case p.inspector != nil:
		return p.inspector.View(p.width, p.height, p.theme)
	case p.descent != nil:
		lines = p.drawDescent()
	case p.view == summaryView:
		lines = p.summary.Draw(&p.pens, p.search.Pattern, p.width, p.height)
	case p.view == warmupView:
		lines = p.drawWarmup()
	case p.view == divergencesView:
		lines = p.drawDivergences()
	case !p.ready():
		lines = p.message("No steps were compared, so there is nothing to draw. v shows the summary.")
	default:
		lines = append(styled.Fill(p.drawChart(), p.chartHeight()), p.drawPanel()...)
	}
	return styled.Screen(lines, p.width, p.height)
}

func (p *pane) message(text string) []styled.Line {
	return page.Message(&p.pens, text, p.width, p.height)
}

// Rule implements [panes.Ruler]. It names the views, or else the way down to the open descent.
func (p *pane) Rule(width int) string {
	if p.descent != nil && p.finding != nil {
		return styled.Rule(p.pens.Rule, p.trail(), styled.Line{}, width).String()
	}
	var status []string
	if p.view.hasCursor() && p.ready() {
		if _, stored := p.source.(*stored); stored {
			status = append(status, "stored steps")
		}
		if p.columns.differingOnly {
			status = append(status, "differing columns")
		}
		if p.tolerance != "" {
			status = append(status, p.tolerance)
		}
	}
	return page.ViewRule(&p.pens, p.views(), p.view, status, width)
}
