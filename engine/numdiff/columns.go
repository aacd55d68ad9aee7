package numdiff

import (
	"bytes"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// maxColumns bounds the columns that get figures of their own. The rest share one.
const (
	maxColumns   = 4096
	otherColumns = "(other columns)"
)

// columnStats sums up the differences in one column.
type columnStats struct {
	tolerated, failing extent
	// nonFinite counts the failures that involve NaN or Inf, bothNaN among them.
	nonFinite, bothNaN int64
	firstNonFinite     int64
}

func (c *columnStats) addNonFinite(line int64, j *judgement) {
	if c.nonFinite++; c.nonFinite == 1 {
		c.firstNonFinite = line
	}
	if j.outcome == bothNaN {
		c.bothNaN++
	}
}

func (c *columnStats) empty() bool { return c.tolerated.count+c.failing.count+c.nonFinite == 0 }

func (c *columnStats) merge(other *columnStats) {
	c.tolerated.merge(&other.tolerated)
	c.failing.merge(&other.failing)
	c.firstNonFinite = earliest(c.firstNonFinite, other.firstNonFinite)
	c.nonFinite += other.nonFinite
	c.bothNaN += other.bothNaN
}

// finite sums up the column's finite differences, failing or not.
func (c *columnStats) finite() extent {
	all := c.tolerated
	all.merge(&c.failing)
	return all
}

// earliest is the lower of two line numbers, where 0 is none.
func earliest(a, b int64) int64 {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

// layout gathers the lines of a block that have the same text under the same
// headings. Naming their columns is left until the headings from earlier blocks are known.
type layout struct {
	// example is the first such line, as compared.
	example        []byte
	headingChanges int
	columns        []columnStats
	labels         []string
}

func (l *layout) column(i int) *columnStats { return &l.columns[min(i, len(l.columns)-1)] }

func (l *layout) label(i int) string { return l.labels[min(i, len(l.labels)-1)] }

// layoutIndex finds a block's layouts under the current headings.
type layoutIndex struct {
	bySkeleton     map[string]*layout
	headingChanges int
	// The next line is usually like the last.
	last         *layout
	lastSkeleton []byte
}

func (x *layoutIndex) reset() {
	clear(x.bySkeleton)
	x.headingChanges, x.last = 0, nil
}

// find gives the layout of a line, which has the skeleton and count numbers.
func (x *layoutIndex) find(text, skeleton []byte, count int, t *tally) *layout {
	if x.headingChanges != len(t.headings) {
		x.reset()
		x.headingChanges = len(t.headings)
	}
	if x.last != nil && bytes.Equal(x.lastSkeleton, skeleton) {
		return x.last
	}
	found := x.bySkeleton[string(skeleton)]
	if found == nil {
		found = &layout{
			example:        slices.Clone(text),
			headingChanges: x.headingChanges,
			columns:        make([]columnStats, min(count, maxColumns+1)),
		}
		if x.bySkeleton == nil {
			x.bySkeleton = map[string]*layout{}
		}
		x.bySkeleton[string(skeleton)] = found
		t.layouts = append(t.layouts, found)
	}
	x.last, x.lastSkeleton = found, append(x.lastSkeleton[:0], skeleton...)
	return found
}

// namedColumn is a column of the whole comparison.
type namedColumn struct {
	label string
	columnStats
	// firstRows quotes the column's first failure, for the first few columns.
	firstRows []Row
	// lastSeen is the last line that has the column, of those where some number differs.
	lastSeen int64
	aside    string
}

// columnSet gathers columns by label.
type columnSet struct {
	all     []*namedColumn
	byLabel map[string]*namedColumn
	line    numtext.Line
}

// add names the columns of a layout and merges them.
func (s *columnSet) add(l *layout, above headings, comma bool) {
	s.line.Scan(l.example, comma)
	if l.labels = labelsOf(&s.line, above, 0, len(l.columns)); len(l.labels) > maxColumns {
		l.labels[maxColumns] = otherColumns
	}
	var lastLine int64
	for i := range l.columns {
		if c := &l.columns[i]; !c.empty() {
			s.named(l.labels[i]).merge(c)
			lastLine = max(lastLine, c.tolerated.lastLine, c.failing.lastLine)
		}
	}
	for _, label := range l.labels {
		if c := s.byLabel[label]; c != nil {
			c.lastSeen = max(c.lastSeen, lastLine)
		}
	}
}

func (s *columnSet) named(label string) *namedColumn {
	if s.byLabel[label] == nil && len(s.all) >= maxColumns {
		label = otherColumns
	}
	if s.byLabel[label] == nil {
		if s.byLabel == nil {
			s.byLabel = map[string]*namedColumn{}
		}
		s.byLabel[label] = &namedColumn{label: label}
		s.all = append(s.all, s.byLabel[label])
	}
	return s.byLabel[label]
}

// total sums up the finite differences of all columns, and names those with the largest.
func (s *columnSet) total() (all extent, maxAbsLabel, maxRelLabel string) {
	for _, c := range s.all {
		before, finite := all, c.finite()
		if all.merge(&finite); all.maxAbs != before.maxAbs {
			maxAbsLabel = c.label
		}
		if all.maxRel != before.maxRel {
			maxRelLabel = c.label
		}
	}
	return all, maxAbsLabel, maxRelLabel
}

func (s *columnSet) figures() []Column {
	columns := make([]Column, len(s.all))
	for i, c := range s.all {
		finite := c.finite()
		columns[i] = Column{
			Label:     c.label,
			Aside:     c.aside,
			Differing: finite.count + c.nonFinite - c.bothNaN,
			Failing:   c.failing.count + c.nonFinite,
			MaxAbs:    finding.Float(finite.maxAbs.abs),
			MaxRel:    finding.Float(finite.maxRel.rel),
			MeanRel:   mean(finite.sumRel, finite.count),
			FirstLine: earliest(finite.first.line, c.firstNonFinite),
			WorstLine: finite.maxRel.line,
		}
		if finite.count == 0 {
			columns[i].WorstLine = c.firstNonFinite
		}
	}
	slices.SortStableFunc(columns, func(x, y Column) int { return int(x.FirstLine - y.FirstLine) })
	return columns
}

func mean(sum float64, count int64) finding.Float { return finding.Float(sum / float64(max(1, count))) }
