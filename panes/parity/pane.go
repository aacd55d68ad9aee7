// Package parity is the workbench's pane for the comparison of two posteriors:
// a row for each parameter, its charts, the three contracts, and the correlations.
package parity

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// view is one of the pane's screens. Its name is shown, and saved in sessions.
type view string

const (
	parametersView   view = "parameters"
	chartsView       view = "charts"
	contractsView    view = "contracts"
	correlationsView view = "correlations"
	summaryView      view = "summary"
)

func views() []view {
	return []view{parametersView, chartsView, contractsView, correlationsView, summaryView}
}

type pane struct {
	keys          keys
	pens          styled.Pens
	doubtPen      styled.Pen
	width, height int
	canRerun      bool

	// finding is nil until there is one, and problem is why its figures can't be read.
	finding *finding.Finding
	figures parity.Figures
	problem error
	running bool
	marks   []sessions.Mark
	shapes

	view   view
	filter filter
	// fileOrder lists the parameters as the files do, and not the worst first.
	fileOrder bool
	search    search.State

	parameters, pairs listing
	summary           page.Scroller
}

// New returns the pane for findings of a comparison.
func New(setup panes.Setup) panes.Pane {
	p := &pane{keys: newKeys(), view: parametersView, canRerun: setup.CanRerun && setup.Request.Kind == parity.Kind}
	p.setTheme(setup.Theme)
	return p
}

func (p *pane) setTheme(t theme.Theme) {
	p.pens, p.doubtPen = styled.PensOf(t), styled.PenOf(t.Inconclusive)
}

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height = msg.Width, msg.Height
		p.forgetDrawings()
	case panes.ThemeMsg:
		p.setTheme(msg.Theme)
		p.forgetDrawings()
	case panes.StartMsg:
		p.running = true
	case panes.StopMsg:
		p.running = false
	case panes.FindingMsg:
		p.take(msg.Finding)
	case panes.SourceMsg:
		source, _ := msg.Source.(*parity.Source)
		p.shapes = shapes{source: source}
	case shapeMsg:
		p.receive(msg)
	case panes.MarksMsg:
		p.marks = msg.Marks
	case panes.RestoreMsg:
		p.restore(msg.State)
	default:
		if p.finding != nil {
			cmd = p.act(msg)
		}
	}
	p.arrange()
	return tea.Batch(cmd, p.fetchShape())
}

// take keeps the cursor on its parameter from one finding to the next.
func (p *pane) take(f *finding.Finding) {
	before := p.state()
	p.finding, p.running = f, false
	if p.figures, p.problem = finding.FiguresOf[parity.Figures](f); p.problem != nil {
		p.figures = parity.Figures{}
	}
	p.apply(before)
}

func (p *pane) forgetDrawings() { p.parameters.table, p.pairs.table, p.summary.Lines = nil, nil, nil }

func (p *pane) open(v view) {
	p.view, p.parameters.table = v, nil
}

// arrange brings the open view up to date, and its cursor onto the screen.
func (p *pane) arrange() {
	if p.finding == nil {
		return
	}
	if p.view == summaryView {
		if p.summary.Lines == nil {
			p.summary.Lines = p.layOutSummary()
		}
		p.summary.Clamp(p.height)
		return
	}
	l := p.listing()
	if l.table == nil && p.view != chartsView {
		l.table = p.layOutTable()
	}
	l.cursor.Clamp(len(l.shown), p.listHeight()-1)
}

func (p *pane) layOutSummary() []styled.Line {
	a, b := p.figures.A, p.figures.B
	evidence := finding.Evidence{
		Notes: p.finding.Evidence.Notes,
		Facts: append([]finding.Fact{{Label: "a", Value: a.Name}, {Label: "b", Value: b.Name}}, p.finding.Evidence.Facts...),
	}
	width := min(p.width, page.ProseWidth) - 2
	blocks := [][]styled.Line{styled.Wrap(styled.Plain, p.finding.Headline, width), page.Evidence(&p.pens, evidence, width)}
	for side, names := range [][]string{p.figures.OnlyInA, p.figures.OnlyInB} {
		var lines []styled.Line
		for _, name := range names {
			lines = append(lines, styled.Text(styled.Plain, name))
		}
		blocks = append(blocks, page.Section(&p.pens, "Only in "+finding.SideName(side), lines))
	}
	return page.Indent(page.Paragraphs(blocks...), 1)
}

// View implements [panes.Pane].
func (p *pane) View() string { return styled.Screen(p.draw(), p.width, p.height) }

func (p *pane) draw() []styled.Line {
	if why := p.whyNothing(); why != "" {
		return page.Message(&p.pens, why, p.width, p.height)
	}
	switch p.view {
	case summaryView:
		return p.summary.Window(&p.pens, p.width, p.height)
	case chartsView:
		return p.drawCharts(p.parameter(), p.height, 2*lowestChart)
	default:
		l, height := p.listing(), p.listHeight()
		return slices.Concat(l.table.Window(&p.pens, l.cursor, p.width, height), p.drawPanel(p.height-height))
	}
}

// whyNothing is empty if the open view has something to show.
func (p *pane) whyNothing() string {
	switch {
	case p.finding == nil && p.running:
		return "Comparing the chains…"
	case p.finding == nil:
		return "There is no result."
	case p.problem != nil:
		return p.problem.Error()
	case p.view == summaryView || len(p.listing().shown) > 0:
		return ""
	case p.view == correlationsView && len(p.figures.Correlations.Worst) == 0:
		return "No correlations were compared."
	case len(p.figures.Parameters) == 0:
		return "No parameters were compared."
	}
	return "Nothing here is " + string(p.filter) + ". Press f to change the filter."
}

// Rule implements [panes.Ruler]. It names the views, and the state of things.
func (p *pane) Rule(width int) string {
	var status []string
	if p.filter != everything && p.view != summaryView {
		status = append(status, string(p.filter))
	}
	if p.finding != nil {
		if n := len(p.finding.Evidence.Notes); n > 0 && p.view != summaryView {
			status = append(status, finding.Plural(int64(n), "note"))
		}
		status = append(status, string(p.figures.Contract), "a: "+p.figures.A.Name+", b: "+p.figures.B.Name)
	}
	return page.ViewRule(&p.pens, views(), p.view, status, width)
}

func (p *pane) verdictPen(verdict finding.Verdict) styled.Pen {
	switch verdict {
	case finding.Pass:
		return p.pens.Pass
	case finding.Fail:
		return p.pens.Fail
	default:
		return p.doubtPen
	}
}

func (p *pane) glyph(verdict finding.Verdict) styled.Line {
	return styled.Text(p.verdictPen(verdict), theme.Glyph(verdict))
}
