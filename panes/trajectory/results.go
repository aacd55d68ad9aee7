package trajectory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
)

func (p *pane) updateResults(msg tea.Msg) {
	switch msg := msg.(type) {
	case panes.StartMsg:
		p.running, p.finding, p.handed = true, nil, nil
		p.setSource()
	case panes.StopMsg:
		p.running = false
	case panes.SourceMsg:
		p.handed = msg.Source
		p.setSource()
	case panes.MarksMsg:
		p.marks = msg.Marks
		if s, ok := p.source.(*stored); ok {
			s.include(p.wantedRows())
		}
	case panes.FindingMsg:
		p.setFinding(msg.Finding)
	}
}

func (p *pane) setFinding(f *finding.Finding) {
	var err error
	if p.figures, err = finding.FiguresOf[trajectory.Figures](f); err != nil {
		p.send(panes.Complain(err))
	}
	p.running, p.finding, p.sampler = false, f, verify.SameSeedOf(f)
	options, _ := finding.OptionsOf[trajectory.Options](f.Request) // those that can't be read name no tolerance
	p.tolerance = options.Limits()
	p.landmarks = p.findLandmarks()
	p.home = p.parting()
	p.closeLayers()
	if !slices.Contains(p.views(), p.view) {
		p.view = errorView
	}
	p.setSource()
	if p.opening {
		p.open()
	}
}

// open puts the cursor where the trouble begins.
func (p *pane) open() {
	p.view, p.row, p.zoom = errorView, p.figures.FirstRow, p.home
	switch {
	case p.figures.OnsetStep != nil:
		p.row = p.figures.OnsetRow
		p.columns.pin(p.figures.Column)
	case p.sampler != nil && p.sampler.FirstDifference > 0:
		p.row = rowOf(p.sampler.FirstDifference)
	case p.figures.Pattern == trajectory.Identical && p.figures.MaxError == 0:
		p.setView(overlayView)
	}
}

// parting is the start of a sampler's run, if its chains part so soon that a chart of the whole run would hide it.
func (p *pane) parting() span {
	const leastShown, share = 30, 8
	if p.sampler == nil || p.sampler.Decision == nil {
		return span{}
	}
	if last := int64(p.sampler.Decision.Iteration); last > 0 && max(last, leastShown) < p.figures.Rows/share {
		return span{0, max(2*last, leastShown)}
	}
	return span{}
}

// atHome is the zoom that Escape goes back to: the opening one, while the cursor is within it.
func (p *pane) atHome() span {
	if p.row < p.home.To {
		return p.home
	}
	return span{}
}

// setSource reads from the live source if there is one, and else from the finding.
func (p *pane) setSource() {
	p.traffic.Abandon()
	p.forgetDrawings()
	p.source, p.current, p.picture, p.asked = nil, nil, nil, nil
	rows := p.handed
	if p.descender, _ = p.handed.(descender); p.descender != nil {
		rows = p.descender.Trajectory()
	}
	if p.finding == nil {
		return
	}
	if s, ok := rows.(*trajectory.Source); ok && s != nil && s.Len() > 0 {
		p.source = &live{Source: s, byRow: p.figures.ByRow}
	} else if s := newStored(p.finding, &p.figures); len(s.rows) > 0 {
		s.include(p.wantedRows())
		p.source = s
	}
	if p.source != nil {
		p.columns.load(p.source.Columns())
	}
}

// wantedRows are those that the cursor must be able to reach, even if their values were not kept.
func (p *pane) wantedRows() []trajectory.Row {
	var rows []trajectory.Row
	for _, l := range p.landmarks {
		rows = append(rows, trajectory.Row{Row: l.row, Step: l.step})
	}
	for _, mark := range p.marks {
		if at, ok := parseAddress(mark.Place.Key); ok && at.Kind == stepAddress && mark.Outdated == "" {
			rows = append(rows, trajectory.Row{Row: at.Row, Step: at.Step})
		}
	}
	return rows
}

// rowOf is the row of a sampler's iteration.
func rowOf(iteration int) int64 { return int64(iteration) - 1 }

// landmark is a row at which something happens, and which the key e stops at.
type landmark struct {
	row  int64
	step finding.Float
	// label is for the chart, and may be empty. Text is a sentence.
	label, text string
	column      string
}

func (p *pane) findLandmarks() []landmark {
	f := &p.figures
	var all []landmark
	if f.OnsetStep != nil {
		all = append(all, onset(f))
	}
	if f.FirstStep != nil {
		first := landmark{row: f.FirstRow, step: *f.FirstStep, label: "first difference", text: "The first difference, in " + f.FirstColumn + "."}
		if p.tolerance != "" {
			first.text = "The first difference outside " + p.tolerance + ", in " + f.FirstColumn + "."
		}
		all = append(all, first)
	}
	if s := p.sampler; s != nil {
		if s.FirstDifference > 0 && (f.FirstStep == nil || rowOf(s.FirstDifference) != f.FirstRow) {
			all = append(all, landmark{row: rowOf(s.FirstDifference), step: finding.Float(s.FirstDifference), text: "The first iteration in which any bit differs."})
		}
		if d := s.Decision; d != nil {
			all = append(all, landmark{row: rowOf(d.Iteration), step: finding.Float(d.Iteration), label: "decision", text: "The first decision that differs. " + d.Text})
		}
	}
	for i, c := range f.Crossings {
		if last := i+1 == len(f.Crossings) || f.Crossings[i+1].Row != c.Row; last && (f.FirstStep == nil || c.Row != f.FirstRow) {
			all = append(all, landmark{row: c.Row, step: c.Step, text: fmt.Sprintf("The error first reaches %s, in %s.", finding.Short(math.Pow10(c.Power), 1), c.Column)})
		}
	}
	slices.SortStableFunc(all, func(a, b landmark) int { return cmp.Compare(a.row, b.row) })
	return all
}

func onset(f *trajectory.Figures) landmark {
	l := landmark{row: f.OnsetRow, step: *f.OnsetStep, label: string(f.Pattern), column: f.Column}
	switch f.Pattern {
	case trajectory.Nonfinite:
		l.label, l.text = "NaN or Inf", f.Column+" stops being finite on one side."
	case trajectory.Lag:
		late := "b"
		if f.LagRows < 0 {
			late = "a"
		}
		l.text = fmt.Sprintf("From here, %s is %s late on %s.", f.Column, finding.Plural(int64(max(f.LagRows, -f.LagRows)), "row"), late)
	default:
		l.text = "The " + l.label + " begins here, in " + f.Column + "."
	}
	return l
}

// happenings says what the landmarks on a row are.
func (p *pane) happenings(row int64) string {
	var texts []string
	for _, l := range p.landmarks {
		if l.row == row {
			texts = append(texts, l.text)
		}
	}
	return strings.Join(texts, " ")
}

// indexName is what the steps are called.
func (p *pane) indexName() string { return cmp.Or(p.figures.Index, "step") }

// stepName is a step as people say it: "Step 1,500".
func (p *pane) stepName(step finding.Float) string {
	if p.figures.Dated {
		return strings.TrimSuffix(time.UnixMilli(int64(1e3*step)).UTC().Format("2006-01-02 15:04:05.999"), " 00:00:00")
	}
	return p.indexName() + " " + stepText(step)
}

func stepText(step finding.Float) string {
	if x := float64(step); x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return finding.Count(int64(x))
	}
	return page.Exact(step)
}

// backends are a sampler's, and otherwise empty.
func (p *pane) backends() [2]string {
	if p.sampler == nil {
		return [2]string{}
	}
	return [2]string{p.sampler.A.Backend, p.sampler.B.Backend}
}
