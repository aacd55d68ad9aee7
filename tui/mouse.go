package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
)

func (m *model) toggleMouse() tea.Cmd {
	if m.mouseOff = !m.mouseOff; m.mouseOff {
		return m.say("The mouse is off, so that the terminal can select text. M turns it on.")
	}
	return m.say("The mouse is on.")
}

func (m *model) clicked(click tea.MouseClickMsg) tea.Cmd {
	if click.Button != tea.MouseLeft || !m.takesMouse() {
		return nil
	}
	if click.Y == 0 {
		m.switchTo(m.tabAt(click.X))
		return nil
	}
	top := 0
	if _, ruled := m.front().(panes.Ruler); ruled && m.overlay == nil && m.height >= minHeightForRule {
		top = -1
	}
	if click.Y -= m.headerHeight(m.tab()); click.Y < top || click.Y >= m.bodyHeight() {
		return nil
	}
	return m.toPane(click)
}

func (m *model) wheeled(wheel tea.MouseWheelMsg) tea.Cmd {
	if !m.takesMouse() {
		return nil
	}
	wheel.Y = max(0, min(wheel.Y-m.headerHeight(m.tab()), m.bodyHeight()-1))
	return m.toPane(wheel)
}

// takesMouse is false while typing is under way, which is about the place where it began.
func (m *model) takesMouse() bool {
	return !m.mouseOff && len(m.dialogs) == 0 && len(m.held) == 0
}
