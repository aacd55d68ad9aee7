package parity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/parallel"
)

// comparison is the work on two sides.
type comparison struct {
	Figures
	settings
	sides      [2]Chains
	parameters []*parameter
	pairs      []Pair
	// screenedDraws is the most that screening the correlations used of a side, or 0 if there was no screening.
	screenedDraws int
	// flaws are what is wrong with the runs as wholes, the gravest first.
	flaws []flaw
	// unsettled is the parameter that has converged least, if so little that no difference can be believed.
	unsettled *parameter
}

// parameter is the work on one parameter.
type parameter struct {
	Parameter
	draws [2][][]float64
	sides [2]marginal
	// differs says that a cut is beyond the threshold, and beyond any tolerance that was given.
	differs bool
}

func compare(ctx context.Context, a, b Chains, options Options, env engine.Env) (*comparison, error) {
	s, err := options.check()
	if err != nil {
		return nil, err
	}
	if a.Set == nil || b.Set == nil {
		return nil, errTwoSides
	}
	c := &comparison{Figures: Figures{Contract: s.contract, A: sideOf(a), B: sideOf(b)}, settings: s, sides: [2]Chains{a, b}}
	if err := c.match(); err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, len(c.parameters), func(i int) { c.parameters[i].measure() }, progress(env, "parameter")); err != nil {
		return nil, err
	}
	c.findFlaws()
	c.judgeParameters()
	if err := c.compareCorrelations(ctx, env); err != nil {
		return nil, err
	}
	c.judgeWhole()
	return c, nil
}

func sideOf(chains Chains) Side {
	side := Side{Name: chains.Name, Chains: len(chains.Set.Chains)}
	if side.Name == "-" {
		side.Name = "standard input"
	}
	for _, chain := range chains.Set.Chains {
		side.Draws += chain.Len()
		for _, flag := range chain.Divergent {
			if flag > 0 {
				side.Divergences++
			}
		}
	}
	return side
}

// match pairs the chosen parameters by name, in a's order.
func (c *comparison) match() error {
	a, b := c.sides[0].Set, c.sides[1].Set
	inB := map[string]int{}
	for i, name := range b.Names() {
		inB[matchKey(name)] = i
	}
	taken := make([]bool, len(b.Names()))
	var shared []string
	for i, name := range a.Names() {
		k, found := inB[matchKey(name)]
		if found {
			shared, taken[k] = append(shared, name), true
		}
		switch {
		case !c.chooses(name):
		case found:
			c.parameters = append(c.parameters, &parameter{Parameter: Parameter{Name: name}, draws: [2][][]float64{a.Parameter(i), b.Parameter(k)}})
		default:
			c.OnlyInA = append(c.OnlyInA, name)
		}
	}
	for k, name := range b.Names() {
		if !taken[k] && c.chooses(name) {
			c.OnlyInB = append(c.OnlyInB, name)
		}
	}
	if len(shared) == 0 {
		return errors.New(finding.Visible(fmt.Sprintf("no parameter in common: %s has %s, and %s has %s; compare runs of one model",
			c.A.Name, some(a.Names()), c.B.Name, some(b.Names()))))
	}
	return c.checkPatterns(shared)
}

func (c *comparison) chooses(name string) bool {
	fits := func(pattern string) bool { return matches(pattern, name) }
	return (len(c.only) == 0 || slices.ContainsFunc(c.only, fits)) && !slices.ContainsFunc(c.exclude, fits)
}

// checkPatterns refuses one that fits nothing, since a slip would leave a parameter unchecked.
func (c *comparison) checkPatterns(shared []string) error {
	patterns := slices.Clone(c.only)
	for _, l := range slices.Concat(c.tolerances, c.ratios) {
		if l.pattern != "" {
			patterns = append(patterns, l.pattern)
		}
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(shared, func(name string) bool { return matches(pattern, name) }) {
			return fmt.Errorf("no parameter of both sides fits %q; they share %s", pattern, finding.Visible(some(shared)))
		}
	}
	return nil
}

func (c *comparison) verdict() finding.Verdict { return c.Verdicts.Of(c.contract) }

func (c *comparison) where(is func(*parameter) bool) []*parameter {
	return slices.DeleteFunc(slices.Clone(c.parameters), func(p *parameter) bool { return !is(p) })
}

func (c *comparison) worstFirst() []*parameter {
	sorted := slices.Clone(c.parameters)
	slices.SortStableFunc(sorted, func(p, q *parameter) int { return ByAgreement(c.contract, &p.Parameter, &q.Parameter) })
	return sorted
}

// ByAgreement orders parameters so that those that agree least under a contract come first.
func ByAgreement(contract Contract, p, q *Parameter) int {
	return cmp.Or(gravity(q.Verdict)-gravity(p.Verdict), cmp.Compare(q.distance(contract), p.distance(contract)))
}

func gravity(v finding.Verdict) int {
	return slices.Index([]finding.Verdict{finding.Pass, finding.Inconclusive, finding.Fail}, v)
}

// distance ranks parameters of one verdict.
func (p *Parameter) distance(contract Contract) float64 {
	switch {
	case p.Oddity == Constant && p.Verdict == finding.Pass:
		return 0
	case p.Oddity == NonFinite, p.Oddity == Frozen, p.Oddity == Constant:
		return math.Inf(1)
	case contract == Robust:
		return p.Robust.strain()
	case contract == Moments:
		return p.Moments.strain()
	case p.Verdict == finding.Fail:
		return math.Abs(float64(p.Quantile.Z))
	}
	return float64(p.Quantile.Bound / p.Quantile.Tolerance)
}
