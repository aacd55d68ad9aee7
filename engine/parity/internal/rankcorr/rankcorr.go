// Package rankcorr compares the rank correlations between parameters in two sets of Markov chains.
package rankcorr

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/parallel"
)

// Parameter is the draws of one parameter, by side and chain. They are finite, and vary on each side.
type Parameter struct {
	Draws [2][][]float64
	// ESS is each side's effective sample size.
	ESS [2]float64
}

// Pair is the comparison of one correlation.
type Pair struct {
	// First and Second index the parameters.
	First, Second int
	A, B          float64
	// SE is the standard error of B - A, and Z is that difference on the scale of a standard normal.
	SE, Z float64
}

// Result holds the pairs that were tested, which are all of them if there are few.
type Result struct {
	Tested []Pair
	// Screened counts the pairs that they were picked from, and Draws is the most that a side's screening used.
	Screened int64
	Draws    int
}

// Limits bound the work.
type Limits struct {
	// AllPairs is the most parameters for which every pair is tested. Beyond it, only the Tested that differ most are.
	AllPairs, Tested int
	// Products is the most multiplications that screening spends on a side. It keeps to that by
	// thinning the draws, down to FewestDraws, and then by pairing only parameters that are near one another.
	Products    int64
	FewestDraws int
}

// Usual are limits that take a few seconds at most.
func Usual() Limits { return Limits{AllPairs: 64, Tested: 500, Products: 3e9, FewestDraws: 256} }

// Compare tests the correlations on all cores.
func Compare(ctx context.Context, parameters []Parameter, limits Limits, progress func(done, of int)) (Result, error) {
	rank := func(i int) [2]*ranks {
		return [2]*ranks{ranksOf(slices.Concat(parameters[i].Draws[0]...)), ranksOf(slices.Concat(parameters[i].Draws[1]...))}
	}
	var result Result
	if len(parameters) > limits.AllPairs {
		var err error
		if result, err = screen(ctx, parameters, limits, progress); err != nil {
			return result, err
		}
	} else {
		result = everyPair(len(parameters))
	}
	// Among more parameters than this, few are in two of the pairs.
	if len(parameters) <= 2*len(result.Tested) {
		rank = remembered(len(parameters), rank)
	}
	return result, parallel.For(ctx, len(result.Tested), func(i int) {
		pair := &result.Tested[i]
		pair.test(rank(pair.First), rank(pair.Second), parameters[pair.First].Draws)
	}, progress)
}

func everyPair(n int) Result {
	var result Result
	for first := range n {
		for second := first + 1; second < n; second++ {
			result.Tested = append(result.Tested, Pair{First: first, Second: second})
		}
	}
	result.Screened = int64(len(result.Tested))
	return result
}

func remembered(n int, rank func(int) [2]*ranks) func(int) [2]*ranks {
	known := make([]func() [2]*ranks, n)
	for i := range known {
		known[i] = sync.OnceValue(func() [2]*ranks { return rank(i) })
	}
	return func(i int) [2]*ranks { return known[i]() }
}

// nearlyOne is where correlations stop being told apart. A parameter and a
// function of it fall short of 1 only by the ties that printing makes.
const nearlyOne = 0.9995

func clamp(rho float64) float64 { return max(-nearlyOne, min(nearlyOne, rho)) }

// fisher is the difference of two correlations, on a scale where its error hardly depends on their size.
func fisher(a, b float64) float64 { return math.Atanh(clamp(b)) - math.Atanh(clamp(a)) }

func (p *Pair) test(x, y [2]*ranks, chains [2][][]float64) {
	a, b := estimateOf(x[0], y[0], chains[0]), estimateOf(x[1], y[1], chains[1])
	if x[0].tied || y[0].tied || x[1].tied || y[1].tied {
		// A side that happens never to see two rare values together would seem far too precise.
		a.variance = max(a.variance, b.variance)
		b.variance = a.variance
	}
	seA, seB := math.Sqrt(a.variance/a.ess), math.Sqrt(b.variance/b.ess)
	p.A, p.B, p.SE = a.rho, b.rho, math.Hypot(seA, seB)
	if clamp(a.rho) == clamp(b.rho) {
		return
	}
	slope := func(rho float64) float64 { return 1 / (1 - clamp(rho)*clamp(rho)) }
	// Either scale can overstate a far tail, so the less alarming one counts.
	plain, transformed := (b.rho-a.rho)/p.SE, fisher(a.rho, b.rho)/math.Hypot(seA*slope(a.rho), seB*slope(b.rho))
	p.Z = math.Copysign(min(math.Abs(plain), math.Abs(transformed)), b.rho-a.rho)
}
