package syntax

import (
	"math"
	"strconv"
	"strings"
)

// precedence is 0 for what is not a left-associative binary operator.
func precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=":
		return 3
	case "<", "<=", ">", ">=":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%", ".*", "./":
		return 6
	case "%/%":
		return 7
	case `\`:
		return 8
	}
	return 0
}

func operation(operator token, operands ...*Expr) *Expr {
	return &Expr{Kind: Operator, At: operator.at, Text: operator.text, Operands: operands}
}

func (p *parser) expression() *Expr {
	defer p.ascend(p.descend())
	e := p.binary(1)
	if !p.sees("?") {
		return e
	}
	at, yes := p.advance().at, p.expression()
	p.expect(":")
	return &Expr{Kind: Conditional, At: at, Operands: []*Expr{e, yes, p.expression()}}
}

func (p *parser) binary(weakest int) *Expr {
	defer p.ascend(p.depth)
	left := p.unary()
	for precedence(p.next.text) >= weakest {
		p.descend()
		operator := p.advance()
		left = operation(operator, left, p.binary(precedence(operator.text)+1))
	}
	return left
}

func (p *parser) unary() *Expr {
	defer p.ascend(p.descend())
	if p.sees("-", "+", "!") {
		return operation(p.advance(), p.unary())
	}
	base := p.postfix()
	if p.sees("^", ".^") {
		return operation(p.advance(), base, p.unary())
	}
	return base
}

func (p *parser) postfix() *Expr {
	defer p.ascend(p.depth)
	for e := p.primary(); ; p.descend() {
		switch {
		case p.sees("'"):
			e = operation(p.advance(), e)
		case p.accept("["):
			e = &Expr{Kind: Indexed, At: e.At, Operands: []*Expr{e}}
			for more := true; more; more = p.accept(",") {
				e.Operands = append(e.Operands, p.index())
			}
			p.expect("]")
		case p.next.kind == number && p.next.text[0] == '.':
			e = &Expr{Kind: Exotic, At: p.advance().at, Text: "a tuple's element"}
		default:
			return e
		}
	}
}

func (p *parser) index() *Expr {
	e := &Expr{Kind: Range, At: p.next.at, Operands: make([]*Expr, 2)}
	if p.sees(",", "]") {
		return e
	}
	if !p.sees(":") {
		e.Operands[0] = p.expression()
	}
	if !p.accept(":") {
		return e.Operands[0]
	}
	if !p.sees(",", "]") {
		e.Operands[1] = p.expression()
	}
	return e
}

func (p *parser) primary() *Expr {
	e := &Expr{At: p.next.at}
	operand := func() { e.Operands = append(e.Operands, p.expression()) }
	switch {
	case p.next.kind == number:
		return p.number()
	case p.next.kind == quoted:
		e.Kind, e.Text = String, strings.Trim(p.advance().text, `"`)
	case p.sees("target") && p.second().text == "(":
		return p.call(p.advance())
	case p.next.kind == word && !isReserved(p.next.text):
		name := p.advance()
		if p.sees("(") {
			return p.call(name)
		}
		e.Kind, e.Text, p.mentions = Variable, name.text, append(p.mentions, name.text)
	case p.accept("{"):
		e.Kind = ArrayOf
		p.list("}", operand)
	case p.accept("["):
		e.Kind = RowOf
		p.list("]", operand)
	case p.accept("("):
		inner := p.expression()
		if !p.accept(",") {
			p.expect(")")
			return inner
		}
		e.Kind, e.Text = Exotic, "a tuple"
		p.list(")", operand)
	default:
		p.expected("an expression")
	}
	return e
}

func (p *parser) number() *Expr {
	t := p.advance()
	if strings.HasSuffix(t.text, "i") {
		return &Expr{Kind: Exotic, At: t.at, Text: "a complex number"}
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(t.text, "_", ""), 64)
	if err != nil {
		Fail(p.file, t.at, "the number %s is too large", t)
	}
	if strings.ContainsAny(t.text, ".eE") {
		return &Expr{Kind: Real, At: t.at, Number: x}
	}
	if x > math.MaxInt32 {
		Fail(p.file, t.at, "the integer %s doesn't fit in 32 bits; add .0 to make it a real", t)
	}
	return &Expr{Kind: Integer, At: t.at, Number: x}
}

func (p *parser) call(name token) *Expr {
	e := &Expr{Kind: Call, At: name.at, Text: name.text}
	p.mentions = append(p.mentions, name.text)
	operand := func() { e.Operands = append(e.Operands, p.expression()) }
	p.expect("(")
	p.list(")", func() {
		if operand(); len(e.Operands) == 1 && p.accept("|") {
			if e.Bar = true; !p.sees(")") {
				operand()
			}
		}
	})
	return e
}
