package stan

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// maxCallDepth bounds recursion.
const maxCallDepth = 200

// function is one that the program defines.
type function struct {
	*syntax.Function
	spot      trace.Spot
	result    library.Type
	arguments []library.Type
	body      statement
	slots     int
}

// declareFunctions checks the signatures of all functions but those that only generated quantities need.
func (c *checker) declareFunctions(tree *syntax.Program) (list []*function) {
	needed := reachable(tree.Functions, tree.Data, tree.TransformedData, tree.Parameters, tree.TransformedParameters, tree.Model)
	generating := reachable(tree.Functions, tree.GeneratedQuantities)
	for _, written := range tree.Functions {
		name := family(written.Name)
		if written.Body == nil || strings.HasSuffix(name, "_rng") || generating[name] && !needed[name] {
			continue
		}
		f := c.signature(written)
		for _, other := range c.functions[f.Name] {
			if slices.Equal(other.arguments, f.arguments) {
				c.fail(f.At, "%s%s is defined already, on line %d", f.Name, typeList(f.arguments), other.At.Line)
			}
		}
		c.functions[f.Name], list = append(c.functions[f.Name], f), append(list, f)
	}
	return list
}

// family is the name that a distribution has after ~, and any other function's own.
func family(name string) string {
	if hasSuffix(name, "_lpdf", "_lpmf", "_lupdf", "_lupmf", "_lcdf", "_lccdf") {
		return name[:strings.LastIndexByte(name, '_')]
	}
	return name
}

// reachable finds the families of functions that some blocks may call.
func reachable(functions []*syntax.Function, blocks ...syntax.Block) map[string]bool {
	mentions, found := map[string][]string{}, map[string]bool{}
	for _, f := range functions {
		mentions[family(f.Name)] = append(mentions[family(f.Name)], f.Mentions...)
	}
	var pending []string
	for _, block := range blocks {
		pending = append(pending, block.Mentions...)
	}
	for i := 0; i < len(pending); i++ {
		if name := family(pending[i]); !found[name] {
			found[name], pending = true, append(pending, mentions[name]...)
		}
	}
	return found
}

func (c *checker) signature(written *syntax.Function) *function {
	f := &function{Function: written, spot: c.spot(written.At)}
	if written.Result.Name != "void" {
		f.result = c.plainType(written.Result)
	}
	for _, argument := range written.Arguments {
		f.arguments = append(f.arguments, c.plainType(argument.Type))
	}
	switch discrete := strings.HasSuffix(f.Name, "_lpmf"); {
	case hasSuffix(f.Name, "_lupdf", "_lupmf"):
		c.fail(f.At, "define %s as _lpdf or _lpmf, which gives both forms", f.Name)
	case !hasSuffix(f.Name, "_lpdf", "_lpmf"):
	case f.result != realType || len(f.arguments) == 0:
		c.fail(f.At, "%s must take an outcome and return real", f.Name)
	case discrete != (f.arguments[0].Base == library.Int):
		c.fail(f.At, "the outcome of %s has the wrong type: _lpmf is for ints, and _lpdf for reals", f.Name)
	}
	return f
}

func (c *checker) functionBody(f *function) {
	c.forget(0)
	c.region, c.function, c.slots = inFunction, f, 0
	for i, argument := range f.Arguments {
		c.declare(argument.At, argument.Name, f.arguments[i], "it is a function's argument")
	}
	f.body = c.statement(f.Body)
	f.slots = c.slots
	if f.result != voidType && canEnd(f.Body) {
		c.fail(f.At, "%s can end without returning a value", f.Name)
	}
}

// canEnd reports whether a statement can pass on to the next. Like Stan, it knows no condition but that of while (1).
func canEnd(s syntax.Statement) bool {
	switch s := s.(type) {
	case *syntax.Jump:
		return s.Word != "return"
	case *syntax.Invocation:
		return s.Call.Text != "reject" && s.Call.Text != "fatal_error"
	case *syntax.If:
		return canEnd(s.Then) || canEnd(s.Else)
	case *syntax.While:
		endless := s.Condition.Kind == syntax.Integer && s.Condition.Number != 0
		return canBreak(s.Body) || !endless && canEnd(s.Body)
	case *syntax.For:
		return canBreak(s.Body) || canEnd(s.Body)
	case *syntax.Sequence:
		return !slices.ContainsFunc(s.Body, func(s syntax.Statement) bool { return !canEnd(s) })
	}
	return true
}

// canBreak reports whether the body of a loop has a break of its own.
func canBreak(s syntax.Statement) bool {
	switch s := s.(type) {
	case *syntax.Jump:
		return s.Word == "break"
	case *syntax.If:
		return canBreak(s.Then) || canBreak(s.Else)
	case *syntax.Sequence:
		return slices.ContainsFunc(s.Body, canBreak)
	}
	return false
}

func (c *checker) returnStatement(s *syntax.Jump) statement {
	if c.function == nil {
		c.fail(s.At, "return belongs in a function")
	}
	value := expression{voidType, func(*run) trace.Tensor { return trace.Tensor{} }}
	if s.Value != nil {
		value = c.expression(s.Value)
	}
	if !c.function.result.Accepts(value.of) {
		c.fail(s.At, "%s returns %s, and this is %s", c.function.Name, c.function.result, value.of)
	}
	return func(r *run) flow {
		result := r.Clone(value.trace(r))
		r.exits = append(r.exits, exit{r.Path, result})
		return returns
	}
}

// overload picks the function that takes these arguments with the fewest promotions, or gives nil.
func (c *checker) overload(e *syntax.Expr, name string, types []library.Type) (best *function) {
	fewest, tied := len(types)+1, false
	for _, f := range c.functions[name] {
		if !slices.EqualFunc(f.arguments, types, library.Type.Accepts) {
			continue
		}
		promotions := 0
		for i := range types {
			if types[i] != f.arguments[i] {
				promotions++
			}
		}
		if promotions < fewest {
			best, fewest, tied = f, promotions, false
		} else if promotions == fewest {
			tied = true
		}
	}
	if tied {
		c.fail(e.At, "%s%s fits more than one definition equally well", name, typeList(types))
	}
	return best
}

// invoke checks a call of a user's function. With normalises, it keeps all constants under it.
func (c *checker) invoke(e *syntax.Expr, f *function, arguments []expression, normalises bool) expression {
	scope, merge := c.spot(e.At), c.spot(e.At)
	return expression{f.result, c.apply(e.At, arguments, func(r *run, x []trace.Tensor) trace.Tensor {
		if r.depth == maxCallDepth {
			r.Fail("calls of %s go more than %d deep; recursion must end by a condition on data", f.Name, maxCallDepth)
		}
		for i, argument := range f.Arguments {
			if argument.Data && arguments[i].of.Base != library.Int && r.AnyVaries(x[i].Cells) {
				r.Fail("the argument %s of %s is declared data, and this one depends on the parameters", argument.Name, f.Name)
			}
		}
		r.Spend(e.At, 4*statementWork+f.slots)
		callee := frame{variables: make([]trace.Tensor, f.slots), depth: r.depth + 1, normalised: r.normalised || normalises}
		copy(callee.variables, x)
		exits := r.enter(f, callee, r.Callee(scope, f.spot))
		if len(exits) == 0 {
			r.reject()
		}
		result := exits[len(exits)-1].value
		for _, earlier := range slices.Backward(exits[:len(exits)-1]) {
			r.Begin(merge)
			result = r.chooseTensor(earlier.path, earlier.value, result)
		}
		return result
	})}
}

// enter runs a function's body, and lists its exits. It has none if it rejects everywhere.
func (r *run) enter(f *function, callee frame, scope trace.Scope) []exit {
	caller, path, outerScope, outerJournal := r.frame, r.Path, r.Scope, r.journal
	// A function changes only its own variables, so the caller's branch has nothing to undo.
	r.frame, r.Scope, r.journal = callee, scope, nil
	if r.attempt(f.body) == proceeds {
		if f.result != voidType {
			r.FailAt(f.At, "%s can end without returning a value", f.Name)
		}
		r.exits = append(r.exits, exit{path: r.Path})
	}
	exits := r.exits
	r.frame, r.Path, r.Scope, r.journal = caller, path, outerScope, outerJournal
	return exits
}
