package chainstat

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// ranking is the draws of chains of one length, with no NaN, in increasing order.
type ranking []ranked

type ranked struct {
	value       float64
	chain, draw int32
}

func rankingOf(chains [][]float64) ranking {
	r := make(ranking, 0, len(chains)*len(chains[0]))
	for c, chain := range chains {
		for i, x := range chain {
			r = append(r, ranked{x, int32(c), int32(i)})
		}
	}
	slices.SortFunc(r, func(a, b ranked) int {
		// This is the summary's hot spot, and cmp.Compare's care for NaN isn't needed.
		if a.value < b.value {
			return -1
		}
		if a.value > b.value {
			return 1
		}
		return 0
	})
	return r
}

// folded ranks the distances from a finite centre. Those on each side are in order already.
func (r ranking) folded(centre float64) ranking {
	folded := make(ranking, len(r))
	low, high := 0, len(r)-1
	for i := len(r) - 1; i >= 0; i-- {
		if below, above := math.Abs(r[low].value-centre), math.Abs(r[high].value-centre); below > above {
			folded[i], low = ranked{below, r[low].chain, r[low].draw}, low+1
		} else {
			folded[i], high = ranked{above, r[high].chain, r[high].draw}, high-1
		}
	}
	return folded
}

// normalScores gives each draw the normal quantile of its rank, by chain. Ties share their mean rank.
func (r ranking) normalScores(chains int) [][]float64 {
	scores := make([][]float64, chains)
	for c := range scores {
		scores[c] = make([]float64, len(r)/chains)
	}
	for start, end := 0, 0; start < len(r); start = end {
		for end < len(r) && r[end].value == r[start].value {
			end++
		}
		rank := float64(start+1+end) / 2
		score := mathext.NormalQuantile((rank - 3.0/8) / (float64(len(r)) + 1.0/4))
		for _, e := range r[start:end] {
			scores[e.chain][e.draw] = score
		}
	}
	return scores
}
