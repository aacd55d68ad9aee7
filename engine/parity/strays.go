package parity

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// strays finds the first parameter in which one side often leaps far beyond all of the other's
// draws. Such leaps may be too rare to move the outermost cuts, and are a typical fault of a port.
func (c *comparison) strays() flaw {
	// Even a Cauchy's tail hardly ever makes so many separate leaps, of so many times the other side's range.
	const fewestLeaps, ranges = 10, 10
	for _, p := range c.parameters {
		if p.Oddity != "" || min(p.sides[0].draws, p.sides[1].draws) < fewDraws {
			continue
		}
		for side, chains := range p.draws {
			low, high := math.Inf(1), math.Inf(-1)
			for _, chain := range p.draws[1-side] {
				low, high = min(low, slices.Min(chain)), max(high, slices.Max(chain))
			}
			// A side with more draws goes further by chance.
			reach := ranges * (high - low) * max(1, float64(p.sides[side].draws)/float64(p.sides[1-side].draws))
			leaps := 0
			for _, chain := range chains {
				wasFar := false
				for _, x := range chain {
					far := x < low-reach || x > high+reach
					if far && !wasFar {
						leaps++
					}
					wasFar = far
				}
			}
			if leaps >= fewestLeaps {
				return flaw{text: fmt.Sprintf("In %s, %s leaps %s times far beyond all of %s's draws, which lie from %s to %s.",
					finding.SideName(side), p.Name, finding.Count(leaps), finding.SideName(1-side), finding.Short(low, 3), finding.Short(high, 3)),
					advice: "That is too rare to move the quantiles that are tested. Look at those draws, or leave the parameter out with --exclude."}
			}
		}
	}
	return flaw{}
}
