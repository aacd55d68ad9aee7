package rewrite

import (
	"go/ast"
	"go/types"
	"reflect"
	"sync"
)

// class says which helper a type needs.
type class int

const (
	notFloat class = iota
	plain32
	plain64
	number  // a named float, or a type parameter of floats and perhaps integers
	ordered // a type parameter that may also be a string
)

func (c class) tracked() bool { return c != notFloat }

// arithmetic means that a helper can test the type's values for Inf, and hand them on as float64.
func (c class) arithmetic() bool { return c != notFloat && c != ordered }

type typeSets struct{ neverFloat, number, ordered, arithmetic *types.Interface }

var sets = sync.OnceValue(func() typeSets {
	of := func(info types.BasicInfo) *types.Interface {
		var terms []*types.Term
		for _, t := range types.Typ {
			if t.Info()&info != 0 && t.Info()&types.IsUntyped == 0 {
				terms = append(terms, types.NewTerm(true, t))
			}
		}
		return types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete()
	}
	return typeSets{of(types.IsInteger | types.IsString), of(types.IsInteger | types.IsFloat), of(types.IsOrdered), of(types.IsNumeric)}
})

func classOf(t types.Type) class {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		switch t.Kind() {
		case types.Float32:
			return plain32
		case types.Float64:
			return plain64
		}
	case *types.Named:
		if is(t, types.IsFloat) {
			return number
		}
	case *types.TypeParam:
		switch {
		case types.Implements(t, sets().neverFloat):
		case types.Implements(t, sets().number):
			return number
		case types.Implements(t, sets().ordered):
			return ordered
		}
	}
	return notFloat
}

// basic is the type's underlying basic type, which is invalid if it has none.
func basic(t types.Type) *types.Basic {
	if t != nil {
		if b, ok := t.Underlying().(*types.Basic); ok {
			return b
		}
	}
	return types.Typ[types.Invalid]
}

func is(t types.Type, info types.BasicInfo) bool { return basic(t).Info()&info != 0 }

func isParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// blindSpot says why operations on an untracked type may hide a NaN, if they may.
func blindSpot(t types.Type) Reason {
	switch {
	case t == nil:
	case is(t, types.IsComplex):
		return Complex
	case isParameter(t):
		if types.Implements(t, sets().arithmetic) && !types.Implements(t, sets().number) {
			return Generic
		}
	case holdsFloat(t):
		return Composite
	}
	return ""
}

func holdsFloat(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holdsFloat(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if holdsFloat(field.Type()) {
				return true
			}
		}
	}
	return is(t, types.IsFloat|types.IsComplex)
}

// kindOf is Invalid for a type that is neither an integer nor a float.
func kindOf(t types.Type) reflect.Kind {
	if k := basic(t).Kind(); types.Int <= k && k <= types.Float64 {
		return reflect.Int + reflect.Kind(k-types.Int) // both packages list these in one order
	}
	return reflect.Invalid
}

func (r *rewriter) typeOf(e ast.Expr) types.Type { return r.info.Types[e].Type }
func (r *rewriter) class(e ast.Expr) class       { return classOf(r.typeOf(e)) }
func (r *rewriter) constant(e ast.Expr) bool     { return r.info.Types[e].Value != nil }
