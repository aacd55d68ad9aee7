package stan

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

var (
	voidType = library.Type{}
	intType  = library.Type{Base: library.Int}
	realType = library.Type{Base: library.Real}
)

// region is the part of a program that some code is in. Its text is for messages.
type region string

const (
	inFunction              region = "a function"
	inData                  region = "the data block"
	inTransformedData       region = "the transformed data block"
	inParameters            region = "the parameters block"
	inTransformedParameters region = "the transformed parameters block"
	inModel                 region = "the model block"
)

// variable is a name in scope.
type variable struct {
	at     ir.Position
	of     library.Type
	slot   int
	region region
	// fixed says why it can never be assigned, if that is so.
	fixed string
	// assignments counts the statements checked so far that assign to it.
	assignments int
}

// checker resolves names and types, and makes the closures that trace a program.
type checker struct {
	file      string
	functions map[string][]*function
	spots     int
	notices   []string

	region region
	// function is the one being checked, or nil.
	function *function
	// variables are those in scope, and names lists them as they were declared.
	variables map[string]*variable
	names     []string
	slots     int
	loops     int
}

// program is a checked program.
type program struct {
	statements     []statement
	slots          int
	notices        []string
	target, checks trace.Spot
}

func check(file string, tree *syntax.Program) *program {
	c := &checker{file: file, functions: map[string][]*function{}, variables: map[string]*variable{}}
	functions := c.declareFunctions(tree)
	p := &program{}
	p.statements = append(p.statements, c.declarations(inData, tree.Data, c.dataVariable)...)
	p.statements = append(p.statements, c.derived(inTransformedData, tree.TransformedData)...)
	p.statements = append(p.statements, c.declarations(inParameters, tree.Parameters, c.parameter)...)
	p.statements = append(p.statements, c.derived(inTransformedParameters, tree.TransformedParameters)...)
	c.region = inModel
	p.statements = append(p.statements, c.sequence(tree.Model.Body))
	at := tree.Model.At
	if at.Line == 0 {
		at = tree.Parameters.At
	}
	p.slots, p.target, p.checks = c.slots, c.spot(at), c.spot(at)
	// The blocks go first, since an ODE solver there says more than anything in its system function.
	for _, f := range functions {
		c.functionBody(f)
	}
	if generated := tree.GeneratedQuantities; len(generated.Body) > 0 {
		c.notice(generated.At, "generated quantities are skipped; the draws hold parameters and transformed parameters")
	}
	p.notices = c.notices
	return p
}

// notice tells of something that is skipped, at the first place that has it.
func (c *checker) notice(at ir.Position, message string) {
	if !slices.ContainsFunc(c.notices, func(told string) bool { return strings.HasSuffix(told, message) }) {
		c.notices = append(c.notices, (&syntax.Error{File: c.file, At: at, Message: message}).Error())
	}
}

func (c *checker) fail(at ir.Position, format string, args ...any) {
	syntax.Fail(c.file, at, format, args...)
}

func (c *checker) spot(at ir.Position) trace.Spot {
	c.spots++
	return trace.Spot{Key: c.spots, At: at}
}

func (c *checker) declare(at ir.Position, name string, of library.Type, fixed string) int {
	if earlier := c.variables[name]; earlier != nil {
		c.fail(at, "%s is declared already, on line %d", name, earlier.at.Line)
	}
	c.variables[name], c.names = &variable{at, of, c.slots, c.region, fixed, 0}, append(c.names, name)
	c.slots++
	return c.slots - 1
}

// forget ends the scope of all but the first names.
func (c *checker) forget(keep int) {
	for _, name := range c.names[keep:] {
		delete(c.variables, name)
	}
	c.names = c.names[:keep]
}

// declarations checks a block that may hold nothing else.
func (c *checker) declarations(in region, block syntax.Block, each func(*syntax.Declaration) statement) (list []statement) {
	c.region = in
	for _, s := range block.Body {
		d, isDeclaration := s.(*syntax.Declaration)
		if !isDeclaration || d.Value != nil {
			c.fail(s.Position(), "%s can only declare variables, without values", in)
		}
		list = append(list, each(d))
	}
	return list
}

// derived checks a block of transformed variables, whose constraints must hold at its end.
func (c *checker) derived(in region, block syntax.Block) (list []statement) {
	c.region = in
	var endings []statement
	for _, s := range block.Body {
		if d, isDeclaration := s.(*syntax.Declaration); isDeclaration {
			start, end := c.derivedVariable(d)
			list, endings = append(list, start), append(endings, end)
		} else {
			list = append(list, c.statement(s))
		}
	}
	return append(list, endings...)
}
