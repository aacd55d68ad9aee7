package density

import (
	"math"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

// All lists the distributions.
var All = sync.OnceValue(func() []*Distribution {
	var (
		outcome     = Argument{"the outcome", Reals, &trace.Number}
		finite      = Argument{"the outcome", Reals, &trace.Finite}
		nonNegative = Argument{"the outcome", Reals, &trace.NonNegative}
		count       = Argument{"the outcome", Ints, &trace.NonNegative}
		binary      = Argument{"the outcome", Ints, &trace.Domain{Words: "0 or 1", High: 1}}
		category    = Argument{"the outcome", Ints, &trace.Domain{Words: "at least 1", Low: 1, High: math.Inf(1)}}
		location    = Argument{"the location", Reals, &trace.Finite}
		trials      = Argument{"the number of trials", Ints, &trace.NonNegative}
		chance      = Argument{"the probability", Reals, &trace.Probability}
		design      = Argument{"the design matrix", Design, &trace.Finite}
		intercept   = Argument{"the intercept", Reals, &trace.Finite}
		weights     = Argument{"the coefficients", Vector, &trace.Finite}
	)
	positive := func(name string) Argument { return Argument{name, Reals, &trace.Positive} }
	scale, shape, freedom := positive("the scale"), positive("the shape"), positive("the degrees of freedom")
	return []*Distribution{
		{"normal", []Argument{outcome, location, scale}, normal, normalTail},
		{"std_normal", []Argument{outcome}, stdNormal, stdNormalTail},
		{"cauchy", []Argument{outcome, location, scale}, cauchy, cauchyTail},
		{"student_t", []Argument{outcome, freedom, location, scale}, studentT, studentTail},
		{"double_exponential", []Argument{finite, location, scale}, doubleExponential, nil},
		{"logistic", []Argument{finite, location, scale}, logistic, logisticTail},
		{"uniform", []Argument{outcome, {"the lower bound", Reals, &trace.Finite}, {"the upper bound", Reals, &trace.Finite}}, uniform, nil},
		{"lognormal", []Argument{nonNegative, location, scale}, lognormal, lognormalTail},
		{"exponential", []Argument{nonNegative, positive("the rate")}, exponential, exponentialTail},
		{"gamma", []Argument{positive("the outcome"), shape, positive("the rate")}, gamma, nil},
		{"inv_gamma", []Argument{outcome, shape, scale}, invGamma, nil},
		{"chi_square", []Argument{nonNegative, freedom}, chiSquare, nil},
		{"weibull", []Argument{nonNegative, shape, scale}, weibull, weibullTail},
		{"beta", []Argument{{"the outcome", Reals, &trace.Probability}, positive("the first shape"), positive("the second shape")}, beta, nil},
		{"dirichlet", []Argument{{"the outcome", Vectors, &trace.NonNegative}, {"the concentration", Vectors, &trace.Positive}}, dirichlet, nil},

		{"bernoulli", []Argument{binary, chance}, bernoulli, nil},
		{"bernoulli_logit", []Argument{binary, {"the log odds", Reals, &trace.Number}}, bernoulliLogit, nil},
		{"binomial", []Argument{count, trials, chance}, binomial, nil},
		{"binomial_logit", []Argument{count, trials, {"the log odds", Reals, &trace.Finite}}, binomialLogit, nil},
		{"poisson", []Argument{count, {"the rate", Reals, &trace.NonNegative}}, poisson, nil},
		{"poisson_log", []Argument{count, {"the log rate", Reals, &trace.Number}}, poissonLog, nil},
		{"neg_binomial_2", []Argument{count, positive("the mean"), positive("the precision")}, negBinomial, nil},
		{"neg_binomial_2_log", []Argument{count, {"the log mean", Reals, &trace.Finite}, positive("the precision")}, negBinomialLog, nil},
		{"categorical", []Argument{category, {"the probabilities", Vector, &trace.NonNegative}}, categorical, nil},
		{"categorical_logit", []Argument{category, {"the log odds", Vector, &trace.Finite}}, categoricalLogit, nil},

		{"normal_id_glm", []Argument{finite, design, intercept, weights, scale}, linear(normal), nil},
		{"bernoulli_logit_glm", []Argument{binary, design, intercept, weights}, linear(bernoulliLogit), nil},
		{"poisson_log_glm", []Argument{count, design, intercept, weights}, linear(poissonLog), nil},
		{"neg_binomial_2_log_glm", []Argument{count, design, intercept, weights, positive("the precision")}, linear(negBinomialLog), nil},
	}
})
