package syntax

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// maxDepth bounds the height of the tree, and so the stack of all that walks it.
const maxDepth = 1000

type parser struct {
	lexer
	next     token
	depth    int
	mentions []string
}

// Parse reads a program. A fault is an [*Error].
func Parse(file, text string) (program *Program, err error) {
	defer Catch(&err)
	p := parser{lexer: lexer{file, strings.TrimPrefix(text, "\ufeff"), ir.Position{Line: 1, Column: 1}}}
	p.advance()
	return p.program(), nil
}

func (p *parser) advance() token {
	was := p.next
	p.next = p.scan()
	return was
}

// second is the token after the next.
func (p *parser) second() token {
	ahead := p.lexer
	return ahead.scan()
}

func (p *parser) sees(texts ...string) bool { return slices.Contains(texts, p.next.text) }

func (p *parser) accept(text string) bool {
	found := p.sees(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(Quote(text))
	}
}

func (p *parser) expected(what string) {
	Fail(p.file, p.next.at, "expected %s, found %s", what, p.next)
}

func (p *parser) name() token {
	if p.next.kind != word || isReserved(p.next.text) {
		p.expected("a name")
	}
	if strings.HasSuffix(p.next.text, "__") {
		Fail(p.file, p.next.at, "names that end in __ are reserved")
	}
	return p.advance()
}

func isReserved(name string) bool {
	switch name {
	case "for", "in", "while", "if", "else", "break", "continue", "return", "target", "void", "array", "tuple",
		"functions", "data", "transformed", "parameters", "model", "generated":
		return true
	}
	_, isType := sizeCounts(name)
	return isType
}

// descend goes one level deeper, and returns the depth to go back to.
func (p *parser) descend() int {
	if p.depth++; p.depth > maxDepth {
		Fail(p.file, p.next.at, "this is nested or chained more than %d deep; split it up", maxDepth)
	}
	return p.depth - 1
}

func (p *parser) ascend(depth int) { p.depth = depth }

// list reads items with commas between them, and then the closing symbol.
func (p *parser) list(closing string, item func()) {
	for more := !p.sees(closing); more; more = p.accept(",") {
		item()
	}
	if !p.accept(closing) {
		p.expected(`"," or ` + Quote(closing))
	}
}

func (p *parser) program() *Program {
	program := &Program{}
	if p.accept("functions") {
		for p.expect("{"); !p.accept("}"); {
			program.Functions = append(program.Functions, p.function())
		}
	}
	for _, part := range []struct {
		first, second string
		block         *Block
	}{
		{"data", "{", &program.Data},
		{"transformed", "data", &program.TransformedData},
		{"parameters", "{", &program.Parameters},
		{"transformed", "parameters", &program.TransformedParameters},
		{"model", "{", &program.Model},
		{"generated", "quantities", &program.GeneratedQuantities},
	} {
		if !p.sees(part.first) || part.second != "{" && p.second().text != part.second {
			continue
		}
		at := p.advance().at
		if part.second != "{" {
			p.advance()
		}
		p.mentions = nil
		body := p.sequence().Body
		*part.block = Block{at, body, p.mentions}
	}
	if p.next.kind != endOfFile {
		p.expected("a block, in the order functions, data, transformed data, parameters, transformed parameters, model, generated quantities")
	}
	return program
}

func (p *parser) function() *Function {
	f := &Function{Result: Type{At: p.next.at, Name: "void"}}
	if !p.accept("void") {
		f.Result = p.unsizedType()
	}
	name := p.name()
	f.At, f.Name = name.at, name.text
	p.expect("(")
	p.list(")", func() {
		data := p.accept("data")
		of, name := p.unsizedType(), p.name()
		f.Arguments = append(f.Arguments, Argument{name.at, name.text, of, data})
	})
	if !p.accept(";") {
		p.mentions = nil
		f.Body = p.statement()
		f.Mentions = p.mentions
	}
	return f
}
