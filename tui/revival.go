package tui

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/job"
)

// revival is the state of the work that makes a stored finding browsable in
// full: checking its inputs, and reading them again if they are the same.
type revival struct {
	// checks is nil until they are made.
	checks   sessions.InputChecks
	progress engine.Progress
	// These are set at the end, and only if the inputs were read.
	request finding.Request
	inputs  *input.Set
	source  any
}

// revivalOf is a revival's job and the version of the entry that it is for.
type revivalOf struct {
	created time.Time
	job     *job.Job[revival]
}

// revive returns the job that revives an entry. All screens share it, so that
// thirty guests cost one run.
func (h *Hub) revive(entry sessions.Entry) *job.Job[revival] {
	h.mu.Lock()
	defer h.mu.Unlock()
	if known, ok := h.revivals[entry.ID]; ok && known.created.Equal(entry.Created) {
		// One that found no inputs is tried again, since they may be embedded by now.
		if status := known.job.Status(); !status.Done || status.State.checks.Intact() {
			return known.job
		}
	}
	started := job.Start(h.ctx, nil, func(ctx context.Context, j *job.Job[revival]) error {
		return h.readAgain(ctx, entry, j)
	})
	h.revivals[entry.ID] = revivalOf{created: entry.Created, job: started}
	return started
}

func (h *Hub) readAgain(ctx context.Context, entry sessions.Entry, j *job.Job[revival]) error {
	if h.role != owner {
		entry.Finding = withoutLocalFiles(entry.Finding)
	}
	stored := entry.Finding
	checks, err := h.store.CheckInputs(ctx, entry)
	if err != nil {
		return err
	}
	j.Now(func(r *revival) { r.checks = checks })
	if !checks.Intact() || !h.onlyReads(stored.Request) {
		return nil
	}
	request, inputs := h.store.Reopen(stored, checks)
	var source any
	again, err := h.analysis(request.Kind).Run(ctx, request, engine.Env{
		Inputs:   h.keep(inputs),
		Browse:   func(live any) { source = live },
		Progress: func(p engine.Progress) { j.Soon(func(r *revival) { r.progress = p }) },
	})
	if err != nil {
		return err
	}
	for i, in := range stored.Inputs {
		if in.Origin == finding.Folder && (i >= len(again.Inputs) || again.Inputs[i].SHA256 != in.SHA256) {
			return errors.New("files in " + in.Name + " have changed since they were read")
		}
	}
	if again.Verdict != stored.Verdict {
		return errors.New("the same inputs now give another verdict: " + string(again.Verdict))
	}
	// The source is handed over whole, so that the cursor keeps its place.
	j.Now(func(r *revival) { r.request, r.inputs, r.source = request, inputs, source })
	return nil
}

// withoutLocalFiles hides where f's inputs lie, so that only embedded copies can be found.
func withoutLocalFiles(f *finding.Finding) *finding.Finding {
	hidden := *f
	hidden.Inputs = slices.Clone(f.Inputs)
	for i := range hidden.Inputs {
		hidden.Inputs[i].Origin, hidden.Inputs[i].Path = finding.Provided, ""
	}
	return &hidden
}
