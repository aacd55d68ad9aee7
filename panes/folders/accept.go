package folders

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
)

// acceptedMsg says that a file has become the baseline.
type acceptedMsg struct{ name, done string }

// accept asks the workbench to ask the user whether to accept the cursor's file.
func (p *pane) accept() tea.Cmd {
	file := p.current()
	switch {
	case !p.setup.CanRerun:
		return panes.Notify("Guests can't accept a baseline.")
	case file == nil:
		return nil
	case p.accepted[file.Name]:
		return panes.Notify("This file has been accepted already.")
	case p.live == nil:
		return panes.Notify("This is stored evidence, which can't be accepted. r compares the folders as they are now.")
	}
	source, name := p.live, file.Name
	return func() tea.Msg {
		plan, err := source.Accept(name)
		if err != nil {
			return panes.Complain(err)()
		}
		return panes.ChangeMsg{Question: plan.Question, Verb: plan.Verb, Do: func(ctx context.Context) (tea.Msg, error) {
			return acceptedMsg{name, plan.Done}, plan.Apply(ctx)
		}}
	}
}

// afterAccepting goes on to the next file, and compares again so that the verdict is that of the new baseline.
func (p *pane) afterAccepting(msg acceptedMsg) tea.Cmd {
	p.accepted[msg.name], p.table = true, nil
	if file := p.current(); file != nil && file.Name == msg.name {
		p.leave()
		// After the last failure it goes back to the top, where those that were passed over are.
		if p.moved = p.cursor.Index+1 < len(p.shown) && fails(p.shown[p.cursor.Index+1]); p.moved {
			p.cursor.Index++
		} else {
			p.cursor.Index = 0
		}
	}
	return tea.Batch(panes.Rerun(p.setup.Request), panes.Notify(msg.done))
}
