package trajectory

import (
	"cmp"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// mostHeated is how many columns the heat map has at most.
const mostHeated = 1000

// columns is the cursor among the columns.
type columns struct {
	all []trajectory.ColumnFigures
	// ranked indexes all in the order in which the columns part.
	ranked    []int
	nameWidth int
	// pinned names the column that the cursor stays on from step to step. If it is empty, that is the worst.
	pinned string
	// twin tells it from others of its name.
	twin          int
	differingOnly bool
	// listed indexes all in the order of the open view, and cursor is in that list.
	listed []int
	cursor list.Cursor
	// numberWidth only grows, so that the values stay put from step to step.
	numberWidth int
}

func (c *columns) load(all []trajectory.ColumnFigures) {
	c.all, c.ranked, c.listed, c.nameWidth = all, make([]int, len(all)), nil, 0
	for i := range all {
		c.ranked[i], c.nameWidth = i, max(c.nameWidth, styled.Width(finding.Visible(all[i].Name)))
	}
	first := func(f *trajectory.ColumnFigures) finding.Float {
		if f.FirstStep == nil {
			return finding.Float(math.Inf(1))
		}
		return *f.FirstStep
	}
	aside := func(f *trajectory.ColumnFigures) int {
		if f.Role == trajectory.Judged {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(c.ranked, func(i, j int) int {
		a, b := &all[i], &all[j]
		return cmp.Or(aside(a)-aside(b), cmp.Compare(first(a), first(b)), cmp.Compare(b.MaxError, a.MaxError))
	})
}

func (c *columns) pin(name string) { c.pinned, c.twin = name, -1 }

// chosen is the column under the cursor.
func (c *columns) chosen() (int, bool) {
	if c.cursor.Index < 0 || c.cursor.Index >= len(c.listed) {
		return 0, false
	}
	return c.listed[c.cursor.Index], true
}

// pinChosen keeps the cursor on its column.
func (c *columns) pinChosen() {
	c.cursor.Index = max(min(c.cursor.Index, len(c.listed)-1), 0)
	if column, ok := c.chosen(); ok {
		c.pinned, c.twin = c.all[column].Name, column
	}
}

// differs takes any NaN for any other.
func differs(v trajectory.Value) bool { return v.A != v.B && page.Exact(v.A) != page.Exact(v.B) }

// arrangeColumns lists the columns for the open view, and finds the pinned one among them.
func (p *pane) arrangeColumns() {
	c := &p.columns
	c.listed = c.listed[:0]
	// A step whose values were not kept has no worst column.
	if p.view == heatView || p.current != nil && len(p.current.Values) == 0 {
		for _, column := range c.ranked {
			if len(c.listed) < mostHeated && (!c.differingOnly || c.all[column].Differing > 0) {
				c.listed = append(c.listed, column)
			}
		}
	} else if p.current != nil {
		for _, v := range p.current.Values {
			if !c.differingOnly || differs(v) || c.all[v.Column].Name == c.pinned {
				c.listed = append(c.listed, v.Column)
			}
		}
	}
	at := slices.IndexFunc(c.listed, func(column int) bool { return column == c.twin && c.all[column].Name == c.pinned })
	if at < 0 && c.pinned != "" {
		at = slices.IndexFunc(c.listed, func(column int) bool { return c.all[column].Name == c.pinned })
	}
	c.cursor.Index = max(at, 0)
	if c.pinned == "" && p.view == overlayView {
		c.pinChosen()
	}
	c.cursor.Clamp(len(c.listed), p.listHeight())
}

// valueOf is a column at the cursor's step.
func (p *pane) valueOf(column int) (trajectory.Value, bool) {
	if p.current != nil {
		for _, v := range p.current.Values {
			if v.Column == column {
				return v, true
			}
		}
	}
	return trajectory.Value{}, false
}

// chosenValue is what the cursor is on.
func (p *pane) chosenValue() (trajectory.Value, bool) {
	if column, ok := p.columns.chosen(); ok {
		return p.valueOf(column)
	}
	return trajectory.Value{}, false
}

// findColumn searches the names, and the values at the cursor's step.
func (p *pane) findColumn(way int, fresh bool) bool {
	c, pattern := &p.columns, p.search.Pattern
	matches := map[int]bool{}
	if p.current != nil {
		for _, v := range p.current.Values {
			matches[v.Column] = pattern.MatchString(page.Exact(v.A)) || pattern.MatchString(page.Exact(v.B))
		}
	}
	at, found := list.Search(len(c.listed), c.cursor.Index, way, fresh, func(i int) bool {
		return matches[c.listed[i]] || pattern.MatchString(c.all[c.listed[i]].Name)
	})
	if found {
		c.cursor.Index = at
		c.pinChosen()
	}
	return found
}
