package stan

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

func readSource(t testing.TB, path string) Source {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return Source{path, string(text)}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(readSource(t, path).Text), into); err != nil {
		t.Fatal(err)
	}
}

func sources(program, data string) (Source, Source) {
	if data == "" {
		return Source{"m.stan", program}, Source{}
	}
	return Source{"m.stan", program}, Source{"d.json", data}
}

func mustCompile(t testing.TB, text, values string) *Model {
	t.Helper()
	program, data := sources(text, values)
	m, err := Compile(t.Context(), program, data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// evaluator runs the program for some results.
func evaluator(m *Model, results []ir.Value) func(point ...float64) []float64 {
	program := m.Graph.Schedule(results, ir.Variant{})
	return func(point ...float64) []float64 {
		values, _ := program.Run(point)
		return values
	}
}

func near(tolerance float64) func(got, want float64) bool {
	return func(got, want float64) bool { return math.Abs(got-want) <= tolerance*max(1, math.Abs(want)) }
}

func regime(t testing.TB) (program, data string) {
	const folder = "../../../examples/regime/"
	return readSource(t, folder+"model.stan").Text, readSource(t, folder+"data.json").Text
}

func TestRegimeMatchesCmdStan(t *testing.T) {
	var want struct {
		Points []struct {
			Unconstrained, Gradient []float64
			LP                      float64
		}
	}
	readJSON(t, "testdata/regime_gradients.json", &want)
	program, data := regime(t)
	m := mustCompile(t, program, data)
	if len(want.Points) == 0 {
		t.Fatal("no points")
	}
	for _, p := range want.Points {
		if got := evaluator(m, m.Density)(p.Unconstrained...); !slices.EqualFunc(got, append([]float64{p.LP}, p.Gradient...), near(1e-11)) {
			t.Errorf("got %v, want %v and %v", got, p.LP, p.Gradient)
		}
	}
}

// TestCasesMatchCmdStan covers each distribution, function, transform and run-time check. See testdata/cmdstan/oracle.py.
func TestCasesMatchCmdStan(t *testing.T) {
	var expected struct {
		Points, Empty [][]float64
		Cases         map[string][]map[int]float64
	}
	readJSON(t, "testdata/cmdstan/expected.json", &expected)
	frame := readSource(t, "testdata/cmdstan/frame.stan").Text
	for line := range strings.Lines(readSource(t, "testdata/cmdstan/cases.txt").Text) {
		code := strings.TrimSpace(line)
		t.Run(code, func(t *testing.T) {
			m := mustCompile(t, strings.Replace(frame, "// CASE", code, 1), `{"which": 0}`)
			density := evaluator(m, m.Density)
			for k, point := range expected.Points {
				got, want, changes := density(point...), slices.Clone(expected.Empty[k]), expected.Cases[code][k]
				if changes == nil {
					if got[0] > math.Inf(-1) {
						t.Errorf("point %d: log density %v, want a rejection", k, got[0])
					}
					continue
				}
				for i := range want {
					if x, changed := changes[i]; changed {
						want[i] = x
					}
					if !near(tolerance(code, i))(got[i], want[i]) {
						t.Errorf("point %d: result %d is %v, want %v", k, i, got[i], want[i])
					}
				}
				requireFiniteDifference(t, density, point)
			}
		})
	}
}

// tolerance is wider where CmdStan's gradient is approximate. Package special tests those derivatives.
func tolerance(code string, result int) float64 {
	switch {
	case result == 0:
	case strings.Contains(code, " normal_lcdf") || strings.Contains(code, "std_normal_lcdf"):
		return 2e-5
	case strings.Contains(code, "digamma"), strings.Contains(code, "v * 30"):
		return 1e-9
	}
	return 1e-10
}

// requireFiniteDifference checks the gradient along one direction that involves every parameter.
func requireFiniteDifference(t *testing.T, density func(...float64) []float64, point []float64) {
	t.Helper()
	const step = 1e-6
	above, below, slope := slices.Clone(point), slices.Clone(point), 0.0
	results := density(point...)
	for i, partial := range results[1:] {
		direction := math.Cos(float64(i))
		above[i], below[i], slope = point[i]+step*direction, point[i]-step*direction, slope+partial*direction
	}
	if want := (density(above...)[0] - density(below...)[0]) / (2 * step); !near(1e-5)(slope, want) {
		t.Errorf("the slope is %v, and by finite differences %v", slope, want)
	}
}

func TestNamesAndOrder(t *testing.T) {
	m := mustCompile(t, `parameters { array[2] vector[2] a; matrix[2, 2] m; simplex[2] s; vector[0] none; }
		transformed parameters { real sum = a[1, 2] + m[1, 2]; }
		model { print(sum); print("again"); } generated quantities { tuple(int, complex) x = (1, 2i); x.1 = foo_rng(); }`, "")
	if got := strings.Join(m.UnconstrainedNames, " "); got != "a[1,1] a[1,2] a[2,1] a[2,2] m[1,1] m[2,1] m[1,2] m[2,2] s[1]" {
		t.Error(got)
	}
	if got := strings.Join(m.Names, " "); got != "a[1,1] a[2,1] a[1,2] a[2,2] m[1,1] m[2,1] m[1,2] m[2,2] s[1] s[2] sum" {
		t.Error(got)
	}
	if got := evaluator(m, m.Outputs)(1, 2, 3, 4, 5, 6, 7, 8, 0); !slices.Equal(got, []float64{1, 3, 2, 4, 5, 6, 7, 8, 0.5, 0.5, 9}) {
		t.Error(got)
	}
	if len(m.Notices) != 2 || !strings.HasPrefix(m.Notices[0], "m.stan:3:11: print") || !strings.HasPrefix(m.Notices[1], "m.stan:3:41: generated quantities are skipped") {
		t.Error(m.Notices)
	}
}

func TestTransformedParametersAreChecked(t *testing.T) {
	for _, declaration := range []string{
		"real<lower=0> y = x;", "vector<upper=0>[2] y = [-1, -x]';", "simplex[2] y = [x, 0.75]';", "simplex[2] y = [x, 1 - x]';",
		"ordered[2] y = [0, x]';", "positive_ordered[2] y = [x, 1]';", "real<lower=0> y; if (x > 0) y = 1;",
	} {
		m := mustCompile(t, "parameters { real x; } transformed parameters {"+declaration+"}", "")
		if density := evaluator(m, m.Density); density(0.25)[0] != 0 || !math.IsInf(density(-0.25)[0], -1) {
			t.Errorf("%s gives %v and %v", declaration, density(0.25), density(-0.25))
		}
	}
}

func TestValues(t *testing.T) {
	for code, want := range map[string][]float64{
		"target += log_sum_exp({negative_infinity() + x, negative_infinity(), negative_infinity()}) > -1e300;": {0, 0},
		"target += log_sum_exp(log_sum_exp(rep_vector(negative_infinity() + x, 3)), 3 * x);":                   {6, 3},
		"target += (x - 2) ^ (x / 2) + (x - 2) ^ x + (x - 2) ^ 0;":                                             {1, 1},
		"target += poisson_lpmf({0} | [x - 2]) + binomial_lpmf(3 | 3, x / 2) + beta_lpdf(0 | 1, x/2);":         {0, 1},
		"vector[0] none; none ~ normal(x, 1); target += sum(none) + normal_lpdf(none | x, 1) + x;":             {2, 1},
		"if (0 && 1 / 0) target += 1; if (1 || {1}[2]) target += x;":                                           {2, 1},
		"int k = 1; if (x > 0) { k = 2; target += {1, x}[k]; k = 1; } target += {3, 4}[k];":                    {5, 1},
		"int n = 3; for (i in 1:n) { n -= 1; target += x * i; }":                                               {6, 3},
		"int n = 1; for (i in n:n) { if (n < 3) n += 1; target += x * i; }":                                    {12, 6},
		"vector[2] v = [1, 2]'; for (e in 2 * v) { v[2] = 5; target += x * e; }":                               {24, 12},
		"array[1] vector[1] v = {[1]'}; for (e in v) { v[1, 1] = 5; target += x * e; }":                        {2, 1},
		"real n = 0; for (e in [[1, 2], [3, 4]]) n = 10 * n + e; target += x * n;":                             {2468, 1234},
		"target += sum(sqrt([0, 2] * x)) + sum(([0, 2] * x) .^ 0.5);":                                          {4, 1},
		"target += sum(1 / [x, 4]') + sum([x, 3]' ^ 2) + sum(8 / [[x]]);":                                      {17.75, 1.75},
		"target += log_mix([0.25, 0.75]', {[x, x]', log([x, 6])'});":                                           {2 + math.Log(5), 1.05},
		"array[2] int k; k[1] = 3; target += x * size(k) * sum(head(k, 1));":                                   {12, 6},
		"profile(\"p\") { target += 1_0 * x; }":                                                                {20, 10},
	} {
		m := mustCompile(t, "parameters { real x; } model {"+code+"}", "")
		if got := evaluator(m, m.Density)(2); !slices.EqualFunc(got, want, near(1e-14)) {
			t.Errorf("%s gives %v, want %v", code, got, want)
		}
	}
}

func TestFunctionsOfGeneratedQuantitiesAreSkipped(t *testing.T) {
	m := mustCompile(t, `functions { real draw_rng() { return normal_rng(0, 1); } real later(real x); real g(matrix x) { return determinant(x); }
		real later(real x) { return g([[x]]); } real up_jacobian(real x) { jacobian += x; return exp(x); } }
		parameters { real x; } transformed parameters { real y = up_jacobian(x); } generated quantities { real z = later(draw_rng()); }`, "")
	if got := evaluator(m, m.Density)(2); !slices.Equal(got, []float64{2, 1}) {
		t.Error(got)
	}
}

// shapes are models whose programs must not grow with N.
var shapes = map[string]string{
	"mixture":  "for (n in 1:N) { vector[3] lp = b; for (k in 1:3) lp[k] += normal_lpdf(y[n] | b[k], s); target += log_sum_exp(lp); }",
	"gather":   "y ~ student_t(1 + s, b[g] + X * b, s);",
	"counts":   "g ~ neg_binomial_2_log(X * b, s); for (n in 1:N) g[n] ~ poisson(exp(X[n] * b));",
	"garch":    "vector[N] v; v[1] = 1; for (n in 2:N) v[n] = sqrt(s + square(y[n - 1] - b[1]) + 0.5 * square(v[n - 1])); y ~ normal(b[1], v);",
	"branches": "for (n in 1:N) if (y[n] > b[1]) y[n] ~ normal(b[2], s); else if (g[n] == 2) target += lgamma(s) * mean(b) * y[n];",
	"hmm": `vector[2] f = b[1:2]; for (n in 1:N) { vector[2] was = f;
		for (k in 1:2) f[k] = log_sum_exp(was + b[k:k + 1]) + normal_lpdf(y[n] | b[k], s); } target += log_sum_exp(f);`,
}

func shapeSources(code string, n int) (program, data string) {
	var y, g, x []string
	for i := range n {
		u := float64(i)
		y, g = append(y, fmt.Sprintf("%.4f", math.Sin(u))), append(g, fmt.Sprint(1+i*i%7%3))
		x = append(x, fmt.Sprintf("[1, %.3f, %d]", math.Cos(3*u), i%2))
	}
	return "data { int N; vector[N] y; array[N] int g; matrix[N, 3] X; } parameters { vector[3] b; real<lower=0> s; } model {" + code + "}",
		fmt.Sprintf(`{"N": %d, "y": [%s], "g": [%s], "X": [%s]}`, n, strings.Join(y, ","), strings.Join(g, ","), strings.Join(x, ","))
}

func TestProgramsDoNotGrowWithData(t *testing.T) {
	for name, code := range shapes {
		var counts []int
		for _, n := range []int{200, 600} {
			program, data := shapeSources(code, n)
			m, count := mustCompile(t, program, data), 0
			for _, stage := range m.Graph.Schedule(m.Density, ir.Variant{}).Stages {
				if count += len(stage.Instructions); stage.Kind == ir.ScanStage && name != "garch" && name != "hmm" {
					t.Errorf("%s has a scan", name)
				}
			}
			counts = append(counts, count)
			requireFiniteDifference(t, evaluator(m, m.Density), []float64{0.1, -0.2, 0.3, 0.4})
		}
		if counts[1] > counts[0] || counts[0] > 500 {
			t.Errorf("%s has %v instructions", name, counts)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for name, code := range shapes {
		program, data := shapeSources(code, 20_000)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m := mustCompile(b, program, data)
				m.Graph.Schedule(m.Density, ir.Variant{})
			}
		})
	}
}
