package panes

import (
	"encoding/json"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// A pane's first message is a [SizeMsg]. After it:
//
//	a run:             StartMsg, SourceMsg, ProgressMsg…, then FindingMsg or StopMsg
//	a stored finding:  MarksMsg, FindingMsg, perhaps RestoreMsg, and later a
//	                   complete SourceMsg if its inputs prove unchanged
//
// A pane outlives its runs, and should keep its cursor from one to the next.

// SizeMsg gives the pane's area in cells. Either may be as small as 1.
type SizeMsg struct{ Width, Height int }

// ThemeMsg replaces the theme, once the terminal has said what it can do.
type ThemeMsg struct{ Theme theme.Theme }

// StartMsg says that a run has begun, so that any earlier finding is out of date.
type StartMsg struct{ Request finding.Request }

// SourceMsg hands over the live row source of [engine.Env.Browse], in place of
// any earlier one. A nil Source means that there is none any more, so that only
// the finding's stored evidence can be shown.
type SourceMsg struct{ Source any }

// ProgressMsg says that the source has grown. It comes at most ten times a second.
type ProgressMsg struct{ engine.Progress }

// FindingMsg ends a run, or gives a stored finding. The finding is shared, so
// it must not be changed. Its verdict is trouble only if it has cases: the workbench shows other trouble itself.
type FindingMsg struct{ Finding *finding.Finding }

// StopMsg says that the run was cancelled or met trouble. The source has
// stopped growing. If there was an earlier result, its SourceMsg and FindingMsg follow.
type StopMsg struct{}

// MarksMsg gives all the marks in the pane's finding, whenever they change.
type MarksMsg struct{ Marks []sessions.Mark }

// GoToMsg asks for the cursor to be put on a place that a [Selection] gave.
type GoToMsg struct{ Place finding.Place }

// RestoreMsg brings back what [Pane.State] returned. It comes from a file, so
// it may hold anything.
type RestoreMsg struct{ State json.RawMessage }
