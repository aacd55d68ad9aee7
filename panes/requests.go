package panes

import (
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// NoticeMsg is the message of [Notify] and [Complain].
type NoticeMsg struct {
	Text    string
	Problem bool
}

// Notify shows text in the footer until the next key. It may hold users' text.
func Notify(text string) tea.Cmd { return send(NoticeMsg{Text: text}) }

// Complain shows err in the footer until the next key.
func Complain(err error) tea.Cmd { return send(NoticeMsg{Text: err.Error(), Problem: true}) }

// RerunMsg is the message of [Rerun].
type RerunMsg struct{ Request finding.Request }

// Rerun asks for a changed request to be run on the inputs that the pane is
// showing, in the same tab. The workbench keeps the inputs and folder of the
// tab's request, whatever this one names. If it refuses, it tells the user why
// and the pane hears nothing.
func Rerun(request finding.Request) tea.Cmd { return send(RerunMsg{Request: request}) }

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }
