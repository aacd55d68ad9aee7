package numdiff

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// counts are the figures of a comparison that simply add up.
type counts struct {
	compared, failing int64
	outcomes          [nonFiniteDifference + 1]int64
	// textRows counts the lines of a that are not blank, and ignoredLines those that a pattern matched.
	textRows, ignoredLines int64
	// optionLines counts those of the ignoredLines that Options.Ignore matched, and ignoredPairs what rules ignored on other lines.
	optionLines, ignoredPairs int64
	// strayBlanks counts blank lines that one side lacks.
	strayBlanks int64
	// imbalance adds the hashes of a's lines in failing rows, and subtracts those of b's.
	imbalance uint64
}

func (c *counts) differing() int64 {
	return c.outcomes[finiteDifference] + c.outcomes[nonFiniteDifference]
}

func (c *counts) ignoresAny() bool { return c.ignoredLines+c.ignoredPairs > 0 }

func (c *counts) merge(other *counts) {
	c.compared += other.compared
	c.failing += other.failing
	for i, n := range other.outcomes {
		c.outcomes[i] += n
	}
	c.textRows += other.textRows
	c.ignoredLines += other.ignoredLines
	c.optionLines += other.optionLines
	c.ignoredPairs += other.ignoredPairs
	c.strayBlanks += other.strayBlanks
	c.imbalance += other.imbalance
}

// sample is one differing pair, by its line in a.
type sample struct {
	line     int64
	abs, rel float64
}

// extent sums up a set of differing pairs of finite numbers, added in order.
type extent struct {
	count int64
	// integers counts the pairs with an integer in them.
	integers int64
	// decades has a bit for each bin of the histogram that a failing pair is in.
	decades uint32
	// maxSize is the largest magnitude of the values themselves.
	maxSize, sumAbs, sumRel float64
	first, maxAbs, maxRel   sample
	lastLine                int64
}

// merge adds other, which may lie anywhere in the file. The earlier of two equal maxima stays.
func (e *extent) merge(other *extent) {
	if other.count == 0 {
		return
	}
	if e.count == 0 || other.first.line < e.first.line {
		e.first = other.first
	}
	if o := other.maxAbs; o.abs > e.maxAbs.abs || o.abs == e.maxAbs.abs && o.line < e.maxAbs.line {
		e.maxAbs = o
	}
	if o := other.maxRel; o.rel > e.maxRel.rel || o.rel == e.maxRel.rel && o.line < e.maxRel.line {
		e.maxRel = o
	}
	e.count += other.count
	e.integers += other.integers
	e.decades |= other.decades
	e.sumAbs += other.sumAbs
	e.sumRel += other.sumRel
	e.maxSize = max(e.maxSize, other.maxSize)
	e.lastLine = max(e.lastLine, other.lastLine)
}

// decadeEdges are the upper ends of the histogram's bins of relative error, which is at most 2.
var decadeEdges = decades.Edges

const lowestDecade = decades.Lowest

// histogram holds the differing pairs of finite numbers by their relative error.
type histogram [len(decadeEdges)]bin

type bin struct {
	count, failing          int64
	maxAbs, maxRel, maxSize float64
}

// decadeOf is the index of the bin for a relative error.
func decadeOf(rel float64) int64 { return decades.Of(rel) }

func (b *bin) merge(other *bin) {
	*b = bin{b.count + other.count, b.failing + other.failing, max(b.maxAbs, other.maxAbs), max(b.maxRel, other.maxRel), max(b.maxSize, other.maxSize)}
}

func (h *histogram) merge(other *histogram) {
	for i := range h {
		h[i].merge(&other[i])
	}
}

// split sums up the pairs with a relative error up to 10^decade, and those above it.
func (h *histogram) split(decade int) (upTo, above bin) {
	for i := range h {
		if i+lowestDecade <= decade {
			upTo.merge(&h[i])
		} else {
			above.merge(&h[i])
		}
	}
	return upTo, above
}

func (h *histogram) total() bin {
	_, all := h.split(lowestDecade - 1)
	return all
}

// spread is the range of a measure over all differing pairs, for as long as it
// stays small. Once broken it costs nothing, which is soon in most files.
type spread struct {
	low, high float64
	broken    bool
}

// mostUnits is the most ULPs or last digits that are still worth a mention.
const mostUnits = 9

func (s *spread) add(units float64, ok bool) {
	s.merge(spread{units, units, !ok || units > mostUnits || units == 0})
}

func (s *spread) merge(other spread) {
	if s.high == 0 || other.high != 0 && other.low < s.low {
		s.low = other.low
	}
	s.high, s.broken = max(s.high, other.high), s.broken || other.broken
}

func (s *spread) holds() bool { return !s.broken && s.high > 0 }

// likeness tests simple descriptions that may fit every differing pair.
type likeness struct {
	lastDigits, narrowULPs, doubleULPs spread
	// sameAbs holds the one absolute difference of all pairs, until they vary.
	sameAbs   float64
	absVaries bool
	pairs     int
}

// narrowFormat is the format below float64 whose ULPs are looked for.
func (r *rules) narrowFormat() ieee.Format {
	if r.format == ieee.F64 {
		return ieee.F32
	}
	return r.format
}

func (l *likeness) add(r *rules, a, b number) {
	d := distanceBetween(a, b)
	l.merge(&likeness{sameAbs: d.Abs})
	l.lastDigits.add(d.lastDigits, a.Kind != numtext.Hex && b.Kind != numtext.Hex)
	if !l.narrowULPs.broken {
		ulps, ok := ulpsApart(a, b, r.narrowFormat())
		l.narrowULPs.add(float64(ulps), ok && (r.format != ieee.F64 || a.couldBeFloat32() && b.couldBeFloat32()))
	}
	// Converting to float64 would take longer than all the rest, so unless the
	// user has asked about ULPs it is done only where differences are few.
	const fewPairs = 256
	if l.pairs++; l.pairs > fewPairs && r.ulps < 0 {
		l.doubleULPs.broken = true
	}
	if !l.doubleULPs.broken {
		ulps, ok := ulpsApart(a, b, ieee.F64)
		l.doubleULPs.add(float64(ulps), ok)
	}
}

func (l *likeness) merge(other *likeness) {
	l.lastDigits.merge(other.lastDigits)
	l.narrowULPs.merge(other.narrowULPs)
	l.doubleULPs.merge(other.doubleULPs)
	if l.sameAbs == 0 {
		l.sameAbs = other.sameAbs
	}
	l.absVaries = l.absVaries || other.absVaries || other.sameAbs != 0 && other.sameAbs != l.sameAbs
}

// refuted reports that no description is left to test.
func (l *likeness) refuted() bool {
	return l.absVaries && l.lastDigits.broken && l.narrowULPs.broken && l.doubleULPs.broken
}

// couldBeFloat32 reports whether printing some float32 gives n.
func (n number) couldBeFloat32() bool {
	const roundingInApprox = 1e-15
	x := math.Abs(n.Approx())
	slack := float64(x * roundingInApprox)
	if n.Kind != numtext.Hex {
		slack += numtext.Scale(0.5, int(n.Exp))
	}
	return !n.Integer && math.Abs(float64(float32(x))-x) <= slack
}
