// Package folders is the workbench's pane for a comparison of folders: the
// files worst first, each of which opens its own pane inside this one.
package folders

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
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
	filesView   view = "files"
	summaryView view = "summary"
)

var views = []view{filesView, summaryView}

// filter picks files by status. Its name is shown, and saved in sessions.
type filter string

const (
	allFiles       filter = "all"
	differingFiles filter = "differing"
	failingFiles   filter = "failing"
)

var filters = []filter{allFiles, differingFiles, failingFiles}

func (f filter) keeps(file *folders.File) bool {
	return f == allFiles || fails(file) || f == differingFiles && file.Status == folders.Tolerated
}

func fails(file *folders.File) bool {
	return file.Status.Verdict() != finding.Pass && file.Status != folders.Skipped
}

type pane struct {
	// setup has the latest request and theme.
	setup         panes.Setup
	keys          keys
	pens          styled.Pens
	width, height int
	marks         []sessions.Mark

	running bool
	// finding and live stay through a rerun, so that the review can go on meanwhile. Next is then the rerun's source.
	finding    *finding.Finding
	live, next *folders.Source
	// files is worst first, and shown is what the filter leaves.
	files []folders.File
	shown []*folders.File
	// accepted names the files that have been accepted since they were compared.
	accepted map[string]bool

	view   view
	filter filter
	search search.State
	cursor list.Cursor
	// moved says that the cursor follows its file, and not the top of the list.
	moved bool
	// table is nil when it has to be laid out again.
	table   *list.Table
	summary page.Reader

	// inside is the open file, or nil.
	inside *opened
	// restored is a session's state, until its file is in the list.
	restored *state
}

// New returns the pane for findings of [folders.Kind].
func New(setup panes.Setup) panes.Pane {
	return &pane{setup: setup, keys: newKeys(), pens: styled.PensOf(setup.Theme), view: filesView, filter: allFiles, accepted: map[string]bool{}}
}

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	cmd := p.update(msg)
	p.cursor.Clamp(len(p.shown), p.listHeight())
	return cmd
}

func (p *pane) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.width, p.height, p.table, p.summary.Lines = msg.Width, msg.Height, nil, nil
		return p.inside.tell(p.insideSize())
	case panes.ThemeMsg:
		p.setup.Theme, p.pens, p.summary.Lines = msg.Theme, styled.PensOf(msg.Theme), nil
		return p.inside.tell(msg)
	case panes.MarksMsg:
		p.marks = msg.Marks
		return p.tellMarks()
	case panes.StartMsg, panes.SourceMsg, panes.ProgressMsg, panes.FindingMsg, panes.StopMsg:
		return tea.Batch(p.updateResults(msg), p.resume())
	case panes.RestoreMsg:
		return p.restore(msg.State)
	case panes.GoToMsg:
		return p.goTo(msg.Place)
	case fromFile:
		return p.receive(msg)
	case fileNews:
		return p.hear(msg)
	case acceptedMsg:
		return p.afterAccepting(msg)
	}
	if p.inside != nil {
		return p.actInside(msg)
	}
	return p.act(msg)
}

func (p *pane) updateResults(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.StartMsg:
		p.setup.Request, p.running, p.next = msg.Request, true, nil
	case panes.SourceMsg:
		if p.next, _ = msg.Source.(*folders.Source); !p.running || p.finding == nil {
			p.live = p.next
			return p.reload()
		}
	case panes.ProgressMsg, panes.StopMsg:
		if _, stopped := msg.(panes.StopMsg); stopped {
			p.running = false
		}
		if p.finding == nil && p.live != nil {
			p.setFiles(p.live.Files())
		}
	case panes.FindingMsg:
		figures, err := finding.FiguresOf[folders.Figures](msg.Finding)
		if msg.Finding != p.finding {
			clear(p.accepted)
		}
		p.running, p.finding, p.live, p.summary.Lines = false, msg.Finding, p.next, nil
		p.setup.Request = msg.Finding.Request
		if p.setFiles(figures.Files); err != nil {
			return panes.Complain(err)
		}
		return p.reload()
	}
	return nil
}

// setFiles filters a list, and keeps the cursor on its file. An open file is never filtered out.
func (p *pane) setFiles(files []folders.File) {
	was := p.current()
	p.files, p.shown, p.table = files, nil, nil
	for i := range files {
		if p.filter.keeps(&files[i]) || p.inside != nil && p.inside.name == files[i].Name {
			p.shown = append(p.shown, &files[i])
		}
	}
	if was != nil && p.moved {
		p.moveTo(was.Name)
	}
	p.cursor.Clamp(len(p.shown), p.listHeight())
}

func (p *pane) moveTo(name string) bool {
	at := slices.IndexFunc(p.shown, func(file *folders.File) bool { return file.Name == name })
	if at >= 0 {
		p.cursor.Index, p.moved = at, true
	}
	return at >= 0
}

// reveal is moveTo for a file that the filter may hide.
func (p *pane) reveal(name string) bool {
	if !p.moveTo(name) && slices.ContainsFunc(p.files, func(file folders.File) bool { return file.Name == name }) {
		p.filter = allFiles
		p.setFiles(p.files)
	}
	return p.moveTo(name)
}

// current is the file under the cursor, or nil.
func (p *pane) current() *folders.File {
	if p.cursor.Index < 0 || p.cursor.Index >= len(p.shown) {
		return nil
	}
	return p.shown[p.cursor.Index]
}
