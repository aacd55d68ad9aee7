package vectors

import (
	"context"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/page"
)

// firstFilter is what a file opens with: its failures, if it has any.
func firstFilter(f *file) testfloat.Filter { return testfloat.Filter{Failing: f.Failed > 0} }

// meet notes the faults of a cause, to offer them as filters.
func (r *rows) meet(cause string) {
	for fault := range strings.SplitSeq(cause, "+") {
		if at, known := slices.BinarySearch(r.causes, fault); !known && fault != "" {
			r.causes = slices.Insert(r.causes, at, fault)
		}
	}
}

// filters are those that select something in the chosen file. All but the last have Failing set.
func (p *pane) filters() []testfloat.Filter {
	f := p.file()
	if f.Failed == 0 {
		return []testfloat.Filter{{}}
	}
	filters := []testfloat.Filter{{Failing: true}}
	if 0 < f.Permitted && f.Permitted < f.Failed {
		filters = append(filters, testfloat.Filter{Failing: true, Breaching: true})
	}
	for _, group := range f.Classes {
		filters = append(filters, testfloat.Filter{Failing: true, Class: group.Class})
	}
	if f.Cause != nil && *f.Cause != testfloat.Unexplained {
		p.rows.meet(*f.Cause)
	}
	for _, cause := range p.rows.causes {
		filters = append(filters, testfloat.Filter{Failing: true, Cause: cause})
	}
	return append(filters, testfloat.Filter{})
}

func (p *pane) cycleFilter(way int) {
	filters, line := p.filters(), p.rows.line
	next := page.Turn(filters, p.rows.filter, way)
	if next == p.rows.filter {
		p.notify("No row of this file fails, so there is nothing to filter.")
		return
	}
	p.travel(func(_ context.Context, r *reader) (int64, bool, error) {
		r.filter = next
		return line, true, nil
	}, nil, nil)
	p.traffic.Trip.Searching = next.Cause != "" // each failure has to be replayed
}

func describeFilter(filter testfloat.Filter, f *file) string {
	switch {
	case filter.Cause != "":
		return "cause: " + filter.Cause
	case filter.Class != "":
		name := "class: " + string(filter.Class)
		if i := slices.IndexFunc(f.Classes, func(c testfloat.ClassCount) bool { return c.Class == filter.Class }); i >= 0 {
			name += " (" + finding.Count(f.Classes[i].Count) + ")"
		}
		return name
	case filter.Breaching:
		return finding.Count(f.Failed-f.Permitted) + " not permitted"
	case filter.Failing:
		return finding.Count(f.Failed) + " failing"
	default:
		return "all " + finding.Count(f.Cases)
	}
}
