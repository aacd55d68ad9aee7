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

// survey is where one side's divergent transitions lie.
type survey struct {
	Divergences
	kept []divergence
	// places has each parameter's value at each of kept, and gatherings what those show.
	places     [][]float64
	gatherings []Gathering
}

// divergences places both sides' in the same parameters, so that they can be compared.
func (r *run) divergences() (a, b Divergences) {
	surveys := [2]survey{r.survey(0), r.survey(1)}
	clarity := make([]float64, len(r.model.Names))
	order := make([]int, len(clarity))
	for parameter := range order {
		order[parameter] = parameter
		for _, s := range surveys {
			if s.Count > 0 {
				clarity[parameter] += s.gatherings[parameter].clarity()
			}
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(clarity[y], clarity[x]) })
	order = order[:min(len(order), maxGatherings)]
	return surveys[0].within(order), surveys[1].within(order)
}

func (r *run) survey(side int) survey {
	c := &r.chains[side]
	set := c.all.Set()
	s := survey{Divergences: Divergences{Draws: len(set.Chains) * r.plan.Draws}, kept: slices.Concat(c.divergent...)}
	for _, chain := range set.Chains {
		for _, flag := range chain.Divergent {
			s.Count += int(flag)
		}
	}
	if s.Count == 0 {
		s.Summary = fmt.Sprintf("None of %s diverged.", finding.Plural(int64(s.Draws), "transition"))
		return s
	}
	outputs, values := c.all.Outputs(), make([]float64, len(set.Names()))
	s.places = make([][]float64, len(values))
	for _, one := range s.kept {
		outputs.Evaluate(one.brink, values)
		for parameter, x := range values {
			s.places[parameter] = append(s.places[parameter], x)
		}
	}
	for parameter, name := range set.Names() {
		g := gatheringOf(slices.Concat(set.Parameter(parameter)...), s.places[parameter])
		g.Name = name
		s.gatherings = append(s.gatherings, g)
	}
	s.Summary = s.summary()
	return s
}

// within gives the transitions' places in some parameters. Those that are stored are spread over all chains.
func (s *survey) within(parameters []int) Divergences {
	d, stored := s.Divergences, min(len(s.kept), maxDivergences)
	if d.Count == 0 {
		return d
	}
	for _, parameter := range parameters {
		d.Gathering = append(d.Gathering, s.gatherings[parameter])
	}
	for k := range stored {
		i := k * len(s.kept) / stored
		one := s.kept[i].Divergence
		for _, parameter := range parameters {
			one.At = append(one.At, finding.Float(s.places[parameter][i]))
		}
		d.Transitions = append(d.Transitions, one)
	}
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

func (s *survey) summary() string {
	d, parameters := &s.Divergences, len(s.gatherings)
	g := slices.SortedStableFunc(slices.Values(s.gatherings), func(x, y Gathering) int { return cmp.Compare(y.clarity(), x.clarity()) })
	text := fmt.Sprintf("%s of %s diverged", finding.Count(d.Count), finding.Plural(int64(d.Draws), "transition"))
	// The more parameters, the larger the largest |z| by chance: this is 3.4 for 10, and 4.3 for 1,000.
	threshold := 2.5 + float64(0.45*float64(len(fmt.Sprint(parameters))))
	switch {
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
