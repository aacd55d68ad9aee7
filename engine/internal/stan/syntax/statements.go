package syntax

import "strings"

func (p *parser) sequence() *Sequence {
	s := &Sequence{Place: Place{p.next.at}}
	for p.expect("{"); !p.accept("}"); {
		switch {
		case p.next.kind == endOfFile:
			Fail(p.file, s.At, "this { has no closing }")
		case p.seesType():
			s.Body = append(s.Body, p.declarations()...)
		case !p.accept(";"):
			s.Body = append(s.Body, p.statement())
		}
	}
	return s
}

func (p *parser) statement() Statement {
	defer p.ascend(p.descend())
	place := Place{p.next.at}
	switch {
	case p.sees("{") && !p.seesArrayOutcome():
		return p.sequence()
	case p.accept(";"):
		return &Sequence{Place: place}
	case p.accept("if"):
		s := &If{Place: place, Condition: p.parenthesised(), Then: p.statement()}
		if p.accept("else") {
			s.Else = p.statement()
		}
		return s
	case p.accept("while"):
		return &While{place, p.parenthesised(), p.statement()}
	case p.accept("for"):
		return p.forLoop(place)
	case p.sees("profile") && p.second().text == "(":
		p.advance()
		p.parenthesised()
		return p.sequence()
	}
	s := p.simpleStatement(place)
	p.expect(";")
	return s
}

// seesArrayOutcome tells {a, b} ~ … from statements in braces.
func (p *parser) seesArrayOutcome() bool {
	ahead := p.lexer
	for depth := 1; depth > 0; {
		switch t := ahead.scan(); {
		case t.text == "{":
			depth++
		case t.text == "}":
			depth--
		case t.text == ";", t.kind == endOfFile, depth > maxDepth:
			return false
		}
	}
	return ahead.scan().text == "~"
}

func (p *parser) parenthesised() *Expr {
	p.expect("(")
	e := p.expression()
	p.expect(")")
	return e
}

func (p *parser) forLoop(place Place) *For {
	p.expect("(")
	s := &For{Place: place, Name: p.name().text}
	p.expect("in")
	if s.Over = p.expression(); p.accept(":") {
		s.Over = &Expr{Kind: Range, At: s.Over.At, Operands: []*Expr{s.Over, p.expression()}}
	}
	p.expect(")")
	s.Body = p.statement()
	return s
}

func (p *parser) simpleStatement(place Place) Statement {
	switch {
	case p.sees("break", "continue", "return"):
		s := &Jump{Place: place, Word: p.advance().text}
		if s.Word == "return" && !p.sees(";") {
			s.Value = p.expression()
		}
		return s
	case p.sees("target", "jacobian") && p.second().text == "+=":
		name := p.advance().text
		p.advance()
		return &Increment{place, name, p.expression()}
	}
	left := p.expression()
	switch {
	case p.sees("=", "+=", "-=", "*=", "/=", ".*=", "./="):
		return &Assignment{place, strings.TrimSuffix(p.advance().text, "="), left, p.expression()}
	case p.accept("~"):
		return p.sampling(place, left)
	case left.Kind == Operator && left.Text == "<":
		Fail(p.file, left.At, "assignment with <- is no longer Stan; use =")
	case left.Kind == Variable && p.next.kind == word:
		Fail(p.file, left.At, "there is no type %s", Quote(left.Text))
	case left.Kind != Call:
		p.expected(`"=" or "~"`)
	}
	return &Invocation{place, left}
}

func (p *parser) sampling(place Place, left *Expr) *Sampling {
	s := &Sampling{Place: place, Call: p.call(p.name())}
	if s.Call.Bar {
		Fail(p.file, s.Call.At, "the arguments after ~ are separated by commas, not |")
	}
	s.Call.Operands = append([]*Expr{left}, s.Call.Operands...)
	if !p.sees("T") {
		return s
	}
	s.Truncation = &Expr{Kind: Range, At: p.advance().at, Operands: make([]*Expr, 2)}
	p.expect("[")
	for i, after := range []string{",", "]"} {
		if !p.sees(after) {
			s.Truncation.Operands[i] = p.expression()
		}
		p.expect(after)
	}
	return s
}
