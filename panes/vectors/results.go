package vectors

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/marked"
)

// source is a [testfloat.Source], or in tests one that fails or grows.
type source interface {
	Files() []testfloat.File
	Complete(file int) bool
	Rows(context.Context, testfloat.Query) ([]testfloat.Row, error)
	FileAt(input int, line int64) (file int, ok bool)
}

// results is what the engine has said so far.
type results struct {
	request finding.Request
	running bool
	// finding is nil during a run, and after one that was stopped.
	finding *finding.Finding
	figures testfloat.Figures
	files   []file

	source source
	// live is whether source reads the inputs.
	live bool
	// problem is why rows could not be read.
	problem error
}

// file is a file's result, with its spec read.
type file struct {
	testfloat.File
	function softfloat.Function
	mode     softfloat.Mode
	// rank is the place of its function in TestFloat's order.
	rank int
}

func (p *pane) updateResults(msg tea.Msg) {
	switch msg := msg.(type) {
	case panes.StartMsg:
		p.request, p.running = msg.Request, true
		p.finding, p.figures = nil, testfloat.Figures{}
		p.forgetDrawings()
		return
	case panes.SourceMsg:
		p.abandon()
		p.source, p.live = msg.Source.(source)
		p.problem, p.rows.outdated = nil, true
	case panes.ProgressMsg:
		p.rows.outdated = p.rows.outdated || p.rows.atEnd
	case panes.StopMsg:
		p.running, p.rows.outdated = false, true
	case panes.FindingMsg:
		p.setFinding(msg.Finding)
	case panes.MarksMsg:
		p.marks = msg.Marks
	default:
		return
	}
	p.useStored()
	p.listFiles()
	p.forgetDrawings()
}

func (p *pane) setFinding(f *finding.Finding) {
	figures, err := finding.FiguresOf[testfloat.Figures](f)
	if err != nil {
		p.send(panes.Complain(err))
	}
	p.running, p.finding, p.figures, p.request = false, f, figures, f.Request
	p.rows.outdated = true // the rows' causes follow from the diagnosis
}

// useStored falls back on the finding's own evidence where the inputs are not to be had.
func (p *pane) useStored() {
	if p.live || p.finding == nil {
		return
	}
	stored, err := testfloat.Stored(p.finding, marked.Excerpts(p.marks)...)
	if err != nil {
		p.problem = fmt.Errorf("reading the stored rows: %w", err)
		return
	}
	p.source, p.rows.outdated = stored, true
}

func (p *pane) listFiles() {
	results := p.figures.Files
	if p.finding == nil && p.source != nil {
		results = p.source.Files()
	}
	functions, before := softfloat.Functions(), p.files
	p.files = make([]file, len(results))
	for i, result := range results {
		f := &p.files[i]
		if i < len(before) && before[i].Spec == result.Spec && result.Spec != "" {
			*f = before[i]
		} else if function, mode, err := result.ParseSpec(); err == nil {
			*f = file{function: function, mode: mode, rank: slices.Index(functions, function)}
		} else {
			f.rank = len(functions) // a newer ulpscope's, perhaps
		}
		// A session may hold anything, so the spec alone places a file in the matrix.
		f.File = result
		if f.Function = f.Spec; f.rank < len(functions) {
			f.Function = f.function.String()
		}
	}
	if !p.running && p.chosen >= len(p.files) && len(p.files) > 0 {
		p.choose(0)
	}
	if !p.running && len(p.files) == 1 && !slices.Contains(p.views(), p.view) {
		p.view = rowsView
	}
}

// inOrder lists the files as the matrix reads: by function, and then by rounding mode.
func (p *pane) inOrder() []int {
	order := make([]int, len(p.files))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := &p.files[i], &p.files[j]
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.Function, b.Function), cmp.Compare(a.mode.Rounding, b.mode.Rounding))
	})
	return order
}

// worstOf is the first of some files that breaks the rules, or else that differs, or else that ran.
func (p *pane) worstOf(indexes []int) int {
	harm := func(i int) int64 {
		f := &p.files[i]
		return min(f.Failed-f.Permitted, 1) + min(f.Failed, 1) + min(f.Cases, 1)
	}
	return slices.MaxFunc(indexes, func(i, j int) int { return cmp.Compare(harm(i), harm(j)) })
}

func (p *pane) whyNoFile() string {
	switch {
	case p.running:
		return "Checking…"
	case p.finding == nil:
		return "The check did not finish, so there is nothing to show here."
	default:
		return "This finding lists no vectors."
	}
}
