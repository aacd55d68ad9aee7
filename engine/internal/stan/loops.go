package stan

import (
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// whileWork is extra for each iteration of a while loop, so that an endless one is stopped soon.
const whileWork = 200

func (c *checker) loopBody(body syntax.Statement) statement {
	c.loops++
	defer func() { c.loops-- }()
	return c.statement(body)
}

// iterate runs a body while next prepares another iteration. The count is 0 if it is unknown.
func (r *run) iterate(s trace.Spot, count int, next func(i int) bool, body statement) flow {
	outer, scopes := r.Scope, r.Loop(s, count)
	ended := proceeds
	for i := 0; (ended == proceeds || ended == continues) && next(i); i++ {
		r.Spend(s.At, statementWork)
		r.Scope = scopes(i)
		ended = body(r)
	}
	if r.Scope = outer; ended == returns {
		return returns
	}
	return proceeds
}

func (c *checker) whileLoop(s *syntax.While) statement {
	condition, body, spot := c.condition(s.Condition, "a condition"), c.loopBody(s.Body), c.spot(s.At)
	return func(r *run) flow {
		return r.iterate(spot, 0, func(int) bool {
			r.Spend(s.At, whileWork)
			x, constant := r.Constant(condition(r))
			if !constant {
				r.FailAt(s.At, "a while loop whose condition depends on the parameters is not supported")
			}
			return x != 0
		}, body)
	}
}

// elements gives the count of a loop's values as they are now, and each of them.
type elements func() (int, func(i int) trace.Tensor)

// forLoop follows CmdStan, which reads the upper bound or the container again on
// every pass. That is only worth its time where the answer or the target can change.
func (c *checker) forLoop(s *syntax.For) statement {
	defer c.forget(len(c.names))
	of, start := c.loopValues(s.Over)
	slot := c.declare(s.At, s.Name, of, "it is a loop's variable")
	before, _ := c.influences(s.Over)
	body, spot := c.loopBody(s.Body), c.spot(s.At)
	if after, addsToTarget := c.influences(s.Over); after != before || addsToTarget {
		return changingLoop(spot, slot, start, body)
	}
	return func(r *run) flow {
		count, element := start(r)()
		return r.iterate(spot, count, func(i int) bool {
			if i < count {
				r.variables[slot] = element(i)
			}
			return i < count
		}, body)
	}
}

func changingLoop(spot trace.Spot, slot int, start func(*run) elements, body statement) statement {
	return func(r *run) flow {
		values := start(r)
		return r.iterate(spot, 0, func(i int) bool {
			count, element := values()
			if i < count {
				r.variables[slot] = r.Clone(element(i))
			}
			return i < count
		}, body)
	}
}

// influences counts the assignments checked so far to the variables in e, and says whether e adds to the target.
func (c *checker) influences(e *syntax.Expr) (assignments int, addsToTarget bool) {
	switch {
	case e == nil:
		return 0, false
	case e.Kind == syntax.Variable:
		return c.variable(e).assignments, false
	}
	addsToTarget = e.Kind == syntax.Call && hasSuffix(e.Text, "_lp", "_jacobian")
	for _, operand := range e.Operands {
		n, adds := c.influences(operand)
		assignments, addsToTarget = assignments+n, addsToTarget || adds
	}
	return assignments, addsToTarget
}

func (c *checker) loopValues(over *syntax.Expr) (library.Type, func(*run) elements) {
	if over.Kind == syntax.Range {
		first, last := c.integer(over.Operands[0], "a loop bound"), c.integer(over.Operands[1], "a loop bound")
		return intType, func(r *run) elements {
			from := first(r)
			element := func(i int) trace.Tensor { return r.Scalar(r.Data(float64(from + i))) }
			return func() (int, func(int) trace.Tensor) { return max(0, last(r)-from+1), element }
		}
	}
	container, of := c.expression(over), realType
	if container.of.IsScalar() {
		c.fail(over.At, "a loop runs over a range such as 1:N or over a container, and this is %s", container.of)
	}
	if container.of.Dims > 0 {
		of = library.Type{Base: container.of.Base, Dims: container.of.Dims - 1}
	}
	return of, func(r *run) elements {
		return func() (int, func(int) trace.Tensor) {
			x := container.trace(r)
			if container.of.Dims > 0 {
				return x.Shape[0], x.Row
			}
			// CmdStan 2.39 goes through a matrix by rows.
			return len(x.Cells), func(i int) trace.Tensor { return r.Scalar(x.Cells[i]) }
		}
	}
}
