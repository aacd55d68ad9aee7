package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/probe"
)

// formula is the operations that one helper carries out.
type formula struct {
	// typ is that of the operands.
	typ   types.Type
	steps []probe.Step
	sites []site
	// operands are the helper's arguments. A nil one is the 1 of ++ and --.
	operands []ast.Expr
	// to is the target of a conversion, and toParameter its name if that is a type parameter.
	to          reflect.Kind
	toParameter ast.Expr
	// builtin is min or max, and function one of package math, if the formula is a call.
	builtin  string
	function *types.Func
	isCopy   bool
}

type site struct {
	at         token.Pos
	op         string
	deliberate bool
}

func (f *formula) add(step probe.Step, op string, at token.Pos) {
	f.steps, f.sites = append(f.steps, step), append(f.sites, site{at: at, op: op})
}

func (f *formula) addOperand(e ast.Expr) {
	f.steps, f.operands = append(f.steps, probe.Operand), append(f.operands, e)
}

func isArithmetic(op token.Token) bool {
	return op == token.ADD || op == token.SUB || op == token.MUL || op == token.QUO
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

// gather adds e to f, with as many of its operators as one helper can take.
func (r *rewriter) gather(f *formula, e ast.Expr) {
	if r.constant(e) || r.isSpecial(e) || !classOf(f.typ).arithmetic() {
		f.addOperand(e)
		return
	}
	switch op := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		r.gather(f, op.X)
		r.gather(f, op.Y)
		f.add(op.Op.String()[0], op.Op.String(), op.OpPos)
		return
	case *ast.UnaryExpr:
		if op.Op == token.SUB {
			r.gather(f, op.X)
			f.add(probe.Negate, "-", op.OpPos)
			return
		}
	}
	f.addOperand(e)
}

// together plans the changes to expressions that are evaluated together.
func (r *rewriter) together(exprs ...ast.Expr) { r.visit(r.groupOf(exprs...), exprs...) }

func (r *rewriter) visit(g group, exprs ...ast.Expr) {
	for _, e := range exprs {
		if e != nil && !r.constant(e) && !r.info.Types[e].IsType() && !r.operation(g, e) {
			r.visitParts(g, e)
		}
	}
}

func (r *rewriter) visitParts(g group, e ast.Expr) {
	var parts []ast.Expr
	ast.Inspect(e, func(n ast.Node) bool {
		if part, ok := n.(ast.Expr); ok && part != e {
			parts = append(parts, part)
		}
		return n == e
	})
	switch e.(type) {
	case *ast.BinaryExpr, *ast.CompositeLit:
		if r.early(e) { // each side of && and each entry of a map is a statement to the compiler
			for _, part := range parts {
				r.together(part)
			}
			return
		}
	}
	if r.early(e) {
		g = r.groupOf(parts...)
	}
	r.visit(g, parts...)
}

// operation reports whether it has dealt with e and its parts.
func (r *rewriter) operation(g group, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FuncLit:
		r.functionBody(e.Body)
		return true
	case *ast.BinaryExpr:
		return r.binary(g, e)
	case *ast.UnaryExpr:
		if e.Op == token.SUB && r.class(e).arithmetic() && !r.isSpecial(e) {
			f := &formula{typ: r.typeOf(e)}
			r.gather(f, e)
			r.track(g, e, f)
			return true
		}
	case *ast.CallExpr:
		if r.info.Types[e.Fun].IsType() {
			return r.conversion(g, e)
		}
		return r.minMax(e) || r.mathCall(e)
	case *ast.IndexExpr:
		if r.isMap(e.X) {
			r.visit(g, e.X)
			r.selection(g, e.Index, "map key", e.Lbrack)
			return true
		}
	case *ast.Ident, *ast.SelectorExpr:
		return r.mathValue(e)
	}
	return false
}

func (r *rewriter) binary(g group, e *ast.BinaryExpr) bool {
	if !isArithmetic(e.Op) && !isComparison(e.Op) {
		return false
	}
	f := &formula{typ: r.typeOf(e.X)}
	if r.constant(e.X) {
		f.typ = r.typeOf(e.Y)
	}
	if !classOf(f.typ).tracked() {
		if reason := blindSpot(f.typ); reason != "" {
			r.skip(reason, e.OpPos)
		}
		return false
	}
	if !r.constant(e.Y) && (r.typeOf(e.Y) == nil || !types.Identical(f.typ, r.typeOf(e.Y))) {
		return false // compared with an interface, or with a value from C
	}
	r.gather(f, e.X)
	r.gather(f, e.Y)
	if isArithmetic(e.Op) {
		f.add(e.Op.String()[0], e.Op.String(), e.OpPos)
	} else {
		f.add(probe.Compare, e.Op.String(), e.OpPos)
		f.sites[len(f.sites)-1].deliberate = r.isTest(e)
	}
	r.track(g, e, f)
	return true
}

// spells reports whether e only spells out math.Inf or math.NaN, whichever is named, as -math.Inf(1) and float32(math.NaN()) do.
func (r *rewriter) spells(e ast.Expr, name string) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return r.spells(e.X, name)
	case *ast.CallExpr:
		if r.info.Types[e.Fun].IsType() {
			return r.class(e).arithmetic() && len(e.Args) == 1 && r.spells(e.Args[0], name)
		}
		function := r.mathFunction(e.Fun)
		return function != nil && function.Name() == name
	}
	return false
}

func (r *rewriter) isSpecial(e ast.Expr) bool { return r.spells(e, "Inf") || r.spells(e, "NaN") }

// isTest knows x != x, and comparisons with math.Inf.
func (r *rewriter) isTest(e *ast.BinaryExpr) bool {
	if r.spells(e.X, "Inf") || r.spells(e.Y, "Inf") {
		return true
	}
	same := string(r.text(e.X.Pos(), e.X.End())) == string(r.text(e.Y.Pos(), e.Y.End()))
	return (e.Op == token.EQL || e.Op == token.NEQ) && same && !r.writes(e.X)
}

func (r *rewriter) conversion(g group, e *ast.CallExpr) bool {
	if len(e.Args) != 1 || r.constant(e.Args[0]) || !r.class(e.Args[0]).arithmetic() || r.isSpecial(e) {
		return false
	}
	from, to := r.typeOf(e.Args[0]), r.typeOf(e.Fun)
	f := &formula{typ: from, to: kindOf(to)}
	switch {
	case isParameter(to) && types.Implements(to, sets().number) && !types.Identical(from, to):
		f.toParameter = e.Fun
		f.addOperand(e.Args[0])
	case f.to == reflect.Invalid || f.to == kindOf(from):
		return false
	default:
		r.gather(f, e.Args[0])
	}
	op := basic(to).Name()
	if f.toParameter != nil {
		op = types.ExprString(e.Fun)
	}
	f.add(probe.Convert, op, e.Lparen)
	r.track(g, e.Args[0], f)
	return true
}

// selection tracks a value that is looked up among others.
func (r *rewriter) selection(g group, e ast.Expr, op string, at token.Pos) {
	if r.constant(e) || !r.class(e).arithmetic() {
		r.visit(g, e)
		return
	}
	f := &formula{typ: r.typeOf(e)}
	r.gather(f, e)
	f.add(probe.Select, op, at)
	r.track(g, e, f)
}

// track has f's helper compute e.
func (r *rewriter) track(g group, e ast.Expr, f *formula) {
	r.visit(g, f.operands...)
	switch {
	case r.tooEarly(g, e):
		r.trackCopy(g, f)
	case len(f.operands) == 1 && f.operands[0] == e:
		var inner string
		call := r.call(f, func(ast.Expr) string { return inner })
		r.wrap(e, func(text string) string { inner = text; return call() })
	default:
		call := r.call(f, r.argument)
		r.replacements[e] = func() string { return r.asBool(e, call()) }
	}
}

func (r *rewriter) argument(e ast.Expr) string {
	if e == nil {
		return "1"
	}
	return r.render(e)
}

// asBool keeps a comparison assignable to a named boolean type.
func (r *rewriter) asBool(e ast.Expr, call string) string {
	_, isBinary := e.(*ast.BinaryExpr)
	if _, isBasic := r.typeOf(e).(*types.Basic); !isBasic && isBinary && is(r.typeOf(e), types.IsBoolean) {
		return fmt.Sprintf("(%s == %s.True)", call, sites)
	}
	return call
}

// call adds f to the table. Its text is made later, once all changes to the operands are known.
func (r *rewriter) call(f *formula, argument func(ast.Expr) string) func() string {
	variable := make([]bool, len(f.operands))
	for i, operand := range f.operands {
		variable[i] = operand != nil && !r.constant(operand)
	}
	entry := r.table.add(f)
	var head string
	if f.toParameter != nil {
		head = fmt.Sprintf("%s.ConvertTo(%s, %s(0)", sites, entry, r.plain(f.toParameter))
	} else {
		helper, slow := r.table.helper(f, variable)
		head = fmt.Sprintf("%s.%s(%s.%s, %s", sites, helper, sites, slow, entry)
	}
	r.generic = r.generic || f.toParameter != nil || classOf(f.typ) >= number
	return func() string {
		parts := []string{head}
		for _, operand := range f.operands {
			parts = append(parts, argument(operand))
		}
		return strings.Join(parts, ", ") + ")"
	}
}

// update tracks x op= y, or x++ and x-- where y is nil, as x = x op y.
// If x holds calls, they are made once, beforehand.
func (r *rewriter) update(s ast.Stmt, x ast.Expr, assign token.Token, at token.Pos, y ast.Expr) {
	both := []ast.Expr{x}
	if y != nil {
		both = append(both, y)
	}
	g := r.groupOf(both...)
	if !r.class(x).tracked() {
		if reason := blindSpot(r.typeOf(x)); reason != "" {
			r.skip(reason, at)
		}
		r.visit(g, both...)
		return
	}
	op := assign.String()[:1]
	f := &formula{typ: r.typeOf(x)}
	f.addOperand(x)
	if y == nil {
		f.addOperand(nil)
	} else {
		r.gather(f, y)
	}
	f.add(op[0], op, at)
	var hoist []ast.Expr
	if r.writes(x) {
		hoist = r.earlyParts(x)
		g = r.groupOf(both[1:]...)
	}
	r.visit(g, f.operands...)
	call := r.call(f, func(e ast.Expr) string {
		if e == x {
			return r.plain(x)
		}
		return r.argument(e)
	})
	r.replacements[s] = func() string {
		var before string
		for _, part := range hoist {
			name := r.temporary()
			before += name + " := " + r.render(part) + "; "
			r.hoisted[part] = name
		}
		text := before + r.render(x) + " = " + call()
		switch {
		case hoist == nil:
			return text
		case r.inHeader[s]:
			return "func() { " + text + " }()"
		}
		return "{ " + text + " }"
	}
}
