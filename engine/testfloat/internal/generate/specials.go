package generate

import "github.com/ulpscope/ulpscope/engine/softfloat"

// The special floating-point values, by their place in specials.values. Each
// but the NaNs is followed by its negative.
const (
	zero = 2 * iota
	one
	infinity
	leastSubnormal
	greatestSubnormal
	leastNormal
	greatestFinite
	quietNaN
	signalingNaN
	specialCount

	minus = 1
)

// specials goes through every combination of special values.
type specials struct {
	values      []softfloat.Bits
	next, count int
}

func (g *generator) specials() specials {
	s := specials{count: 1}
	if g.in.typ.IsFloat() {
		s.values = specialFloats(g.in.typ)
	} else {
		highest := uint64(1) << (g.in.typ.Width() - 1)
		for _, n := range []uint64{0, ^uint64(0), highest, highest - 1, 1, highest + 1, ^uint64(1), 2} {
			s.values = append(s.values, g.in.integer(n))
		}
	}
	for range g.function.Arity() {
		s.count *= len(s.values)
	}
	return s
}

func specialFloats(t softfloat.Type) []softfloat.Bits {
	ones, last := softfloat.Bits{Hi: ^uint64(0), Lo: ^uint64(0)}, 2*t.Bias()+1
	// A payload has bits at both ends, to show which end a conversion keeps.
	nan := func(negative bool, head int64, tail uint64) softfloat.Bits {
		x, _ := gridOf(t).encode(scaled(8+head, -3))
		_, _, fraction := t.Fields(x)
		fraction.Lo |= tail
		return t.FromFields(negative, last, fraction)
	}
	values := make([]softfloat.Bits, specialCount)
	values[one] = t.FromFields(false, t.Bias(), softfloat.Bits{})
	values[infinity] = t.Infinity(false)
	values[leastSubnormal] = t.FromFields(false, 0, softfloat.Bits{Lo: 1})
	values[greatestSubnormal] = t.FromFields(false, 0, ones)
	values[leastNormal] = t.FromFields(false, 1, softfloat.Bits{})
	values[greatestFinite] = t.FromFields(false, last-1, ones)
	for i := zero; i < quietNaN; i += 2 {
		values[i+minus] = t.Negate(values[i])
	}
	values[quietNaN], values[quietNaN+minus] = nan(false, 0b101, 1), nan(true, 0b110, 2)
	values[signalingNaN], values[signalingNaN+minus] = nan(false, 0b011, 3), nan(true, 0b000, 1)
	return values
}

// keySpecials are the combinations that raise each flag, settle the sign of a
// zero, and tell the NaN conventions apart.
func keySpecials(f softfloat.Function) [][3]int {
	switch {
	case f.Operand.IsInteger():
		return [][3]int{{0}, {1}, {2}, {3}}
	case f.Arity() == 1:
		return [][3]int{
			{signalingNaN}, {quietNaN + minus}, {infinity}, {infinity + minus}, {zero + minus},
			{one + minus}, {leastSubnormal}, {leastSubnormal + minus},
		}
	case f.Arity() == 2:
		return [][3]int{
			{quietNaN, signalingNaN}, {one, quietNaN + minus}, {infinity, infinity + minus}, {infinity, infinity},
			{zero, infinity}, {one, zero + minus}, {zero, zero + minus}, {zero + minus, zero},
			{one, one + minus}, {one, one}, {zero, leastSubnormal}, {leastSubnormal, zero},
		}
	}
	return [][3]int{
		{quietNaN, one, signalingNaN}, {one, quietNaN + minus, one}, {zero, infinity, one}, {zero, infinity, quietNaN},
		{infinity, one, infinity + minus}, {one, one, one + minus}, {zero + minus, one, zero}, {zero + minus, one, zero + minus},
	}
}

// addSpecials adds the key combinations in the first turn, and n more in any other.
func (g *generator) addSpecials(s *specials, n int) {
	if g.turn == 0 {
		for _, k := range keySpecials(g.function) {
			g.add(operands{s.values[k[0]], s.values[k[1]], s.values[k[2]]})
		}
	}
	// A stride that shares no factor with the count visits everything, and
	// varies all the operands from the start.
	const stride = 1_009
	for end := min(s.next+n, s.count); s.next < end; s.next++ {
		i, size := s.next*stride%s.count, len(s.values)
		g.add(operands{s.values[i%size], s.values[i/size%size], s.values[i/size/size]})
	}
}
