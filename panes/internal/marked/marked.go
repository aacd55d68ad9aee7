// Package marked gives panes what a session's marks hold.
package marked

import (
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// Excerpts are the rows that marks quote. Those of an outdated mark are left
// out, since another run's rows would pass for this one's.
func Excerpts(marks []sessions.Mark) []finding.Excerpt {
	var quoted []finding.Excerpt
	for _, mark := range marks {
		if mark.Outdated == "" {
			quoted = append(quoted, mark.Evidence)
		}
	}
	return quoted
}
