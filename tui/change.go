package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// change lets a pane change the owner's files, once they have agreed.
func (m *model) change(t *tab, wish panes.ChangeMsg) tea.Cmd {
	if m.hub.role != owner {
		return m.refuse("change files")
	}
	return m.ask(widget.Confirm(finding.Visible(wish.Question), wish.Verb, func() tea.Cmd {
		var done tea.Msg
		return m.writeAside(func(ctx context.Context) (err error) {
			done, err = wish.Do(ctx)
			return err
		}, func(err error) tea.Cmd {
			if err != nil || done == nil {
				return m.complainOf(err)
			}
			return t.send(done)
		})
	}))
}
