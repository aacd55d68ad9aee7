package syntax

// sizeCounts gives the fewest and most sizes that a type takes, and whether name is one.
func sizeCounts(name string) (counts [2]int, isType bool) {
	switch name {
	case "int", "real", "complex":
		return [2]int{0, 0}, true
	case "vector", "row_vector", "ordered", "positive_ordered", "simplex", "unit_vector", "sum_to_zero_vector",
		"complex_vector", "complex_row_vector", "cov_matrix", "corr_matrix", "cholesky_factor_corr":
		return [2]int{1, 1}, true
	case "cholesky_factor_cov":
		return [2]int{1, 2}, true
	case "matrix", "complex_matrix", "sum_to_zero_matrix", "row_stochastic_matrix", "column_stochastic_matrix":
		return [2]int{2, 2}, true
	}
	return counts, false
}

func (p *parser) seesType() bool {
	_, isType := sizeCounts(p.next.text)
	return isType || p.sees("array", "tuple")
}

// elementType reads a type's name, and the members if it is a tuple.
func (p *parser) elementType(t *Type, member func() Type) {
	defer p.ascend(p.descend())
	if !p.seesType() || p.sees("array") {
		p.expected("a type")
	}
	t.At = p.next.at
	if t.Name = p.advance().text; t.Name == "tuple" {
		p.expect("(")
		p.list(")", func() { member() })
	}
}

func (p *parser) unsizedType() (t Type) {
	if p.accept("array") {
		p.expect("[")
		for more := true; more; more = p.accept(",") {
			t.ArraySizes = append(t.ArraySizes, nil)
		}
		p.expect("]")
	}
	if p.elementType(&t, p.unsizedType); p.sees("[") {
		Fail(p.file, p.next.at, "a function's types have no sizes, and its arrays are written array[] %s", t.Name)
	}
	return t
}

func (p *parser) sizedType() (t Type) {
	if p.accept("array") {
		t.ArraySizes = p.sizes()
	}
	p.elementType(&t, p.sizedType)
	if p.accept("<") {
		p.constraints(&t)
	}
	if counts, _ := sizeCounts(t.Name); counts[0] > 0 {
		if t.Sizes = p.sizes(); len(t.Sizes) < counts[0] || len(t.Sizes) > counts[1] {
			Fail(p.file, t.At, "%s takes %s", t.Name, [...]string{1: "one size", 2: "two sizes"}[counts[1]])
		}
	}
	return t
}

func (p *parser) sizes() (sizes []*Expr) {
	if p.expect("["); p.sees("]") {
		p.expected("a size")
	}
	p.list("]", func() { sizes = append(sizes, p.expression()) })
	return sizes
}

func (p *parser) constraints(t *Type) {
	slots := map[string]**Expr{"lower": &t.Lower, "upper": &t.Upper, "offset": &t.Offset, "multiplier": &t.Multiplier}
	for more := true; more; more = p.accept(",") {
		slot := slots[p.next.text]
		if slot == nil || *slot != nil {
			p.expected("lower, upper, offset or multiplier, each at most once")
		}
		p.advance()
		p.expect("=")
		// Comparisons are left out, so that > ends the list.
		*slot = p.binary(precedence("+"))
	}
	p.expect(">")
	if (t.Lower != nil || t.Upper != nil) && (t.Offset != nil || t.Multiplier != nil) {
		Fail(p.file, t.At, "a type can't have both bounds and an offset or multiplier")
	}
}

func (p *parser) declarations() (list []Statement) {
	of := p.sizedType()
	for more := true; more; more = p.accept(",") {
		name := p.name()
		d := &Declaration{Place: Place{name.at}, Name: name.text, Type: of}
		if p.sees("[") {
			Fail(p.file, p.next.at, "array sizes after the name are no longer Stan; write array[…] %s %s", of.Name, d.Name)
		}
		if p.accept("=") {
			d.Value = p.expression()
		}
		list = append(list, d)
	}
	p.expect(";")
	return list
}
