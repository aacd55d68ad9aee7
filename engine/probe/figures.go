package probe

import "github.com/ulpscope/ulpscope/engine/internal/leapfrog"

// The results. docs/probe.md describes their fields.
type (
	// Figures are a probe's results.
	Figures = leapfrog.Figures
	// Side is a backend or a trace, with its log density and gradient at the starting point.
	Side = leapfrog.Side
	// Explanation is one way in which a side departs from the model, or from the other side.
	Explanation = leapfrog.Explanation
	// Gaps compares two states, with a Gap for each of position, momentum, gradient and log density.
	Gaps = leapfrog.Gaps
	// Gap holds the largest differences over the elements of a vector.
	Gap = leapfrog.Gap
	// Slope holds both sides' derivatives by one parameter against finite differences.
	Slope = leapfrog.Slope
	// Operation is the first in the model's order whose result differs.
	Operation = leapfrog.Operation
	// Result is an operation as one side carried it out.
	Result = leapfrog.Result
)
