package stan

import (
	"maps"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/stan/density"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
)

// unsupportedTopic names the part of Stan that a function belongs to, if that is outside the subset.
func unsupportedTopic(name string) string {
	for _, topic := range []struct{ words, prefixes string }{
		{"Gaussian processes", "gp_ cov_exp_quad"},
		{"ODE solvers", "ode_ integrate_ode"},
		{"DAE solvers", "dae"},
		{"algebraic solvers", "algebra_solver solve_newton solve_powell"},
		{"numerical integrals", "integrate_1d"},
		{"higher-order functions", "reduce_sum map_rect"},
		{"Laplace approximations", "laplace_"},
		{"the built-in hidden Markov functions", "hmm_"},
		{"sparse matrices", "csr_"},
		{"complex numbers", "to_complex get_real get_imag fft inv_fft"},
		{"multivariate distributions other than dirichlet", "multi_ multinomial lkj_ wishart inv_wishart dirichlet_multinomial"},
		{"matrix decompositions and inverses", "cholesky_ chol2inv eigen qr_ svd singular_values inverse determinant log_determinant mdivide_ matrix_exp"},
	} {
		for prefix := range strings.FieldsSeq(topic.prefixes) {
			if strings.HasPrefix(name, prefix) {
				return topic.words
			}
		}
	}
	if strings.HasSuffix(name, "_rng") {
		return "random numbers"
	}
	return ""
}

// refusal explains why a function can't be called.
func (c *checker) refusal(name string) string {
	if topic := unsupportedTopic(name); topic != "" {
		return name + " is not supported: " + topic + " are outside the Stan subset"
	}
	if name == "target" {
		return "target() is not supported"
	}
	known := append(library.Names(), slices.Sorted(maps.Keys(c.functions))...)
	return "the function " + name + " is not defined in this program, and not supported as a built-in one" + suggestion(name, known)
}

func (c *checker) distributionRefusal(name string) string {
	if unsupportedTopic(name) != "" {
		return c.refusal(name)
	}
	var known []string
	for _, d := range density.All() {
		known = append(known, d.Name)
	}
	return "the distribution " + name + " is not supported; it can be written as a function " + name + "_lpdf or " + name + "_lpmf" + suggestion(name, known)
}

// suggestion offers a known name that is one slip away from another.
func suggestion(name string, known []string) string {
	const shortest = 3
	for _, candidate := range known {
		if strings.EqualFold(name, candidate) || len(name) >= shortest && oneSlipApart(name, candidate) {
			return " (did you mean " + candidate + "?)"
		}
	}
	return ""
}

// oneSlipApart reports one letter added, lost or changed, or two swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
