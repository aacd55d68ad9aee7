package generate

import (
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// side places a result on a point, or as close to one side of it as can be.
type side int

const (
	below side = iota - 1
	on
	above
)

// goal is an exact result to find operands for.
type goal struct {
	// point is positive, and counts halves of the result's last place: it is a
	// tie if its n is odd.
	point    exact
	side     side // in magnitude
	negative bool
	// loose lets any point stand in that has the same length and the same
	// last two set or clear bits before its trailing zeros.
	loose bool
}

// The last two bits of a point.
const (
	evenNumber = 0b00
	evenTie    = 0b01 // the neighbour nearer zero is even
	oddNumber  = 0b10
	oddTie     = 0b11
)

type try = func() (operands, bool)

// recipes lists the kinds of vector that the function may have, the most telling first.
func (g *generator) recipes() []recipe {
	var tries []try
	f := g.function
	if f.UsesRounding() {
		// Rounding twice turns these two near-ties into ties that go the wrong way.
		tries = append(tries, g.normal(evenTie, on), g.normal(oddTie, below), g.normal(oddTie, on), g.normal(evenTie, above))
	}
	tries = append(tries, g.witnesses()...)
	if f.UsesRounding() {
		tries = append(tries, g.edges()...)
		tries = append(tries, g.normal(oddNumber, on), g.normal(evenNumber, above), g.normal(oddNumber, below),
			g.normal(evenTie, below), g.normal(oddTie, above))
	}
	recipes := make([]recipe, len(tries))
	for i, t := range tries {
		recipes[i].try = t
	}
	return recipes
}

// negative alternates from turn to turn. It starts with the sign that the mode
// rounds away from zero, since only that one has tininess witnesses.
func (g *generator) negative() bool { return (g.turn%2 == 1) != (g.mode.Rounding == softfloat.Min) }

func (g *generator) roundsToInteger() bool {
	return g.function.Op == softfloat.RoundToInt || g.out.typ.IsInteger()
}

// pointAt is a random point with the given leading and last places, and ending.
func (g *generator) pointAt(top, ulp int, ending uint) exact {
	n := g.digits(max(top-ulp+2, 3))
	return exact{n.SetBit(n, 1, ending>>1).SetBit(n, 0, ending&1), ulp - 1}
}

// normal aims at results clear of both ends of the range.
func (g *generator) normal(ending uint, s side) try {
	return func() (operands, bool) {
		top := g.roundedExponent(s)
		ulp := g.out.ulp(top)
		if g.roundsToInteger() {
			ulp = 0
		}
		// Both signs come in every turn, to tell the directed roundings apart.
		negative := g.negative() != (ending == oddTie) &&
			g.in.typ.IsSigned() && g.out.typ.IsSigned() && g.function.Op != softfloat.Sqrt
		return g.solve(goal{g.pointAt(top, ulp, ending), s, negative, true})
	}
}

// roundedExponent is the exponent of a normal result that may need rounding.
func (g *generator) roundedExponent(s side) int {
	switch {
	case g.roundsToInteger():
		return g.exponent(1, min(g.in.precision-3, g.out.maxExp))
	case g.in.typ.IsInteger():
		highest := min(g.in.maxExp, g.out.maxExp)
		if s != on && g.turn%4 < 2 { // the longest integers come closest to a point
			return highest
		}
		return g.between(g.out.precision, highest)
	case g.function.Op == softfloat.Sqrt:
		return g.exponent(g.out.minExp/2, g.out.maxExp/2)
	}
	return g.exponent(g.out.minExp, g.out.maxExp)
}

// subnormal aims at results with at least two significant bits, but fewer than all.
func (g *generator) subnormal(ending uint, s side) try {
	return func() (operands, bool) {
		ulp := g.out.ulp(g.out.minExp)
		top := g.between(ulp+1, g.out.minExp-1)
		return g.solve(goal{g.pointAt(top, ulp, ending), s, g.negative(), true})
	}
}

// at aims at one side of a fixed point.
func (g *generator) at(point exact, s side) try {
	return func() (operands, bool) { return g.solve(goal{point, s, g.negative(), false}) }
}

// around goes through both signs and all three sides of each point.
func (g *generator) around(points ...exact) try {
	return func() (operands, bool) {
		step := g.turn / 2
		return g.at(points[step/3%len(points)], side(step%3-1))()
	}
}

// edges aims at the ends of the result's range.
func (g *generator) edges() []try {
	if g.roundsToInteger() {
		return g.integerEdges()
	}
	if g.function.Op == softfloat.Sqrt {
		return nil
	}
	// short is 2^top less so many halves of the last place just below it.
	short := func(top int, halves int64) exact {
		return scaled(1, top).minus(scaled(halves, top-g.out.precision-1))
	}
	beyond, least := g.out.maxExp+1, g.out.ulp(g.out.minExp)
	tries := []try{g.at(short(beyond, 1), on), g.at(short(beyond, 0), above), g.around(short(beyond, 1), short(beyond, 2), short(beyond, 0))}
	if g.in.typ.IsInteger() {
		return tries
	}
	leastNormal := scaled(1, g.out.minExp).plus(scaled(0, least-1))
	return append([]try{
		g.at(leastNormal, below), // tiny before rounding, and not after
		g.subnormal(oddNumber, on),
		g.subnormal(evenTie, on),
		g.subnormal(oddTie, below),
	}, append(tries,
		// Tininess after rounding ends at the first of these when rounding to
		// nearest, and at the second when rounding away from zero.
		g.around(short(g.out.minExp, 1), short(g.out.minExp, 2).odd(), leastNormal),
		g.around(scaled(1, least-1), scaled(2, least-1), scaled(3, least-1)),
	)...)
}

func (g *generator) integerEdges() []try {
	half := scaled(1, -1)
	limit := scaled(1, g.in.precision-1) // from here on every operand is an integer
	if g.out.typ.IsInteger() {
		limit = scaled(1, g.out.maxExp+1)
	}
	return []try{
		g.at(half, on), g.at(limit, on), g.at(limit, below), g.at(limit.minus(half), on),
		g.around(half, scaled(1, 0), scaled(3, -1)),
		g.around(limit, limit.minus(half), limit.minus(scaled(1, 0))),
		g.around(limit.plus(half), limit.plus(scaled(1, 0)), limit.timesPower(1)),
	}
}
