// Package suggest works out, from the differences between two files, the
// tightest simple rules that cover their noise, and which differences look real.
package suggest

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// maxColumns bounds the labels that are told apart. The rest share the column anyLabel.
const (
	maxColumns = 1024
	anyLabel   = ""
)

// Survey sums up the pairs of a comparison, in memory that doesn't grow with their number.
type Survey struct {
	// Stored says that the numbers are those of arrays, and that ULPs64 are of their own type.
	Stored  bool
	columns []*Column
	byLabel map[string]*Column
	// fractions counts the pairs that are not integers.
	fractions int64
	dates     dates
}

// Column sums up the pairs with one label.
type Column struct {
	label           string
	count, integers int64
	// sizes counts the values that are not zero, by bin.
	sizes   map[int]int64
	maxSize float64
	cells   map[cellKey]*cell
	// crossings counts the differences around zero.
	crossings      int64
	nonFinite      int64
	firstNonFinite Example
	// last is the latest pair that differed.
	last Pair
	// roles has a bit for each role that the label has had, and differingRoles for those where it differed.
	roles, differingRoles uint8
	// line is the first on which it differed.
	line string
}

// Pair is two numbers. Abs is 0 if they are equal, and Rel is +Inf if NaN or Inf makes them differ.
type Pair struct {
	Abs, Rel, Size float64
	// LastDigits is the difference in units of the last printed place.
	LastDigits float64
	// ULPs64 and ULPs32 are +Inf unless the pair is a few ULPs apart in that format.
	ULPs64, ULPs32 float64
	// Integers says that both are, Higher that b is, Larger that b is further from
	// zero, and Crosses that zero is one of them or between them.
	Integers, Higher, Larger, Crosses bool
}

// Example is a pair as printed, and its line in a.
type Example struct {
	Line int64
	// Element names a pair in an array, whose Line only puts it in order.
	Element string
	A, B    string
}

// cell gathers differences of about one size, in values of about one size.
type cell struct {
	cellKey
	// Of the count pairs, b is above a in higher, and further from zero in larger.
	// fresh leaves out those that repeat the column's last difference.
	count, higher, larger, fresh int64
	abs, rel, minRel             float64
	lastDigits, ulps64, ulps32   float64
	firstLine                    int64
	worst                        Example
}

type cellKey struct {
	absBin, relBin int
	// inLastDigit marks fractions that differ by at most 1 in the last printed place.
	inLastDigit, integers bool
}

// bin is the same for values within a factor of 8.
func bin(x float64) int { return int(math.Float64bits(x)>>52) / 3 }

func binStart(bin int) float64 { return math.Float64frombits(uint64(3*bin) << 52) }

// Column finds the column with a label, or makes it.
func (s *Survey) Column(label string) *Column {
	if s.byLabel[label] == nil && len(s.columns) >= maxColumns {
		label = anyLabel
	}
	if s.byLabel[label] == nil {
		if s.byLabel == nil {
			s.byLabel = map[string]*Column{}
		}
		s.byLabel[label] = &Column{label: label, sizes: map[int]int64{}, cells: map[cellKey]*cell{}}
		s.columns = append(s.columns, s.byLabel[label])
	}
	return s.byLabel[label]
}

// Add takes in a pair. It calls quote, for the pair and its whole line, only if it needs them.
func (s *Survey) Add(c *Column, role Role, p *Pair, quote func() (Example, []byte)) {
	c.count++
	c.roles |= 1 << role
	if p.Integers {
		c.integers++
	} else {
		s.fractions++
	}
	if p.Size > 0 && !math.IsInf(p.Size, 0) {
		c.sizes[bin(p.Size)]++
		c.maxSize = max(c.maxSize, p.Size)
	}
	if p.Abs == 0 {
		return
	}
	if c.differingRoles == 0 {
		const enough = 200
		_, line := quote()
		c.line = string(line[:min(len(line), enough)])
	}
	c.differingRoles |= 1 << role
	if math.IsInf(p.Rel, 0) {
		if c.nonFinite++; c.nonFinite == 1 {
			c.firstNonFinite, _ = quote()
		}
		return
	}
	c.addFinite(p, quote)
}

func (c *Column) addFinite(p *Pair, quote func() (Example, []byte)) {
	if p.Crosses {
		c.crossings++
	}
	key := cellKey{bin(p.Abs), bin(p.Rel), p.LastDigits <= 1 && !p.Integers, p.Integers}
	k := c.cells[key]
	if k == nil {
		k = &cell{cellKey: key, minRel: p.Rel}
		c.cells[key] = k
	}
	if k.count++; p.Rel > k.rel {
		k.worst, _ = quote()
		k.firstLine = cmp.Or(k.firstLine, k.worst.Line)
	}
	if p.Higher {
		k.higher++
	}
	if p.Larger {
		k.larger++
	}
	if *p != c.last {
		k.fresh, c.last = k.fresh+1, *p
	}
	k.abs, k.rel, k.minRel = max(k.abs, p.Abs), max(k.rel, p.Rel), min(k.minRel, p.Rel)
	k.lastDigits, k.ulps64, k.ulps32 = max(k.lastDigits, p.LastDigits), max(k.ulps64, p.ULPs64), max(k.ulps32, p.ULPs32)
}

// cells are in order of relative error.
type cells []*cell

func (c *Column) sorted() cells { return sortCells(slices.Collect(maps.Values(c.cells))) }

func sortCells(all cells) cells {
	slices.SortStableFunc(all, func(x, y *cell) int {
		return cmp.Or(cmp.Compare(x.rel, y.rel), cmp.Compare(x.firstLine, y.firstLine), cmp.Compare(x.abs, y.abs), cmp.Compare(x.lastDigits, y.lastDigits))
	})
	return all
}

// split gives the cells that pass a test, and the others.
func (all cells) split(test func(*cell) bool) (passing, others cells) {
	for _, k := range all {
		if test(k) {
			passing = append(passing, k)
		} else {
			others = append(others, k)
		}
	}
	return passing, others
}

// total merges the cells into one.
func (all cells) total() cell {
	sum := cell{minRel: math.Inf(1), firstLine: math.MaxInt64}
	for _, k := range all {
		if k.rel > sum.rel {
			sum.worst = k.worst
		}
		sum.count, sum.higher, sum.larger, sum.fresh = sum.count+k.count, sum.higher+k.higher, sum.larger+k.larger, sum.fresh+k.fresh
		sum.abs, sum.rel, sum.minRel = max(sum.abs, k.abs), max(sum.rel, k.rel), min(sum.minRel, k.minRel)
		sum.lastDigits, sum.ulps64, sum.ulps32 = max(sum.lastDigits, k.lastDigits), max(sum.ulps64, k.ulps64), max(sum.ulps32, k.ulps32)
		sum.firstLine = min(sum.firstLine, k.firstLine)
	}
	return sum
}

// with merges more cells into k.
func (k *cell) with(more cells) cell { return append(cells{k}, more...).total() }

// isOneWay reports many differences, of which all but 2% have b higher, or lower, or further from zero, or nearer.
func (k *cell) isOneWay() bool {
	const enough = 12
	return k.count >= enough && 50*min(k.higher, k.count-k.higher, k.larger, k.count-k.larger) <= k.count
}

// size is about that of the values in the cell.
func (k *cell) size() float64 { return k.abs / k.rel }

// scale is the size of the column's ordinary values. One huge value among them doesn't make the rest noise.
func (c *Column) scale() float64 {
	var count, seen int64
	for _, n := range c.sizes {
		count += n
	}
	for _, bin := range slices.Sorted(maps.Keys(c.sizes)) {
		if seen += c.sizes[bin]; 2*seen >= count {
			return min(c.maxSize, max(1, 8*binStart(bin)))
		}
	}
	return 0
}

// role is the one that the column had wherever it differed.
func (c *Column) role() Role {
	for role := range roleCount {
		if c.differingRoles == 1<<role {
			return role
		}
	}
	return Result
}
