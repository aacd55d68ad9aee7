package density

import (
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

func bernoulli(e *evaluation) {
	y, chance := e.args[0], e.args[1]
	e.add(func(i int) ir.Value { return e.Select(y.At(i), e.Log(chance.At(i)), e.Log1m(chance.At(i))) }, y, chance)
}

func bernoulliLogit(e *evaluation) {
	y, odds := e.args[0], e.args[1]
	e.add(func(i int) ir.Value {
		sign := e.Shift(e.Add(y.At(i), y.At(i)), -1)
		if odds.IsScalar() {
			// The outcomes then share two terms.
			sign = e.shared(sign)
		}
		return e.LogInvLogit(e.Mul(sign, odds.At(i)))
	}, y, odds)
}

// shared gives equal constants one node, so that what is computed from them is computed once.
func (e *evaluation) shared(v ir.Value) ir.Value {
	if x, constant := e.Constant(v); constant {
		return e.Literal(x)
	}
	return v
}

func (e *evaluation) logFactorial(n ir.Value) ir.Value { return e.logGamma(e.Shift(n, 1)) }

// addChoices counts the binomial coefficients, and gives the failures.
func (e *evaluation) addChoices(y, trials trace.Tensor) trace.Tensor {
	failures := e.column(func(i int) ir.Value {
		e.Require(e.LessEqual(y.At(i), trials.At(i)), func() string {
			return e.name + ": " + trace.ElementName("the outcome", y.Shape, i) + " is " + e.Show(y.At(i)) +
				", but must be at most the number of trials, " + e.Show(trials.At(i))
		})
		return e.Sub(trials.At(i), y.At(i))
	}, y, trials)
	e.add(func(i int) ir.Value { return e.LogChoose(e.shared(trials.At(i)), e.shared(y.At(i))) }, y, trials)
	return failures
}

// addCounted counts count × log(x), where x may be 0 if the count is. A scalar x takes the total count.
func (e *evaluation) addCounted(count, x trace.Tensor, log func(ir.Value) ir.Value) {
	term := func(count, x ir.Value) ir.Value { return e.Select(count, e.Mul(count, log(x)), e.Literal(0)) }
	if !x.IsScalar() {
		e.add(func(i int) ir.Value { return term(count.At(i), x.At(i)) }, count, x)
	} else if e.keeps(count, x) {
		e.terms = append(e.terms, term(e.total(count.At, count), x.Cells[0]))
	}
}

func binomial(e *evaluation) {
	y, chance := e.args[0], e.args[2]
	failures := e.addChoices(y, e.args[1])
	e.addCounted(y, chance, e.Log)
	e.addCounted(failures, chance, e.Log1m)
}

func binomialLogit(e *evaluation) {
	y, odds := e.args[0], e.args[2]
	failures := e.addChoices(y, e.args[1])
	e.add(func(i int) ir.Value {
		return e.Sub(e.Mul(y.At(i), e.LogInvLogit(odds.At(i))), e.Mul(failures.At(i), e.Log1pExp(odds.At(i))))
	}, y, failures, odds)
}

func poisson(e *evaluation) {
	y, rate := e.args[0], e.args[1]
	e.subtract(e.of(e.logFactorial, y), y)
	e.subtract(rate.At, rate)
	e.addCounted(y, rate, e.Log)
}

func poissonLog(e *evaluation) {
	y, logRate := e.args[0], e.args[1]
	e.subtract(e.of(e.logFactorial, y), y)
	e.add(func(i int) ir.Value {
		// A rate of 0 gives a count of 0 for certain, and that product must not be NaN.
		log := logRate.At(i)
		rate, bounded := e.Exp(log), e.Larger(log, e.Select(y.At(i), e.Literal(math.Inf(-1)), e.Literal(-math.MaxFloat64)))
		value := e.Sub(e.Mul(y.At(i), bounded), rate)
		return e.Custom(value, []ir.Value{log}, []ir.Value{e.Sub(y.At(i), rate)})
	}, y, logRate)
}

// addArrangements counts log(Γ(y + φ) / (Γ(φ) y!)). Stan drops y! by itself only in the regression.
func (e *evaluation) addArrangements(y, phi trace.Tensor) {
	if strings.HasSuffix(e.name, "_glm") {
		e.subtract(e.of(e.logFactorial, y), y)
	} else {
		e.subtract(e.of(e.logFactorial, y), y, phi)
	}
	e.add(func(i int) ir.Value { return e.LogRising(phi.At(i), e.shared(y.At(i))) }, y, phi)
}

// The rest of the mass is y log(μ/φ) − (y + φ) log(1 + μ/φ).
func negBinomial(e *evaluation) {
	y, mu, phi := e.args[0], e.args[1], e.args[2]
	e.addArrangements(y, phi)
	inverse := e.column(e.of(e.Inv, phi), phi)
	e.add(func(i int) ir.Value {
		ratio := e.Mul(mu.At(i), inverse.At(i))
		return e.Sub(e.Mul(y.At(i), e.Log(ratio)), e.Mul(e.Add(y.At(i), phi.At(i)), e.Log1p(ratio)))
	}, y, mu, phi)
}

func negBinomialLog(e *evaluation) {
	y, logMu, phi := e.args[0], e.args[1], e.args[2]
	e.addArrangements(y, phi)
	logPhi := e.column(e.of(e.Log, phi), phi)
	e.add(func(i int) ir.Value {
		logRatio := e.Sub(logMu.At(i), logPhi.At(i))
		return e.Sub(e.Mul(y.At(i), logRatio), e.Mul(e.Add(y.At(i), phi.At(i)), e.Log1pExp(logRatio)))
	}, y, logMu, phi)
}

// chosen gives the cell of x that each outcome names.
func (e *evaluation) chosen(y, x trace.Tensor) func(int) ir.Value {
	for i, v := range y.Cells {
		if k := e.Integer(v, e.Position(), "a category"); k < 1 || k > len(x.Cells) {
			e.Fail("%s: %s is %d, but must be between 1 and %d", e.name, trace.ElementName("the outcome", y.Shape, i), k, len(x.Cells))
		}
	}
	return func(i int) ir.Value { return x.Cells[e.Integer(y.At(i), e.Position(), "a category")-1] }
}

func categorical(e *evaluation) {
	y, theta := e.args[0], e.args[1]
	chance := e.chosen(y, theta)
	e.RequireSum(theta.Cells, 1, "categorical: the vector of probabilities")
	e.add(func(i int) ir.Value { return e.Log(chance(i)) }, y, theta)
}

func categoricalLogit(e *evaluation) {
	y, odds := e.args[0], e.args[1]
	chosen, norm := e.chosen(y, odds), e.Scalar(e.LogSumExpOf(odds.Cells))
	e.subtract(norm.At, norm)
	e.add(chosen, y, odds)
}

// linear is a distribution whose second argument comes as a design matrix, an intercept and coefficients.
func linear(family func(*evaluation)) func(*evaluation) {
	return func(e *evaluation) {
		x, intercept, weights := e.args[1], e.args[2], e.args[3].Cells
		if columns := x.Shape[len(x.Shape)-1]; columns != len(weights) {
			e.Fail("%s: the design matrix has %d columns, but there are %d coefficients", e.name, columns, len(weights))
		}
		rows := 1
		if len(x.Shape) == 2 {
			if rows = x.Shape[0]; e.count != rows && anyContainer(append([]trace.Tensor{e.args[0], intercept}, e.args[4:]...)) {
				e.Fail("%s: the design matrix has %d rows, but the other arguments have size %d", e.name, rows, e.count)
			}
			if e.count = rows; rows == 0 {
				return
			}
		}
		products := e.Each(rows, func(i int) ir.Value {
			return e.Series(len(weights), func(k int) ir.Value { return e.Mul(x.Cells[i*len(weights)+k], weights[k]) })
		})
		predictor := e.column(func(i int) ir.Value { return e.Add(products[i%rows], intercept.At(i)) }, x)
		e.args = append([]trace.Tensor{e.args[0], predictor}, e.args[4:]...)
		family(e)
	}
}
