package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/job"
)

// follow has a tab keep up with its growing inputs, or with no follower, stop.
func (m *model) follow(t *tab, follower panes.Follower) tea.Cmd {
	switch {
	case m.hub.role != owner:
		return m.refuse("follow files")
	case follower == nil:
		return m.unfollow(t)
	case t.following != nil || t.running:
		return nil
	}
	request := t.request
	t.following = job.Start(m.hub.ctx, nil, func(ctx context.Context, j *job.Job[result]) error {
		restarts := 0
		return follower(ctx, request, func(found *finding.Finding, source any) {
			if found == nil {
				restarts++
				return
			}
			latest := result{finding: found, source: source, restarts: restarts}
			j.Soon(func(r *result) { *r = latest })
		})
	})
	return tea.Batch(t.send(panes.FollowingMsg{On: true}), m.watchGrowth(t, 0, 0))
}

func (m *model) watchGrowth(t *tab, seen, restarts int) tea.Cmd {
	followed := t.following
	return watch(m.ctx, followed, seen, func(now job.Status[result]) tea.Cmd {
		if t.following != followed {
			return nil
		}
		var shown tea.Cmd
		if latest := now.State; latest.finding != nil && (t.result == nil || latest.finding != t.result.finding) {
			latest.task = t.task
			if before := t.current(); latest.restarts != restarts || !slices.EqualFunc(before.Inputs, latest.finding.Inputs, mayHaveGrown) {
				t.outgrown = nil
			} else if !t.grown {
				t.outgrown = before
			}
			t.result, t.stopped, t.own, t.grown, t.followed = &latest, nil, true, true, true
			shown = t.showResult()
		}
		if !now.Done {
			return tea.Batch(shown, m.watchGrowth(t, now.Version, now.State.restarts))
		}
		ended := tea.Batch(shown, m.unfollow(t))
		switch {
		case now.Err == nil:
		case now.State.finding == nil: // it never began, so the result stands
			m.complain("Can't follow: " + now.Err.Error())
		default:
			return tea.Batch(ended, m.troubled(t, now.Err))
		}
		return ended
	})
}

func mayHaveGrown(before, after finding.Input) bool {
	return before.Size < after.Size || before.Size == after.Size && before.Modified.Equal(after.Modified)
}

func (m *model) unfollow(t *tab) tea.Cmd {
	if t.following == nil {
		return nil
	}
	t.following.Cancel()
	t.following = nil
	return tea.Batch(m.recordGrowth(t), t.send(panes.FollowingMsg{}))
}

// recordGrowth brings the session up to date with the tabs that follow their
// inputs. It is done only when it matters, since the file keeps every version.
func (m *model) recordGrowth(tabs ...*tab) tea.Cmd {
	var cmds []tea.Cmd
	for _, t := range tabs {
		if !t.grown {
			continue
		}
		cmds = append(cmds, m.record(t, t.result.finding))
		for _, mark := range m.marksIn(t) {
			if t.outgrown != nil && mark.Basis != nil && mark.Basis.Fits(t.outgrown) { // its place is still there
				mark.Basis = t.basis()
				cmds = append(cmds, m.putMark(mark))
			}
		}
	}
	return tea.Batch(cmds...)
}
