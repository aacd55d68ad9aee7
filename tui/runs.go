package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/job"
)

// runState is what a run has to tell so far.
type runState struct {
	request finding.Request
	source  any
	// sources counts those handed over, since a source need not be comparable.
	sources  int
	progress engine.Progress
	finding  *finding.Finding
}

// addRun opens a tab for a new request. With nil inputs, it gets a set of its own.
func (m *model) addRun(request finding.Request, inputs *input.Set) tea.Cmd {
	if inputs == nil {
		inputs = m.hub.keep(input.NewSet(input.Options{Dir: request.Dir, Stdin: m.options.Stdin, Keep: true}))
	}
	t := &tab{entry: sessions.Entry{ID: sessions.NewID()}}
	m.tabs = append(m.tabs, t)
	return m.start(t, task{request: request, inputs: inputs}, false)
}

// start runs a task in a tab, in place of any run that it has. With afresh, it
// reads the inputs as they are now and not as they were.
func (m *model) start(t *tab, next task, afresh bool) tea.Cmd {
	if t.running {
		t.run.Cancel()
	}
	unfollowed := m.unfollow(t)
	t.task, t.stopped, t.progress = next, nil, engine.Progress{}
	t.own, t.running, t.afresh = true, true, afresh
	hub := m.hub
	t.run = job.Start(hub.ctx, t.run, func(ctx context.Context, j *job.Job[runState]) error {
		if afresh {
			next.inputs.Refresh()
		}
		return hub.carryOut(ctx, next, j)
	})
	return tea.Batch(unfollowed, t.send(panes.StartMsg{Request: next.request}), m.watchRun(t, job.Status[runState]{}))
}

func (h *Hub) carryOut(ctx context.Context, task task, j *job.Job[runState]) (err error) {
	request, err := panes.Settle(ctx, h.analyses, task.inputs, task.request)
	if err != nil {
		return err
	}
	j.Now(func(s *runState) { s.request = request })
	run := h.analysis(request.Kind).Run
	if run == nil {
		return fmt.Errorf("this ulpscope has no %q analysis; upgrade it", request.Kind)
	}
	found, err := run(ctx, request, engine.Env{
		Inputs:   task.inputs,
		Browse:   func(source any) { j.Now(func(s *runState) { s.source, s.sources = source, s.sources+1 }) },
		Progress: func(p engine.Progress) { j.Soon(func(s *runState) { s.progress = p }) },
	})
	if err != nil {
		return err
	}
	if found.OnlyTrouble() {
		return errors.New(found.Headline)
	}
	j.Soon(func(s *runState) { s.finding = found })
	return nil
}

// watchRun waits for news of the tab's run. News of a run that has since been
// cancelled or replaced is dropped.
func (m *model) watchRun(t *tab, seen job.Status[runState]) tea.Cmd {
	run := t.run
	return watch(m.ctx, run, seen.Version, func(now job.Status[runState]) tea.Cmd {
		if t.run != run || !t.running {
			return nil
		}
		if kind := now.State.request.Kind; kind != "" {
			if t.pane != nil && kind != t.paneKind { // the request was handed to another analysis
				t.closePane()
				t.pane = nil
			}
			t.request = now.State.request
		}
		t.progress = now.State.progress
		var cmds []tea.Cmd
		if now.State.sources != seen.State.sources {
			cmds = append(cmds, t.send(panes.SourceMsg{Source: now.State.source}))
		}
		switch {
		case !now.Done:
			cmds = append(cmds, t.send(panes.ProgressMsg{Progress: t.progress}), m.watchRun(t, now))
		case now.Err != nil:
			cmds = append(cmds, m.troubled(t, now.Err))
		default:
			cmds = append(cmds, m.finished(t, now.State))
		}
		return tea.Batch(cmds...)
	})
}

// watch calls then with the job's next status after the version seen.
func watch[S any](ctx context.Context, j *job.Job[S], seen int, then func(job.Status[S]) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		status, ok := j.Watch(ctx, seen)
		if !ok {
			return nil
		}
		return stepMsg(func() tea.Cmd { return then(status) })
	}
}

func (m *model) finished(t *tab, state runState) tea.Cmd {
	found := withOrigins(state.finding, t.entry.Finding)
	t.running, t.followed, t.result = false, false, &result{task: t.task, finding: found, source: state.source}
	cmds := []tea.Cmd{t.send(panes.FindingMsg{Finding: found}), m.record(t, found), m.completeMarks(t, found)}
	if t.afresh && t == m.tab() {
		m.say(m.describeRerun(found))
	}
	if m.embed {
		cmds = append(cmds, m.embedInputs([]*tab{t}, m.complainOf))
	}
	return tea.Batch(cmds...)
}

// withOrigins says where the inputs that were read from a session's embedded
// copies first came from, so that a later rerun can still find them there.
func withOrigins(found, stored *finding.Finding) *finding.Finding {
	if stored == nil {
		return found
	}
	traced := *found
	traced.Inputs = slices.Clone(found.Inputs)
	for i, in := range traced.Inputs {
		at := slices.IndexFunc(stored.Inputs, func(old finding.Input) bool { return old.Name == in.Name })
		if at >= 0 && in.Origin == finding.Provided {
			traced.Inputs[i] = stored.Inputs[at]
		}
	}
	return &traced
}

// troubled ends a run that failed. An earlier result stays in the pane and the
// session, but no longer gives the tab its verdict.
func (m *model) troubled(t *tab, err error) tea.Cmd {
	t.running, t.stopped = false, finding.Troubled(t.request, err)
	cmds := []tea.Cmd{t.send(panes.StopMsg{}), t.showResult()}
	if t.result == nil {
		cmds = append(cmds, m.record(t, t.stopped))
	}
	return tea.Batch(cmds...)
}

// cancel stops a tab's run, and goes back to its earlier result if it has one.
func (m *model) cancel(t *tab) tea.Cmd {
	t.run.Cancel()
	t.running = false
	if t.result == nil {
		t.stopped = unfinished(t.request, "Cancelled"+afterProgress(t.progress)+", so there is no verdict.")
		return t.send(panes.StopMsg{})
	}
	t.task = t.result.task
	t.own = t.result.finding != t.entry.Finding
	m.say("Cancelled. This is the earlier result.")
	return tea.Batch(t.send(panes.StopMsg{}), t.showResult())
}

// runChanged runs a pane's changed request on the inputs that it is showing.
func (m *model) runChanged(t *tab, request finding.Request) tea.Cmd {
	switch {
	case m.hub.role != owner:
		return m.refuse("rerun")
	case t.inputs == nil && t.revival != nil && !t.revived.Done:
		return m.say("The inputs are still being checked. Try again in a moment.")
	case t.inputs == nil:
		return m.complain("That needs the inputs, but " + m.whyStored(t) + ". r reruns on them as they are now.")
	}
	request.Kind, request.Inputs, request.Dir = t.request.Kind, t.request.Inputs, t.request.Dir
	return m.start(t, task{request: request, inputs: t.inputs}, false)
}
