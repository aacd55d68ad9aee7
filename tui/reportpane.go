package tui

import (
	"encoding/json"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/sessions/report"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// reportPane shows a finding's text report. It stands in for analyses that have
// no pane, among them those of a newer ulpscope's sessions.
type reportPane struct {
	theme   theme.Theme
	keys    panes.Keys
	size    panes.SizeMsg
	finding *finding.Finding
	lines   []string
	pager   widget.Pager
	// sought is the last search, in lower case, and match the line where it was found.
	sought string
	match  int
}

type soughtMsg string

func newReportPane(setup panes.Setup) panes.Pane {
	return &reportPane{theme: setup.Theme, keys: panes.CommonKeys(), match: -1}
}

func (p *reportPane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.SizeMsg:
		p.size = msg
		return p.render()
	case panes.ThemeMsg:
		p.theme = msg.Theme
		return p.render()
	case panes.StartMsg:
		p.finding, p.lines = nil, nil
	case panes.FindingMsg:
		p.finding = msg.Finding
		return p.render()
	case panes.RestoreMsg:
		_ = json.Unmarshal(msg.State, &p.pager) // another pane's state leaves it at the top
	case soughtMsg:
		p.sought, p.match = strings.ToLower(string(msg)), p.pager.Top-1
		return p.search(1)
	case tea.KeyPressMsg:
		if key.Matches(msg, p.keys.NextMatch) {
			return p.search(1)
		}
		if key.Matches(msg, p.keys.PreviousMatch) {
			return p.search(-1)
		}
	}
	p.pager.Update(msg, len(p.lines), p.size.Height)
	return nil
}

func (p *reportPane) render() tea.Cmd {
	if p.finding == nil {
		return nil
	}
	var text strings.Builder
	session := &sessions.Session{Entries: []sessions.Entry{{Finding: p.finding}}}
	width := max(p.size.Width-1, 2)
	if err := report.Write(&text, report.Text, session, report.Options{Width: width, Color: p.theme.Color, Full: true, Headless: true}); err != nil {
		return panes.Complain(err)
	}
	// The report never cuts a value, so what is too long for the screen is wrapped.
	p.lines, p.match = strings.Split(ansi.Hardwrap(strings.Trim(text.String(), "\n"), width, true), "\n"), -1
	return nil
}

func (p *reportPane) search(step int) tea.Cmd {
	if p.sought == "" {
		return nil
	}
	for i := p.match + step; i >= 0 && i < len(p.lines); i += step {
		if strings.Contains(strings.ToLower(ansi.Strip(p.lines[i])), p.sought) {
			p.match, p.pager.Top = i, max(0, i-p.size.Height/3)
			return nil
		}
	}
	return panes.Notify("No more matches.")
}

func (p *reportPane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	submit := func(text string) (tea.Msg, error) { return soughtMsg(text), nil }
	return panes.Prompt{Label: "Search", Submit: submit}, key.Matches(pressed, p.keys.Search)
}

func (p *reportPane) View() string {
	lines := slices.Clone(p.lines)
	for i, line := range lines {
		if i == p.match {
			line = p.theme.Match.Render(ansi.Strip(line))
		}
		lines[i] = " " + line
	}
	return strings.Join(p.pager.View(p.theme, lines, p.size.Width, p.size.Height), "\n")
}

func (p *reportPane) Help() panes.Help {
	return panes.Help{
		Hints: []key.Binding{panes.Legend("j k", "scroll"), p.keys.Search},
		Groups: []panes.KeyGroup{
			p.keys.Movement(),
			{Title: "Find", Bindings: []key.Binding{p.keys.Search, p.keys.NextMatch, p.keys.PreviousMatch}},
		},
	}
}

func (p *reportPane) Selection() panes.Selection { return panes.Selection{} }

func (p *reportPane) State() json.RawMessage {
	state, _ := json.Marshal(p.pager) // it is one integer
	return state
}
