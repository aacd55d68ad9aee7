// Package review judges a set of chains: whether their draws can be trusted, and if not, why.
package review

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
	"github.com/ulpscope/ulpscope/engine/internal/parallel"
)

// Figures are the results, as a finding's JSON has them.
type Figures struct {
	Chains int `json:"chains"`
	// Draws counts those of all chains, after warm-up.
	Draws int `json:"draws"`
	// Divergences and AtMaxDepth count draws. Each is absent if no chain recorded it.
	Divergences *int        `json:"divergences,omitempty"`
	AtMaxDepth  *int        `json:"at_max_depth,omitempty"`
	Parameters  []Parameter `json:"parameters"`
}

// Parameter is the summary of one parameter.
type Parameter struct {
	Name     string        `json:"name"`
	Mean     finding.Float `json:"mean"`
	SD       finding.Float `json:"sd"`
	Q05      finding.Float `json:"q05"`
	Q25      finding.Float `json:"q25"`
	Q50      finding.Float `json:"q50"`
	Q75      finding.Float `json:"q75"`
	Q95      finding.Float `json:"q95"`
	Rhat     finding.Float `json:"rhat"`
	ESSBulk  finding.Float `json:"ess_bulk"`
	ESSTail  finding.Float `json:"ess_tail"`
	MCSEMean finding.Float `json:"mcse_mean"`
	// Oddity is set where the diagnostics don't tell the story.
	Oddity Oddity `json:"oddity,omitempty"`

	index int
	// frozenIn labels the first chain in which it is frozen, and nonFinite counts its NaN and infinite draws.
	frozenIn  string
	nonFinite int
}

// Oddity is something about a parameter's draws that must be called out.
type Oddity string

// The oddities.
const (
	HasNaN   Oddity = "nan"
	HasInf   Oddity = "infinite"
	Constant Oddity = "constant" // one value in all chains
	Frozen   Oddity = "frozen"   // one value throughout some chain, though not in all
)

// Review is the judgement of a set.
type Review struct {
	Figures  Figures
	Verdict  finding.Verdict
	Headline string
	Evidence finding.Evidence
}

// reviewer holds what the checks share.
type reviewer struct {
	Figures
	set *draws.Set
	// shortest and longest are lengths of chains that have draws.
	shortest, longest int
}

// Of reviews a set, on all cores.
func Of(ctx context.Context, set *draws.Set) (*Review, error) {
	r := &reviewer{set: set}
	r.countDraws()
	r.Parameters = make([]Parameter, len(set.Names()))
	if err := parallel.For(ctx, len(r.Parameters), func(i int) { r.Parameters[i] = describe(set, i) }, nil); err != nil {
		return nil, err
	}
	concerns := r.concerns()
	review := &Review{Figures: r.Figures, Verdict: finding.Pass, Headline: r.headline(concerns), Evidence: r.evidence(concerns)}
	if len(concerns) > 0 {
		review.Verdict = concerns[0].verdict
	}
	return review, nil
}

func (r *reviewer) countDraws() {
	add := func(total **int, n int) {
		if *total == nil {
			*total = new(int)
		}
		**total += n
	}
	r.Chains = len(r.set.Chains)
	for _, c := range r.set.Chains {
		if n := c.Len(); n > 0 && (r.Draws == 0 || n < r.shortest) {
			r.shortest = n
		}
		r.Draws, r.longest = r.Draws+c.Len(), max(r.longest, c.Len())
		if len(c.Divergent) > 0 {
			add(&r.Divergences, divergencesOf(c))
		}
		if len(c.Depth) > 0 && c.MaxDepth > 0 {
			add(&r.AtMaxDepth, atMaxDepthOf(c))
		}
	}
}

func divergencesOf(c *draws.Chain) int {
	return count(c.Divergent, func(x float64) bool { return x > 0 })
}

func atMaxDepthOf(c *draws.Chain) int {
	return count(c.Depth, func(x float64) bool { return x >= float64(c.MaxDepth) })
}

func count(values []float64, is func(float64) bool) (n int) {
	for _, x := range values {
		if is(x) {
			n++
		}
	}
	return n
}

func describe(set *draws.Set, index int) Parameter {
	s := chainstat.Summarise(set.Parameter(index))
	type f = finding.Float
	p := Parameter{
		Name: set.Names()[index], index: index, Mean: f(s.Mean), SD: f(s.SD),
		Q05: f(s.Q05), Q25: f(s.Q25), Q50: f(s.Q50), Q75: f(s.Q75), Q95: f(s.Q95),
		Rhat: f(s.Rhat), ESSBulk: f(s.ESSBulk), ESSTail: f(s.ESSTail), MCSEMean: f(s.MCSEMean),
	}
	p.findOddity(set)
	return p
}

// stillDraws is how many equal draws show that a chain isn't moving, and didn't just reject a few proposals.
const stillDraws = 10

func isStill(values []float64) bool {
	return len(values) >= stillDraws && !slices.ContainsFunc(values, func(x float64) bool { return x != values[0] })
}

func (p *Parameter) findOddity(set *draws.Set) {
	all := slices.Concat(set.Parameter(p.index)...)
	nans := count(all, math.IsNaN)
	infinities := count(all, func(x float64) bool { return math.IsInf(x, 0) })
	switch {
	case nans > 0:
		p.Oddity, p.nonFinite = HasNaN, nans
	case isStill(all):
		p.Oddity = Constant
	case infinities > 0:
		p.Oddity, p.nonFinite = HasInf, infinities
	default:
		// A count or an indicator may well keep one value through a healthy chain.
		discrete := !slices.ContainsFunc(all, func(x float64) bool { return x != math.Trunc(x) })
		for _, c := range set.Chains {
			if !discrete && isStill(c.Values[p.index]) {
				p.Oddity, p.frozenIn = Frozen, c.Label
				return
			}
		}
	}
}

// where lists the parameters that pass a test.
func (r *reviewer) where(is func(*Parameter) bool) []*Parameter {
	var found []*Parameter
	for i := range r.Parameters {
		if is(&r.Parameters[i]) {
			found = append(found, &r.Parameters[i])
		}
	}
	return found
}

func (r *reviewer) odd(oddity Oddity) []*Parameter {
	return r.where(func(p *Parameter) bool { return p.Oddity == oddity })
}

// ess is the smaller effective sample size. That of the tails is NaN where many draws equal the largest.
func (p *Parameter) ess() float64 {
	if p.ESSTail < p.ESSBulk {
		return float64(p.ESSTail)
	}
	return float64(p.ESSBulk)
}

// headline gives the worst concerns, or else the figures that show there are none.
func (r *reviewer) headline(concerns []concern) string {
	var sentences []string
	if len(concerns) == 0 || concerns[0].verdict == finding.Pass {
		sentences = append(sentences, r.allIsWell())
	}
	for _, c := range concerns[:min(len(concerns), headlineConcerns)] {
		sentences = append(sentences, c.text)
	}
	return strings.Join(sentences, " ")
}

// headlineConcerns is how many concerns a headline has room for. The rest become notes.
const headlineConcerns = 2
