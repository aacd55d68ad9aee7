// Package marked gives panes what a session's marks hold, and the places that they share.
package marked

import (
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// FirstDescent is the key of a place that stands for the leapfrog steps of a sampler's first differing iteration.
const FirstDescent = "first-descent"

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
