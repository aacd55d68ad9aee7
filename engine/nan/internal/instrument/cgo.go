package instrument

import (
	"bytes"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Without the types of C's names, nothing computed from them would be known to be a float. cgo
// declares each in a generated file, as _Cfunc_sqrt or _Ctype_double; from these a package C is made.

// findCgoTypes has cgo run on the packages that need it, as the build would anyway.
func (l *loader) findCgoTypes(ctx context.Context, packages []*listed) error {
	if !slices.ContainsFunc(packages, func(p *listed) bool { return !p.Standard && p.CgoFiles != nil }) {
		return nil
	}
	compiled, err := l.listWith(ctx, "-compiled", "-json=CompiledGoFiles")
	for _, p := range compiled {
		for _, path := range p.CompiledGoFiles {
			if !p.Standard && filepath.IsAbs(path) {
				if source, _ := os.ReadFile(path); bytes.Contains(source, []byte("func _Cgo_use(")) {
					l.cgoTypes[p.ImportPath] = source
				}
			}
		}
	}
	return err
}

// packageC is nil if cgo failed. The checker objects to its lower-case names, but uses them.
func (l *loader) packageC(p *listed, config types.Config) *types.Package {
	source := l.cgoTypes[p.ImportPath]
	if source == nil {
		return nil
	}
	file, err := parser.ParseFile(l.fset, "_cgo_gotypes.go", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	config.IgnoreFuncBodies, config.Error = true, func(error) {}
	generated, _ := config.Check(p.path(), l.fset, []*ast.File{file}, nil)
	c := types.NewPackage("C", "C")
	for _, mangled := range generated.Scope().Names() {
		prefix, name, _ := strings.Cut(strings.TrimPrefix(mangled, "_"), "_")
		switch o := generated.Scope().Lookup(mangled); prefix {
		case "Ctype":
			c.Scope().Insert(types.NewTypeName(token.NoPos, c, name, o.Type()))
		case "Cfunc":
			c.Scope().Insert(types.NewVar(token.NoPos, c, name, o.Type()))
		case "Cvar":
			if pointer, ok := o.Type().(*types.Pointer); ok {
				c.Scope().Insert(types.NewVar(token.NoPos, c, name, pointer.Elem()))
			}
		case "Cfconst", "Ciconst", "Csconst":
			if constant, ok := o.(*types.Const); ok {
				c.Scope().Insert(types.NewConst(token.NoPos, c, name, o.Type(), constant.Val()))
			}
		}
	}
	c.MarkComplete()
	return c
}
