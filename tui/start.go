package tui

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/paths"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// startScreen is one list: what can be started, the sessions to go back to, and the files of a
// folder. It is what the owner sees while no tab is open, and an overlay afterwards.
type startScreen struct {
	m      *model
	rows   []startRow
	picker widget.Picker
	keys   startKeys

	recent []sessions.Use
	// folder is relative where it can be, so that requests name their inputs as the user would.
	folder  string
	entries []paths.Entry
	problem error
	// listings counts those asked for, so that a slow one can't replace a later one.
	listings int
	filter   string
	hidden   bool
	// picked are the inputs so far, in order.
	picked []string
}

type startKeys struct{ open, pick, up, into, filter, hidden, demo key.Binding }

// toggleStart shows the start screen over the tabs, or hides it again.
func (m *model) toggleStart() tea.Cmd {
	if m.overlay != nil && m.overlay == overlay(m.home) {
		m.overlay = nil
		return nil
	}
	if m.home == nil {
		common := panes.CommonKeys()
		m.home = &startScreen{m: m, folder: ".", keys: startKeys{
			open: panes.Bind("⏎", "open", "enter"), pick: panes.Bind("Space", "pick", "space"),
			up: panes.Bind("h", "up a folder", "h", "left", "backspace"), into: common.Right,
			filter: panes.Bind("/", "filter", "/", "f"), hidden: panes.Bind(".", "hidden files", "."), demo: panes.Bind("d", "demo", "d"),
		}}
		m.home.keys.demo.SetEnabled(m.options.Demo != nil)
		m.home.layOut()
	}
	s := m.home
	m.overlay = s
	return tea.Batch(s.list(s.folder, ""), inBackground(sessions.Recent, func(recent []sessions.Use) tea.Cmd {
		s.recent = recent
		s.layOut()
		return nil
	}))
}

// atStart reports that the start screen is all there is.
func (m *model) atStart() bool {
	return len(m.tabs) == 0 && m.home != nil && m.overlay == overlay(m.home)
}

func (s *startScreen) title() string { return "Start" }

func (s *startScreen) hints() []key.Binding {
	k := s.keys
	if len(s.picked) > 0 {
		return []key.Binding{k.open, k.pick, k.up, k.filter, panes.Bind("Esc", "unpick all", "esc")}
	}
	return []key.Binding{k.open, k.pick, k.up, k.filter, k.demo, panes.Legend("o", "type names")}
}

// help is for the help screen.
func (s *startScreen) help() panes.KeyGroup {
	return panes.KeyGroup{Title: "Start screen", Bindings: []key.Binding{
		panes.Legend("⏎", "open this, with what is picked"), panes.Legend("Space", "pick a file or a folder"),
		panes.Legend("h l", "out of a folder, into one"), s.keys.filter, s.keys.hidden, s.keys.demo,
	}}
}

// back undoes the filter, or else the picks, and reports whether there were any.
func (s *startScreen) back() bool {
	switch {
	case s.filter != "":
		s.filter = ""
	case len(s.picked) > 0:
		s.picked = nil
	default:
		return false
	}
	s.layOut()
	return true
}

// list reads a folder, and then puts the cursor on the path at, if that is given.
func (s *startScreen) list(folder, at string) tea.Cmd {
	s.listings++
	asked := s.listings
	var problem error
	return inBackground(func() (entries []paths.Entry) {
		entries, problem = paths.List(folder)
		return entries
	}, func(entries []paths.Entry) tea.Cmd {
		if asked != s.listings {
			return nil
		}
		moved := folder != s.folder
		if moved && problem != nil {
			return s.m.complainOf(problem)
		}
		if s.folder, s.entries, s.problem = folder, entries, problem; moved {
			s.filter = ""
		}
		if s.layOut(); moved {
			s.goToFile(at)
		}
		return nil
	})
}

// goToFile puts the cursor on a path, or else on the folder's first entry.
func (s *startScreen) goToFile(path string) {
	at := slices.IndexFunc(s.rows, func(r startRow) bool { return r.kind == entryRow && r.path == path })
	if at < 0 {
		at = slices.IndexFunc(s.rows, func(r startRow) bool { return r.kind == entryRow })
	}
	if s.picker.Cursor = at; at < 0 {
		s.picker.Cursor = len(s.rows) - 1
	}
	s.leaveHeading(-1)
}

// leaveHeading moves the cursor off a row that can't be chosen, by preference in the direction given.
func (s *startScreen) leaveHeading(direction int) {
	for _, step := range []int{direction, -direction} {
		for at := s.picker.Cursor; at >= 0 && at < len(s.rows); at += step {
			if s.rows[at].kind != headingRow {
				s.picker.Cursor = at
				return
			}
		}
	}
}

func (s *startScreen) update(msg tea.Msg) tea.Cmd {
	pressed, _ := msg.(tea.KeyPressMsg)
	before, direction := s.picker.Cursor, 1
	// Elsewhere, Space turns the page.
	clicked := !key.Matches(pressed, s.keys.pick) && s.picker.Update(msg, len(s.rows), s.m.bodyHeight())
	if s.picker.Cursor < before {
		direction = -1
	}
	s.leaveHeading(direction)
	row, k := s.rows[s.picker.Cursor], s.keys
	switch {
	case clicked || key.Matches(pressed, k.open):
		return s.choose(row)
	case key.Matches(pressed, k.pick) && row.kind == entryRow:
		s.togglePick(row.path)
	case key.Matches(pressed, k.up):
		return s.list(s.parent(), s.folder)
	case key.Matches(pressed, k.into) && row.entry.Folder:
		return s.list(row.path, "")
	case key.Matches(pressed, k.hidden):
		s.hidden = !s.hidden
		s.layOut()
	case key.Matches(pressed, k.demo):
		return s.m.openDemo()
	case key.Matches(pressed, k.filter):
		prompt := &widget.Prompt{Label: "Names with", Submit: func(text string) (tea.Cmd, error) {
			s.filter = strings.ToLower(text)
			s.layOut()
			s.goToFile("")
			return nil, nil
		}}
		return s.m.ask(prompt.Open(""))
	}
	return nil
}

// parent is the folder above. Past the current folder's own, a path from the root reads better than dots.
func (s *startScreen) parent() string {
	return s.m.nameOf(filepath.Join(s.m.pathOf(s.folder), ".."))
}

func (s *startScreen) togglePick(path string) {
	if at := slices.Index(s.picked, path); at >= 0 {
		s.picked = slices.Delete(s.picked, at, at+1)
	} else {
		s.picked = append(s.picked, path)
	}
}

func (s *startScreen) choose(row startRow) tea.Cmd {
	isPicked := slices.Contains(s.picked, row.path)
	switch {
	case row.do != nil:
		return row.do()
	case row.kind == parentRow:
		return s.list(s.parent(), s.folder)
	case row.entry.Folder && !isPicked:
		return s.list(row.path, "")
	case isPicked || len(s.picked) > 1:
		return s.open(slices.Clone(s.picked))
	}
	return s.open(append(slices.Clone(s.picked), row.path))
}

// open finds out first what the inputs are, so that a wrong choice costs no tab.
func (s *startScreen) open(names []string) tea.Cmd {
	m := s.m
	var request finding.Request
	var isSession bool
	return inBackground(func() (err error) {
		if isSession = len(names) == 1 && sessions.IsSession(names[0]); isSession {
			return nil
		}
		inputs := input.NewSet(input.Options{})
		defer inputs.Close() //nolint:errcheck // it was only read
		request, err = panes.Recognise(m.ctx, m.hub.analyses, inputs, names)
		return err
	}, func(err error) tea.Cmd {
		_, unrecognised := errors.AsType[panes.UnrecognisedError](err)
		switch analysis := m.hub.analysis(request.Kind); {
		case m.overlay != overlay(s):
			return nil
		case isSession:
			return m.openSession(names[0])
		case unrecognised && len(names) == 1:
			s.picked = names
			return nil
		case err != nil:
			return m.complainOf(err)
		case analysis.Form != nil:
			s.picked = nil
			return m.openForm(analysis, request, nil)
		}
		s.picked = nil
		return m.openInputs(names)
	})
}

// openDemo adds the demo's tabs, or goes to them if they are there.
func (m *model) openDemo() tea.Cmd {
	if at := slices.IndexFunc(m.tabs, func(t *tab) bool { return t.demo }); at >= 0 {
		m.switchTo(at)
		return nil
	}
	inputs, first := m.hub.keep(input.NewSet(input.Options{Keep: true})), len(m.tabs)
	requests, err := m.options.Demo(inputs)
	cmds := []tea.Cmd{m.complainOf(err)}
	for _, request := range requests {
		t := m.addTab()
		t.demo = true
		cmds = append(cmds, m.start(t, task{request: request, inputs: inputs}, false))
	}
	m.switchTo(first)
	return tea.Batch(cmds...)
}

// pathOf is the path from the root for a name.
func (m *model) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.folder, name)
}

// nameOf is a path, relative to the current folder if it lies in it.
func (m *model) nameOf(path string) string {
	if relative, err := filepath.Rel(m.folder, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
