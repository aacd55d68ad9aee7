package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
)

// These bound what a finding stores.
const (
	maxDivergences = 100
	maxGatherings  = 6
	maxBackground  = 200
)

func (r *run) divergences(side int) Divergences {
	c := &r.chains[side]
	set := c.all.Set()
	d := Divergences{Draws: len(set.Chains) * r.plan.Draws}
	for _, chain := range set.Chains {
		for _, flag := range chain.Divergent {
			d.Count += int(flag)
		}
	}
	if d.Count == 0 {
		d.Summary = fmt.Sprintf("None of %s diverged.", finding.Plural(int64(d.Draws), "transition"))
		return d
	}
	// places has each parameter's value at each divergence.
	kept, outputs := slices.Concat(c.divergent...), c.all.Outputs()
	places, values := make([][]float64, len(set.Names())), make([]float64, len(set.Names()))
	for _, one := range kept {
		outputs.Evaluate(one.brink, values)
		for parameter, x := range values {
			places[parameter] = append(places[parameter], x)
		}
	}
	type ranked struct {
		Gathering
		places []float64
	}
	var best []ranked
	for parameter, name := range set.Names() {
		g := gatheringOf(slices.Concat(set.Parameter(parameter)...), places[parameter])
		g.Name = name
		best = append(best, ranked{g, places[parameter]})
		slices.SortStableFunc(best, func(x, y ranked) int { return cmp.Compare(y.clarity(), x.clarity()) })
		best = best[:min(len(best), maxGatherings)]
	}
	for _, g := range best {
		d.Gathering = append(d.Gathering, g.Gathering)
	}
	for i, one := range kept[:min(len(kept), maxDivergences)] {
		for _, g := range best {
			one.At = append(one.At, finding.Float(g.places[i]))
		}
		d.Transitions = append(d.Transitions, one.Divergence)
	}
	d.Summary = d.summary(len(set.Names()))
	return d
}

// gatheringOf ranks some values among those of the draws.
func gatheringOf(values, some []float64) Gathering {
	sorted := slices.Sorted(slices.Values(values))
	rank := func(x float64) float64 {
		below, _ := slices.BinarySearch(sorted, x)
		upTo := sort.Search(len(sorted), func(i int) bool { return cmp.Less(x, sorted[i]) })
		return float64(below+upTo) / float64(2*len(sorted))
	}
	var background []float64
	var excess, spread float64
	for _, x := range some {
		fromMiddle := rank(x) - 0.5
		excess, spread = excess+fromMiddle, spread+math.Abs(fromMiddle)-0.25
	}
	for k := range min(len(values), maxBackground) {
		background = append(background, values[k*len(values)/min(len(values), maxBackground)])
	}
	median := slices.Sorted(slices.Values(some))[len(some)/2]
	// A rank that is uniform has a variance of 1/12, and its distance from the middle one of 1/48.
	return Gathering{
		Median: finding.Float(median), Quantile: finding.Float(rank(median)), Background: leapfrog.Floats(background),
		Z: finding.Float(excess / math.Sqrt(float64(len(some))/12)), Spread: finding.Float(spread / math.Sqrt(float64(len(some))/48)),
	}
}

func (g *Gathering) clarity() float64 { return max(math.Abs(float64(g.Z)), float64(g.Spread)) }

func (d *Divergences) summary(parameters int) string {
	text := fmt.Sprintf("%s of %s diverged", count(d.Count), finding.Plural(int64(d.Draws), "transition"))
	// The more parameters, the larger the largest |z| by chance: this is 3.4 for 10, and 4.3 for 1,000.
	threshold := 2.5 + float64(0.45*float64(len(fmt.Sprint(parameters))))
	switch g := d.Gathering; {
	case len(g) > 0 && math.Abs(float64(g[0].Z)) > threshold:
		side, share := "low", 100*float64(g[0].Quantile)
		if g[0].Z > 0 {
			side = "high"
		}
		return fmt.Sprintf("%s. They gather where %s is %s: around %s, with %s%% of draws below.",
			text, g[0].Name, side, finding.Short(float64(g[0].Median), 3), finding.Short(share, 3))
	case len(g) > 0 && float64(g[0].Spread) > threshold:
		return fmt.Sprintf("%s. They gather at the extremes of %s.", text, g[0].Name)
	case float64(3*d.Count) < float64(2*threshold*threshold):
		return text + ", too few to say where they gather."
	}
	return text + ". They stand out in no one parameter."
}
