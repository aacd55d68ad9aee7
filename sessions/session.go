// Package sessions keeps an investigation in one portable .ulp file: findings,
// marks, notes and the cursor.
package sessions

import (
	"encoding/json"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Session is the content of a session file.
type Session struct {
	Entries []Entry
	// Marks are in the order in which they were made.
	Marks  []Mark
	Cursor Cursor
	// Warnings say what could not be read, such as a torn tail.
	Warnings []string
}

// Entry is a finding, and where and when it was made.
type Entry struct {
	// ID is unique, also among processes that save to one file at once.
	ID      string           `json:"id"`
	Finding *finding.Finding `json:"finding"`
	Created time.Time        `json:"created"`
	Host    Host             `json:"host"`
	// Home is the folder that the session was in when the inputs had the paths
	// that Finding gives. It tells a session that has moved from one that hasn't.
	Home string `json:"home,omitempty"`
	// ToHome leads from the session's folder to that one, once the session has been saved to another.
	ToHome string `json:"to_home,omitempty"`
}

// Host describes the machine and the program that made a finding.
type Host struct {
	Name string `json:"name"`
	OS   string `json:"os"`
	Arch string `json:"arch"`
	CPU  string `json:"cpu,omitempty"`
	// Version is ulpscope's.
	Version string `json:"version"`
}

// Mark is a place that someone wants to come back to, perhaps with a note.
type Mark struct {
	ID string `json:"id"`
	// Entry is the ID of the finding that the mark is in.
	Entry   string        `json:"entry"`
	Place   finding.Place `json:"place"`
	Note    string        `json:"note,omitempty"`
	Author  string        `json:"author,omitempty"`
	Created time.Time     `json:"created"`
	// Evidence quotes the place, so that the mark makes sense without the inputs.
	Evidence finding.Excerpt `json:"evidence,omitzero"`
	// Basis is the run that the mark was made on, if that is known.
	Basis *Basis `json:"basis,omitempty"`
	// Outdated says how that run differs from the entry's present one, if it does:
	// "from an earlier run, on other inputs". It is worked out, and never stored.
	Outdated string `json:"outdated,omitempty"`
}

// Cursor is where the workbench was left.
type Cursor struct {
	// Entry is the ID of the finding in the open tab.
	Entry string `json:"entry,omitempty"`
	// Panes holds each pane's own state, by entry ID.
	Panes map[string]json.RawMessage `json:"panes,omitempty"`
}

// Verdict stands for all the findings. A session that could not be read whole
// is at best inconclusive, since what was lost may have been a failure.
func (s *Session) Verdict() finding.Verdict {
	var verdicts []finding.Verdict
	for _, entry := range s.Entries {
		verdicts = append(verdicts, entry.Finding.Verdict)
	}
	if len(s.Warnings) > 0 {
		verdicts = append(verdicts, finding.Inconclusive)
	}
	return finding.Worst(verdicts...)
}
