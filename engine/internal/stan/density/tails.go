package density

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// HasTails says whether [Distribution.LogTail] can be used.
func (d *Distribution) HasTails() bool { return d.logTail != nil }

// LogTail is the log probability that all outcomes are below those given, or above them.
func (d *Distribution) LogTail(t *trace.Tracer, args []trace.Tensor, above bool) ir.Value {
	e, x := d.start(t, args), make([]ir.Value, len(args))
	return t.Total(t.Each(e.count, func(i int) ir.Value {
		for k := range x {
			x[k] = args[k].At(i)
		}
		return d.logTail(t, x, above)
	}))
}

// score is the standard score, negated for the upper tail of a symmetric distribution.
func score(t *trace.Tracer, y, mu, sigma ir.Value, above bool) ir.Value {
	if above {
		y, mu = mu, y
	}
	return t.Div(t.Sub(y, mu), sigma)
}

func normalTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	return t.LogPhi(score(t, x[0], x[1], x[2], above))
}

func stdNormalTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	return t.LogPhi(score(t, x[0], t.Literal(0), t.Literal(1), above))
}

func lognormalTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	atZero := t.Literal(math.Inf(-1))
	if above {
		atZero = t.Literal(0)
	}
	return t.Select(x[0], t.LogPhi(score(t, t.Log(x[0]), x[1], x[2], above)), atZero)
}

func logisticTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	return t.LogInvLogit(score(t, x[0], x[1], x[2], above))
}

func cauchyTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	return t.Log(t.Scale(1/math.Pi, t.Atan2(t.Literal(1), score(t, x[0], x[1], x[2], !above))))
}

// survival is a tail of a distribution with the given cumulative hazard.
func survival(t *trace.Tracer, hazard ir.Value, above bool) ir.Value {
	if above {
		return t.Neg(hazard)
	}
	return t.Log1mExp(t.Neg(hazard))
}

func exponentialTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	return survival(t, t.Mul(x[0], x[1]), above)
}

func weibullTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	return survival(t, t.Pow(t.Div(x[0], x[2]), x[1]), above)
}

// studentTail is only for data, as in the constant of a truncated prior, since its iterations depend on the values.
func studentTail(t *trace.Tracer, x []ir.Value, above bool) ir.Value {
	if t.AnyVaries(x) {
		t.Fail("the distribution function of student_t is supported only on data, and here depends on the parameters")
	}
	z, nu := score(t, x[0], x[2], x[3], above), x[1]
	odds := t.Div(t.Mul(z, z), nu)
	both := incompleteBeta(t, t.Scale(0.5, nu), t.Literal(0.5), t.Inv(t.Shift(odds, 1)), t.Inv(t.Shift(t.Inv(odds), 1)))
	tail := t.Scale(0.5, both)
	return t.Select(t.Less(z, t.Literal(0)), t.Log(tail), t.Log1m(tail))
}

// incompleteBeta is the regularised I_x(a, b) of constants, by the continued fraction of DLMF 8.17.22. Rest is 1 − x.
func incompleteBeta(t *trace.Tracer, a, b, x, rest ir.Value) ir.Value {
	number := func(v ir.Value) float64 {
		value, _ := t.Constant(v)
		return value
	}
	p, q := number(a), number(b)
	mirrored := number(x) > (p+1)/(p+q+2)
	if mirrored {
		a, b, p, q, x, rest = b, a, q, p, rest, x
	}
	const depth = 1000
	t.Spend(t.Position(), depth)
	fraction, at := 1.0, number(x)
	for m := float64(depth); m >= 0; m-- {
		even := (m + 1) * (q - m - 1) * at / ((p + m + m + 1) * (p + m + m + 2))
		odd := -(p + m) * (p + q + m) * at / ((p + m + m) * (p + m + m + 1))
		fraction = 1 + odd/(1+even/fraction)
	}
	front := t.Exp(t.Sub(t.Add(t.Mul(a, t.Log(x)), t.Mul(b, t.Log(rest))), t.LogBeta(a, b)))
	value := t.Div(front, t.Mul(a, t.Literal(fraction)))
	if mirrored {
		return t.Complement(value)
	}
	return value
}
