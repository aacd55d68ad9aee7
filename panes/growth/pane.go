// Package growth is the workbench's pane for growth rates: the log-log plot,
// the candidate classes, and the residuals of the one under the cursor.
package growth

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/sessions"
)

// view is one of the pane's screens. Its name is shown, and saved in sessions.
type view string

const (
	seriesView  view = "series"
	fitView     view = "fit"
	sizesView   view = "sizes"
	summaryView view = "summary"
)

// series is one thing that was measured, with its own finding.
type series struct {
	growth.Figures
	finding *finding.Finding
}

// headline names the series, which a child finding leaves to its title.
func (s *series) headline() string {
	if rest, found := strings.CutPrefix(s.finding.Headline, "It "); found {
		return s.Name + " " + rest
	}
	return s.finding.Headline
}

type pane struct {
	keys          keys
	pens          styled.Pens
	width, height int
	canRerun      bool

	// finding is nil until there is one, and problem is why its figures can't be read.
	finding *finding.Finding
	problem error
	running bool
	marks   []sessions.Mark

	all []series
	// shown indexes the series that the filter leaves. It is empty only if all is.
	shown       []int
	onlyTrouble bool

	view view
	// These are on one of shown, and on one of its matches and points.
	onSeries, onMatch, onPoint list.Cursor
	summary                    page.Reader
	search                     search.State
}

// New returns the pane for findings of growth.
func New(setup panes.Setup) panes.Pane {
	return &pane{keys: newKeys(), pens: styled.PensOf(setup.Theme), canRerun: setup.CanRerun}
}

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height, p.summary.Lines = msg.Width, msg.Height, nil
	case panes.ThemeMsg:
		p.pens, p.summary.Lines = styled.PensOf(msg.Theme), nil
	case panes.StartMsg:
		p.running = true
	case panes.StopMsg:
		p.running = false
	case panes.FindingMsg:
		p.take(msg.Finding)
	case panes.MarksMsg:
		p.marks = msg.Marks
	case panes.RestoreMsg:
		p.restore(msg.State)
	case panes.GoToMsg:
		cmd = p.goTo(msg.Place)
	default:
		if len(p.all) > 0 {
			before := p.current().finding
			if cmd = p.act(msg); p.current().finding != before {
				p.onMatch, p.onPoint, p.summary = list.Cursor{}, list.Cursor{Index: list.Far}, page.Reader{}
			}
		}
	}
	p.arrange()
	return cmd
}

// take keeps the cursor on its series from one finding to the next.
func (p *pane) take(f *finding.Finding) {
	before := p.state()
	p.finding, p.running, p.all, p.problem = f, false, nil, nil
	parts := f.Children
	if len(parts) == 0 {
		parts = []*finding.Finding{f}
	}
	for _, part := range parts {
		figures, err := finding.FiguresOf[growth.Figures](part)
		if err != nil {
			p.all, p.problem = nil, err
			break
		}
		p.all = append(p.all, series{figures, part})
	}
	before.Class = "" // the new best is the answer
	p.apply(before)
}

func (p *pane) views() []view {
	if len(p.all) > 1 {
		return []view{seriesView, fitView, sizesView, summaryView}
	}
	return []view{fitView, sizesView, summaryView}
}

func (p *pane) open(v view) { p.view = v }

// current is the series under the cursor. There must be one.
func (p *pane) current() *series {
	return &p.all[p.shown[min(max(p.onSeries.Index, 0), len(p.shown)-1)]]
}

// filter lists the series again, and keeps the cursor on the one called name. It is dropped if it would leave none.
func (p *pane) filter(name string) {
	p.onlyTrouble = p.onlyTrouble && slices.ContainsFunc(p.all, func(s series) bool { return s.finding.Verdict != finding.Pass })
	p.shown, p.onSeries = nil, list.Cursor{}
	for i, s := range p.all {
		if p.onlyTrouble && s.finding.Verdict == finding.Pass {
			continue
		}
		if s.Name == name {
			p.onSeries.Index = len(p.shown)
		}
		p.shown = append(p.shown, i)
	}
}

// cursor is that of the open view's list, and length counts its rows.
func (p *pane) cursor() (cursor *list.Cursor, length int) {
	switch p.view {
	case seriesView:
		return &p.onSeries, len(p.shown)
	case sizesView:
		return &p.onPoint, len(p.current().Points)
	}
	return &p.onMatch, len(p.current().Matches)
}

// arrange brings the cursors within their lists, and onto the screen.
func (p *pane) arrange() {
	if len(p.all) == 0 {
		return
	}
	cursor, length := p.cursor()
	cursor.Clamp(length, p.listHeight()-1)
	s := p.current()
	p.onMatch.Index = max(min(p.onMatch.Index, len(s.Matches)-1), 0)
	p.onPoint.Index = max(min(p.onPoint.Index, len(s.Points)-1), 0)
	if p.view == summaryView && p.summary.Lines == nil {
		p.summary.Lines = p.layOutSummary()
	}
}

func (p *pane) notes() []string {
	if own := p.current().finding; own != p.finding {
		return slices.Concat(p.finding.Evidence.Notes, own.Evidence.Notes)
	}
	return p.finding.Evidence.Notes
}

// Rule implements [panes.Ruler]. It names the views, and the state of things.
func (p *pane) Rule(width int) string {
	var status []string
	if len(p.all) > 0 {
		if p.onlyTrouble {
			status = append(status, "not passing")
		}
		if name := p.current().Name; name != "" && p.view != seriesView {
			status = append(status, name)
		}
		if n := len(p.notes()); n > 0 && p.view != summaryView {
			status = append(status, finding.Plural(int64(n), "note"))
		}
	}
	return page.ViewRule(&p.pens, p.views(), p.view, status, width)
}
