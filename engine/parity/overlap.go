package parity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// fingerprint has a draw's first continuous parameters.
type fingerprint [4]float64

// overlap finds draws that are on both sides but at other places, as when one side was
// thinned, trimmed or shuffled from the other. They agree for no good reason.
func (c *comparison) overlap() flaw {
	// A common starting point reaches neither this share of the smaller side nor this count.
	const leastShare, fewest = 0.05, 20
	continuous := c.where(func(p *parameter) bool { return p.Oddity == "" })
	if len(continuous) == 0 || c.voided() != nil {
		return flaw{}
	}
	sides := [2][]fingerprint{fingerprints(continuous, 0), fingerprints(continuous, 1)}
	smaller := 1
	if len(sides[0]) < len(sides[1]) {
		smaller = 0
	}
	larger := sides[1-smaller]
	// Draws that vary only in their last digits meet by chance, and then they do so within a side too.
	share, chance := shareAmong(sides[smaller], larger, 1), shareAmong(larger, larger, 2)
	if share*float64(len(sides[smaller])) < fewest || share < leastShare+2*chance {
		return flaw{}
	}
	return flaw{
		text:   fmt.Sprintf("The sides are not independent: %.0f%% of %s's draws are the other side's too.", 100*share, finding.SideName(smaller)),
		advice: "One side may be the other thinned, trimmed or reordered. Compare two runs from different seeds.",
	}
}

// fingerprints lists a side's draws by their first value, without those at which a chain stood still.
func fingerprints(parameters []*parameter, side int) (all []fingerprint) {
	for chain, values := range parameters[0].draws[side] {
		for i := range values {
			var f fingerprint
			for k, p := range parameters[:min(len(parameters), len(f))] {
				f[k] = p.draws[side][chain][i]
			}
			if i == 0 || f != all[len(all)-1] {
				all = append(all, f)
			}
		}
	}
	slices.SortFunc(all, func(f, g fingerprint) int { return cmp.Compare(f[0], g[0]) })
	return all
}

// shareAmong estimates the share of some draws that are in a sorted list at least so many times.
func shareAmong(some, sorted []fingerprint, times int) float64 {
	const mostTried = 1000
	tried, found := min(len(some), mostTried), 0
	for k := range tried {
		f, twins := some[k*len(some)/tried], 0
		reach := printing * math.Abs(f[0])
		for i := sort.Search(len(sorted), func(i int) bool { return sorted[i][0] >= f[0]-reach }); i < len(sorted) && sorted[i][0] <= f[0]+reach; i++ {
			if slices.EqualFunc(f[:], sorted[i][:], printAlike) {
				if twins++; twins == times {
					found++
					break
				}
			}
		}
	}
	return float64(found) / float64(max(tried, 1))
}
