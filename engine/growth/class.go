package growth

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
)

// Class names a rate of growth. Beside the constants, any n^P log^K n is one, such as
// "n^2.81", and so is the name of a [Candidate]. The empty class is none, and null in JSON.
type Class string

// The classes that are always tried. Exponential also stands for smaller bases, such as 1.62^n.
const (
	Constant    Class = "1"
	LogN        Class = "log n"
	SqrtN       Class = "sqrt n"
	Linear      Class = "n"
	NLogN       Class = "n log n"
	NLog2N      Class = "n log^2 n"
	NSqrtN      Class = "n^1.5"
	Quadratic   Class = "n^2"
	N2LogN      Class = "n^2 log n"
	Cubic       Class = "n^3"
	Exponential Class = "2^n"
)

// Classes lists the classes that are always tried, the slowest first.
func Classes() (all []Class) {
	for _, c := range fit.Standard() {
		all = append(all, Class(c.Name))
	}
	return all
}

// MarshalJSON implements [json.Marshaler].
func (c Class) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(c))
}

// Candidate is a class of one's own, which is tried beside the others.
type Candidate struct {
	Class Class
	// Func is called only up to the largest size measured, and is ranked among the classes by how fast it grows there.
	Func func(n float64) float64
}

// catalogue is the classes of one fit, beyond the standard ones.
type catalogue []fit.Class

func newCatalogue(own []Candidate, samples []Sample) (classes catalogue, err error) {
	for _, c := range own {
		switch {
		case c.Class == "" || c.Func == nil:
			return nil, fmt.Errorf("the candidate %q needs both a class and a function", c.Class)
		case classes.has(c.Class):
			return nil, fmt.Errorf("there is already a class called %q", c.Class)
		}
		for _, s := range samples {
			if s.N > 0 && !(math.Abs(c.Func(s.N)) < 1e290) {
				return nil, fmt.Errorf("the candidate %q is %v at size %v; measure only where it is finite", c.Class, c.Func(s.N), s.N)
			}
		}
		classes = append(classes, fit.Own(string(c.Class), c.Func))
	}
	return classes, nil
}

func (c catalogue) index(name Class) int {
	return slices.IndexFunc(c, func(own fit.Class) bool { return own.Name == string(name) })
}

func (c catalogue) has(name Class) bool {
	return c.index(name) >= 0 || slices.Contains(Classes(), name)
}

func (c catalogue) find(name Class) (fit.Class, error) {
	if at := c.index(name); at >= 0 {
		return c[at], nil
	}
	return fit.Parse(string(name))
}

// with also tries limit, so that a cost can be found to grow as just that.
func (c catalogue) with(limit fit.Class) catalogue {
	if c.has(Class(limit.Name)) {
		return c
	}
	return append(slices.Clip(c), limit)
}
