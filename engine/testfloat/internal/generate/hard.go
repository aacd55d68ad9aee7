package generate

import "math/big"

// Products, quotients and roots come as close to a tie as their operands allow
// only for solutions of a congruence modulo a power of two.
// Each search here takes an odd model, and
// accepts any integer like it as the point. It gives nil if it has no luck.

const searchLimit = 200

func like(n, model *big.Int) bool {
	return n.BitLen() == model.BitLen() && n.Bit(0) == 1 && n.Bit(1) == model.Bit(1)
}

func powerOfTwo(exp int) *big.Int { return shifted(big.NewInt(1), exp) }

// quotientModulo solves odd × x ≡ want modulo 2^length.
func quotientModulo(want, odd *big.Int, length int) *big.Int {
	modulus := powerOfTwo(length)
	x := new(big.Int).ModInverse(odd, modulus)
	return x.Mul(x, want).Mod(x, modulus)
}

// withRandomTop lengthens the lowest so many bits of n.
func (g *generator) withRandomTop(n *big.Int, low, length int) *big.Int {
	if length <= low {
		return n
	}
	top := shifted(g.digits(length-low), low)
	return top.Or(top, n)
}

// hardProduct finds a × b = point × 2^k + s, with k as large as possible, or zero if s is.
func (g *generator) hardProduct(model *big.Int, s side) (a, b *big.Int) {
	length, precision := model.BitLen(), g.in.precision
	k := min(precision-1, 2*precision-length-1)
	for range searchLimit {
		point := new(big.Int)
		if s == on {
			a = g.oddDigits(g.between(2, length-2))
			b = g.oddDigits(length - a.BitLen() + g.between(0, 1))
			point.Mul(a, b)
		} else {
			nudge := big.NewInt(int64(s))
			a = g.oddDigits(length + k - precision + g.between(0, 1))
			b = g.withRandomTop(quotientModulo(new(big.Int).Add(powerOfTwo(k), nudge), a, k+1), k+1, precision)
			point.Mul(a, b).Sub(point, nudge).Rsh(point, uint(k))
		}
		if like(point, model) {
			return a, b
		}
	}
	return nil, nil
}

// hardQuotient finds a × 2^length = b × point + s, length being the model's.
func (g *generator) hardQuotient(model *big.Int, s side) (a, b *big.Int) {
	for range searchLimit {
		b = g.oddDigits(g.in.precision)
		if point := quotientModulo(big.NewInt(-int64(s)), b, model.BitLen()); like(point, model) {
			a = point.Mul(point, b).Add(point, big.NewInt(int64(s)))
			return a.Rsh(a, uint(model.BitLen())), b
		}
	}
	return nil, nil
}

// hardSquare finds point² + r whose lowest zeros bits are clear, for a small r on side s.
func (g *generator) hardSquare(model *big.Int, zeros int, s side) *big.Int {
	for range searchLimit {
		// The odd squares modulo a power of two are the numbers that are 1 modulo 8.
		residue := big.NewInt(1 - 8*int64(s)*int64(g.between(1, 1<<min(g.in.precision/3, 8))))
		point := big.NewInt(1)
		miss := new(big.Int)
		for bit := 3; bit < zeros; bit++ { // Hensel's lifting
			if miss.Mul(point, point).Sub(miss, residue).Bit(bit) != 0 {
				point.SetBit(point, bit-1, 1)
			}
		}
		if g.coin() {
			point.Sub(powerOfTwo(zeros-1), point)
		}
		if point = g.withRandomTop(point, zeros-1, model.BitLen()); like(point, model) {
			return miss.Mul(point, point).Sub(miss, residue)
		}
	}
	return nil
}
