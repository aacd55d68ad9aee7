package rankcorr

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/parallel"
)

// tile is how many parameters are held in the cache while the others stream past.
const tile = 16

// screen picks the pairs that seem to differ most, from their correlations alone. A
// test of those that allows for all the pairs screened raises no more alarms than a test of all.
func screen(ctx context.Context, parameters []Parameter, limits Limits, progress func(done, of int)) (Result, error) {
	n := int64(len(parameters))
	result := Result{Draws: max(int(min(limits.Products/(n*(n-1)/2), math.MaxInt32)), limits.FewestDraws)}
	reach := n - 1
	if result.Draws == limits.FewestDraws {
		reach = max(1, min(reach, 2*limits.Products/(n*int64(result.Draws))))
	}
	result.Screened = reach*n - reach*(reach+1)/2

	s := screener{ranks: make([][2]*ranks, n), noise: make([][2]float64, n), reach: int(reach), keep: limits.Tested}
	err := parallel.For(ctx, len(parameters), func(i int) {
		for side, chains := range parameters[i].Draws {
			values := thinned(slices.Concat(chains...), result.Draws)
			s.ranks[i][side], s.noise[i][side] = ranksOf(values), 1/min(float64(len(values)), parameters[i].ESS[side])
			s.ranks[i][side].order = nil
		}
	}, progress)
	if err != nil {
		return result, err
	}
	var merging sync.Mutex
	err = parallel.For(ctx, (len(parameters)+tile-1)/tile, func(i int) {
		found := s.scan(i*tile, min((i+1)*tile, len(parameters)))
		merging.Lock()
		defer merging.Unlock()
		result.Tested = s.best(append(result.Tested, found...))
	}, progress)
	for i, pair := range result.Tested {
		result.Tested[i] = Pair{First: pair.First, Second: pair.Second}
	}
	return result, err
}

func thinned(values []float64, most int) []float64 {
	if len(values) <= most {
		return values
	}
	kept := make([]float64, most)
	for i := range kept {
		kept[i] = values[int64(i)*int64(len(values))/int64(most)]
	}
	return kept
}

type screener struct {
	ranks [][2]*ranks
	// noise is roughly the variance of a parameter's correlation with one that mixes no better.
	noise       [][2]float64
	reach, keep int
}

// scan gives the best pairs whose first parameter is in a range, with a rough Z.
func (s *screener) scan(from, to int) []Pair {
	var found []Pair
	floor := 0.0
	for second := from + 1; second < min(to+s.reach, len(s.ranks)); second++ {
		for first := max(from, second-s.reach); first < min(to, second); first++ {
			x, y := s.ranks[first], s.ranks[second]
			noise := min(s.noise[first][0], s.noise[second][0]) + min(s.noise[first][1], s.noise[second][1])
			if z := math.Abs(fisher(x[0].correlation(y[0]), x[1].correlation(y[1]))) / math.Sqrt(noise); z >= floor {
				found = append(found, Pair{First: first, Second: second, Z: z})
			}
		}
		if len(found) > 2*s.keep {
			found = s.best(found)
			floor = found[len(found)-1].Z
		}
	}
	return found
}

// best orders pairs fully, so that the choice doesn't depend on which core came first.
func (s *screener) best(pairs []Pair) []Pair {
	slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Or(cmp.Compare(b.Z, a.Z), a.First-b.First, a.Second-b.Second) })
	return pairs[:min(len(pairs), s.keep)]
}
