package trajectory

import "slices"

// cell is one column in one bucket: its widest gap, its widest over the largest magnitude
// so far, and that magnitude when the bucket began.
type cell struct {
	gap, relative, before float64
}

// bucket sums up the rows from its first.
type bucket struct {
	first *snapshot
	cells []cell
}

// profile is the whole run in a bounded number of buckets, whose width doubles as it goes.
type profile struct {
	buckets []bucket
	width   int64
	limit   int
}

func newProfile(columns int) profile {
	const cells = 1 << 19
	return profile{width: 1, limit: 2 * min(max(cells/2/columns, 2), 1024)}
}

// cellsFor are those that the row belongs in.
func (p *profile) cellsFor(row *snapshot, columns []column) []cell {
	if row.row&(p.width-1) == 0 {
		if len(p.buckets) == p.limit {
			p.halve()
		}
		cells := make([]cell, len(columns))
		for i := range cells {
			cells[i].before = columns[i].peak
		}
		p.buckets = append(p.buckets, bucket{row.clone(), cells})
	}
	return p.buckets[len(p.buckets)-1].cells
}

func (p *profile) halve() {
	half := len(p.buckets) / 2
	for k := range half {
		kept := p.buckets[2*k]
		for i, other := range p.buckets[2*k+1].cells {
			c := &kept.cells[i]
			c.gap, c.relative = max(c.gap, other.gap), max(c.relative, other.relative)
		}
		p.buckets[k] = kept
	}
	p.buckets, p.width = slices.Delete(p.buckets, half, len(p.buckets)), 2*p.width
}

// peakBy is a column's largest magnitude by the end of the bucket that holds row.
func (p *profile) peakBy(row int64, i int, c *column) float64 {
	if next := row/p.width + 1; next < int64(len(p.buckets)) {
		return p.buckets[next].cells[i].before
	}
	return c.peak
}

func (c *column) errorIn(cell cell) float64 {
	switch {
	case cell.gap == 0 || !finite(cell.gap):
		return cell.gap
	case c.grows:
		return min(cell.gap/c.scale, cell.relative)
	}
	return cell.gap / c.scale
}

// stretches merges the buckets from first up to last into at most n.
func (t *tally) stretches(first, last, n int) []Stretch {
	p := &t.profile
	all := make([]Stretch, min(n, last-first))
	for k := range all {
		from, to := first+k*(last-first)/len(all), first+(k+1)*(last-first)/len(all)
		all[k] = newStretch(p.buckets[from].first, min(int64(to)*p.width, t.rows))
		for _, b := range p.buckets[from:to] {
			for i := range t.columns {
				all[k].include(i, t.columns[i].errorIn(b.cells[i]), t.columns[i].role)
			}
		}
	}
	return all
}

func newStretch(first *snapshot, to int64) Stretch {
	n := len(first.values) / 2
	s := Stretch{From: first.row, To: to, Step: first.step, A: make([]float64, n), B: make([]float64, n), Errors: make([]float64, n)}
	for i := range n {
		s.A[i], s.B[i] = first.values[2*i], first.values[2*i+1]
	}
	return s
}

func (s *Stretch) include(column int, size float64, role Role) {
	if s.Errors[column] = larger(s.Errors[column], size); role == Judged {
		s.Error = larger(s.Error, size)
	}
}
