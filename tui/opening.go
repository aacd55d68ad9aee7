package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// opening is the owner's first screen. It gives way to the workbench at once,
// or when the session has been read: one with large inputs embedded takes a while.
type opening struct {
	ctx     context.Context
	options Options
	width   int
	// early holds what the terminal and the user said in the meantime.
	early []tea.Msg

	workbench *model
	err       error
}

type openedMsg struct {
	store *sessions.Store
	err   error
}

// Init implements [tea.Model].
func (o *opening) Init() tea.Cmd {
	return func() tea.Msg {
		if o.options.Store != nil {
			return openedMsg{store: o.options.Store}
		}
		if !o.options.resumes() {
			return openedMsg{store: sessions.New()}
		}
		store, err := sessions.Open(o.ctx, o.options.Session)
		return openedMsg{store: store, err: err}
	}
}

// Update implements [tea.Model].
func (o *opening) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case openedMsg:
		return o.opened(msg)
	case tea.WindowSizeMsg:
		o.width = msg.Width
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" && o.options.resumes() {
			return o, tea.Quit
		}
	}
	o.early = append(o.early, msg)
	return o, nil
}

func (o *opening) opened(msg openedMsg) (tea.Model, tea.Cmd) {
	if o.err = msg.err; o.err != nil {
		return o, tea.Quit
	}
	o.workbench = newOwner(o.ctx, msg.store, o.options)
	cmds := []tea.Cmd{o.workbench.Init()}
	for _, early := range o.early {
		_, cmd := o.workbench.Update(early)
		cmds = append(cmds, cmd)
	}
	return o.workbench, tea.Batch(cmds...)
}

// View implements [tea.Model].
func (o *opening) View() tea.View {
	view := tea.View{AltScreen: true}
	if o.options.resumes() {
		view.SetContent(widget.Cut(" Opening "+finding.Visible(o.options.Session)+"…  ^c quits", o.width))
	}
	return view
}
