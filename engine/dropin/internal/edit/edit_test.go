package edit

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// longestCommon is the length of a longest common subsequence, the slow way.
func longestCommon(a, b []uint64) int {
	best := make([]int, len(b)+1)
	for _, x := range a {
		before := slices.Clone(best)
		for j, y := range b {
			if best[j+1] = max(best[j], before[j+1]); x == y {
				best[j+1] = before[j] + 1
			}
		}
	}
	return best[len(b)]
}

func TestChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var keys, kept [2][]uint64
		kinds, effort := 1+random.Uint64N(8), []int{1, 2, 100, 100}[random.IntN(4)]
		for side := range keys {
			for range random.IntN(30) {
				keys[side] = append(keys[side], random.Uint64N(kinds))
			}
		}
		for side, changed := range Changes(t.Context(), keys, effort) {
			for i, key := range keys[side] {
				if !changed[i] {
					kept[side] = append(kept[side], key)
				}
			}
		}
		if !slices.Equal(kept[0], kept[1]) || effort == 100 && len(kept[0]) != longestCommon(keys[0], keys[1]) {
			t.Fatalf("effort %d kept %v of %v", effort, kept, keys)
		}
	}
}
