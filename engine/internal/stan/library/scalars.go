package library

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/special"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

func scalars(all table) {
	for name, x := range map[string]float64{
		"pi": math.Pi, "e": math.E, "sqrt2": math.Sqrt2, "log2": math.Ln2, "log10": math.Ln10, "machine_precision": 0x1p-52,
		"not_a_number": math.NaN(), "positive_infinity": math.Inf(1), "negative_infinity": math.Inf(-1),
	} {
		all.add(name, takes(func(t *tracer, _ []tensor) tensor { return t.Scalar(t.Literal(x)) }, ":r"))
	}
	all.add("abs", ofInts((*tracer).Abs))
	for name, f := range unaries() {
		all.add(name, elementwise(f))
	}
	for name, f := range binaries() {
		all.add(name, pairwise(name, f))
	}
	all.add("is_nan", takes(mapped(func(t *tracer, x ir.Value) ir.Value { return t.Not(t.Equal(x, x)) }), "r:i"))
	all.add("is_inf", takes(mapped((*tracer).IsInf), "r:i"))
	all.add("int_step", takes(mapped(func(t *tracer, x ir.Value) ir.Value { return t.Less(t.Literal(0), x) }), "r:i"))
	ints := &trace.Domain{Words: "within the range of an int", Low: -math.MaxInt32, High: math.MaxInt32}
	all.add("to_int", takes(mapped(within("to_int", ints, (*tracer).Trunc)), "r:i", "R:I"))
	all.add("fma", takes(func(t *tracer, x []tensor) tensor {
		return zipped("fma", (*tracer).Add)(t, []tensor{zipped("fma", (*tracer).Mul)(t, x), x[2]})
	}, "r r r:r", "v rv rv:v", "rv v rv:v", "rv rv v:v"))
	all.add("log_mix", takes(logMix, "r r r:r"), takes(logMixMany, "vwR vwR:r"), takes(logMixEach, "vwR VW:r"))
}

func costly(f func(special.Math, ir.Value) ir.Value) unary {
	identity := &trace.Costly{Build: f}
	return func(t *tracer, x ir.Value) ir.Value { return t.Once(identity, x) }
}

func unaries() map[string]unary {
	type m = special.Math
	inf := math.Inf(1)
	return map[string]unary{
		"abs": (*tracer).Abs, "fabs": (*tracer).Abs, "floor": (*tracer).Floor, "ceil": (*tracer).Ceil,
		"round": (*tracer).Round, "trunc": (*tracer).Trunc, "sqrt": (*tracer).Sqrt, "cbrt": (*tracer).Cbrt,
		"square": (*tracer).Square, "inv": (*tracer).Inv, "exp": (*tracer).Exp, "expm1": (*tracer).Expm1,
		"log": (*tracer).Log, "log2": (*tracer).Log2, "log10": (*tracer).Log10,
		"logit": (*tracer).Logit, "inv_logit": (*tracer).InvLogit, "log_inv_logit": (*tracer).LogInvLogit,
		"log1p_exp": (*tracer).Log1pExp, "log1m_exp": (*tracer).Log1mExp,
		"sin": (*tracer).Sin, "cos": (*tracer).Cos, "tan": (*tracer).Tan,
		"asin": (*tracer).Asin, "acos": (*tracer).Acos, "atan": (*tracer).Atan,
		"sinh": (*tracer).Sinh, "cosh": (*tracer).Cosh, "tanh": (*tracer).Tanh, "asinh": (*tracer).Asinh,
		"lgamma": costly(m.LogGamma), "tgamma": costly(m.Gamma), "digamma": costly(m.Digamma),
		"erf": costly(m.Erf), "erfc": costly(m.Erfc), "Phi": costly(m.Phi),

		"log1p": within("log1p", &trace.Domain{Words: "at least -1", Low: -1, High: inf}, (*tracer).Log1p),
		"log1m": within("log1m", &trace.Domain{Words: "at most 1", Low: -inf, High: 1}, (*tracer).Log1m),
		"acosh": within("acosh", &trace.Domain{Words: "at least 1", Low: 1, High: inf}, (*tracer).Acosh),
		"atanh": within("atanh", &trace.Domain{Words: "between -1 and 1", Low: -1, High: 1}, (*tracer).Atanh),

		"exp2":            func(t *tracer, x ir.Value) ir.Value { return t.Pow(t.Literal(2), x) },
		"inv_sqrt":        func(t *tracer, x ir.Value) ir.Value { return t.Inv(t.Sqrt(x)) },
		"inv_square":      func(t *tracer, x ir.Value) ir.Value { return t.Inv(t.Square(x)) },
		"inv_cloglog":     func(t *tracer, x ir.Value) ir.Value { return t.Neg(t.Expm1(t.Neg(t.Exp(x)))) },
		"log1m_inv_logit": func(t *tracer, x ir.Value) ir.Value { return t.Neg(t.Log1pExp(x)) },
		"step":            func(t *tracer, x ir.Value) ir.Value { return t.Not(t.Less(x, t.Literal(0))) },
		"Phi_approx": func(t *tracer, x ir.Value) ir.Value {
			return t.InvLogit(t.Mul(x, t.Shift(t.Scale(0.07056, t.Square(x)), 1.5976)))
		},
	}
}

func binaries() map[string]binary {
	return map[string]binary{
		"pow": (*tracer).Pow, "hypot": (*tracer).Hypot, "atan2": (*tracer).Atan2, "fmin": (*tracer).Fmin, "fmax": (*tracer).Fmax,
		"log_sum_exp": (*tracer).LogSumExp, "log_diff_exp": (*tracer).LogDiffExp, "lmultiply": (*tracer).MultiplyLog,
		"multiply_log": (*tracer).MultiplyLog, "lbeta": (*tracer).LogBeta, "lchoose": (*tracer).LogChoose,
		"fdim": func(t *tracer, x, y ir.Value) ir.Value { return t.Select(t.LessEqual(x, y), t.Literal(0), t.Sub(x, y)) },
		"fmod": func(t *tracer, x, y ir.Value) ir.Value {
			if t.Varies(x) || t.Varies(y) {
				return t.Sub(x, t.Mul(y, t.Trunc(t.Div(x, y))))
			}
			a, _ := t.Constant(x)
			b, _ := t.Constant(y)
			return t.Data(math.Mod(a, b)) // which is exact
		},
	}
}

func logMix(t *tracer, x []tensor) tensor {
	t.Within(x[0], &trace.Probability, "log_mix", "the weight")
	weight := x[0].Cells[0]
	return t.Scalar(t.LogSumExp(t.Add(t.Log(weight), x[1].Cells[0]), t.Add(t.Log1m(weight), x[2].Cells[0])))
}

func logMixMany(t *tracer, x []tensor) tensor {
	t.Within(x[0], &trace.Probability, "log_mix", "the weight")
	terms := zipped("log_mix", func(t *tracer, weight, term ir.Value) ir.Value { return t.Add(t.Log(weight), term) })(t, x)
	return t.Scalar(t.LogSumExpOf(terms.Cells))
}

// logMixEach adds up the mixtures of several observations, which share their weights.
func logMixEach(t *tracer, x []tensor) tensor {
	return t.Scalar(t.Total(t.Each(x[1].Shape[0], func(i int) ir.Value { return logMixMany(t, []tensor{x[0], x[1].Row(i)}).Cells[0] })))
}
