package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/probe"
)

func (r *rewriter) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return r.info.Uses[e]
	case *ast.SelectorExpr:
		return r.info.Uses[e.Sel]
	}
	return nil
}

// builtin is the name of the built-in function that e is, if any.
func (r *rewriter) builtin(e ast.Expr) string {
	if b, ok := r.object(e).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

// mathFunction is the function of package math that e names, or nil.
func (r *rewriter) mathFunction(e ast.Expr) *types.Func {
	if f, ok := r.object(e).(*types.Func); ok && f.Pkg() != nil && f.Pkg().Path() == "math" {
		return f
	}
	return nil
}

func (r *rewriter) minMax(e *ast.CallExpr) bool {
	name := r.builtin(e.Fun)
	if name != "min" && name != "max" || !r.class(e).tracked() {
		return false
	}
	f := &formula{typ: r.typeOf(e), operands: e.Args, builtin: name}
	f.add(probe.Call, name, e.Lparen)
	r.together(e.Args...)
	r.replacements[e] = r.call(f, r.argument)
	return true
}

// mathFormula is nil unless e names a function of package math that is tracked. Moving bits is no
// event, and nor is math.Inf, which starts searches. math.NaN shows as deliberate, unless it only sets up a variable of a package.
func (r *rewriter) mathFormula(e ast.Expr, at token.Pos) *formula {
	function := r.mathFunction(e)
	if function == nil {
		return nil
	}
	name := function.Name()
	if strings.HasSuffix(name, "bits") || name == "Inf" || name == "NaN" && r.body == nil || function.Signature().TypeParams() != nil {
		return nil
	}
	f := &formula{typ: types.Typ[types.Float64], function: function}
	step, result := probe.Call, function.Signature().Results().At(0).Type()
	if classOf(result) == plain32 {
		f.typ = result
	} else if is(result, types.IsInteger) {
		step = probe.CallsInt
	}
	f.add(step, "math."+name, at)
	f.sites[0].deliberate = name == "IsNaN" || name == "IsInf" || name == "NaN"
	if r.keepMath == nil {
		r.keepMath = map[string]bool{}
	}
	r.keepMath[strings.TrimSuffix(types.ExprString(ast.Unparen(e)), name)+"Pi"] = true
	return f
}

func (r *rewriter) mathCall(e *ast.CallExpr) bool {
	if len(e.Args) == 1 {
		if _, spread := r.typeOf(e.Args[0]).(*types.Tuple); spread {
			return false // as in math.Pow(pair()), where the function is tracked as a value
		}
	}
	f := r.mathFormula(e.Fun, e.Lparen)
	if f == nil {
		return false
	}
	f.operands = e.Args
	r.together(e.Args...)
	r.replacements[e] = r.call(f, r.argument)
	return true
}

// mathValue tracks a function that is handed on, as in apply(math.Sqrt), at the place where it is named.
func (r *rewriter) mathValue(e ast.Expr) bool {
	f := r.mathFormula(e, e.Pos())
	if f == nil {
		return false
	}
	text := fmt.Sprintf("%s.%s(%s)", sites, r.table.closure(f), r.table.add(f))
	r.replacements[e] = func() string { return text }
	return true
}
