package tui

import (
	"errors"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/code"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// finder says where a tab's source code may be. A session's file may be from
// anyone, so until the user asks, its names reach only the folders that the user chose.
func (m *model) finder(t *tab, asked bool) code.Finder {
	folders := []string{m.folder}
	if path := m.hub.store.Path(); path != "" {
		folders = append(folders, filepath.Dir(path))
	}
	confined := t.entry.Finding != nil && !asked
	if !confined {
		folders = slices.Insert(folders, 0, t.request.Dir)
		for _, in := range t.current().Inputs {
			folders = append(folders, filepath.Dir(in.Path))
		}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
	return code.Finder{Folders: slices.Compact(folders), Confined: confined}
}

// readCode answers a pane's wish for source code.
func (m *model) readCode(t *tab, wish panes.ReadCodeMsg) tea.Cmd {
	answer := panes.CodeMsg{File: wish.File}
	if m.hub.role != owner {
		answer.Problem = "Guests can't read source files."
		return t.send(answer)
	}
	finder := m.finder(t, wish.Asked)
	return t.addressed(func() tea.Msg {
		var err error
		if answer.Path, err = finder.Find(wish.File); err == nil {
			answer.Lines, answer.Modified, err = code.Read(answer.Path)
		}
		if err != nil {
			answer.Problem, answer.Withheld = wish.File+" "+err.Error()+".", errors.Is(err, code.ErrWithheld)
		}
		return answer
	})
}

// edit gives the terminal to the user's editor. It asks first where a session names a file out of reach.
func (m *model) edit(t *tab, wish panes.EditMsg) tea.Cmd {
	if m.hub.role != owner {
		return m.refuse("open an editor")
	}
	type found struct {
		path    string
		foreign bool
		err     error
	}
	near, far := m.finder(t, false), m.finder(t, true)
	return inBackground(func() (f found) {
		if f.path, f.err = near.Find(wish.File); errors.Is(f.err, code.ErrWithheld) {
			f.path, f.err = far.Find(wish.File)
			f.foreign = true
		}
		return f
	}, func(f found) tea.Cmd {
		if f.err != nil {
			return m.complain(wish.File + " " + f.err.Error() + ".")
		}
		open := func() tea.Cmd {
			return tea.ExecProcess(code.Editor(m.ctx, f.path, wish.Line), func(err error) tea.Msg {
				return stepMsg(func() tea.Cmd {
					if err != nil {
						m.complain("The editor failed: " + err.Error() + ". Set $EDITOR to the one that you use.")
					}
					return m.readCode(t, panes.ReadCodeMsg{File: wish.File, Asked: f.foreign})
				})
			})
		}
		if f.foreign {
			return m.ask(widget.Confirm("The session names "+finding.Visible(f.path)+", outside this folder. Edit it?", "edit", open))
		}
		return open()
	})
}
