package stan

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// statementWork is what a statement or an iteration counts towards the limit, where an element counts one.
const statementWork = 8

func nothing(*run) flow { return proceeds }

func (c *checker) statement(s syntax.Statement) statement {
	switch s := s.(type) {
	case *syntax.Declaration:
		return c.localVariable(s)
	case *syntax.Assignment:
		return c.assignment(s)
	case *syntax.Increment:
		return c.increment(s)
	case *syntax.Sampling:
		return c.sampling(s)
	case *syntax.Invocation:
		return c.invocation(s.Call)
	case *syntax.If:
		return c.ifStatement(s)
	case *syntax.For:
		return c.forLoop(s)
	case *syntax.While:
		return c.whileLoop(s)
	case *syntax.Jump:
		return c.jump(s)
	case *syntax.Sequence:
		return c.sequence(s.Body)
	}
	return nothing
}

func (c *checker) sequence(body []syntax.Statement) statement {
	defer c.forget(len(c.names))
	list := make([]statement, len(body))
	for i, s := range body {
		list[i] = c.statement(s)
	}
	return func(r *run) flow {
		for i, s := range list {
			r.Spend(body[i].Position(), statementWork)
			if ended := s(r); ended != proceeds {
				return ended
			}
		}
		return proceeds
	}
}

// inFunctionNamed reports whether the function being checked ends in one of these suffixes.
func (c *checker) inFunctionNamed(suffixes ...string) bool {
	return c.function != nil && hasSuffix(c.function.Name, suffixes...)
}

func hasSuffix(name string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

func (c *checker) needTarget(at ir.Position, what string) {
	if c.region != inModel && !c.inFunctionNamed("_lp") {
		c.fail(at, "%s belongs in the model block or in a function whose name ends in _lp", what)
	}
}

func (c *checker) needJacobian(at ir.Position, what string) {
	if c.region != inTransformedParameters && !c.inFunctionNamed("_jacobian") {
		c.fail(at, "%s belongs in the transformed parameters block or in a function whose name ends in _jacobian", what)
	}
}

func (c *checker) increment(s *syntax.Increment) statement {
	switch {
	case s.Name == "target":
		c.needTarget(s.At, "target +=")
	case c.variables[s.Name] != nil:
		return c.assignment(&syntax.Assignment{Place: s.Place, Operator: "+", Left: &syntax.Expr{Kind: syntax.Variable, At: s.At, Text: s.Name}, Right: s.Value})
	default:
		c.needJacobian(s.At, "jacobian +=")
	}
	return c.addTerms(s.At, c.expression(s.Value))
}

// addTerms adds all elements of a value to the target.
func (c *checker) addTerms(at ir.Position, value expression) statement {
	spot := c.spot(at)
	return func(r *run) flow {
		terms := value.trace(r).Cells
		r.Begin(spot)
		r.Increment(r.Total(terms))
		return proceeds
	}
}

func (c *checker) invocation(call *syntax.Expr) statement {
	if call.Text == "print" || call.Text == "reject" || call.Text == "fatal_error" {
		return c.message(call)
	}
	e := c.call(call)
	if e.of != voidType {
		c.fail(call.At, "the result of %s is not used", call.Text)
	}
	return func(r *run) flow {
		e.trace(r)
		return proceeds
	}
}

// message checks print, reject and fatal_error.
func (c *checker) message(call *syntax.Expr) statement {
	parts := make([]func(*run) string, len(call.Operands))
	for i, operand := range call.Operands {
		if parts[i] = func(*run) string { return operand.Text }; operand.Kind != syntax.String {
			e := c.expression(operand)
			parts[i] = func(r *run) string { return r.describe(e.trace(r)) }
		}
	}
	if call.Text == "print" {
		c.notice(call.At, "print statements are skipped")
		return nothing
	}
	spot := c.spot(call.At)
	return func(r *run) flow {
		if r.Begin(spot); call.Text == "fatal_error" && r.Varies(r.Path) {
			r.Fail("fatal_error under a condition that depends on the parameters is not supported; use reject, which discards the point and goes on")
		}
		r.Require(r.Literal(0), func() string {
			text := call.Text + ": "
			for _, part := range parts {
				text += part(r)
			}
			r.Begin(spot)
			return text
		})
		r.reject()
		return rejects
	}
}

func (r *run) describe(x trace.Tensor) string {
	if x.IsScalar() {
		return r.Show(x.Cells[0])
	}
	const most = 10
	var shown []string
	for _, v := range x.Cells[:min(most, len(x.Cells))] {
		shown = append(shown, r.Show(v))
	}
	if len(x.Cells) > most {
		shown = append(shown, "…")
	}
	return "[" + strings.Join(shown, ", ") + "]"
}

func (c *checker) ifStatement(s *syntax.If) statement {
	condition, yes, no, f := c.condition(s.Condition, "a condition"), c.statement(s.Then), c.statement(s.Else), c.fork(s.At)
	return func(r *run) flow {
		v := condition(r)
		switch x, constant := r.Constant(v); {
		case !constant:
			ended, _ := r.branch(f, v, yes, no)
			return ended
		case x != 0:
			return yes(r)
		}
		return no(r)
	}
}

func (c *checker) jump(s *syntax.Jump) statement {
	if s.Word == "return" {
		return c.returnStatement(s)
	}
	if c.loops == 0 {
		c.fail(s.At, "%s belongs in a loop", s.Word)
	}
	if s.Word == "break" {
		return func(*run) flow { return breaks }
	}
	return func(*run) flow { return continues }
}
