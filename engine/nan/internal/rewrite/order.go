package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// The language leaves open when a variable is read, relative to the calls of its statement. The compiler
// makes the calls first, from left to right, and then reads: f(g*2, bump()) sees g as bump left it.
// Were g*2 turned into a call, it would see g as it was before. So where that could matter the
// operation stays as it is, and a copy of it is tracked just after the statement's last call.

// group is expressions that the compiler evaluates together.
type group struct {
	// last is the last of their early parts that may write to memory, or nil.
	last ast.Expr
	// fixed means that last can't be wrapped in a call.
	fixed bool
}

func (r *rewriter) groupOf(exprs ...ast.Expr) group {
	var g group
	for _, part := range r.earlyParts(exprs...) {
		if r.writes(part) {
			g.last = part
		}
	}
	_, isLiteral := g.last.(*ast.CompositeLit)
	_, isTuple := r.typeOf(g.last).(*types.Tuple)
	g.fixed = isLiteral || isTuple
	return g
}

// early reports whether the compiler evaluates e in its turn among the calls.
func (r *rewriter) early(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !r.info.Types[e.Fun].IsType()
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	case *ast.CompositeLit:
		return r.isMap(e)
	}
	return false
}

func (r *rewriter) isMap(e ast.Expr) bool {
	if t := r.typeOf(e); t != nil {
		_, ok := t.Underlying().(*types.Map)
		return ok
	}
	return false
}

// evaluated visits the parts of e that are evaluated with it, for as long as visit says to go deeper.
func (r *rewriter) evaluated(e ast.Expr, visit func(ast.Expr) bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		part, ok := n.(ast.Expr)
		if _, isFunction := n.(*ast.FuncLit); !ok || isFunction {
			return false
		}
		return !r.constant(part) && !r.info.Types[part].IsType() && visit(part)
	})
}

// earlyParts are the outermost ones, in order.
func (r *rewriter) earlyParts(exprs ...ast.Expr) (parts []ast.Expr) {
	for _, e := range exprs {
		r.evaluated(e, func(part ast.Expr) bool {
			if r.early(part) {
				parts = append(parts, part)
			}
			return !r.early(part)
		})
	}
	return parts
}

// writes reports whether evaluating e may change memory, or wait for a goroutine that does.
func (r *rewriter) writes(e ast.Expr) (found bool) {
	r.evaluated(e, func(part ast.Expr) bool {
		switch part := part.(type) {
		case *ast.CallExpr:
			pure := slices.Contains([]string{"len", "cap", "min", "max", "real", "imag", "complex", "make", "new"}, r.builtin(part.Fun))
			found = found || r.early(part) && !pure && r.mathFunction(part.Fun) == nil
		case *ast.UnaryExpr:
			found = found || part.Op == token.ARROW
		}
		return !found
	})
	return found
}

// readsShared reports whether e, outside its early parts, reads what a call might change.
func (r *rewriter) readsShared(e ast.Expr) (found bool) {
	r.evaluated(e, func(part ast.Expr) bool {
		switch part := part.(type) {
		case *ast.Ident:
			v, ok := r.info.Uses[part].(*types.Var)
			found = found || ok && (v.Kind() == types.PackageVar || r.shared[v])
		case *ast.StarExpr:
			found = true
		case *ast.SelectorExpr:
			found = found || r.info.Selections[part] != nil && r.info.Selections[part].Indirect()
		case *ast.IndexExpr:
			found = found || !isArray(r.typeOf(part.X))
		}
		return !found && !r.early(part)
	})
	return found
}

func isArray(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Array)
	return ok
}

// sharedVariables finds the local variables whose address is taken, or that are both assigned and used in a closure.
func sharedVariables(file *ast.File, info *types.Info) map[*types.Var]bool {
	addressed, assigned, captured := map[*types.Var]bool{}, map[*types.Var]bool{}, map[*types.Var]bool{}
	note := func(set map[*types.Var]bool, exprs ...ast.Expr) {
		for _, e := range exprs {
			set[holder(e, info)] = true
		}
	}
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		switch n := node.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				note(addressed, n.X)
			}
		case *ast.SliceExpr:
			note(addressed, n.X)
		case *ast.SelectorExpr:
			if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal {
				note(addressed, n.X)
			}
		case *ast.AssignStmt:
			note(assigned, n.Lhs...)
		case *ast.IncDecStmt:
			note(assigned, n.X)
		case *ast.RangeStmt:
			note(assigned, n.Key, n.Value)
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok && !captured[v] {
				captured[v] = slices.ContainsFunc(stack, func(outer ast.Node) bool {
					_, isClosure := outer.(*ast.FuncLit)
					return isClosure && v.Pos() < outer.Pos()
				})
			}
		}
		return true
	})
	for v := range assigned {
		addressed[v] = addressed[v] || captured[v]
	}
	return addressed
}

// holder is the variable of which e may be a part, or nil.
func holder(e ast.Expr, info *types.Info) *types.Var {
	switch e := e.(type) {
	case *ast.Ident:
		v, _ := info.Uses[e].(*types.Var)
		return v
	case *ast.ParenExpr:
		return holder(e.X, info)
	case *ast.SelectorExpr:
		return holder(e.X, info)
	case *ast.IndexExpr:
		return holder(e.X, info)
	}
	return nil
}

// tooEarly reports whether making a call of e might change what it reads.
func (r *rewriter) tooEarly(g group, e ast.Expr) bool {
	return g.last != nil && g.last.Pos() >= e.End() && r.readsShared(e)
}

// trackCopy leaves f as it is, and tracks a copy after the group's last call. The calls among
// its operands aren't made again: their results are kept in variables of the function.
func (r *rewriter) trackCopy(g group, f *formula) {
	// Generated aliases name the type, since the file may not be able to.
	alias := map[types.BasicKind]string{types.Float32: sites + ".Float32", types.Float64: sites + ".Float64"}[basic(f.typ).Kind()]
	unkeepable := func(e ast.Expr) bool { return r.writes(e) && (alias == "" || r.body == nil || r.readsShared(e)) }
	if g.fixed || slices.ContainsFunc(f.operands, unkeepable) {
		r.skip(Ordering, f.sites[0].at)
		return
	}
	if alias != "" {
		f.typ = basic(f.typ)
	}
	f.isCopy, r.generic = true, true
	kept := map[ast.Expr]string{}
	for _, operand := range f.operands {
		if r.writes(operand) {
			name := r.temporary()
			kept[operand] = name
			r.wrap(operand, func(text string) string { return fmt.Sprintf("%s.Keep(&%s, %s)", sites, name, text) })
			r.declare(name, alias)
		}
	}
	call := r.call(f, func(e ast.Expr) string {
		if name, ok := kept[e]; ok {
			return name
		}
		return alias + "(" + r.plain(e) + ")"
	})
	last := g.last
	r.wrap(last, func(text string) string {
		return r.asBool(last, fmt.Sprintf("%s.Then(%s, %s)", sites, text, call()))
	})
}

func (r *rewriter) temporary() string {
	r.temporaries++
	return fmt.Sprintf("%s%d", sites, r.temporaries)
}

// declare adds a variable at the start of the function, where no goto can jump over it.
func (r *rewriter) declare(name, typ string) {
	declaration := fmt.Sprintf("{ var %s %s;%s", name, typ, r.at(r.body.Lbrace+1))
	r.wrap(r.body, func(text string) string { return strings.Replace(text, "{", declaration, 1) })
}
