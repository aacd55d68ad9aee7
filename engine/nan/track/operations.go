package track

import "math"

// Each operation is carried out in float64 and rounded to P. For + − × ÷ and √ that is the correctly
// rounded result, since float64 has more than twice float32's digits.
// Each calls result, judge or truncated directly, which look a fixed number of frames up for the site.

// Add is x + y.
func (x Float[P]) Add(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("+", bits[P](), a+b, a, b)
}

// Sub is x − y.
func (x Float[P]) Sub(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("-", bits[P](), a-b, a, b)
}

// Mul is x × y.
func (x Float[P]) Mul(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("*", bits[P](), float64(a*b), a, b)
}

// Div is x ÷ y.
func (x Float[P]) Div(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("/", bits[P](), a/b, a, b)
}

// Mod is the remainder of x ÷ y, with the sign of x.
func (x Float[P]) Mod(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("math.Mod", bits[P](), math.Mod(a, b), a, b)
}

// Pow is x to the power y. Pow(1, NaN) and Pow(NaN, 0) are 1, which kills the NaN.
func (x Float[P]) Pow(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("math.Pow", bits[P](), math.Pow(a, b), a, b)
}

// Hypot is √(x² + y²), with no needless overflow.
func (x Float[P]) Hypot(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("math.Hypot", bits[P](), math.Hypot(a, b), a, b)
}

// Atan2 is the angle of the point whose ordinate is x and whose abscissa is y.
func (x Float[P]) Atan2(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("math.Atan2", bits[P](), math.Atan2(a, b), a, b)
}

// Min is the smaller, or NaN if either is.
func (x Float[P]) Min(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("min", bits[P](), min(a, b), a, b)
}

// Max is the larger, or NaN if either is.
func (x Float[P]) Max(y Float[P]) Float[P] {
	a, b := x.Float64(), y.Float64()
	return result[P]("max", bits[P](), max(a, b), a, b)
}

// Neg is −x.
func (x Float[P]) Neg() Float[P] {
	a := x.Float64()
	return result[P]("-", bits[P](), -a, a)
}

// Abs is |x|.
func (x Float[P]) Abs() Float[P] {
	a := x.Float64()
	return result[P]("math.Abs", bits[P](), math.Abs(a), a)
}

// Sqrt is √x.
func (x Float[P]) Sqrt() Float[P] {
	a := x.Float64()
	return result[P]("math.Sqrt", bits[P](), math.Sqrt(a), a)
}

// Exp is e to the power x.
func (x Float[P]) Exp() Float[P] {
	a := x.Float64()
	return result[P]("math.Exp", bits[P](), math.Exp(a), a)
}

// Log is the natural logarithm.
func (x Float[P]) Log() Float[P] {
	a := x.Float64()
	return result[P]("math.Log", bits[P](), math.Log(a), a)
}

// Sin is the sine.
func (x Float[P]) Sin() Float[P] {
	a := x.Float64()
	return result[P]("math.Sin", bits[P](), math.Sin(a), a)
}

// Cos is the cosine.
func (x Float[P]) Cos() Float[P] {
	a := x.Float64()
	return result[P]("math.Cos", bits[P](), math.Cos(a), a)
}

// Tan is the tangent.
func (x Float[P]) Tan() Float[P] {
	a := x.Float64()
	return result[P]("math.Tan", bits[P](), math.Tan(a), a)
}

// Tanh is the hyperbolic tangent.
func (x Float[P]) Tanh() Float[P] {
	a := x.Float64()
	return result[P]("math.Tanh", bits[P](), math.Tanh(a), a)
}

// Floor is the greatest integer not above x.
func (x Float[P]) Floor() Float[P] {
	a := x.Float64()
	return result[P]("math.Floor", bits[P](), math.Floor(a), a)
}

// Ceil is the least integer not below x.
func (x Float[P]) Ceil() Float[P] {
	a := x.Float64()
	return result[P]("math.Ceil", bits[P](), math.Ceil(a), a)
}

// Apply is f(x), tracked as one operation of that name, as in x.Apply("math.Erf", math.Erf).
func (x Float[P]) Apply(name string, f func(float64) float64) Float[P] {
	a := x.Float64()
	return result[P](name, bits[P](), f(a), a)
}

// FMA is x × y + z, rounded once.
func (x Float[P]) FMA(y, z Float[P]) Float[P] {
	a, b, c := x.Float64(), y.Float64(), z.Float64()
	sum := math.FMA(a, b, c)
	if bits[P]() < 64 && finite(sum) {
		sum = toOdd(float64(a*b), c)
	}
	return result[P]("math.FMA", bits[P](), sum, a, b, c)
}

// toOdd is a + b, with an odd last bit if that is inexact, which makes a second rounding harmless.
func toOdd(a, b float64) float64 {
	sum := a + b
	fromB := sum - a
	lost := (a - (sum - fromB)) + (b - fromB) // Knuth's TwoSum
	if lost == 0 || math.Float64bits(sum)&1 == 1 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

// Less is x < y.
func (x Float[P]) Less(y Float[P]) bool {
	a, b := x.Float64(), y.Float64()
	return judge("<", bits[P](), a < b, a, b)
}

// LessEq is x <= y.
func (x Float[P]) LessEq(y Float[P]) bool {
	a, b := x.Float64(), y.Float64()
	return judge("<=", bits[P](), a <= b, a, b)
}

// Greater is x > y.
func (x Float[P]) Greater(y Float[P]) bool {
	a, b := x.Float64(), y.Float64()
	return judge(">", bits[P](), a > b, a, b)
}

// GreaterEq is x >= y.
func (x Float[P]) GreaterEq(y Float[P]) bool {
	a, b := x.Float64(), y.Float64()
	return judge(">=", bits[P](), a >= b, a, b)
}

// Equal is x == y.
func (x Float[P]) Equal(y Float[P]) bool {
	a, b := x.Float64(), y.Float64()
	return judge("==", bits[P](), a == b, a, b)
}

// NotEqual is x != y.
func (x Float[P]) NotEqual(y Float[P]) bool {
	a, b := x.Float64(), y.Float64()
	return judge("!=", bits[P](), a != b, a, b)
}

// IsNaN is a deliberate test: where it finds a NaN, the event is a Test and no Kill.
func (x Float[P]) IsNaN() bool {
	a := x.Float64()
	return math.IsNaN(a) && judge(isNaN, bits[P](), true, a)
}

// IsInf is a deliberate test for either infinity.
func (x Float[P]) IsInf() bool {
	a := x.Float64()
	return math.IsInf(a, 0) && judge(isInf, bits[P](), true, a)
}

// Int drops the fraction. On every processor, NaN gives 0, and what is out of range gives the nearest int.
func (x Float[P]) Int() int {
	a, n := x.Float64(), 0
	switch {
	case a >= math.MaxInt:
		n = math.MaxInt
	case a <= math.MinInt:
		n = math.MinInt
	case !math.IsNaN(a):
		n = int(a)
	}
	return truncated(bits[P](), n, a)
}
