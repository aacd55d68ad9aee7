package stan

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// structure is a constrained kind of vector, with the transform of CmdStan 2.39.
type structure struct {
	// dependent is how many fewer free values it has than elements.
	dependent   int
	constrain   func(t *trace.Tracer, free []ir.Value) (vector []ir.Value, logJacobian ir.Value)
	unconstrain func(t *trace.Tracer, vector []ir.Value) []ir.Value
	// increasing, nonNegative and sum, which counts if there is a dependent element, are what its values must meet.
	increasing, nonNegative bool
	sum                     float64
}

func structureNamed(name string) *structure {
	switch name {
	case "ordered":
		return &structure{constrain: ordered(false), unconstrain: gaps(false), increasing: true}
	case "positive_ordered":
		return &structure{constrain: ordered(true), unconstrain: gaps(true), increasing: true, nonNegative: true}
	case "sum_to_zero_vector":
		return &structure{dependent: 1, constrain: sumToZero, unconstrain: contrasts}
	case "simplex":
		return &structure{dependent: 1, constrain: simplex, unconstrain: logContrasts, nonNegative: true, sum: 1}
	}
	return nil
}

// ordered takes each free value as the logarithm of a gap. The first is one only if the vector is positive.
func ordered(positive bool) func(*trace.Tracer, []ir.Value) ([]ir.Value, ir.Value) {
	return func(t *trace.Tracer, free []ir.Value) (vector []ir.Value, logJacobian ir.Value) {
		level := t.Literal(0)
		if !positive && len(free) > 0 {
			level, vector, free = free[0], []ir.Value{free[0]}, free[1:]
		}
		return append(vector, t.Map(t.Map(free, t.Exp), func(gap ir.Value) ir.Value {
			level = t.Add(level, gap)
			return level
		})...), t.Total(free)
	}
}

func gaps(positive bool) func(*trace.Tracer, []ir.Value) []ir.Value {
	return func(t *trace.Tracer, vector []ir.Value) []ir.Value {
		return t.Each(len(vector), func(i int) ir.Value {
			switch {
			case i > 0:
				return t.Log(t.Sub(vector[i], vector[i-1]))
			case positive:
				return t.Log(vector[0])
			}
			return vector[0]
		})
	}
}

// helmert scales row i of the Helmert matrix, whose i ones are followed by −i, to unit length.
func helmert(t *trace.Tracer, i int) ir.Value { return t.Data(1 / math.Sqrt(float64(i)*float64(i+1))) }

// sumToZero takes the free values as coordinates in the Helmert basis.
func sumToZero(t *trace.Tracer, free []ir.Value) (vector []ir.Value, logJacobian ir.Value) {
	n, later := len(free), t.Literal(0)
	vector = t.Each(n, func(k int) ir.Value {
		i := n - k
		weight := t.Mul(free[i-1], helmert(t, i))
		element := t.Sub(later, t.Mul(weight, t.Data(float64(i))))
		later = t.Add(later, weight)
		return element
	})
	vector = append(vector, later)
	slices.Reverse(vector)
	return vector, t.Literal(0)
}

func contrasts(t *trace.Tracer, vector []ir.Value) []ir.Value {
	earlier := t.Literal(0)
	return t.Each(len(vector)-1, func(k int) ir.Value {
		earlier = t.Add(earlier, vector[k])
		return t.Mul(t.Sub(earlier, t.Scale(float64(k+1), vector[k+1])), helmert(t, k+1))
	})
}

// simplex is the inverse isometric log-ratio transform.
func simplex(t *trace.Tracer, free []ir.Value) (vector []ir.Value, logJacobian ir.Value) {
	centred, _ := sumToZero(t, free)
	powers, sum, shift := t.Exponentials(centred)
	// The Jacobian is √K times the product of the elements, and their centred logarithms add up to 0.
	size := t.Literal(float64(len(centred)))
	logJacobian = t.Sub(t.Scale(0.5, t.Log(size)), t.Mul(size, t.Add(shift, t.Log(sum))))
	return t.Map(powers, func(power ir.Value) ir.Value { return t.Div(power, sum) }), logJacobian
}

func logContrasts(t *trace.Tracer, vector []ir.Value) []ir.Value {
	return contrasts(t, t.Map(vector, t.Log))
}

// validate requires each vector of x to have the structure.
func (s *structure) validate(t *trace.Tracer, name string, x trace.Tensor) {
	last := len(x.Shape) - 1
	size := x.Shape[last]
	if size < s.dependent {
		t.Fail("%s needs at least one element", name)
	}
	t.Each(len(x.Cells), func(i int) ir.Value {
		v := x.Cells[i]
		must := func(be string) string {
			return trace.ElementName(name, x.Shape, i) + " is " + t.Show(v) + ", but must be " + be
		}
		if s.nonNegative {
			t.RequireOrder(t.Literal(0), v, func() string { return must("at least 0") })
		}
		if s.increasing && i%size > 0 {
			t.Require(t.Less(x.Cells[i-1], v), func() string { return must("above the element before it, " + t.Show(x.Cells[i-1])) })
		}
		return v
	})
	if s.dependent > 0 {
		t.Each(len(x.Cells)/size, func(i int) ir.Value {
			t.RequireSum(x.Cells[i*size:][:size], s.sum, trace.ElementName(name, x.Shape[:last], i))
			return 0
		})
	}
}
