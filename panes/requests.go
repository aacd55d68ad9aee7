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

// Prompt asks for one line of text, in the footer. Escape dismisses it.
type Prompt struct {
	// Label comes before the text: "Tolerance".
	Label   string
	Initial string
	// Hint is shown beside the text where there is room: "rel 1e-9, abs 1e-12, ulps 4".
	Hint string
	// Submit turns the answer into a message for the pane's Update, or into nil.
	// An error is shown and the prompt stays open. It is called on the pane's
	// goroutine and must not wait.
	Submit func(text string) (tea.Msg, error)
}

// Ask opens a prompt. Its message is the Prompt itself.
func Ask(prompt Prompt) tea.Cmd { return send(prompt) }

// RerunMsg is the message of [Rerun].
type RerunMsg struct{ Request finding.Request }

// Rerun asks for a changed request to be run on the inputs that the pane is
// showing, in the same tab. The workbench keeps the inputs and folder of the
// tab's request, whatever this one names. If it refuses, it tells the user why
// and the pane hears nothing.
func Rerun(request finding.Request) tea.Cmd { return send(RerunMsg{Request: request}) }

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }
