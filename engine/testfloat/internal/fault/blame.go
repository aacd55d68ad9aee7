package fault

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Blamer gives what finds the faults behind one failure. With a [Diagnosis.Model],
// they are the fewest of its faults, in their very forms, that reproduce the failure.
// With none, it is any one fault that does, if there is one.
func Blamer(spec vector.Spec, strict vector.Strictness, model string) func(got *vector.Vector) []Fault {
	faults := Catalogue(spec, strict)
	if model == "" {
		return func(got *vector.Vector) []Fault {
			if i := slices.IndexFunc(faults, func(f Fault) bool { return f.Reproduces(spec, strict, got) }); i >= 0 {
				return faults[i : i+1]
			}
			return nil
		}
	}
	forms := strings.Split(model, modelSeparator)
	subsets := subsetsOf(slices.DeleteFunc(faults, func(f Fault) bool { return !slices.Contains(forms, f.model()) }))
	return func(got *vector.Vector) []Fault {
		for _, subset := range subsets {
			d := device{function: spec.Function, mode: spec.Mode}
			for _, f := range subset {
				f.build(&d)
			}
			if (&trial{device: &d, before: got.Flags}).reproduces(strict, got) {
				return subset
			}
		}
		return nil
	}
}

// subsetsOf puts the smaller first. Operands are read before any result is flushed,
// so where either would do, reading them as zero comes first.
func subsetsOf(faults []Fault) [][]Fault {
	const most = len(faultSet{}.faults) // a session may hold any model
	faults = faults[:min(len(faults), most)]
	var subsets [][]Fault
	for mask := uint(1); mask < 1<<len(faults); mask++ {
		var subset []Fault
		for rest := mask; rest != 0; rest &= rest - 1 {
			subset = append(subset, faults[bits.TrailingZeros(rest)])
		}
		subsets = append(subsets, subset)
	}
	rank := func(subset []Fault) int {
		if subset[0].part == denormalsPart {
			return 2*len(subset) - 1
		}
		return 2 * len(subset)
	}
	slices.SortStableFunc(subsets, func(a, b []Fault) int { return cmp.Compare(rank(a), rank(b)) })
	return subsets
}

// Gist names the fault in a few words, which its like in other functions and modes share.
func (f Fault) Gist() string {
	return cmp.Or(map[string]string{
		"flush-to-zero": "flushing subnormal results", "denormals-are-zero": f.Phrase, "unfused": "an unfused mulAdd",
		"double-rounding": "double rounding", "precision": "the wrong precision", "rounding-mode": "the wrong rounding mode",
		"tininess": "the other tininess rule", "nan-convention": "another platform's NaNs or invalid integers",
	}[f.Cause], f.Label)
}
