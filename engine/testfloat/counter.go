package testfloat

import (
	"cmp"
	"slices"
)

// counter adds up numbers by name. The zero value is ready for use.
type counter struct {
	names  []string
	counts map[string]int64
}

func (c *counter) add(name string, n int64) {
	if c.counts == nil {
		c.counts = map[string]int64{}
	}
	if _, known := c.counts[name]; !known {
		c.names = append(c.names, name)
	}
	c.counts[name] += n
}

// ranked lists the names, the largest count first, and ties as they came.
func (c *counter) ranked() []string {
	return slices.SortedStableFunc(slices.Values(c.names), func(a, b string) int { return cmp.Compare(c.counts[b], c.counts[a]) })
}
