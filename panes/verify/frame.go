package verify

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/search"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

var previousView = panes.Bind("V", "previous view", "V")

// frame is what the workbench has told one of this package's panes.
type frame struct {
	keys          panes.Keys
	theme         theme.Theme
	pens          styled.Pens
	width, height int
	running       bool
	// finding is nil during a run.
	finding *finding.Finding
	marks   []sessions.Mark
	search  search.State
}

func newFrame(setup panes.Setup) frame {
	return frame{keys: panes.CommonKeys(), theme: setup.Theme, pens: styled.PensOf(setup.Theme)}
}

// update reports whether msg changed anything.
func (f *frame) update(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		f.width, f.height = msg.Width, msg.Height
	case panes.ThemeMsg:
		f.theme, f.pens = msg.Theme, styled.PensOf(msg.Theme)
	case panes.StartMsg:
		f.running, f.finding = true, nil
	case panes.StopMsg:
		f.running = false
	case panes.FindingMsg:
		f.running, f.finding = false, msg.Finding
	case panes.MarksMsg:
		f.marks = msg.Marks
	default:
		return false
	}
	return true
}

// Prompt implements [panes.Prompter].
func (f *frame) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	return search.Prompt("text"), key.Matches(pressed, f.keys.Search)
}

func (f *frame) screen(lines []styled.Line) string { return styled.Screen(lines, f.width, f.height) }

func (f *frame) message(text string) []styled.Line {
	return page.Message(&f.pens, text, f.width, f.height)
}

func (f *frame) whyNothing() string {
	if f.running {
		return "The results open at the end of the run."
	}
	return "The run did not finish, so there are no results to open."
}

func (f *frame) isMarked(key string) bool {
	return slices.ContainsFunc(f.marks, func(m sessions.Mark) bool { return m.Place.Key == key })
}

func (f *frame) notesOn(key string, width int) []styled.Line {
	var lines []styled.Line
	for i := range f.marks {
		if f.marks[i].Place.Key == key {
			lines = append(lines, page.Mark(&f.pens, &f.marks[i], width)...)
		}
	}
	return lines
}

func isInput(msg tea.Msg) bool {
	switch msg.(type) {
	case tea.KeyPressMsg, tea.MouseClickMsg, tea.MouseWheelMsg, search.Msg:
		return true
	}
	return false
}

func notify(text string) tea.Cmd {
	if text == "" {
		return nil
	}
	return panes.Notify(text)
}
