package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// splicer holds the planned changes to a file, and makes its text.
type splicer struct {
	fset   *token.FileSet
	file   *token.File
	source []byte
	// replacements give a node's new text, and wrappers then add to it, in order.
	replacements map[ast.Node]func() string
	wrappers     map[ast.Node][]func(string) string
	// hoisted names the variables that already hold some expressions' values.
	hoisted map[ast.Node]string
}

func newSplicer(fset *token.FileSet, f File) *splicer {
	return &splicer{
		fset: fset, file: fset.File(f.Syntax.FileStart), source: f.Source,
		replacements: map[ast.Node]func() string{}, wrappers: map[ast.Node][]func(string) string{}, hoisted: map[ast.Node]string{},
	}
}

func (s *splicer) wrap(n ast.Node, wrapper func(string) string) {
	s.wrappers[n] = append(s.wrappers[n], wrapper)
}

func (s *splicer) text(from, to token.Pos) []byte {
	return s.source[s.file.Offset(from):s.file.Offset(to)]
}

// at makes the compiler take what follows to stand at pos. The space keeps it apart from a division sign.
func (s *splicer) at(pos token.Pos) string {
	p := s.fset.Position(pos)
	return fmt.Sprintf(" /*line :%d:%d*/", p.Line, max(p.Column, 1))
}

// render is the node's text with all changes.
func (s *splicer) render(n ast.Node) string { return s.version(n, s.edited) }

// plain is the node's text with no tracking in it, for a second evaluation.
func (s *splicer) plain(n ast.Node) string { return s.version(n, s.variable) }

// change gives a node's new text, if it has one.
type change func(ast.Node) (string, bool)

func (s *splicer) version(n ast.Node, changed change) string {
	text, ok := changed(n)
	if !ok {
		text = s.between(n, n.Pos(), n.End(), changed)
	}
	return s.at(n.Pos()) + text
}

func (s *splicer) variable(n ast.Node) (string, bool) {
	name, ok := s.hoisted[n]
	return name, ok
}

func (s *splicer) edited(n ast.Node) (string, bool) {
	if name, ok := s.hoisted[n]; ok {
		return name, true
	}
	replace, wrappers := s.replacements[n], s.wrappers[n]
	if replace == nil && wrappers == nil {
		return "", false
	}
	var text string
	if replace != nil {
		text = replace()
	} else {
		text = s.at(n.Pos()) + s.between(n, n.Pos(), n.End(), s.edited)
	}
	for _, wrapper := range wrappers {
		text = wrapper(text)
	}
	return text, true
}

// between is the source from one position to another, with the changes to root's descendants.
func (s *splicer) between(root ast.Node, from, to token.Pos, changed change) string {
	var out strings.Builder
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || n == root {
			return true
		}
		text, ok := changed(n)
		if ok {
			out.Write(s.text(from, n.Pos()))
			out.WriteString(" " + text + s.at(n.End()))
			from = n.End()
		}
		return !ok
	})
	out.Write(s.text(from, to))
	return out.String()
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
