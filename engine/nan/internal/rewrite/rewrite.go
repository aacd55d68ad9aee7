// Package rewrite turns the floating-point operations of a Go package into
// calls that watch for NaN and Inf.
//
// A run of operators becomes one call of a helper that the compiler inlines:
// a*b + c becomes H(slow, &table[7], a, b, c). The helpers and the table are a
// generated package of their own, because a variable added to the user's package
// would change the order in which its others are initialised. Text is spliced,
// and line directives keep every piece of it at its place.
package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"
)

// Package is type-checked source. Info must come from [NewInfo].
type Package struct {
	// Path is the import path by which sites are named.
	Path  string
	Fset  *token.FileSet
	Info  *types.Info
	Files []File
	// GoVersion is that of the module's language, such as "go1.16"; empty is the latest.
	GoVersion string
	// ProbePath and SitesPath are the import paths of package probe and of the generated package.
	ProbePath, SitesPath string
}

// File is one file, parsed with its comments.
type File struct {
	Source []byte
	Syntax *ast.File
}

// Result is a rewritten package.
type Result struct {
	// Sources has an entry for each file, which is nil if the file needs no change.
	Sources [][]byte
	// Sites is the generated package's one file, or nil if nothing changed.
	Sites []byte
	// Operations counts those that are tracked.
	Operations int
	Skipped    []Skip
}

// Skip is an operation that may meet a NaN unseen.
type Skip struct {
	Reason Reason
	At     token.Position
}

// Reason says why an operation is not tracked.
type Reason string

// The reasons.
const (
	Complex   Reason = "complex arithmetic"
	Composite Reason = "== on structs or arrays of floats"
	Generic   Reason = "type parameters that may be complex"
	Ordering  Reason = "operations that tracking would reorder"
	NoSplit   Reason = "go:nosplit functions"
)

// NewInfo asks the type checker for what Rewrite needs.
func NewInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
}

// sites is the name under which a rewritten file imports the generated package.
const sites = "_ulpscope"

// Rewrite gives the same text for the same package, so that the build cache serves a second run.
func Rewrite(p Package) Result {
	result := Result{Sources: make([][]byte, len(p.Files))}
	table := newTable(p)
	for i, file := range p.Files {
		r := &rewriter{
			splicer: newSplicer(p.Fset, file), info: p.Info, table: table, comments: file.Syntax.Comments,
			shared: sharedVariables(file.Syntax, p.Info), inHeader: map[ast.Stmt]bool{},
		}
		before := table.operations
		r.walk(file.Syntax)
		if table.operations > before {
			result.Sources[i] = r.finish(file.Syntax, p)
		}
		result.Skipped = append(result.Skipped, r.skipped...)
	}
	if result.Operations = table.operations; result.Operations > 0 {
		result.Sites = table.source()
	}
	return result
}

// rewriter plans and makes the changes to one file.
type rewriter struct {
	*splicer
	info     *types.Info
	table    *table
	comments []*ast.CommentGroup
	// shared holds the local variables that a call might change.
	shared map[*types.Var]bool
	// inHeader holds the statements that stand where a block can't.
	inHeader map[ast.Stmt]bool
	// body is that of the innermost function, or nil.
	body        *ast.BlockStmt
	temporaries int
	// generic means that the new text calls a generic function.
	generic bool
	// keepMath names a constant of package math as the file would, so that its import stays in use.
	keepMath map[string]bool
	skipped  []Skip
}

func (r *rewriter) skip(reason Reason, at token.Pos) {
	r.skipped = append(r.skipped, Skip{reason, r.fset.Position(at)})
}

// walk finds the groups of expressions that are evaluated together.
func (r *rewriter) walk(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		r.noteHeaders(node)
		switch n := node.(type) {
		case *ast.FuncDecl:
			r.function(n)
		case *ast.ValueSpec:
			r.declaration(n)
		case *ast.AssignStmt:
			r.assignment(n)
		case *ast.IncDecStmt:
			r.update(n, n.X, n.Tok, n.TokPos, nil)
		case *ast.ReturnStmt:
			r.together(n.Results...)
		case *ast.SendStmt:
			r.together(n.Chan, n.Value)
		case *ast.SwitchStmt:
			r.switchStatement(n)
		case ast.Expr:
			r.together(n)
		default:
			return true
		}
		return false
	})
}

func (r *rewriter) noteHeaders(node ast.Node) {
	switch n := node.(type) {
	case *ast.IfStmt:
		r.inHeader[n.Init] = true
	case *ast.ForStmt:
		r.inHeader[n.Init], r.inHeader[n.Post] = true, true
	case *ast.SwitchStmt:
		r.inHeader[n.Init] = true
	case *ast.TypeSwitchStmt:
		r.inHeader[n.Init] = true
	case *ast.CommClause:
		r.inHeader[n.Comm] = true
	}
}

func (r *rewriter) function(f *ast.FuncDecl) {
	if f.Doc != nil {
		for _, comment := range f.Doc.List {
			if comment.Text == "//go:nosplit" { // its stack may have no room for the slow path
				if bytes.Contains(r.text(f.Pos(), f.End()), []byte("float")) {
					r.skip(NoSplit, f.Pos())
				}
				return
			}
		}
	}
	if f.Body != nil {
		r.functionBody(f.Body)
	}
	if f.Body != nil && strings.HasPrefix(f.Name.Name, "Example") {
		r.keepLastComment(f.Body)
	}
}

// keepLastComment repeats a body's last comment at its end, where line directives
// would otherwise come after it. An example is run only if that is its "Output:".
func (r *rewriter) keepLastComment(body *ast.BlockStmt) {
	for _, group := range slices.Backward(r.comments) {
		if body.Pos() < group.Pos() && group.End() < body.End() {
			comment := r.text(group.Pos(), group.End())
			r.wrap(body, func(text string) string { return fmt.Sprintf("%s\n\n%s\n}", strings.TrimSuffix(text, "}"), comment) })
			return
		}
	}
}

func (r *rewriter) functionBody(body *ast.BlockStmt) {
	outer := r.body
	r.body = body
	r.walk(body)
	r.body = outer
}

func (r *rewriter) declaration(spec *ast.ValueSpec) {
	if r.body != nil {
		r.together(spec.Values...)
		return
	}
	for _, value := range spec.Values {
		r.together(value)
	}
}

func (r *rewriter) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		r.update(s, s.Lhs[0], s.Tok, s.TokPos, s.Rhs[0])
		return
	}
	all := slices.Concat(s.Lhs, s.Rhs)
	g := r.groupOf(all...)
	if receive, ok := ast.Unparen(s.Rhs[0]).(*ast.UnaryExpr); ok && receive.Op == token.ARROW && r.inHeader[s] {
		g.fixed = true // a select's case must keep its form
	}
	r.visit(g, all...)
}

func (r *rewriter) switchStatement(s *ast.SwitchStmt) {
	if s.Init != nil {
		r.walk(s.Init)
	}
	if s.Tag != nil {
		r.selection(r.groupOf(s.Tag), s.Tag, "switch", s.Switch)
	}
	r.walk(s.Body)
}

func (r *rewriter) finish(file *ast.File, p Package) []byte {
	r.wrap(file.Name, func(name string) string { return fmt.Sprintf("%s; import %s %q", name, sites, p.SitesPath) })
	var out strings.Builder
	if r.generic && p.GoVersion != "" && version.Compare(p.GoVersion, "go1.18") < 0 && version.Compare(file.GoVersion, "go1.21") < 0 {
		// The file has been chosen already, so a constraint that allows generics can replace its own.
		r.blankConstraints(file)
		out.WriteString("//go:build go1.21\n\n//line :1:1\n")
	}
	out.WriteString(strings.TrimPrefix(r.between(file, file.FileStart, file.FileEnd, r.edited), "\uFEFF"))
	for _, name := range sortedKeys(r.keepMath) {
		fmt.Fprintf(&out, "\nconst _ = %s\n", name)
	}
	return []byte(out.String())
}

func (r *rewriter) blankConstraints(file *ast.File) {
	r.source = bytes.Clone(r.source)
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && (constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text)) {
				copy(r.text(c.Pos(), c.End()), strings.Repeat(" ", len(c.Text)))
			}
		}
	}
}
