package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// model is one screen's workbench. It routes messages; what they lead to is in
// the file named for each job.
type model struct {
	ctx    context.Context
	hub    *Hub
	author string
	keys   keys
	// options are the owner's; a guest's are zero.
	options Options
	// folder is the owner's current one.
	folder string

	width, height int
	terminal      terminal
	theme         theme.Theme
	clipper       widget.Clipper
	mouseOff      bool

	tabs   []*tab
	active int
	// overlay, if set, covers the pane.
	overlay overlay
	// home is the start screen, once it has been shown.
	home *startScreen
	// dialogs wait their turn at the foot of the screen.
	dialogs []widget.Dialog
	notice  panes.NoticeMsg
	// mentionTime is how long a notice stays that no key led to.
	mentionTime time.Duration
	// held is typing that waits for a pane's cursor to arrive.
	held []tea.Msg

	changed  <-chan struct{}
	marks    []sessions.Mark
	warnings []string
	// recoverable lists the notes that earlier workbenches left unsaved.
	recoverable []sessions.Recovery
	// cursor is the session's as it was opened; it restores the panes yet to be made.
	cursor sessions.Cursor
	// writes counts those that have not reported back, and markWrites the marks among them.
	writes, markWrites int
	// embed says that each result's inputs go into the session.
	embed bool

	leaving leaving
}

// stepMsg is the rest of something that had to wait, to be done back in Update.
type stepMsg func() tea.Cmd

func newModel(ctx context.Context, hub *Hub, author string) *model {
	m := &model{ctx: ctx, hub: hub, author: author, keys: newKeys(hub.role), mentionTime: 3 * time.Second}
	m.theme = m.terminal.theme()
	changed, unsubscribe := hub.store.Subscribe()
	m.changed = changed
	context.AfterFunc(ctx, unsubscribe)
	m.resume()
	return m
}

// Init implements [tea.Model].
func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.followSession(), m.begin())
}

// Update implements [tea.Model].
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return m, tea.Batch(m.route(msg), m.arrange(), m.replayHeld())
}

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case tea.ColorProfileMsg, tea.BackgroundColorMsg, tea.EnvMsg:
		return m.restyle(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		return m.typed(msg)
	case tea.MouseClickMsg:
		return m.clicked(msg)
	case tea.MouseWheelMsg:
		return m.wheeled(msg)
	case widget.CompletedMsg:
		return m.toDialog(msg)
	case paneMsg:
		return m.fromPane(msg)
	case stepMsg:
		return msg()
	}
	return nil
}

// fromPane grants or refuses what a pane asks for, and hands it back its other results.
func (m *model) fromPane(from paneMsg) tea.Cmd {
	t := from.tab
	if from.pane != t.pane {
		return nil
	}
	switch msg := from.msg.(type) {
	case nil:
	case tea.BatchMsg:
		cmds := make([]tea.Cmd, len(msg))
		for i, cmd := range msg {
			cmds[i] = t.addressed(cmd)
		}
		return tea.Batch(cmds...)
	case panes.NoticeMsg:
		if t == m.tab() {
			m.notice = msg
		}
	case panes.RerunMsg:
		return m.runChanged(t, msg.Request)
	case panes.ReadCodeMsg:
		return m.readCode(t, msg)
	case panes.EditMsg:
		return m.edit(t, msg)
	case panes.ChangeMsg:
		return m.change(t, msg)
	case panes.FollowMsg:
		return m.follow(t, msg.Follower)
	default:
		return t.send(msg)
	}
	return nil
}

// arrange gives the open tab a pane, and that pane its size. With no tab, the owner has the start screen.
func (m *model) arrange() tea.Cmd {
	t := m.tab()
	if t == nil && m.overlay == nil && m.hub.role == owner && m.width > 0 {
		return m.toggleStart()
	}
	if t == nil || m.width == 0 {
		return nil
	}
	t.verdictLines = m.verdictHeight(t)
	made := m.ensurePane(t)
	if size := m.paneSize(t); size != t.size {
		t.size = size
		return tea.Batch(made, t.send(size))
	}
	return made
}

func (m *model) resize(width, height int) {
	m.width, m.height = max(width, 1), max(height, 1)
	for _, t := range m.tabs {
		t.verdictLines = 0
	}
}

// say shows text in the footer until the next key.
func (m *model) say(text string) tea.Cmd {
	m.notice = panes.NoticeMsg{Text: text}
	return nil
}

// mention is say for what nobody asked about: it gives the key hints back by itself.
func (m *model) mention(text string) tea.Cmd {
	m.say(text)
	return tea.Tick(m.mentionTime, func(time.Time) tea.Msg {
		return stepMsg(func() tea.Cmd {
			if m.notice.Text == text {
				m.say("")
			}
			return nil
		})
	})
}

// complain shows a problem in the footer until the next key.
func (m *model) complain(text string) tea.Cmd {
	m.notice = panes.NoticeMsg{Text: text, Problem: true}
	return nil
}

// ask opens a dialog, or lines it up behind the one that is open.
func (m *model) ask(dialog widget.Dialog) tea.Cmd {
	m.dialogs = append(m.dialogs, dialog)
	return nil
}

// inBackground does work off the keyboard's loop, and then calls then on it.
func inBackground[T any](work func() T, then func(T) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		value := work()
		return stepMsg(func() tea.Cmd { return then(value) })
	}
}
