package compare

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Order is a shape, and the order in which its elements are numbered.
type Order struct {
	Shape   []int64
	Fortran bool
}

// Index is the place on each axis of the element at a position.
func (o Order) Index(position int64) []int64 {
	index := make([]int64, len(o.Shape))
	for i := range index {
		axis := o.axis(i)
		length := max(o.Shape[axis], 1)
		index[axis], position = position%length, position/length
	}
	return index
}

// Position is the inverse of [Order.Index].
func (o Order) Position(index []int64) (position int64) {
	for i := len(index) - 1; i >= 0; i-- {
		position = position*o.Shape[o.axis(i)] + index[o.axis(i)]
	}
	return position
}

// axis is the one that is i-th fastest to vary.
func (o Order) axis(i int) int {
	if o.Fortran {
		return i
	}
	return len(o.Shape) - 1 - i
}

// Axes are cut into at most mostBands bands, each a power of two long. A map has no more cells each way.
const mostBands = 128

// Spread says where the pairs of one class lie along one axis.
type Spread struct {
	// Low and High are the first and last index with one, and Bands counts them.
	Low, High int64
	Bands     [mostBands]int64
}

// Places says where pairs differ. Its classes are tolerated and failing.
type Places struct {
	// Shifts are the base-2 logarithms of each axis's band length.
	Shifts  []int
	Spreads [2][]Spread
	// OnEdge counts the pairs at either end of some axis that has an inside to speak of.
	OnEdge [2]int64
	// Cells has the highest level in each band of RowAxis and ColumnAxis, row by row.
	// They are the two longest axes, and -1 where the array has too few.
	Cells               []Level
	RowAxis, ColumnAxis int
	Columns             int

	order Order
	// long lists the axes longer than 1, the fastest first, and strides is each axis's step in Cells.
	long, strides []int
}

// HasEdges reports an axis long enough for its ends to be special.
func HasEdges(length int64) bool { return length >= 5 }

func newPlaces(order Order) *Places {
	if len(order.Shape) == 0 {
		order.Shape = []int64{1}
	}
	p := &Places{order: order, RowAxis: -1, strides: make([]int, len(order.Shape))}
	for i, length := range order.Shape {
		p.Shifts = append(p.Shifts, bits.Len64(uint64(length-1)/mostBands))
		if axis := order.axis(i); order.Shape[axis] > 1 {
			p.long = append(p.long, axis)
		}
	}
	if p.long == nil {
		p.long = []int{0}
	}
	for class := range p.Spreads {
		p.Spreads[class] = slices.Repeat([]Spread{{Low: math.MaxInt64, High: -1}}, len(order.Shape))
	}
	longest := slices.Clone(p.long)
	slices.SortFunc(longest, func(x, y int) int { return cmp.Or(cmp.Compare(order.Shape[y], order.Shape[x]), y-x) })
	bands := func(axis int) int { return int((order.Shape[axis]-1)>>p.Shifts[axis]) + 1 }
	rows := 1
	if p.ColumnAxis = longest[0]; len(longest) > 1 {
		p.RowAxis, p.ColumnAxis = min(longest[0], longest[1]), max(longest[0], longest[1])
		rows, p.strides[p.RowAxis] = bands(p.RowAxis), bands(p.ColumnAxis)
	}
	p.Columns, p.strides[p.ColumnAxis] = bands(p.ColumnAxis), 1
	p.Cells = make([]Level, rows*p.Columns)
	return p
}

// add takes the levels of the elements from position on, and returns the highest.
func (p *Places) add(levels []Level, position int64) (highest Level) {
	shape, index := p.order.Shape, p.order.Index(position)
	for len(levels) > 0 {
		n := min(int64(len(levels)), shape[p.long[0]]-index[p.long[0]])
		highest, levels = max(highest, p.addRun(levels[:n], index)), levels[n:]
		index[p.long[0]] = 0
		for _, axis := range p.long[1:] {
			if index[axis]++; index[axis] < shape[axis] {
				break
			}
			index[axis] = 0
		}
	}
	return highest
}

// addRun takes levels that run along the fastest axis from index.
func (p *Places) addRun(levels []Level, index []int64) (highest Level) {
	shape, fast := p.order.Shape, p.long[0]
	cell, onEdge := 0, false
	for _, axis := range p.long[1:] {
		cell += int(index[axis]>>p.Shifts[axis]) * p.strides[axis]
		onEdge = onEdge || HasEdges(shape[axis]) && (index[axis] == 0 || index[axis] == shape[axis]-1)
	}
	var inRun [2]int64
	for at, shift := index[fast], p.Shifts[fast]; len(levels) > 0; {
		band := at >> shift
		piece := levels[:min(int64(len(levels)), (band+1)<<shift-at)]
		counts, top := countClasses(piece)
		for class, count := range counts {
			if count == 0 {
				continue
			}
			s := &p.Spreads[class][fast]
			s.Bands[band] += count
			inRun[class] += count
			if ends := s.widen(piece, at, class, shape[fast]); !onEdge {
				p.OnEdge[class] += ends
			}
		}
		c := &p.Cells[cell+int(band)*p.strides[fast]]
		*c, highest = max(*c, top), max(highest, top)
		at, levels = at+int64(len(piece)), levels[len(piece):]
	}
	for class, count := range inRun {
		if count == 0 {
			continue
		}
		if onEdge {
			p.OnEdge[class] += count
		}
		for _, axis := range p.long[1:] {
			s, at := &p.Spreads[class][axis], index[axis]
			s.Low, s.High = min(s.Low, at), max(s.High, at)
			s.Bands[at>>p.Shifts[axis]] += count
		}
	}
	return highest
}

func countClasses(levels []Level) (counts [2]int64, highest Level) {
	var differing, failing, top int64
	for _, level := range levels {
		differing -= -int64(level) >> 63
		failing -= (int64(FailingLevel) - 1 - int64(level)) >> 63
		top = max(top, int64(level))
	}
	return [2]int64{differing - failing, failing}, Level(top)
}

// widen stretches s over the pairs of a class in levels, which start at an
// index, and counts those at the ends of the axis.
func (s *Spread) widen(levels []Level, at int64, class int, length int64) (ends int64) {
	is := func(i int64) bool { return levels[i] != 0 && levels[i] >= FailingLevel == (class == 1) }
	last := int64(len(levels)) - 1
	for i := int64(0); i <= last && at+i < s.Low; i++ {
		if is(i) {
			s.Low = at + i
		}
	}
	for i := last; i >= 0 && at+i > s.High; i-- {
		if is(i) {
			s.High = at + i
		}
	}
	if HasEdges(length) && at == 0 && is(0) {
		ends++
	}
	if HasEdges(length) && at+last == length-1 && is(last) {
		ends++
	}
	return ends
}

func (p *Places) merge(other *Places) {
	for class := range p.Spreads {
		p.OnEdge[class] += other.OnEdge[class]
		for axis := range p.Spreads[class] {
			s, o := &p.Spreads[class][axis], &other.Spreads[class][axis]
			s.Low, s.High = min(s.Low, o.Low), max(s.High, o.High)
			for band, count := range o.Bands {
				s.Bands[band] += count
			}
		}
	}
	for i, level := range other.Cells {
		p.Cells[i] = max(p.Cells[i], level)
	}
}
