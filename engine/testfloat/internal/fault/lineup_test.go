package fault

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/generate"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

func randomSpec(random *rand.Rand, f softfloat.Function) vector.Spec {
	mode := softfloat.Mode{Tininess: softfloat.Tininess(random.IntN(2)), Exact: random.IntN(2) == 0, Precision: softfloat.Precision(random.IntN(3))}
	if random.IntN(2) == 0 {
		mode.Rounding = softfloat.Rounding(random.IntN(6))
	}
	return vector.Spec{Function: f, Mode: f.Relevant(mode)}
}

// answers has a device answer right vectors.
func answers(d *device, l *Lineup, right []vector.Vector) ([]vector.Vector, []Outcome) {
	got, want := slices.Clone(right), make([]Outcome, len(right))
	for i, v := range right {
		result, flags := (&trial{device: d}).compute(&v.Operands)
		got[i].Result, got[i].Flags = result, flags&^d.never|d.always
		if d.keepsFlags && i > 0 {
			got[i].Flags |= got[i-1].Flags
		}
		want[i] = Outcome{v.Result, v.Flags, !l.strict.Passes(l.spec.Function, &got[i], v.Result, v.Flags)}
	}
	return got, want
}

// Replay skips most of the work, by traits and by families. It must still clear
// exactly the suspects that a replay of every vector on every suspect does.
func TestShortcutsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range softfloat.Functions() {
		for round := range 12 {
			spec := randomSpec(random, f)
			strict := vector.Strictness{NaNs: round%2 == 0, InvalidInts: round%2 == 0, NoFlags: round%5 == 4}
			l := NewLineup(spec, strict)
			if len(l.suspects) == 0 {
				continue
			}
			// Few vectors leave many suspects, and so many chances to go wrong.
			right := generate.First(spec, uint64(round), generate.Telling)
			random.Shuffle(len(right), func(i, j int) { right[i], right[j] = right[j], right[i] })
			culprit := &l.suspects[random.IntN(len(l.suspects))]
			got, want := answers(&culprit.device, l, right[:4<<(round%5)])
			l.Replay(got, want, Opening)
			for i := range l.suspects {
				s := &l.suspects[i]
				contradicted := false
				for i := range got {
					contradicted = contradicted || !(&trial{device: &s.device, before: Opening.FlagsBefore(got, i)}).reproduces(strict, &got[i])
				}
				if s.cleared.Load() != contradicted {
					t.Fatalf("%v %+v, on a device with %q: %q is cleared %t, but contradicted %t",
						spec, strict, l.describe(culprit).Model, l.describe(s).Model, s.cleared.Load(), contradicted)
				}
			}
		}
	}
}

func TestRaisableIsWhatIsRaised(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, f := range softfloat.Functions() {
		spec := randomSpec(random, f)
		var raised softfloat.Flags
		for _, v := range generate.First(spec, 1, 1000) {
			raised |= v.Flags
		}
		if raised != raisable(spec) {
			t.Errorf("%v raises %v, not %v", spec, raised, raisable(spec))
		}
	}
}

// A pass must not warn of a fault that no vector could reveal.
func TestGoodVectorsRevealEveryFault(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, f := range softfloat.Functions() {
		for _, spec := range []vector.Spec{{Function: f}, randomSpec(random, f)} {
			l := NewLineup(spec, vector.Strictness{})
			got, want := answers(&l.families[0].base, l, generate.First(spec, 1, 2000))
			l.Replay(got, want, Opening)
			if left := l.Unrevealed(); len(left) > 0 {
				t.Errorf("%v: %q stayed hidden", spec, left)
			}
		}
	}
}
