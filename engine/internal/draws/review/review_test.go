package review

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
)

// healthy has independent draws of a and b, with a sampler's statistics.
func healthy(chains, length int) *draws.Set {
	random := rand.New(rand.NewPCG(1, 2))
	column := func() []float64 {
		values := make([]float64, length)
		for i := range values {
			values[i] = random.Float64()
		}
		return values
	}
	set := &draws.Set{}
	for i := range chains {
		set.Chains = append(set.Chains, &draws.Chain{
			Label: fmt.Sprint("chain ", i+1), Names: []string{"a", "b"}, Values: [][]float64{column(), column()},
			Divergent: make([]float64, length), Depth: make([]float64, length), Energy: column(), Header: draws.Header{Draws: length, MaxDepth: 10},
		})
	}
	return set
}

func change(values []float64, to func(i int, x float64) float64) {
	for i, x := range values {
		values[i] = to(i, x)
	}
}

func fill(values []float64, x float64) { change(values, func(int, float64) float64 { return x }) }

func cut(c *draws.Chain, length int) {
	c.Values = [][]float64{c.Values[0][:length], c.Values[1][:length]}
}

func TestVerdicts(t *testing.T) {
	type chains = []*draws.Chain
	each := func(do func(*draws.Chain)) func(chains) {
		return func(all chains) {
			for _, c := range all {
				do(c)
			}
		}
	}
	shift := func(by float64) func(chains) {
		return func(c chains) { change(c[1].Values[1], func(_ int, x float64) float64 { return x + by }) }
	}
	for _, c := range []struct {
		spoil   func(chains)
		verdict finding.Verdict
		says    string
	}{
		{func(chains) {}, finding.Pass, "4 chains of 1,000 draws agree on 2 parameters: R-hat is at most 1.00"},
		{shift(1), finding.Fail, "The chains disagree: R-hat is 1.5"},
		{shift(0.1), finding.Inconclusive, "The chains may not have mixed: R-hat is 1.0"},
		{func(c chains) { c[0].Divergent[5] = 1 }, finding.Inconclusive, "1 of 4,000 draws (0.025%) diverged"},
		{func(c chains) { fill(c[0].Divergent[:40], 1) }, finding.Fail, "40 of 4,000 draws (1%) diverged"},
		{each(func(c *draws.Chain) { fill(c.Divergent[1:], 1) }), finding.Fail, "3,996 of 4,000 draws (99%) diverged"},
		{func(c chains) { fill(c[0].Depth[:8], 10) }, finding.Pass, "8 of 4,000 draws (0.2%) hit the maximum tree depth"},
		{func(c chains) { slices.Sort(c[2].Energy) }, finding.Inconclusive, "in chain 3, so the tails"},
		{func(c chains) { c[3].Values[1][7] = math.NaN() }, finding.Fail, "b is NaN or missing in 1 of 4,000 draws."},
		{func(c chains) { c[3].Values[0][7] = math.Inf(-1) }, finding.Fail, "a is infinite in 1 of"},
		{func(c chains) { fill(c[2].Values[1], 0.5) }, finding.Fail, "b is frozen in chain 3"},
		{each(func(c *draws.Chain) { fill(c.Values[1], 0.5) }), finding.Pass, "b is constant"},
		{each(func(c *draws.Chain) { fill(c.Values[0], 1); fill(c.Values[1], 2) }), finding.Fail, "every parameter is constant"},
		{func(c chains) { c[3].Values = c[1].Values }, finding.Inconclusive, "chain 2 and chain 4 are identical"},
		{func(c chains) { cut(c[1], 999) }, finding.Inconclusive, "chain 2 has 999 of the 1,000 draws that its header says."},
		{func(c chains) { shift(1)(c); cut(c[0], 0) }, finding.Inconclusive, "its header says. The chains disagree"},
		{func(c chains) { cut(c[1], 900); c[1].Draws = 0 }, finding.Inconclusive, "A chain may be cut short: chain 2 has 900 draws"},
		{func(c chains) { cut(c[1], 900); c[1].Draws = 900 }, finding.Pass, "4 chains with 3,900 draws in all agree"},
		{func(c chains) { c[0].Draws = 500 }, finding.Inconclusive, "whose header says 500"},
		{each(func(c *draws.Chain) { cut(c, 0); c.Draws = 0 }), finding.Inconclusive, "There are no draws."},
		{each(func(c *draws.Chain) { cut(c, 1); c.Draws = 1 }), finding.Inconclusive, "too few draws"},
		{each(func(c *draws.Chain) { cut(c, 60); c.Draws = 60 }), finding.Inconclusive, "The effective sample size is only"},
		{each(func(c *draws.Chain) { // a rare event, which one chain never sees
			fill(c.Values[1], 0)
			if c.Label != "chain 1" {
				c.Values[1][len(c.Label)+int(100*c.Values[0][0])] = 1
			}
		}), finding.Pass, "agree on 2 parameters"},
	} {
		set := healthy(4, 1000)
		c.spoil(set.Chains)
		r, err := Of(t.Context(), set)
		if err != nil {
			t.Fatal(err)
		}
		if r.Verdict != c.verdict || !strings.Contains(r.Headline, c.says) {
			t.Errorf("got %s: %s\nwant %s: %s", r.Verdict, r.Headline, c.verdict, c.says)
		}
		if _, err := json.Marshal(r); err != nil {
			t.Errorf("%s: %v", c.says, err)
		}
	}
}

func TestEvidenceLeadsToTheWorstParameter(t *testing.T) {
	set := healthy(4, 1000)
	change(set.Chains[2].Values[1], func(_ int, x float64) float64 { return x + 7 })
	r, err := Of(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	estimates, diagnostics, chains := r.Evidence.Tables[0], r.Evidence.Tables[1], r.Evidence.Tables[2]
	if estimates.Rows[0][0] != "a" || r.Figures.Parameters[0].Name != "a" || diagnostics.Rows[0][0] != "b" {
		t.Errorf("the rows are %q and %q", estimates.Rows, diagnostics.Rows)
	}
	if median := chains.Rows[2][len(chains.Columns)-1]; !strings.HasPrefix(median, "7.") || r.Evidence.Charts[0].Y.Label != "b" {
		t.Errorf("the chains are %q, with a chart of %s", chains.Rows, r.Evidence.Charts[0].Y.Label)
	}
}

func TestNumbersKeepTheirMeaning(t *testing.T) {
	narrow := Parameter{Q25: 1000.001, Q75: 1000.003}
	for got, want := range map[string]string{narrow.estimate(1000.00214): "1000.0021", rhatText(1.00996): "1.0099", rhatText(1.01): "1.010", essText(399.9): "399"} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Any few draws must get a verdict, and never a pass.
func FuzzFewDraws(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, uint8(0))
	f.Add([]byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5}, uint8(6))
	values := []float64{0, 1, -1, 0.5, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 5e-324}
	f.Fuzz(func(t *testing.T, picks []byte, split uint8) {
		var column []float64
		for _, pick := range picks[:min(len(picks), 100)] {
			column = append(column, values[int(pick)%len(values)])
		}
		at := min(int(split), len(column))
		set := &draws.Set{}
		for _, part := range [][]float64{column[:at], column[at:]} {
			set.Chains = append(set.Chains, &draws.Chain{Names: []string{"x"}, Values: [][]float64{part}, Energy: part})
		}
		if r, err := Of(t.Context(), set); err != nil || r.Verdict == finding.Pass || r.Headline == "" {
			t.Errorf("%v: %+v, %v", column, r, err)
		}
	})
}
