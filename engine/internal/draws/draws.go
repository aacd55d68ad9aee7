// Package draws reads the draws of Markov chains, as CmdStan, R's posterior,
// ArviZ and posteriordb write them, and writes CmdStan's form.
package draws

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// Chain is the draws of one chain, after warm-up and in order.
type Chain struct {
	// Label names it for people: "chain 2", "fit_2.csv".
	Label string
	// Names are the parameters', as theta[1,2], and Values has a column for each.
	Names  []string
	Values [][]float64
	// The sampler's statistics for each draw. Each is empty if it was not recorded.
	Divergent, Depth, Energy []float64
	Header
	// stated holds the settings in its file's comments.
	stated map[string]string
}

// Header is what a file says of its run. A zero field was not stated.
type Header struct {
	// Draws is the number that the chain was to have.
	Draws    int
	MaxDepth int
	// Chains counts those of the whole run, and Shard is the part of them that this one is in.
	Chains int
	Shard  shard.Shard
}

// Len is the number of draws.
func (c *Chain) Len() int {
	if len(c.Values) == 0 {
		return 0
	}
	return len(c.Values[0])
}

// Set is chains with the same parameters in the same order.
type Set struct {
	Chains []*Chain
	// Notes tell of what was changed or left out in reading.
	Notes []string
}

// Names are the parameters'.
func (s *Set) Names() []string {
	if len(s.Chains) == 0 {
		return nil
	}
	return s.Chains[0].Names
}

// Parameter gives the draws of one parameter, for each chain that has any.
func (s *Set) Parameter(index int) [][]float64 {
	var columns [][]float64
	for _, c := range s.Chains {
		if c.Len() > 0 {
			columns = append(columns, c.Values[index])
		}
	}
	return columns
}

func (s *Set) note(text string) {
	const most = 8 // thousands of files may each have the same to say
	if len(s.Notes) < most && !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// add puts a chain's columns in the set's order.
func (s *Set) add(c *Chain) error {
	if len(s.Chains) > 0 && !slices.Equal(c.Names, s.Names()) {
		if err := c.reorderAs(s.Chains[0]); err != nil {
			return err
		}
	}
	s.Chains = append(s.Chains, c)
	return nil
}

func (c *Chain) reorderAs(first *Chain) error {
	mismatch := func(has *Chain, name string, lacks *Chain) error {
		return fmt.Errorf("%s has the parameter %s and %s doesn't; name the chains of one model only", has.Label, clip(name), lacks.Label)
	}
	byName := make(map[string][]float64, len(c.Names))
	for i, name := range c.Names {
		byName[name] = c.Values[i]
	}
	values := make([][]float64, len(first.Names))
	for i, name := range first.Names {
		var found bool
		if values[i], found = byName[name]; !found {
			return mismatch(first, name, c)
		}
		delete(byName, name)
	}
	for _, name := range c.Names {
		if _, extra := byName[name]; extra {
			return mismatch(c, name, first)
		}
	}
	c.Names, c.Values = first.Names, values
	return nil
}

// checkShards requires every shard of a run that was split.
func (s *Set) checkShards() error {
	present := map[shard.Shard]bool{}
	for _, c := range s.Chains {
		present[c.Shard] = true
	}
	for _, c := range s.Chains {
		for index := range min(c.Shard.Count, int64(c.Chains)) {
			if other := (shard.Shard{Index: index, Count: c.Shard.Count}); !present[other] {
				return fmt.Errorf("%s is from shard %v, and shard %v is missing; run it, or name its chains too", c.Label, c.Shard, other)
			}
		}
	}
	return nil
}

// clip keeps a quoted piece of a file short.
func clip(text string) string {
	const most = 40
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return finding.Visible(text)
}
