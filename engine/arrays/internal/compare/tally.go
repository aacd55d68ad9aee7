package compare

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

// Level ranks a pair in one byte: 0 if it is equal, then tolerated pairs by their
// decade of relative error, then failing ones likewise, and last a failing NaN or Inf.
type Level uint8

// The first levels of each class.
const (
	ToleratedLevel Level = 1
	FailingLevel         = ToleratedLevel + Level(decades.Count)
	NonFiniteLevel       = FailingLevel + Level(decades.Count)
)

// Kept is how many of the worst pairs a tally keeps, and how many of the first.
const Kept = 20

// Pair is two elements, their position in the order of the scan, and their judgement.
type Pair struct {
	Position int64
	Raw      [2][16]byte
	Judgement
}

// badness puts failures first, and then ranks by the share of the tolerance or, without one, by relative error.
func (v *Judgement) badness() float64 {
	if v.Used > math.MaxFloat64 && v.Outcome == Finite {
		return 0x1p1000 * v.Rel
	}
	return v.Used
}

// Worse orders pairs, the worst first.
func Worse(x, y *Judgement) int { return cmp.Compare(y.badness(), x.badness()) }

// Bin sums up the pairs at one level.
type Bin struct {
	Count           int64
	MaxAbs, MaxSize float64
}

// Add takes in another bin.
func (b *Bin) Add(other Bin) {
	*b = Bin{b.Count + other.Count, max(b.MaxAbs, other.MaxAbs), max(b.MaxSize, other.MaxSize)}
}

// Tally sums up pairs. Nothing in it depends on how they were shared out among workers.
type Tally struct {
	Compared int64
	Outcomes [NonFinite + 1]int64
	Bins     [NonFiniteLevel + 1]Bin
	// These run over the pairs that differ by a finite amount.
	MaxAbs, MaxRel   Pair
	MinRel, MaxUsed  float64
	MinULPs, MaxULPs uint64
	// SumAbs and SumRel add the sums of blocks exactly, so that their order doesn't matter.
	SumAbs, SumRel big.Float
	// Worst is worst first. First has the first tolerated pairs, then the first failing ones.
	Worst []Pair
	First [2][]Pair
	// FirstOf has the first pair that is BothNaN, and the first that is NonFinite.
	FirstOf [NonFinite + 1]*Pair
	Places  *Places
}

// NewTally makes an empty tally, without places.
func NewTally() *Tally {
	const wholeRange = 2200 // bits, from the least float64 to many times the greatest
	t := &Tally{MinRel: math.Inf(1), MinULPs: NoULPs}
	t.SumAbs.SetPrec(wholeRange)
	t.SumRel.SetPrec(wholeRange)
	return t
}

// Sum adds the bins from one level up to, but not including, another.
func (t *Tally) Sum(from, to Level) (sum Bin) {
	for _, b := range t.Bins[from:to] {
		sum.Add(b)
	}
	return sum
}

// Differing counts the pairs that are not equal.
func (t *Tally) Differing() int64 { return t.Outcomes[Finite] + t.Outcomes[NonFinite] }

// Failing counts the pairs that fail.
func (t *Tally) Failing() int64 { return t.Sum(FailingLevel, NonFiniteLevel+1).Count }

// AddFigures takes in the counts and extremes of another tally, which may be of another array.
func (t *Tally) AddFigures(other *Tally) {
	t.Compared += other.Compared
	for i, n := range other.Outcomes {
		t.Outcomes[i] += n
	}
	for i, b := range other.Bins {
		t.Bins[i].Add(b)
	}
	if cmp.Or(cmp.Compare(other.MaxAbs.Abs, t.MaxAbs.Abs), cmp.Compare(t.MaxAbs.Position, other.MaxAbs.Position)) > 0 {
		t.MaxAbs = other.MaxAbs
	}
	if cmp.Or(cmp.Compare(other.MaxRel.Rel, t.MaxRel.Rel), cmp.Compare(t.MaxRel.Position, other.MaxRel.Position)) > 0 {
		t.MaxRel = other.MaxRel
	}
	t.MinRel, t.MaxUsed = min(t.MinRel, other.MinRel), max(t.MaxUsed, other.MaxUsed)
	t.MinULPs, t.MaxULPs = min(t.MinULPs, other.MinULPs), max(t.MaxULPs, other.MaxULPs)
	t.SumAbs.Add(&t.SumAbs, &other.SumAbs)
	t.SumRel.Add(&t.SumRel, &other.SumRel)
}

// merge takes in another worker's share of the same arrays.
func (t *Tally) merge(other *Tally) {
	t.AddFigures(other)
	earlier := func(x, y Pair) int { return cmp.Compare(x.Position, y.Position) }
	best := func(pairs []Pair, order func(x, y Pair) int) []Pair {
		slices.SortFunc(pairs, order)
		return pairs[:min(len(pairs), Kept)]
	}
	t.Worst = best(append(t.Worst, other.Worst...), func(x, y Pair) int { return cmp.Or(Worse(&x.Judgement, &y.Judgement), earlier(x, y)) })
	for class := range t.First {
		t.First[class] = best(append(t.First[class], other.First[class]...), earlier)
	}
	for outcome, first := range other.FirstOf {
		if first != nil && (t.FirstOf[outcome] == nil || first.Position < t.FirstOf[outcome].Position) {
			t.FirstOf[outcome] = first
		}
	}
	if t.Places == nil {
		t.Places = other.Places
	} else if other.Places != nil {
		t.Places.merge(other.Places)
	}
}

// chunk is how many elements are decoded at a time, few enough to stay in the nearest cache.
const chunk = 1024

// worker tallies blocks, which it must be given in rising order.
type worker struct {
	*Tally
	judge *Judge
	order Order
	// raw holds the elements of the chunk that starts at position.
	raw            [2][]byte
	position       int64
	floats         [2][]float64
	levels         [chunk]Level
	sumAbs, sumRel float64
	// floor is the badness that a pair must pass to join the worst.
	floor float64
}

func newWorker(judge *Judge, order Order) *worker {
	return &worker{Tally: NewTally(), judge: judge, order: order, floor: -1}
}

// block tallies the elements from position on, and returns their highest level.
func (w *worker) block(raw [2][]byte, position int64) (highest Level) {
	types := w.judge.Types
	count := len(raw[0]) / types[0].Size
	for start := 0; start < count; start += chunk {
		n := min(chunk, count-start)
		for side, t := range types {
			w.raw[side] = raw[side][start*t.Size:][:n*t.Size]
		}
		if w.position = position + int64(start); !w.chunk(n) {
			continue
		}
		if w.Places == nil {
			w.Places = newPlaces(w.order)
		}
		highest = max(highest, w.Places.add(w.levels[:n], w.position))
		clear(w.levels[:n])
	}
	w.Compared += int64(count)
	if w.sumRel > 0 {
		w.SumAbs.Add(&w.SumAbs, big.NewFloat(w.sumAbs))
		w.SumRel.Add(&w.SumRel, big.NewFloat(w.sumRel))
		w.sumAbs, w.sumRel = 0, 0
	}
	return highest
}

// chunk judges n pairs, and reports whether it gave any of them a level.
func (w *worker) chunk(n int) bool {
	j, before := w.judge, w.Differing()+w.Bins[NonFiniteLevel].Count
	if j.Types[0] == j.Types[1] && bytes.Equal(w.raw[0], w.raw[1]) && !mayHoldNaN(j.Types[0], w.raw[0]) {
		return false
	}
	for side, t := range j.Types {
		w.floats[side] = t.AppendFloats(w.floats[side][:0], w.raw[side])
	}
	var v Judgement
	switch parts := j.Types[0].Parts() + j.Types[1].Parts(); parts {
	case 2:
		xs, ys := w.floats[0][:n], w.floats[1][:n]
		for i, x := range xs {
			y := ys[i]
			switch {
			case math.Float64bits(x) == math.Float64bits(y) && math.Abs(x) < j.exactBelow:
				continue
			case j.plain(x, y, &v):
			case math.IsInf(j.exactBelow, 0):
				j.values(value{re: x}, value{re: y}, &v)
			default:
				j.Pair(w.element(0, i), w.element(1, i), &v)
			}
			w.add(i, &v)
		}
	case 4:
		xs, ys := w.floats[0], w.floats[1]
		for i := range n {
			j.values(value{re: xs[2*i], im: xs[2*i+1]}, value{re: ys[2*i], im: ys[2*i+1]}, &v)
			w.add(i, &v)
		}
	default:
		for i := range n {
			j.Pair(w.element(0, i), w.element(1, i), &v)
			w.add(i, &v)
		}
	}
	return w.Differing()+w.Bins[NonFiniteLevel].Count > before
}

func (w *worker) element(side, i int) []byte {
	size := w.judge.Types[side].Size
	return w.raw[side][i*size:][:size]
}

func (w *worker) pair(i int, v *Judgement) Pair {
	p := Pair{Position: w.position + int64(i), Judgement: *v}
	copy(p.Raw[0][:], w.element(0, i))
	copy(p.Raw[1][:], w.element(1, i))
	return p
}

func (w *worker) add(i int, v *Judgement) {
	w.Outcomes[v.Outcome]++
	level, class := NonFiniteLevel, 1
	switch {
	case v.Outcome == Finite:
		if level = FailingLevel + Level(decades.Of(v.Rel)); !v.Failing {
			level, class = level-Level(decades.Count), 0
		}
		w.measure(i, v, &w.Bins[level])
	case v.Outcome >= BothNaN && w.FirstOf[v.Outcome] == nil:
		w.FirstOf[v.Outcome] = new(w.pair(i, v))
		fallthrough
	default:
		if !v.Failing {
			return
		}
	}
	w.Bins[level].Count++
	w.levels[i] = level
	if len(w.First[class]) < Kept {
		w.First[class] = append(w.First[class], w.pair(i, v))
	}
	if v.badness() > w.floor {
		w.rank(i, v)
	}
}

// measure branches on new extremes, which soon become rare.
func (w *worker) measure(i int, v *Judgement, bin *Bin) {
	w.sumAbs += v.Abs
	w.sumRel += v.Rel
	if v.Abs > bin.MaxAbs {
		if bin.MaxAbs = v.Abs; v.Abs > w.MaxAbs.Abs {
			w.MaxAbs = w.pair(i, v)
		}
	}
	if v.Size > bin.MaxSize {
		bin.MaxSize = v.Size
	}
	if v.Rel > w.MaxRel.Rel {
		w.MaxRel = w.pair(i, v)
	}
	if v.Rel < w.MinRel {
		w.MinRel = v.Rel
	}
	if v.Used > w.MaxUsed {
		w.MaxUsed = v.Used
	}
	w.MinULPs, w.MaxULPs = min(w.MinULPs, v.ULPs), max(w.MaxULPs, v.ULPs)
}

func (w *worker) rank(i int, v *Judgement) {
	at := len(w.Worst)
	for at > 0 && Worse(v, &w.Worst[at-1].Judgement) < 0 {
		at--
	}
	if w.Worst = slices.Insert(w.Worst, at, w.pair(i, v)); len(w.Worst) >= Kept {
		w.Worst = w.Worst[:Kept]
		w.floor = w.Worst[Kept-1].badness()
	}
}

// mayHoldNaN looks for an exponent field of all ones, in every number of a word at once.
func mayHoldNaN(t npy.Type, raw []byte) bool {
	format, floating := t.Format()
	if !floating {
		return false
	}
	if len(raw)%8 != 0 {
		return true
	}
	var exponents, ones, signs, carried uint64
	for shift := 0; shift < 64; shift += format.Width() {
		exponents |= (1<<format.ExponentBits() - 1) << (shift + format.FractionBits())
		ones |= 1 << (shift + format.FractionBits())
		signs |= 1 << (shift + format.Width() - 1)
	}
	if t.BigEndian {
		for ; len(raw) >= 8; raw = raw[8:] {
			carried |= binary.BigEndian.Uint64(raw)&exponents + ones
		}
	}
	for ; len(raw) >= 8; raw = raw[8:] {
		carried |= binary.LittleEndian.Uint64(raw)&exponents + ones
	}
	return carried&signs != 0
}
