package tui

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/tui/internal/paths"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

type rowKind int

const (
	headingRow rowKind = iota // or a blank one; the cursor passes over it
	actionRow
	recoveryRow
	sessionRow
	parentRow
	entryRow
)

// startRow is a line of the start screen. Its texts may be users'.
type startRow struct {
	kind        rowKind
	name, about string
	time        time.Time
	path        string
	entry       paths.Entry
	do          func() tea.Cmd
}

// layOut makes the rows again, and keeps the cursor on its own.
func (s *startScreen) layOut() {
	var was startRow
	if s.picker.Cursor < len(s.rows) {
		was = s.rows[s.picker.Cursor]
	}
	s.rows = s.actionRows()
	section := func(heading string, rows []startRow) {
		if len(rows) > 0 && len(s.rows) > 0 {
			s.rows = append(s.rows, startRow{})
		}
		if len(rows) > 0 {
			s.rows = append(append(s.rows, startRow{name: heading}), rows...)
		}
	}
	section("Notes that were never saved", s.recoveryRows())
	section("Recent sessions", s.sessionRows())
	heading := "Files in " + paths.ShortenHome(s.m.pathOf(s.folder))
	if s.filter != "" {
		heading += ", named with “" + s.filter + "”"
	}
	section(heading, s.fileRows())
	s.picker.Cursor = max(0, slices.IndexFunc(s.rows, func(r startRow) bool {
		return r.kind == was.kind && r.name == was.name && r.path == was.path && r.kind != headingRow
	}))
	s.leaveHeading(1)
}

func (s *startScreen) actionRows() (rows []startRow) {
	m := s.m
	if m.options.Demo != nil {
		rows = append(rows, startRow{kind: actionRow, name: "Demo", about: "every pane, on computations that run now", do: m.openDemo})
	}
	if analysis, ok := m.hub.formAnalysis(); ok {
		open := func() tea.Cmd { return m.openForm(analysis, finding.Request{}, nil) }
		rows = append(rows, startRow{kind: actionRow, name: analysis.Title + theme.Ellipsis, about: "choose a model, its data and two backends", do: open})
	}
	return rows
}

// room is how many sessions of each kind are listed, so that the files stay in sight.
func (s *startScreen) room() int { return max(3, s.m.height/6) }

func (s *startScreen) matches(name string) bool {
	return strings.Contains(strings.ToLower(name), s.filter)
}

func (s *startScreen) recoveryRows() (rows []startRow) {
	for _, r := range s.m.recoverable {
		if len(rows) < s.room() && r.Path != s.m.hub.store.RecoveryPath() && s.matches(r.Command) {
			rows = append(rows, startRow{
				kind: recoveryRow, name: theme.MarkGlyph + " " + finding.Plural(int64(r.Marks), "mark"), about: strings.TrimPrefix(r.Command, "ulpscope "),
				time: r.Modified, path: r.Path, do: func() tea.Cmd { return s.m.openSession(r.Path) },
			})
		}
	}
	return rows
}

func (s *startScreen) sessionRows() (rows []startRow) {
	for _, use := range s.recent {
		if len(rows) < s.room() && s.matches(use.Path) {
			rows = append(rows, startRow{
				kind: sessionRow, name: filepath.Base(use.Path), about: paths.ShortenHome(filepath.Dir(use.Path)),
				time: use.Time, path: use.Path, do: func() tea.Cmd { return s.m.openSession(use.Path) },
			})
		}
	}
	return rows
}

func (s *startScreen) fileRows() []startRow {
	rows := []startRow{{kind: parentRow, name: ".." + string(filepath.Separator)}}
	if s.problem != nil {
		rows[0].about = s.problem.Error()
	}
	for _, entry := range s.entries {
		if !s.hidden && strings.HasPrefix(entry.Name, ".") || !s.matches(entry.Name) {
			continue
		}
		row := startRow{kind: entryRow, name: entry.Name, path: s.m.nameOf(filepath.Join(s.folder, entry.Name)), entry: entry, time: entry.Modified}
		if row.path == "-" { // that would be standard input
			row.path = "./-"
		}
		if entry.Folder {
			row.name += string(filepath.Separator)
		}
		rows = append(rows, row)
	}
	return rows
}

// prompt takes the place of a verdict: what the program is for, or what has been picked.
func (s *startScreen) prompt() string {
	names := make([]string, len(s.picked))
	for i, path := range s.picked {
		names[i] = finding.Visible(filepath.Base(path))
	}
	switch len(names) {
	case 0:
		return "Two runs gave different numbers. Does it matter, where does it start, and why?"
	case 1:
		return "Compare " + s.m.theme.Accent.Render(names[0]) + " with what? ⏎ on a file, or Space and ⏎ on a folder."
	}
	return "⏎ opens " + s.m.theme.Accent.Render(strings.Join(names, ", "))
}

func (s *startScreen) view() []string {
	lines := s.picker.View(s.m.theme, len(s.rows), s.m.bodyHeight(), func(i int) string { return s.draw(s.rows[i]) })
	for i, line := range lines { // headings hang in the cursor's margin
		if s.rows[s.picker.Top()+i].kind == headingRow {
			lines[i] = strings.TrimPrefix(line, "  ")
		}
	}
	return lines
}

func (s *startScreen) draw(row startRow) string {
	const widest, nameColumn, timeColumn, roomForColumns = 110, 30, 14, 50
	t, width := s.m.theme, min(s.m.width, widest)-4
	name, about := finding.Visible(row.name), finding.Visible(row.about)
	switch at := slices.Index(s.picked, row.path); {
	case row.kind == headingRow:
		return t.Strong.Render(widget.Cut(name, width+2))
	case row.kind == recoveryRow:
		name = t.Mark.Render(name)
	case row.kind == entryRow && at >= 0 && len(s.picked) <= 2:
		name = t.Accent.Render("[" + finding.SideName(at) + "] " + name)
	case row.kind == entryRow && at >= 0:
		name = t.Accent.Render("[" + strconv.Itoa(at+1) + "] " + name)
	}
	if width < roomForColumns {
		return widget.Cut(name, width)
	}
	if row.time.IsZero() {
		return widget.Cut(widget.Pad(name, nameColumn-8)+t.Muted.Render(about), width)
	}
	when := row.time.Format("_2 Jan 15:04")
	if row.time.Year() != time.Now().Year() {
		when = row.time.Format("_2 Jan  2006")
	}
	when, width = "  "+t.Muted.Render(when), width-timeColumn
	if row.kind != entryRow {
		return widget.Pad(widget.Pad(name, max(nameColumn-9, min(widget.Width(name), width/2)))+" "+t.Muted.Render(about), width) + when
	}
	size := ""
	if !row.entry.Folder {
		size = " " + byteSize(row.entry.Size)
	}
	return widget.Pad(name, width-widget.Width(size)) + t.Muted.Render(size) + when
}
