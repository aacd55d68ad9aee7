package testfloat

import (
	"context"
	"sync"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// auditRows is the live source of an audit. It generates a trial's vectors
// again, and remembers only where the target's answers were not IEEE 754's.
type auditRows struct {
	load func(*batch, *tally)

	mu sync.Mutex
	// Trials end in any order. The first ready of them have all ended.
	trials     []auditedRows
	ready      int
	deviations int
}

type auditedRows struct {
	*sheet
	file       File
	deviations []deviation
	// hasGaps is set once too much has been remembered. Only the file's own failures are there.
	hasGaps bool
}

func (a *auditRows) add(b *batch, file File) {
	t := auditedRows{sheet: b.sheet, file: file, deviations: b.deviations()}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.deviations+len(t.deviations) > maxDeviations {
		t.deviations, t.hasGaps = nil, true
	}
	a.deviations += len(t.deviations)
	a.trials[b.input] = t
	for a.ready < len(a.trials) && a.trials[a.ready].sheet != nil {
		a.ready++
	}
}

// ended gives the trials so far, which never change again.
func (a *auditRows) ended() []auditedRows {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.trials[:a.ready]
}

func (a *auditRows) files() []File {
	var files []File
	for _, t := range a.ended() {
		files = append(files, t.file)
	}
	return files
}

func (a *auditRows) file(index int) (file File, spec vector.Spec, strict vector.Strictness, complete, ok bool) {
	trials := a.ended()
	if index < 0 || index >= len(trials) {
		return file, spec, strict, false, false
	}
	t := trials[index]
	return t.file, t.spec, t.strict, !t.hasGaps, true
}

func (a *auditRows) walk(ctx context.Context, q Query, visit func(*Row) bool) error {
	t := a.ended()[q.File]
	if t.hasGaps || t.file.Cases == 0 || q.failuresOnly() && t.file.Failed == 0 {
		kept := storedRows{rows: [][]Row{t.file.rows()}}
		q.File = 0
		return kept.walk(ctx, q, visit)
	}
	b := batch{sheet: t.sheet}
	a.load(&b, &tally{})
	b.restore(t.deviations)
	b.walk(q, visit)
	return ctx.Err()
}
