package diff

import (
	"context"
	"fmt"
	"regexp"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/marked"
)

// source is a [numdiff.Source], or in tests one that fails or is slow.
type source interface {
	Len() int64
	Window(context.Context, numdiff.Query) (numdiff.Window, error)
	Next(context.Context, int64, numdiff.Direction, numdiff.Filter) (int64, bool, error)
	Search(context.Context, int64, numdiff.Direction, *regexp.Regexp) (int64, bool, error)
	RowOfLine(ctx context.Context, input int, line int64) (int64, error)
	Worst() []numdiff.Located
}

// results is what the engine has said so far.
type results struct {
	request finding.Request
	running bool
	// finding is nil during a run, and after one that was stopped.
	finding *finding.Finding
	figures numdiff.Figures

	// source gives the rows on screen, which were judged under options.
	source  source
	options numdiff.Options
	rules   []numdiff.RuleUse
	// successor takes over once it has come as far as the cursor, so that a rerun doesn't move the screen.
	successor source
	// live is whether the newest source reads the inputs; stored, whether the one on screen doesn't.
	live, stored bool
	// sawFailure is set as soon as any row of source is known to fail.
	sawFailure bool
	// problem is why rows could not be read.
	problem error
}

func (p *pane) updateResults(msg tea.Msg) {
	switch msg := msg.(type) {
	case panes.StartMsg:
		p.request, p.running = msg.Request, true
		p.finding, p.figures = nil, numdiff.Figures{}
		p.forgetDrawings()
	case panes.SourceMsg:
		p.successor, p.live = msg.Source.(source)
		p.useStored()
	case panes.ProgressMsg:
		p.worst.table = nil
	case panes.FindingMsg:
		p.running = false
		p.setFinding(msg.Finding)
		p.announce()
	case panes.StopMsg:
		p.running = false
		p.worst.table = nil
	case panes.MarksMsg:
		p.marks = msg.Marks
		p.lines.outdated = true
		p.useStored()
		return
	default:
		return
	}
	p.lines.probed = false
	p.lines.outdated = p.lines.outdated || p.lines.window.atEnd && p.source != nil && p.source.Len() != p.lines.window.total
}

func (p *pane) setFinding(f *finding.Finding) {
	figures, err := finding.FiguresOf[numdiff.Figures](f)
	if err != nil {
		p.send(panes.Complain(err))
	}
	p.finding, p.figures, p.request = f, figures, f.Request
	if p.successor == nil {
		p.adoptOptions()
	}
	p.forgetDrawings()
	p.useStored()
}

// useStored falls back on the finding's own evidence where the inputs are not to be had.
func (p *pane) useStored() {
	if p.live || p.finding == nil {
		return
	}
	stored, err := numdiff.Stored(p.finding, marked.Excerpts(p.marks)...)
	if err != nil {
		p.problem = fmt.Errorf("reading the stored rows: %w", err)
		return
	}
	p.successor = stored
}

func (p *pane) adoptOptions() {
	// Options that can't be read only label the view wrongly; changing them reports it.
	p.options, _ = finding.OptionsOf[numdiff.Options](p.request)
	p.rules, _ = p.options.RuleUses()
}

// growing is whether rows may yet be added to s.
func (p *pane) growing(s source) bool {
	return p.running || p.live && s != nil && s.Len() < p.figures.Rows
}

// catchUp switches to the successor when it is ready, and finds the cursor's place in it.
func (p *pane) catchUp() {
	if p.successor == nil {
		return
	}
	l := &p.lines
	if p.source != nil && (p.traffic.Trip != nil && !p.traffic.Trip.Searching ||
		p.growing(p.successor) && p.successor.Len() <= l.row+int64(p.reach())) {
		return
	}
	p.abandon()
	if !l.opening && l.wanted == nil {
		here := p.bookmark()
		l.wanted = &here
	}
	p.source, p.successor, p.stored = p.successor, nil, !p.live
	p.sawFailure, p.problem, l.probed = false, nil, false
	p.preview = preview{}
	p.adoptOptions()
	p.forgetDrawings()
}

// sought is what e and E look for: failures, or differences where nothing fails.
func (p *pane) sought() numdiff.Filter {
	f := p.figures
	if p.sawFailure || p.running || f.Failing+f.TextMismatches+f.OnlyInA+f.OnlyInB > 0 {
		return numdiff.FailingRows
	}
	return numdiff.DifferingRows
}

func soughtName(filter numdiff.Filter) string {
	if filter == numdiff.FailingRows {
		return "failure"
	}
	return "difference"
}

func selects(filter numdiff.Filter, status finding.Status) bool {
	return severity(status) >= int(filter)
}

// severity orders statuses as the filters are ordered.
func severity(status finding.Status) int {
	switch status {
	case finding.Failing:
		return int(numdiff.FailingRows)
	case finding.Tolerated:
		return int(numdiff.DifferingRows)
	default:
		return int(numdiff.AllRows)
	}
}

func statusOf(failing bool) finding.Status {
	if failing {
		return finding.Failing
	}
	return finding.Tolerated
}

// unfinished says why there are no figures.
func (p *pane) unfinished() string {
	if p.running {
		return "Still comparing. This fills in when the comparison ends."
	}
	return "The comparison did not finish, so there is nothing to show here."
}
