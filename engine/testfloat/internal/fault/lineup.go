package fault

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Outcome is what IEEE 754 gives for a vector, and whether the vector says otherwise.
type Outcome struct {
	Result softfloat.Bits
	Flags  softfloat.Flags
	Failed bool
}

// Lineup holds the suspects for one file: each fault, each pair, and each fault
// added to flushing both operands and results, all with and without x86's quiet
// addend. A suspect is only ever cleared, so batches of vectors may come in any order, from any number of goroutines.
type Lineup struct {
	spec     vector.Spec
	strict   vector.Strictness
	faults   []Fault
	suspects []suspect
	families []family
}

// faultSet indexes a lineup's faults. Only the first count are used.
type faultSet struct {
	faults [4]uint8
	count  uint8
}

// suspect is a model of the device.
type suspect struct {
	faultSet
	device  device
	needs   traits
	cleared atomic.Bool
}

// family is the suspects that share their faults without needs. Those make the
// base. On a vector that lacks a member's needs, the member does as the base does.
type family struct {
	base    device
	members []*suspect
	// cleared is set once all the members are, and saves looking at each for every batch.
	cleared *atomic.Bool
}

// NewLineup makes the suspects for a spec, the simpler first.
func NewLineup(spec vector.Spec, strict vector.Strictness) *Lineup {
	l := &Lineup{spec: spec, strict: strict, faults: Catalogue(spec, strict)}
	sets := combinations(l.faults)
	l.suspects = make([]suspect, len(sets))
	for i, set := range sets {
		l.suspects[i].faultSet = set
	}
	l.buildDevices()
	return l
}

// combinations lists the simpler first, and the single faults in their own order.
func combinations(faults []Fault) []faultSet {
	var sets []faultSet
	n := uint8(len(faults))
	// IEEE 754 allows the quiet addend, so it takes up no fault's place. It is the last in a catalogue.
	hasAddend := n > 0 && faults[n-1].part == addendPart
	if hasAddend {
		n--
	}
	for i := range n {
		sets = append(sets, faultSet{[4]uint8{i}, 1})
		for j := i + 1; j < n; j++ {
			first, second := faults[i].part, faults[j].part
			if first != second {
				sets = append(sets, faultSet{[4]uint8{i, j}, 2})
			}
			for k := j + 1; k < n && first == flushPart && second == denormalsPart; k++ {
				sets = append(sets, faultSet{[4]uint8{i, j, k}, 3})
			}
		}
	}
	if hasAddend {
		for _, set := range append(slices.Clone(sets), faultSet{}) {
			// An unfused mulAdd has no 0×∞ + NaN to get wrong.
			if !slices.ContainsFunc(set.faults[:set.count], func(i uint8) bool { return faults[i].part == splitPart }) {
				set.faults[set.count] = n
				set.count++
				sets = append(sets, set)
			}
		}
	}
	slices.SortStableFunc(sets, func(a, b faultSet) int { return cmp.Compare(a.count, b.count) })
	return sets
}

// buildDevices also sorts the suspects into families. The first has a correct base.
func (l *Lineup) buildDevices() {
	correct := device{function: l.spec.Function, mode: l.spec.Mode}
	l.families = []family{{base: correct, cleared: new(atomic.Bool)}}
	familyOf := map[uint32]int{0: 0}
	for i := range l.suspects {
		s, base := &l.suspects[i], uint32(0)
		s.device = correct
		for _, index := range s.faults[:s.count] {
			f := &l.faults[index]
			f.build(&s.device)
			if s.needs |= f.needs; f.needs == 0 {
				base = base<<8 | uint32(index+1)
			}
		}
		key, known := familyOf[base]
		if !known {
			// The first of a family is its simplest member, and so has no other faults.
			key, familyOf[base] = len(l.families), len(l.families)
			l.families = append(l.families, family{base: s.device, cleared: new(atomic.Bool)})
		}
		l.families[key].members = append(l.families[key].members, s)
	}
}

// Order says how a batch of vectors follows the others that the device computed.
type Order uint8

// The orders.
const (
	Opening   Order = iota // they are its first, one after another
	Following              // they come one after another, later on
)

// FlagsBefore is the flags that were up before got[i], if none is ever cleared.
// Where that can't be known, it is taken to be all that got[i] shows.
func (o Order) FlagsBefore(got []vector.Vector, i int) softfloat.Flags {
	switch {
	case i == 0 && o == Opening:
		return 0
	case i == 0:
		return got[i].Flags
	}
	return got[i-1].Flags
}

// Replay clears the suspects that would not have given these vectors. want[i] belongs to got[i].
func (l *Lineup) Replay(got []vector.Vector, want []Outcome, order Order) {
	l.replay(got, want, func(i int) softfloat.Flags { return order.FlagsBefore(got, i) })
}

// ReplayScattered is Replay for vectors that had others between them. before[i] is from [Order.FlagsBefore] on all of them.
func (l *Lineup) ReplayScattered(got []vector.Vector, want []Outcome, before []softfloat.Flags) {
	l.replay(got, want, func(i int) softfloat.Flags { return before[i] })
}

func (l *Lineup) replay(got []vector.Vector, want []Outcome, before func(int) softfloat.Flags) {
	var left []*suspect
	for i := range l.families {
		f := &l.families[i]
		if f.cleared.Load() {
			continue
		}
		left = left[:0]
		for _, s := range f.members {
			if !s.cleared.Load() {
				left = append(left, s)
			}
		}
		if len(left) == 0 {
			f.cleared.Store(true)
		}
		l.replayFamily(i, left, got, want, before)
	}
}

func (l *Lineup) replayFamily(index int, left []*suspect, got []vector.Vector, want []Outcome, before func(int) softfloat.Flags) {
	base := trial{device: &l.families[index].base, watched: needsOf(left)}
	for i := 0; i < len(got) && len(left) > 0; i++ {
		v, agrees := &got[i], !want[i].Failed
		if index > 0 {
			base.seen, base.before = 0, before(i)
			agrees = base.reproduces(l.strict, v)
		} else {
			base.seen = flagTraits(want[i].Flags) | traitsOf(l.spec.Function, &v.Operands, want[i].Result, want[i].Flags, base.watched)
		}
		if agrees && base.seen&base.watched == 0 {
			continue
		}
		kept := left[:0]
		for _, s := range left {
			fits := agrees
			if s.needs&base.seen != 0 {
				fits = (&trial{device: &s.device, before: base.before}).reproduces(l.strict, v)
			}
			if fits {
				kept = append(kept, s)
			} else {
				s.cleared.Store(true)
			}
		}
		if len(kept) < len(left) {
			left, base.watched = kept, needsOf(kept)
		}
	}
}

func needsOf(suspects []*suspect) traits {
	var needs traits
	for _, s := range suspects {
		needs |= s.needs
	}
	return needs
}
