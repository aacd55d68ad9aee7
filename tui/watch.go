package tui

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/tui/internal/job"
)

// watching is a tab's wish to be rerun when its inputs change.
type watching struct {
	on bool
	// waiter waits for the next change. It is nil until a run has noted how the inputs are.
	waiter *job.Job[[]string]
	// changing says that a change has been seen, and has not yet settled.
	changing bool
	// cause says what led to the run that is under way, if a change did.
	cause string
}

func (w *watching) pause() {
	if w.waiter != nil {
		w.waiter.Cancel()
	}
	w.waiter, w.changing = nil, false
}

// toggleWatch starts with a rerun, since the inputs may have changed already.
func (m *model) toggleWatch() tea.Cmd {
	t := m.tab()
	switch {
	case t == nil:
		return nil
	case t.watch.on:
		t.watch.pause()
		t.watch.on = false
		return m.say("No longer watching the inputs.")
	}
	return m.rerunThen(func() { t.watch.on = true })
}

// newWatch is nil for a tab that isn't watched. It passes over what the workbench writes.
func (m *model) newWatch(t *tab) *input.Watch {
	if !t.watch.on {
		return nil
	}
	return input.NewWatch(append([]string{m.hub.store.Path(), m.options.Session}, m.options.Reports...)...)
}

// addToWatch notes how a task's files are, before they are read.
func (h *Hub) addToWatch(w *input.Watch, t task) {
	if w == nil {
		return
	}
	local := slices.DeleteFunc(slices.Concat(t.named, t.request.Inputs), t.inputs.Provides)
	w.Add(t.request.Dir, local...)
	if also := h.analysis(t.request.Kind).AlsoWatch; also != nil && !w.Empty() {
		w.Add(t.request.Dir, also(t.request)...)
	}
}

// awaitChange reruns the tab when w has seen one.
func (m *model) awaitChange(t *tab, w *input.Watch) tea.Cmd {
	if !t.watch.on {
		return nil
	}
	if w.Empty() {
		t.watch.on = false
		return m.complain("There is nothing to watch: no input is a file or a folder on this machine.")
	}
	t.watch.waiter = job.Start(m.hub.ctx, nil, func(ctx context.Context, j *job.Job[[]string]) error {
		changed, err := w.Wait(ctx, func() { j.Now(func(*[]string) {}) })
		j.Soon(func(paths *[]string) { *paths = changed })
		return err
	})
	return m.hearOfChange(t, w, 0)
}

func (m *model) hearOfChange(t *tab, w *input.Watch, seen int) tea.Cmd {
	waiter := t.watch.waiter
	return watch(m.ctx, waiter, seen, func(now job.Status[[]string]) tea.Cmd {
		if t.watch.waiter != waiter || now.Err != nil {
			return nil
		}
		if t.watch.changing = !now.Done; !now.Done {
			return m.hearOfChange(t, w, now.Version)
		}
		// A tab that follows its inputs keeps up with them itself.
		if len(now.State) == 0 || t.following != nil {
			return m.awaitChange(t, w)
		}
		cmd := m.start(t, t.task, true)
		t.watch.cause = filepath.Base(now.State[0])
		if others := len(now.State) - 1; others > 0 {
			t.watch.cause += " and " + finding.Plural(int64(others), "other file")
		}
		t.watch.cause = "Rerun at " + time.Now().Format(time.TimeOnly) + ", since " + t.watch.cause + " changed."
		return cmd
	})
}
