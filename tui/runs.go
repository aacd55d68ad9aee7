package tui

import (
	"bytes"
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
	// task is as it was settled, and watch is set with it if the tab is watched. Settled
	// says that both are final, as they also are if the task can't be run.
	task    task
	watch   *input.Watch
	settled bool
	source  any
	// sources counts those handed over, since a source need not be comparable.
	sources  int
	progress engine.Progress
	finding  *finding.Finding
}

func (m *model) addTab() *tab {
	t := &tab{entry: sessions.Entry{ID: sessions.NewID()}}
	m.tabs = append(m.tabs, t)
	return t
}

// addRun opens a tab for a new task. With nil inputs, it gets a set of its own.
func (m *model) addRun(next task) tea.Cmd {
	if next.inputs == nil {
		next.inputs = m.hub.keep(input.NewSet(input.Options{Dir: next.request.Dir, Stdin: m.options.Stdin, Keep: true}))
	}
	if bare := next.request; bare.Kind == "" {
		next.named, next.plan = bare.Inputs, func(context.Context) (finding.Request, error) { return bare, nil }
	}
	t := m.addTab()
	t.watch.on = m.options.Watch
	return m.start(t, next, false)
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
	t.watch.pause()
	if t.watch.cause = ""; afresh {
		t.unfit = nil
	}
	hub, w := m.hub, m.newWatch(t)
	t.run = job.Start(hub.ctx, t.run, func(ctx context.Context, j *job.Job[runState]) error {
		settled, err := hub.settle(ctx, next, afresh, w)
		j.Now(func(s *runState) { s.task, s.watch, s.settled = settled, w, true })
		if err != nil {
			return err
		}
		return hub.carryOut(ctx, settled, j)
	})
	return tea.Batch(unfollowed, t.send(panes.StartMsg{Request: next.request}), m.watchRun(t, job.Status[runState]{}))
}

// settle works out the request that is to be run. W, if not nil, is told of each file before it is read.
func (h *Hub) settle(ctx context.Context, t task, afresh bool, w *input.Watch) (_ task, err error) {
	h.addToWatch(w, t)
	// The watch starts from the files as they are now, so a changed setting must run on those too.
	if afresh = afresh || w != nil && t.planned.Kind != ""; afresh {
		t.inputs.Refresh()
	}
	if afresh || t.unplanned {
		if t, err = h.renewed(ctx, t); err != nil {
			return t, err
		}
	}
	request, err := panes.Settle(ctx, h.analyses, t.inputs, t.request)
	if err != nil {
		return t, err
	}
	if t.request = request; t.planned.Kind == "" {
		t.planned = request
	}
	h.addToWatch(w, t)
	return t, nil
}

func (h *Hub) carryOut(ctx context.Context, task task, j *job.Job[runState]) error {
	request := task.request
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
		t.progress = now.State.progress
		var cmds []tea.Cmd
		if now.State.settled && !seen.State.settled {
			cmds = append(cmds, m.settled(t, now.State))
		}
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

// settled takes in the request that a run is really carrying out.
func (m *model) settled(t *tab, state runState) tea.Cmd {
	before := t.request
	var restarted tea.Cmd
	if t.task = state.task; t.pane != nil && t.request.Kind != t.paneKind { // the request was handed to another analysis
		t.closePane()
		t.pane = nil
	} else if !slices.Equal(before.Inputs, t.request.Inputs) || !bytes.Equal(before.Options, t.request.Options) {
		restarted = t.send(panes.StartMsg{Request: t.request})
	}
	if state.watch == nil {
		return restarted
	}
	return tea.Batch(restarted, m.awaitChange(t, state.watch))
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
	if t.watch.cause != "" && t == m.tab() {
		cmds = append(cmds, m.mention(t.watch.cause))
	} else if t.afresh && t == m.tab() && !m.notice.Problem {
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
	if t.cameFrom != nil && t.result == nil && !t.recorded && !t.afresh {
		return m.dropUnfit(t, err)
	}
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
	t.watch.on = t.watch.waiter != nil // it can't go on if it hadn't begun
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
	if !m.mayRunOn(t) {
		return nil
	}
	request.Kind, request.Inputs, request.Dir = t.request.Kind, t.request.Inputs, t.request.Dir
	return m.start(t, task{request: request, inputs: t.inputs, origin: t.origin}, false)
}

// mayRunOn reports whether something may be run on the inputs that a tab is showing. If not, it says why.
func (m *model) mayRunOn(t *tab) bool {
	switch {
	case m.hub.role != owner:
		m.refuse("rerun")
	case t.inputs == nil && t.revival != nil && !t.revived.Done:
		m.say("The inputs are still being checked. Try again in a moment.")
	case t.inputs == nil:
		m.complain("That needs the inputs, but " + m.whyStored(t) + ". r reruns on them as they are now.")
	default:
		return true
	}
	return false
}
