package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// keys are the workbench's own bindings. Those that a role lacks are disabled.
type keys struct {
	mark, annotate, marks, copy           key.Binding
	save, export, open, rerun, cancel     key.Binding
	start, form, anotherWay, watch        key.Binding
	nextTab, previousTab, tabNumber, tabs key.Binding
	details, mouse, redraw, suspend       key.Binding
	help, quit, back                      key.Binding
}

func newKeys(role role) keys {
	k := keys{
		mark:        panes.Bind("m", "mark", "m"),
		annotate:    panes.Bind("a", "note", "a"),
		marks:       panes.Bind("'", "list marks", "'"),
		copy:        panes.Bind("y", "copy", "y"),
		save:        panes.Bind("s", "save", "s"),
		export:      panes.Bind("x", "export", "x"),
		open:        panes.Bind("o", "open files", "o"),
		rerun:       panes.Bind("r", "rerun", "r"),
		start:       panes.Bind("^o", "pick files", "ctrl+o"),
		form:        panes.Bind("B", "verify backends", "B"),
		anotherWay:  panes.Bind("C", "start another analysis", "C"),
		watch:       panes.Bind("^r", "watch files", "ctrl+r"),
		cancel:      panes.Bind("^c", "cancel the run", "ctrl+c"),
		nextTab:     panes.Bind("]", "next tab", "]", "tab"),
		previousTab: panes.Bind("[", "previous tab", "[", "shift+tab"),
		tabNumber:   panes.Bind("1…9", "that tab", "1", "2", "3", "4", "5", "6", "7", "8", "9"),
		tabs:        panes.Bind("T", "list tabs", "T"),
		details:     panes.Bind("i", "details", "i"),
		mouse:       panes.Bind("M", "mouse off or on", "M"),
		redraw:      panes.Bind("^l", "redraw", "ctrl+l"),
		suspend:     panes.Bind("^z", "suspend", "ctrl+z"),
		help:        panes.Bind("?", "help", "?"),
		quit:        panes.Bind("q", "quit", "q"),
		back:        panes.CommonKeys().Back,
	}
	for _, binding := range []*key.Binding{&k.save, &k.export, &k.open, &k.rerun, &k.start, &k.form, &k.anotherWay, &k.watch, &k.cancel, &k.suspend} {
		binding.SetEnabled(role == owner)
	}
	k.mark.SetEnabled(role != reader)
	k.annotate.SetEnabled(role != reader)
	return k
}

// action is a key and what it does.
type action struct {
	binding key.Binding
	do      func() tea.Cmd
}

func (m *model) actions(pressed tea.KeyPressMsg) []action {
	k := m.keys
	turn := func(by int) func() tea.Cmd {
		return func() tea.Cmd { m.switchTo((m.active + by + len(m.tabs)) % max(len(m.tabs), 1)); return nil }
	}
	return []action{
		{k.mark, m.toggleMark},
		{k.annotate, m.annotate},
		{k.copy, m.copy},
		{k.save, func() tea.Cmd { return m.askToSave(nil) }},
		{k.export, m.askToExport},
		{k.open, m.askToOpen},
		{k.rerun, m.rerun},
		{k.start, m.toggleStart},
		{k.form, m.toggleForm},
		{k.anotherWay, m.compareAnotherWay},
		{k.watch, m.toggleWatch},
		{k.nextTab, turn(1)},
		{k.previousTab, turn(-1)},
		{k.tabNumber, func() tea.Cmd { m.switchTo(int(pressed.String()[0] - '1')); return nil }},
		{k.marks, func() tea.Cmd { return m.toggle(newMarkList(m)) }},
		{k.tabs, func() tea.Cmd { return m.toggle(newTabList(m)) }},
		{k.details, func() tea.Cmd { return m.toggle(newPage(m, "Details", m.details)) }},
		{k.help, func() tea.Cmd { return m.toggle(newPage(m, "Help", m.help)) }},
		{k.mouse, m.toggleMouse},
		{k.redraw, func() tea.Cmd { return tea.ClearScreen }},
		{k.suspend, func() tea.Cmd { return tea.Suspend }},
		{k.quit, m.quit},
	}
}

// typed takes a key or pasted text.
func (m *model) typed(msg tea.Msg) tea.Cmd {
	pressed, isKey := msg.(tea.KeyPressMsg)
	if m.hold(msg) {
		return nil
	}
	m.notice = panes.NoticeMsg{}
	switch {
	case len(m.dialogs) > 0:
		return m.toDialog(msg)
	case !isKey:
		return nil
	case pressed.String() == "ctrl+c":
		return m.interrupt()
	}
	m.leaving = leaving{} // any other key means that they are staying
	if m.overlay != nil {
		if cmd, taken := m.toOverlay(pressed); taken {
			return cmd
		}
	}
	for _, a := range m.actions(pressed) {
		if !slices.Contains(a.binding.Keys(), pressed.String()) {
			continue
		}
		if !a.binding.Enabled() {
			return m.refuse(a.binding.Help().Desc)
		}
		return a.do()
	}
	return m.toPane(pressed)
}

func (m *model) refuse(what string) tea.Cmd {
	if m.hub.role == reader {
		return m.say("This session is shared read-only: guests can browse and copy.")
	}
	return m.say("Guests can't " + what + "; they can browse, mark and make notes.")
}

// interrupt stops the nearest thing: a run, then the workbench.
func (m *model) interrupt() tea.Cmd {
	switch t := m.tab(); {
	case m.leaving.waiting:
		m.hub.stopWrites()
		return tea.Quit
	case t != nil && t.running:
		return m.cancel(t)
	default:
		return m.quit()
	}
}

func (m *model) toDialog(msg tea.Msg) tea.Cmd {
	if len(m.dialogs) == 0 {
		return nil
	}
	cmd, closed := m.dialogs[0].Update(msg)
	if closed {
		m.dialogs = m.dialogs[1:]
	}
	return cmd
}

// toPane gives a key or a mouse event to whatever fills the pane's area.
func (m *model) toPane(msg tea.Msg) tea.Cmd {
	t := m.tab()
	switch {
	case m.overlay != nil:
		return m.overlay.update(msg)
	case t == nil:
		return nil
	case t.front() == nil:
		t.page.Update(msg, len(m.details()), t.size.Height)
		return nil
	}
	pressed, isKey := msg.(tea.KeyPressMsg)
	if prompter, ok := t.pane.(panes.Prompter); ok && isKey {
		if prompt, ok := prompter.Prompt(pressed); ok {
			return m.askForPane(t, prompt)
		}
	}
	return t.send(msg)
}

func (m *model) askForPane(t *tab, prompt panes.Prompt) tea.Cmd {
	dialog := &widget.Prompt{Label: prompt.Label, Hint: prompt.Hint, Submit: func(text string) (tea.Cmd, error) {
		msg, err := prompt.Submit(text)
		if err != nil || msg == nil {
			return nil, err
		}
		return t.send(msg), nil
	}}
	return m.ask(dialog.Open(prompt.Initial))
}

func (m *model) seeking() bool {
	seeker, ok := m.front().(panes.Seeker)
	return ok && seeker.Busy()
}

// hold keeps back a key that needs the pane's cursor while that is on its way,
// and all typing after it. Escape and ctrl+c get through, and drop what was held.
func (m *model) hold(msg tea.Msg) bool {
	pressed, isKey := msg.(tea.KeyPressMsg)
	if isKey && (pressed.String() == "esc" || pressed.String() == "ctrl+c") {
		m.held = nil
		return false
	}
	needsCursor := isKey && len(m.dialogs) == 0 && m.overlay == nil &&
		key.Matches(pressed, m.keys.mark, m.keys.annotate, m.keys.copy)
	if len(m.held) == 0 && (!needsCursor || !m.seeking()) {
		return false
	}
	m.held = append(m.held, msg)
	return true
}

func (m *model) replayHeld() tea.Cmd {
	if len(m.held) == 0 || m.seeking() {
		return nil
	}
	held := m.held
	m.held = nil
	var cmds []tea.Cmd
	for _, msg := range held {
		cmds = append(cmds, m.typed(msg), m.arrange())
	}
	return tea.Batch(cmds...)
}
