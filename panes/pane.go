// Package panes is the contract between the workbench and the panes that show
// one kind of finding each. A pane draws the area between the verdict and the
// footer. It learns everything through messages, and reaches the world only
// through the commands of this package, which the workbench may refuse.
package panes

import (
	"context"
	"encoding/json"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Pane shows one finding. Its methods are called from one goroutine and must
// not wait: whatever reads a file belongs in a command.
type Pane interface {
	// Update takes this package's messages, the keys that the workbench doesn't
	// use, wheel and click events relative to the pane's top left corner, and the
	// results of the pane's own commands, which reach this pane alone, also while
	// its tab is hidden. Commands may be joined with tea.Batch but not tea.Sequence.
	Update(msg tea.Msg) tea.Cmd
	// View draws the pane. The workbench cuts or pads it to the last [SizeMsg].
	View() string
	// Help lists the keys that work at present.
	Help() Help
	// Selection describes what is under the cursor. The zero value is nothing.
	Selection() Selection
	// State is what a [RestoreMsg] needs to bring back the view and the cursor. It may be nil.
	State() json.RawMessage
}

// Prompter is a pane with keys that ask for text. The workbench offers it each
// key before Update. That is a call and not a command, so that text typed
// straight after the key can't overtake the prompt and be taken for keys.
type Prompter interface {
	Prompt(pressed tea.KeyPressMsg) (Prompt, bool)
}

// Prompt asks for one line of text, in the footer. Escape dismisses it.
type Prompt struct {
	// Label comes before the text: "Tolerance".
	Label   string
	Initial string
	// Hint is shown above the text: "rel 1e-9, abs 1e-12, ulps 4".
	Hint string
	// Submit turns the answer into a message for the pane's Update, or into nil.
	// An error is shown and the prompt stays open. It is called on the pane's
	// goroutine and must not wait.
	Submit func(text string) (tea.Msg, error)
}

// Ruler is a pane that draws the rule above its area, say with the names of its
// views in it. A click on that line reaches it with a Y of -1.
type Ruler interface {
	Rule(width int) string
}

// Seeker is a pane whose cursor may still be on its way after a key. While it
// is busy, the workbench holds back the keys that use the [Selection], and those after them.
type Seeker interface {
	Busy() bool
}

// Help lists a pane's own keys; the workbench adds its own. Disabled bindings are left out.
type Help struct {
	// Hints are for the footer, the most useful first. Those that don't fit are dropped.
	Hints []key.Binding
	// Groups are for the help screen.
	Groups []KeyGroup
}

// KeyGroup is one titled block of the help screen. It can explain symbols as
// well as keys: see [Legend].
type KeyGroup struct {
	Title    string
	Bindings []key.Binding
}

// Selection is what is under a pane's cursor.
type Selection struct {
	// Place is where a mark goes, and what a [GoToMsg] brings back. With no Line
	// and no Key, the mark is on the finding as a whole.
	Place finding.Place
	// Evidence quotes the place for a mark.
	Evidence finding.Excerpt
	// Text is what the copy key copies. If it is empty, the headline is copied.
	Text string
}

// Setup is what a pane starts with.
type Setup struct {
	// Context ends when the pane is no longer needed. Its commands read under it.
	Context context.Context
	Request finding.Request
	Theme   theme.Theme
	// CanRerun is false for guests, whose [Rerun], [Follow] and [ChangeMsg] are
	// refused. A pane then hides the keys that would ask for one.
	CanRerun bool
	// CanReadCode is false for guests, whose [ReadCode] and [Edit] are refused.
	CanReadCode bool
}
