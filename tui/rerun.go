package tui

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// rerunPlan is what a rerun would do, worked out before anything is read.
type rerunPlan struct {
	task
	// remote lists the inputs that would be fetched from other hosts.
	remote []string
	err    error
}

// rerun runs the open tab's request on its inputs as they are now.
func (m *model) rerun() tea.Cmd { return m.rerunThen(func() {}) }

// rerunThen is rerun, and calls agreed just before the run starts, if it does.
func (m *model) rerunThen(agreed func()) tea.Cmd {
	t := m.tab()
	if t == nil {
		return nil
	}
	if t.request.Kind != "" && m.hub.analysis(t.request.Kind).Run == nil {
		return m.complain(fmt.Sprintf("This ulpscope has no %q analysis to rerun; upgrade it.", t.request.Kind))
	}
	hub, plan, stored := m.hub, rerunPlan{task: t.task}, t.entry
	if stored.Finding != nil && len(stored.Finding.Inputs) > 0 {
		m.say("Checking the inputs…")
	}
	return inBackground(func() rerunPlan {
		if stored.Finding != nil {
			plan.task, plan.err = hub.reopen(hub.ctx, stored, plan.request)
		} else { // a session keeps its own rules, since the file here may be another
			plan.request, plan.err = numdiff.WithFreshRules(hub.ctx, plan.request)
		}
		for _, name := range plan.request.Inputs {
			if input.IsRemote(plan.request.Dir, name) {
				plan.remote = append(plan.remote, name)
			}
		}
		return plan
	}, func(plan rerunPlan) tea.Cmd { return m.confirmRerun(t, plan, agreed) })
}

// reopen points a request at a stored finding's inputs as they are now. Only
// those that are nowhere else come from the session's embedded copies.
func (h *Hub) reopen(ctx context.Context, stored sessions.Entry, request finding.Request) (task, error) {
	checks, err := h.store.CheckInputs(ctx, stored)
	if err != nil {
		return task{}, err
	}
	for i, check := range checks {
		switch in := check.Input; {
		case check.State == sessions.Embedded && (check.Path != "" || in.Origin == finding.Remote):
			checks[i].State = sessions.Changed
		case check.State != sessions.Unchecked:
		case in.Origin == finding.Provided:
			return task{}, fmt.Errorf("%s was generated and not embedded, so it can't be read again", in.Name)
		case in.Origin == finding.Stream || in.Name == "-":
			return task{}, fmt.Errorf("%s was a pipe, which can be read only once; run its command again, with --embed to keep it", pipeName(in.Name))
		}
	}
	found, inputs := h.store.Reopen(stored.Finding, checks)
	request.Inputs, request.Dir = found.Inputs, found.Dir
	return task{request: request, inputs: h.keep(inputs)}, nil
}

func pipeName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

func (m *model) confirmRerun(t *tab, plan rerunPlan, agreed func()) tea.Cmd {
	if plan.err != nil {
		return m.complain("Can't rerun: " + plan.err.Error() + ".")
	}
	m.say("")
	start := func() tea.Cmd {
		agreed()
		return m.start(t, plan.task, true)
	}
	var risks []string
	if len(plan.remote) > 0 {
		risks = append(risks, "fetch "+strings.Join(plan.remote, " and ")+" through ssh")
	}
	// The stored command line is only for reading, and could say anything: show what will be used.
	if t.entry.Finding != nil && !m.hub.onlyReads(plan.request) {
		risks = append(risks, fmt.Sprintf("carry out the session's %s request, which may start programs: %s", plan.request.Kind, plan.request.Options))
	}
	if len(risks) == 0 {
		return start()
	}
	return m.ask(widget.Confirm("Rerun? That will "+strings.Join(risks, ", and ")+".", "rerun", start))
}

// describeRerun says what a finished rerun has read, and which inputs it could not read afresh.
func (m *model) describeRerun(found *finding.Finding) string {
	var pipes, paths []string
	for _, in := range found.Inputs {
		if in.Origin == finding.Stream {
			pipes = append(pipes, pipeName(in.Name))
		} else if in.Path != "" && in.Path != filepath.Join(m.folder, in.Name) {
			paths = append(paths, in.Path)
		}
	}
	switch {
	case len(pipes) > 0:
		return "A pipe can be read only once, so this uses the kept copy of " + strings.Join(pipes, " and ") + "."
	case len(paths) > 0:
		return "Read again, from " + foldersOf(paths) + "."
	default:
		return "Read again from the start."
	}
}

// foldersOf names the folders that hold paths, each once.
func foldersOf(paths []string) string {
	var folders []string
	for _, path := range paths {
		if folder := filepath.Dir(path); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, " and ")
}
