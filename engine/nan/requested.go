package nan

import (
	"cmp"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// requestedNaNs weighs the NaNs that a program asked for against its tests that found one.
// A NaN can be returned, stored and printed with no operation at all, so one that is never tested is not known to be harmless.
type requestedNaNs struct {
	made, tested uint64
	first        *Event
}

func (n *requestedNaNs) plus(later requestedNaNs) requestedNaNs {
	return requestedNaNs{logs.Sum(n.made, later.made), logs.Sum(n.tested, later.tested), cmp.Or(n.first, later.first)}
}

// note takes a deliberate record.
func (n *requestedNaNs) note(r *logs.Record, at position) {
	switch {
	case r.Class != NaN:
	case r.Op != "math.NaN":
		n.tested = logs.Sum(n.tested, r.Count)
	case n.first == nil:
		n.first = new(keep(r, at))
		fallthrough
	default:
		n.made = logs.Sum(n.made, r.Count)
	}
}

func (n *requestedNaNs) untested() uint64 { return n.made - min(n.made, n.tested) }

// doubt is the headline for a run that has untested NaNs and no fault.
func (n *requestedNaNs) doubt() string {
	if n.made == 1 {
		return fmt.Sprintf("math.NaN() made a NaN %s, and nothing tested for it. No arithmetic took it, but it may have reached the output.", where(n.first))
	}
	return fmt.Sprintf("math.NaN() made %s, first %s, and tests found %s. No arithmetic took the rest, but they may have reached the output.",
		finding.Plural(n.made, "NaN"), where(n.first), finding.Count(n.tested))
}
