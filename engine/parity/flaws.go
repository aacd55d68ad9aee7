package parity

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
)

// flaw is something wrong with the runs as wholes. Any flaw rules out a pass.
type flaw struct {
	text, advice string
	// voids says that it rules out a statistical failure too.
	voids bool
}

func (c *comparison) findFlaws() {
	for _, find := range []func() flaw{c.emptiness, c.copies, c.overlap, c.stillness, c.lengths, c.strays} {
		if f := find(); f.text != "" {
			c.flaws = append(c.flaws, f)
		}
	}
}

// voided is the flaw that rules out any statistical verdict, or nil.
func (c *comparison) voided() *flaw {
	if i := slices.IndexFunc(c.flaws, func(f flaw) bool { return f.voids }); i >= 0 {
		return &c.flaws[i]
	}
	return nil
}

func (c *comparison) emptiness() flaw {
	switch {
	case c.A.Draws == 0 && c.B.Draws == 0:
		return flaw{text: "Nothing was compared: neither side has any draws.", voids: true}
	case c.A.Draws == 0:
		return flaw{text: "Nothing was compared: a has no draws.", voids: true}
	case c.B.Draws == 0:
		return flaw{text: "Nothing was compared: b has no draws.", voids: true}
	case len(c.parameters) == 0:
		return flaw{text: "Nothing was compared: every shared parameter is excluded.", voids: true}
	}
	return flaw{}
}

func (c *comparison) stillness() flaw {
	if len(c.parameters) == 0 || slices.ContainsFunc(c.parameters, func(p *parameter) bool { return p.Oddity != Constant }) {
		return flaw{}
	}
	return flaw{text: "The chains are frozen: every parameter is constant on both sides.", voids: true}
}

func (c *comparison) lengths() flaw {
	for side, chains := range c.sides {
		longest := slices.MaxFunc(chains.Set.Chains, func(x, y *draws.Chain) int { return x.Len() - y.Len() }).Len()
		for _, chain := range chains.Set.Chains {
			has := fmt.Sprintf("%s has %s", chainName(side, chain), finding.Plural(chain.Len(), "draw"))
			switch {
			case chain.Len() < chain.Draws:
				return flaw{text: fmt.Sprintf("A run is unfinished: %s of the %s that its header says.", has, finding.Count(chain.Draws))}
			case chain.Draws > 0 && chain.Len() > chain.Draws:
				return flaw{text: fmt.Sprintf("Chains may have been pasted together: %s, and its header says %s.", has, finding.Count(chain.Draws))}
			case chain.Draws == 0 && chain.Len() < longest:
				return flaw{text: fmt.Sprintf("A chain may be cut short: %s, and the longest has %s.", has, finding.Count(longest))}
			}
		}
	}
	return flaw{}
}

func chainName(side int, chain *draws.Chain) string {
	return finding.SideName(side) + "'s " + chain.Label
}

// drawn lists a side's chains that have draws, as a parameter's draws do.
func (c *comparison) drawn(side int) []*draws.Chain {
	return slices.DeleteFunc(slices.Clone(c.sides[side].Set.Chains), func(chain *draws.Chain) bool { return chain.Len() == 0 })
}

// chainAt is a side, and an index among its chains that have draws.
type chainAt struct{ side, index int }

// copies finds chains with the same draws. Across the sides they agree for no good
// reason, and within one they overstate its precision.
func (c *comparison) copies() flaw {
	moving := c.where(func(p *parameter) bool { return p.Oddity == "" || p.Oddity == Discrete })
	chains := [2][]*draws.Chain{c.drawn(0), c.drawn(1)}
	name := func(at chainAt) string { return chainName(at.side, chains[at.side][at.index]) }
	var earlier []chainAt
	var found flaw
	across := 0
	for side := range chains {
		for index := range chains[side] {
			at := chainAt{side, index}
			twin := slices.IndexFunc(earlier, func(other chainAt) bool { return sameDraws(moving, other, at) })
			if earlier = append(earlier, at); twin < 0 {
				continue
			}
			if earlier[twin].side != side {
				across++
			}
			if found.text == "" {
				found = flaw{fmt.Sprintf("The draws of %s and %s are identical, so the chains are not independent.", name(earlier[twin]), name(at)),
					"Give each chain of each side its own seed or chain number.", true}
			}
		}
	}
	if c.Identical = across > 0 && across == len(chains[1]) && len(chains[0]) == len(chains[1]); c.Identical {
		return flaw{"The two sides have identical draws, so their agreement shows nothing.",
			"Check that they are two runs, from different seeds. To compare runs from one seed, use ulpscope trajectory.", true}
	}
	return found
}

// sameDraws reports whether two chains move, and move alike for as long as both last.
func sameDraws(parameters []*parameter, x, y chainAt) bool {
	// Fewer moves than this could coincide by chance, in an indicator.
	const enoughMoves = 12
	moves := 0
	for _, p := range parameters {
		n, same := movesAlike(p.draws[x.side][x.index], p.draws[y.side][y.index])
		if moves += n; !same {
			return false
		}
	}
	return moves >= enoughMoves
}

// printing is the relative difference that printing to six digits can make.
const printing = 1e-5

func printAlike(x, y float64) bool { return math.Abs(x-y) <= printing*math.Abs(x) }

// movesAlike allows for printing, where that is small beside the moves.
func movesAlike(x, y []float64) (moves int, same bool) {
	const small = 0.01
	var travel, gaps float64
	for i := range min(len(x), len(y)) {
		if !printAlike(x[i], y[i]) {
			return 0, false
		}
		if gaps += math.Abs(x[i] - y[i]); i > 0 && x[i] != x[i-1] {
			moves, travel = moves+1, travel+math.Abs(x[i]-x[i-1])
		}
	}
	return moves, gaps <= small*travel
}
