package panes

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Follower reads a request's inputs, and nothing else, until ctx ends. It calls
// update with the finding and the row source so far, at once and whenever they grow.
// A nil finding says that an input was replaced, so the next is no longer of the same run.
type Follower func(ctx context.Context, request finding.Request, update func(found *finding.Finding, source any)) error

// FollowMsg is the message of [Follow].
type FollowMsg struct{ Follower Follower }

// Follow asks for the tab to keep up with its growing inputs, or with nil, to
// stop. Each update takes the place of the tab's result, and reaches the pane as
// a [SourceMsg] and a [FindingMsg]. Guests are refused.
func Follow(follower Follower) tea.Cmd { return send(FollowMsg{Follower: follower}) }

// FollowingMsg says that following has begun, or has ended for any reason.
type FollowingMsg struct{ On bool }
