package panes

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// ChangeMsg asks for the user's files to be changed. The workbench refuses
// guests, and puts the question to anyone else. Only a key should lead to it.
type ChangeMsg struct {
	// Question says what would be written or removed. It may hold users' text.
	Question string
	// Verb labels the key that agrees: "overwrite".
	Verb string
	// Do makes the change, in the background. The workbench shows its error, or
	// gives its message to the pane. It doesn't quit before Do has returned.
	Do func(context.Context) (tea.Msg, error)
}
