package stan

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/stan/trace"
)

var smallLimits = trace.Limits{Nodes: 20_000, Work: 400_000}

// requireError takes a program with § where the fault is.
func requireError(t *testing.T, marked, want string) {
	t.Helper()
	before, _, _ := strings.Cut(marked, "§")
	line := before[strings.LastIndexByte(before, '\n')+1:]
	place := fmt.Sprintf("m.stan:%d:%d: ", 1+strings.Count(before, "\n"), 1+len(line))
	if before == marked {
		place = "m.stan"
	}
	_, err := compile(t.Context(), Source{"m.stan", strings.Replace(marked, "§", "", 1)}, Source{}, smallLimits)
	if err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200s\n got %v\nwant %s…%s", marked, err, place, want)
	}
}

func TestFaultsInStatements(t *testing.T) {
	for code, want := range map[string]string{
		// Syntax.
		"x ~ normal(0, 1) §}":  `expected ";", found "}"`,
		"real y§[3];":          "write array[…] real y",
		"real y; y §<- 1;":     "use =",
		"§/* open":             "no closing */",
		"§#include <a>":        "#include is not supported",
		"x §\x1b 1;":           `unexpected character "\x1b"`,
		"§flaot y;":            `no type "flaot"`,
		"int k = §3000000000;": "32 bits",

		// Refusals, also in code that never runs.
		"if (0) target += §gp_exp_quad_cov({x}, 1, 1);": "gp_exp_quad_cov is not supported: Gaussian processes",
		"target += §ode_rk45(f, v, 0, {1.0});":          "ode_rk45 is not supported: ODE solvers",
		"v ~ §multi_normal(v, m);":                      "multi_normal is not supported",
		"x ~ §von_mises(0, 1);":                         "the distribution von_mises is not supported",
		"x ~ §nromal(0, 1);":                            "did you mean normal?",
		"target += §bessel_first_kind(1, x);":           "bessel_first_kind is not defined in this program, and not supported",
		"target += §normal_rng(0, 1);":                  "random numbers",
		"x ~ normal(0, 1) §T[0, ];":                     "truncation",
		"target += m §\\ v;":                            "matrix division",
		"§complex z;":                                   "the type complex is not supported",
		"§tuple(int, real) z;":                          "the type tuple is not supported",
		"target += §target();":                          "target() is not supported",

		// Names and types.
		"for (i in 1:0) target += §X;":     "X is not declared (did you mean x?)",
		"{ real y; } target += §y;":        "y is not declared",
		"real §x;":                         "declared already, on line 1",
		"§x = 1;":                          "it is a parameter",
		"for (i in 1:2) §i = 1;":           "loop's variable",
		"int §k = x;":                      "k is int here, and can't be assigned real",
		"target += v §* v;":                "* does not take (vector, vector); .* works",
		"target += v[1, §1];":              "too many indices",
		"target += v[§x];":                 "an index must be an int",
		"if (§v) target += 1;":             "a condition must be an int",
		"target += x > 0 §? v : 1;":        "vector and int",
		"x ~ §normal(0);":                  "normal does not take (real, int)",
		"x ~ §poisson(1);":                 "poisson does not take (real, int)",
		"target += §normal_lpdf(x, 0, 1);": "needs |",
		"real<lower=0> §y;":                "can't have constraints",
		"§simplex[2] y;":                   "use vector here",
		"§break;":                          "belongs in a loop",
		"§return;":                         "belongs in a function",
		"§exp(x);":                         "not used",

		// What can't be traced.
		"for (i in 1:(x §> 0)) target += 1;":         "a loop bound that depends on the parameters",
		"target += v[1 §+ (x > 0)];":                 "an index that depends on the parameters",
		"vector[x §> 0] y;":                          "a size that depends on the parameters",
		"§while (x > 0) target += 1;":                "a while loop whose condition depends on the parameters",
		"for (i in 1:2) §if (x > i) break;":          "break or continue under a condition",
		"target += x > 0 §? v : v[1:2];":             "either 3 or 2",
		"target += §sort_asc(v);":                    "sorting",
		"target += §student_t_lcdf(x | 3, 0, 1);":    "only on data",
		"target += v[§4];":                           "index 4 is out of range: v has size 3",
		"target += v[§{1, 0}];":                      "index 0 is out of range",
		"int k; target += v[§k];":                    "never assigned",
		"vector[2] §y = v;":                          "y has size 2 here, and can't be assigned size 3",
		"target += v §+ v[1:2];":                     "+ needs equal sizes, and has 3 and 2",
		"target += m §* v[1:2];":                     "3×3 times 2×1",
		"v ~ §normal(v[1:2], 1);":                    "the outcome has size 3, but the location has size 2",
		"x ~ §normal(0, -1);":                        "normal: the scale is -1, but must be positive",
		"{1, 2} ~ §bernoulli_logit(x);":              "the outcome[2] is 2, but must be 0 or 1",
		"5 ~ §binomial_logit(4, x);":                 "at most the number of trials, 4",
		"target += 1 §/ 0;":                          "divides an int by zero",
		"target += 100000 §* 100000;":                "too large for an int",
		"vector[-1] §y;":                             "can't be negative",
		`§reject("N is ", 3, {1.5, 2});`:             "reject: N is 3[1.5, 2]",
		`§if (x > 0) reject("a"); else reject("b");`: "both sides",

		"if (§x) target += 1;":                         "a condition must be an int",
		"target += 1 && §x;":                           "must be an int",
		"target += §!x;":                               "! does not take (real)",
		"int k; target += x * §k;":                     "k is read here, but was never assigned",
		"int k; §k += 1;":                              "k is read here",
		"array[2] int k; target += x * §k[2];":         "this element of k is read here",
		"array[2] int k; k[1] = 1; target += sum(§k);": "k[2] is read here",
		`if (x > 0) §fatal_error("no");`:               "fatal_error under a condition",
		`if (1) §fatal_error("no");`:                   "fatal_error: no",
		"int n = 2; for (i in 1:§n) if (x > 0) n = 1;": "a loop bound that depends on the parameters",

		// Limits.
		"matrix[2000000000, 2000000000] §y;":        "too large",
		"array[2000000000, 2000000000, 0] real §y;": "too large",
		"§while (1) {}": "still running after 400,000 steps",
		"for (i in 1:2000000000) target += x * i;": "more than 20,000 operations",
		"while (1) { vector[10000] y; }":           "still running",
	} {
		requireError(t, "parameters { real x; vector[3] v; matrix[3, 3] m; }\nmodel {\n  "+code+"\n}", want)
	}
}

func TestFaultsInPrograms(t *testing.T) {
	const rest = " parameters { real x; } model { target += f(x); }"
	for program, want := range map[string]string{
		"":                                 "no parameters",
		"model {} §data {}":                "in the order",
		"model §{":                         "no closing }",
		"parameters { int §k; }":           "a parameter can't be",
		"parameters { §cov_matrix[2] S; }": "the type cov_matrix is not supported",
		"parameters { simplex[0] §s; }":    "at least one element",
		"parameters { real §x = 1; }":      "can only declare",
		"parameters { real<lower=1, upper=1> §x; }":                                                         "must be below the upper",
		"parameters { vector<lower=[0, 1]'>[3] §x; }":                                                       "its constraint has size 2",
		"parameters { real<multiplier=0> §x; }":                                                             "the multiplier is 0",
		"data { int §N; }":                                                                                  "no data file",
		"transformed data { real<lower=0> §a = -1; }":                                                       "a is -1, but must be at least 0",
		"transformed data { real a; } model { §a = 1; }":                                                    "belongs to the transformed data block",
		"transformed parameters { §target += 1; }":                                                          "belongs in the model block",
		"functions { real f(real x) { return §f(x); } }" + rest:                                             "more than 200 deep",
		"functions { real f(real x) { return x < 0 ? x : §f(x - 1) + f(x - 2); } }" + rest:                  "more than 200 deep",
		"functions { real §f(real x) { if (x > 0) return x; } }" + rest:                                     "without returning",
		"functions { real §f(real x) { if (1) return x; } }" + rest:                                         "without returning",
		"functions { real §f(real x) { while (1) { if (0) break; return x; } } }" + rest:                    "without returning",
		"functions { real f(data real y) { return y; } } parameters { real x; } model { target += §f(x); }": "y of f is declared data",
		"functions { real f(real x) { §return [x]; } }" + rest:                                              "returns real, and this is row_vector",
		"functions { real f(real x) { §reject(\"no\"); } }" + rest:                                          "reject: no",
		"functions { real f(real x) { return x; } real g() { return §y; } }" + rest:                         "y is not declared",
		"functions { real f(real x) { return x; } real §f(real y) { return y; } }":                          "defined already",
		"model { target += " + strings.Repeat("(", 5000):                                                    "nested or chained",
		"model { target += 1" + strings.Repeat("+1", 5000):                                                  "nested or chained",
	} {
		requireError(t, program, want)
	}
}

func TestFaultsInData(t *testing.T) {
	const program = "data { int<lower=0> N;\narray[N] int<upper=5> k; matrix[N, 2] m; simplex[2] s; } parameters { real x; }"
	const good = `"N": 2, "k": [1, 2], "m": [[1, 2], [3, "Inf"]], "s": [0.5, 0.5]`
	for _, c := range []struct{ old, new, want string }{
		{`"N": 2`, `"N": -1`, "d.json:2:1: N is -1, but must be at least 0"},
		{`"N": 2`, `"N": 2.5`, "d.json:2:1: N is 2.5, but must be an int of 32 bits"},
		{`"N": 2`, `"N": NaN`, "d.json:2:1: N is NaN, but must be an int of 32 bits"},
		{`"N": 2`, `"N": [2]`, "d.json:2:1: N has size 1 here, but is a single number in the model"},
		{`"N": 2`, `"N": 3`, "d.json:2:9: k has size 2 here, but has size 3 in the model"},
		{`"N": 2`, `"n": 2`, "m.stan:1:21: N is missing from d.json"},
		{`[1, 2], "m"`, `[1, 6], "m"`, "d.json:2:9: k[2] is 6, but must be at most 5"},
		{`[1, 2], "m"`, `[1, null], "m"`, "d.json:2:18: k has null where a number should be"},
		{`[[1, 2], [3, "Inf"]]`, `[1, 2, 3, 4]`, "d.json:2:22: m has size 4 here, but has size 2×2 in the model"},
		{`[0.5, 0.5]`, `[0.5, 0.75]`, "d.json:2:49: s adds up to 1.25, but must add up to 1"},
	} {
		program, data := sources(program, "{\n"+strings.Replace(good, c.old, c.new, 1)+"}")
		if _, err := Compile(t.Context(), program, data); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	mustCompile(t, program, "{"+good+"}")
	mustCompile(t, program, `{"N": 0, "m": [], "s": [1, 0]}`)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := Compile(ctx, Source{"m.stan", "parameters { real x; } model { if (x > 0) while (1) {} }"}, Source{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
