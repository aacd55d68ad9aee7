package density

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/special"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// distances are y − mu up to their sign, which is the one that needs no negation in the gradient.
func (e *evaluation) distances(y, mu trace.Tensor) trace.Tensor {
	if e.AnyVaries(mu.Cells) && !e.AnyVaries(y.Cells) {
		y, mu = mu, y
	}
	if !y.IsScalar() && !e.AnyVaries(y.Cells) || !mu.IsScalar() && !e.AnyVaries(mu.Cells) {
		// A recursion often takes the same differences, of all outcomes but the last.
		y, mu = e.Clone(y), e.Clone(mu)
		e.Detach(y.Cells)
		e.Detach(mu.Cells)
	}
	return e.column(func(i int) ir.Value { return e.Sub(y.At(i), mu.At(i)) }, y, mu)
}

// scores are the distances in units of sigma.
func (e *evaluation) scores(y, mu, sigma trace.Tensor) trace.Tensor {
	distance, inverse := e.distances(y, mu), e.column(e.of(e.Inv, sigma), sigma)
	return e.column(func(i int) ir.Value { return e.Mul(distance.At(i), inverse.At(i)) }, distance, inverse)
}

// addSquares counts factor × x² for each outcome, at one multiplication each way.
func (e *evaluation) addSquares(factor ir.Value, x trace.Tensor) {
	if !e.keeps(x, e.Scalar(factor)) {
		return
	}
	// Each square gives half of its derivative, and the whole term doubles it.
	squares := e.total(func(i int) ir.Value {
		v := x.At(i)
		return e.Custom(e.Mul(v, v), []ir.Value{v}, []ir.Value{v})
	}, x)
	term := e.Custom(e.Mul(factor, squares), []ir.Value{factor, squares}, []ir.Value{squares, e.Add(factor, factor)})
	e.terms = append(e.terms, term)
}

func (e *evaluation) addGaussian(y, mu, sigma trace.Tensor) {
	e.addConstant(-special.HalfLogTwoPi)
	e.subtractLog(sigma)
	if sigma.IsScalar() {
		e.addSquares(e.Div(e.Literal(-0.5), e.Square(sigma.Cells[0])), e.distances(y, mu))
	} else {
		e.addSquares(e.Literal(-0.5), e.scores(y, mu, sigma))
	}
}

func normal(e *evaluation) { e.addGaussian(e.args[0], e.args[1], e.args[2]) }

func stdNormal(e *evaluation) {
	e.addConstant(-special.HalfLogTwoPi)
	e.addSquares(e.Literal(-0.5), e.args[0])
}

func lognormal(e *evaluation) {
	y := e.args[0]
	// An outcome of 0 has no density. Its logarithm stays out of the other terms, where it would make NaN.
	logs := e.column(func(i int) ir.Value { return e.Log(e.Select(y.At(i), y.At(i), e.Literal(1))) }, y)
	if e.dropConstants && e.keeps(e.args...) {
		// Stan keeps this constant here, and lp__ should agree with it.
		e.terms = append(e.terms, e.Literal(-special.HalfLogTwoPi*float64(e.count)))
	}
	e.addGaussian(logs, e.args[1], e.args[2])
	e.addSupport(y.At, y)
	e.subtract(logs.At, logs)
}

// addSupport makes the density 0 where inside is, whether or not constants are dropped.
func (e *evaluation) addSupport(inside func(i int) ir.Value, dependsOn ...trace.Tensor) {
	term := e.total(func(i int) ir.Value { return e.supported(inside(i), e.Literal(0)) }, dependsOn...)
	if x, constant := e.Constant(term); !constant || x != 0 {
		e.terms = append(e.terms, e.Custom(term, nil, nil))
	}
}

func cauchy(e *evaluation) {
	e.addConstant(-special.LogPi)
	e.subtractLog(e.args[2])
	z := e.scores(e.args[0], e.args[1], e.args[2])
	e.subtract(func(i int) ir.Value { return e.Log1p(e.Square(z.At(i))) }, z)
}

// studentNorm is log(Γ((ν+1)/2) / (Γ(ν/2) √ν)).
var studentNorm = trace.Costly{Build: func(m special.Math, nu ir.Value) ir.Value {
	return m.Sub(m.LogRising(m.Scale(0.5, nu), m.Literal(0.5)), m.Scale(0.5, m.Log(nu)))
}}

func studentT(e *evaluation) {
	y, nu, mu, sigma := e.args[0], e.args[1], e.args[2], e.args[3]
	e.addConstant(-special.LogPi / 2)
	e.add(func(i int) ir.Value { return e.Once(&studentNorm, nu.At(i)) }, nu)
	e.subtractLog(sigma)
	distance := e.distances(y, mu)
	weight := e.column(func(i int) ir.Value { return e.Inv(e.Mul(nu.At(i), e.Square(sigma.At(i)))) }, nu, sigma)
	power := e.column(func(i int) ir.Value { return e.Scale(-0.5, e.Shift(nu.At(i), 1)) }, nu)
	e.addProduct(power, func(i int) ir.Value { return e.Log1p(e.Mul(e.Square(distance.At(i)), weight.At(i))) }, distance, weight)
}

func doubleExponential(e *evaluation) {
	sigma := e.args[2]
	e.addConstant(-math.Ln2)
	e.subtractLog(sigma)
	distance := e.distances(e.args[0], e.args[1])
	e.addProduct(e.negated(e.column(e.of(e.Inv, sigma), sigma)), e.of(e.Abs, distance), distance)
}

func logistic(e *evaluation) {
	e.subtractLog(e.args[2])
	z := e.scores(e.args[0], e.args[1], e.args[2])
	e.add(e.of(e.LogLogistic, z), z)
}

func uniform(e *evaluation) {
	y, low, high := e.args[0], e.args[1], e.args[2]
	widths := e.column(func(i int) ir.Value {
		e.Require(e.Less(low.At(i), high.At(i)), func() string {
			return "uniform: the lower bound is " + e.Show(low.At(i)) + ", but must be below the upper, " + e.Show(high.At(i))
		})
		return e.Sub(high.At(i), low.At(i))
	}, low, high)
	e.subtractLog(widths)
	e.addSupport(func(i int) ir.Value { return e.Mul(e.LessEqual(low.At(i), y.At(i)), e.LessEqual(y.At(i), high.At(i))) }, y, low, high)
}

func exponential(e *evaluation) {
	y, rate := e.args[0], e.args[1]
	e.add(e.of(e.Log, rate), rate)
	e.addProduct(e.negated(rate), y.At, y)
}

// addGammaNorm counts log(β^α / Γ(α)).
func (e *evaluation) addGammaNorm(alpha, beta trace.Tensor) {
	e.subtract(e.of(e.logGamma, alpha), alpha)
	e.addProduct(alpha, e.of(e.Log, beta), beta)
}

func gamma(e *evaluation) {
	y, shape, rate := e.args[0], e.args[1], e.args[2]
	e.addGammaNorm(shape, rate)
	e.addProduct(e.shifted(shape, -1), e.of(e.Log, y), y)
	e.addProduct(e.negated(rate), y.At, y)
}

func invGamma(e *evaluation) {
	y, shape, scale := e.args[0], e.args[1], e.args[2]
	inside := e.column(func(i int) ir.Value { return e.Not(e.LessEqual(y.At(i), e.Literal(0))) }, y)
	safe := e.column(func(i int) ir.Value { return e.Select(inside.At(i), y.At(i), e.Literal(1)) }, y)
	e.addGammaNorm(shape, scale)
	e.addProduct(e.negated(e.shifted(shape, 1)), e.of(e.Log, safe), safe)
	e.addProduct(e.negated(scale), e.of(e.Inv, safe), safe)
	e.addSupport(inside.At, inside)
}

// addPowerLog counts (exponent − 1) × log(x), where x may be 0 if the exponent is 1.
func (e *evaluation) addPowerLog(exponent, x trace.Tensor, log func(ir.Value) ir.Value) {
	weight := e.shifted(exponent, -1)
	if !weight.IsScalar() {
		e.add(func(i int) ir.Value { return e.times(weight.At(i), log(x.At(i))) }, weight, x)
	} else if e.keeps(weight, x) {
		e.terms = append(e.terms, e.times(weight.Cells[0], e.total(e.of(log, x), x)))
	}
}

func chiSquare(e *evaluation) {
	y, nu := e.args[0], e.args[1]
	shape := e.column(func(i int) ir.Value { return e.Scale(0.5, nu.At(i)) }, nu)
	e.addGammaNorm(shape, e.Scalar(e.Literal(0.5)))
	e.addPowerLog(shape, y, e.Log)
	e.addProduct(e.Scalar(e.Literal(-0.5)), y.At, y)
}

func weibull(e *evaluation) {
	y, shape, scale := e.args[0], e.args[1], e.args[2]
	e.add(e.of(e.Log, shape), shape)
	e.addProduct(e.negated(shape), e.of(e.Log, scale), scale)
	e.addPowerLog(shape, y, e.Log)
	e.subtract(func(i int) ir.Value { return e.Pow(e.Div(y.At(i), scale.At(i)), shape.At(i)) }, y, shape, scale)
}

func beta(e *evaluation) {
	y, a, b := e.args[0], e.args[1], e.args[2]
	e.subtract(e.of(e.logGamma, a), a)
	e.subtract(e.of(e.logGamma, b), b)
	e.add(func(i int) ir.Value { return e.logGamma(e.Add(a.At(i), b.At(i))) }, a, b)
	e.addPowerLog(a, y, e.Log)
	e.addPowerLog(b, y, e.Log1m)
}

func dirichlet(e *evaluation) {
	theta, alpha := e.args[0], e.args[1]
	size := theta.Shape[len(theta.Shape)-1]
	if size != alpha.Shape[len(alpha.Shape)-1] || len(theta.Shape)+len(alpha.Shape) == 4 && theta.Shape[0] != alpha.Shape[0] {
		e.Fail("dirichlet: the outcome has size %s, but the concentration has size %s", trace.ShapeText(theta.Shape), trace.ShapeText(alpha.Shape))
	}
	for _, x := range e.args {
		if len(x.Shape) == 2 {
			e.count = x.Shape[0]
		}
	}
	if e.count == 0 {
		return
	}
	row := func(x trace.Tensor, i int) []ir.Value {
		if len(x.Shape) == 2 {
			x = x.Row(i)
		}
		return x.Cells
	}
	e.add(func(i int) ir.Value {
		return e.Sub(e.logGamma(e.Total(row(alpha, i))), e.Total(e.Map(row(alpha, i), e.logGamma)))
	}, alpha)
	sums := e.column(func(i int) ir.Value {
		shares, weights := row(theta, i), row(alpha, i)
		e.RequireSum(shares, 1, "dirichlet: the outcome")
		return e.Total(e.Each(size, func(k int) ir.Value { return e.times(e.Shift(weights[k], -1), e.Log(shares[k])) }))
	}, theta)
	e.add(sums.At, sums)
}
