package stan

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
	"github.com/ulpscope/ulpscope/engine/internal/stan/library"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
)

// requireModelOrFault wants a placed error, or a model whose program agrees with its graph.
func requireModelOrFault(t *testing.T, text, values string) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("%s\npanics: %v", text, cause)
		}
	}()
	program, data := sources(text, values)
	m, err := compile(t.Context(), program, data, smallLimits)
	if err != nil {
		if fault, placed := errors.AsType[*syntax.Error](err); placed && fault.At.Line < 1 || !placed && !strings.Contains(err.Error(), "no parameters") {
			t.Errorf("%s\nhas an error with no place: %v", text, err)
		}
		return
	}
	point := slices.Repeat([]float64{0.3}, m.Graph.Parameters())
	results, want := slices.Concat(m.Density, m.Outputs), m.Graph.Evaluate(point, irtest.Variants()[0])
	for i, got := range evaluator(m, results)(point...) {
		if !irtest.Same(got, want[results[i]]) {
			t.Errorf("%s\nhas result %d %v, want %v", text, i, got, want[results[i]])
		}
	}
}

func FuzzCompile(f *testing.F) {
	add := func(program, data string) { f.Add(program, data) }
	add(regime(f))
	add(constrained, "")
	for _, code := range shapes {
		add(shapeSources(code, 3))
	}
	add(strings.Replace(readSource(f, "testdata/cmdstan/frame.stan").Text, "// CASE", "target += first_above(v, a) + root(b);", 1), `{"which": 0}`)
	f.Fuzz(requireModelOrFault)
}

// TestFunctionsOnAwkwardArguments tries every overload on empty, mismatched and out-of-range arguments.
func TestFunctionsOnAwkwardArguments(t *testing.T) {
	values := map[library.Type][]string{
		intType:                         {"0", "1", "2", "(-1)", "2147483647", "(x > 0)"},
		realType:                        {"x", "0.5", "not_a_number()"},
		{Base: library.Vector}:          {"v", "v[1:0]", "v[1:1]", "[0.25, 0.75]'"},
		{Base: library.RowVector}:       {"v'", "v[1:0]'", "[1.0]"},
		{Base: library.Matrix}:          {"m", "m[1:0]", "m[:, 1:0]", "m[1:1]", "m[:, 1:1]"},
		{Base: library.Int, Dims: 1}:    {"{1, 0}", "{1}", "{1}[1:0]"},
		{Base: library.Real, Dims: 1}:   {"{x, x}", "{x}[1:0]"},
		{Base: library.Real, Dims: 2}:   {"{{x, x}}", "{{x}}[1:0]"},
		{Base: library.Vector, Dims: 1}: {"{v, v}", "{v}[1:0]", "{v[1:0]}"},
	}
	var types []library.Type
	for of := range values {
		types = append(types, of)
	}
	slices.SortFunc(types, func(a, b library.Type) int { return strings.Compare(a.String(), b.String()) })
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range library.Names() {
		for tries, found := 0, 0; tries < 4000 && found < 40; tries++ {
			of, args := make([]library.Type, random.IntN(6)), []string{}
			for i := range of {
				of[i] = types[random.IntN(len(types))]
			}
			if _, run := library.Find(name).Resolve(of); run == nil {
				continue
			}
			for _, one := range of {
				args = append(args, values[one][random.IntN(len(values[one]))])
			}
			found++
			requireModelOrFault(t, "parameters { real x; vector[2] v; matrix[2, 2] m; } model { target += "+callText(name, args)+"; }", "")
		}
	}
}

func callText(name string, args []string) string {
	list := strings.Join(args, ", ")
	switch {
	case name == "'":
		return list + name
	case !strings.ContainsAny(name[:1], "+-*/%^.!<>="):
		if len(args) > 1 && (family(name) != name || strings.HasSuffix(name, "_cdf")) {
			list = args[0] + " | " + strings.Join(args[1:], ", ")
		}
		return fmt.Sprintf("%s(%s)", name, list)
	case len(args) == 1:
		return name + list
	}
	return strings.Join(args, " "+name+" ")
}

// randomCode makes statements with nested conditions, returns and rejections, on the variables a and b.
func randomCode(random *rand.Rand, depth int) string {
	term := func() string { return []string{"a", "b", "p", "q", "a - b", "0.5"}[random.IntN(6)] }
	inner := func() string { return "{" + randomCode(random, depth-1) + randomCode(random, depth-1) + "}" }
	kind := random.IntN(8)
	if depth > 0 && random.IntN(3) > 0 {
		kind = 8 + random.IntN(4)
	}
	switch kind {
	case 0, 1, 2:
		return "a = a * 0.5 + " + term() + ";"
	case 3, 4:
		return "b = " + term() + " > 0 ? b - 1 : " + term() + ";"
	case 5:
		return "target += " + term() + ";"
	case 6:
		return "if (" + term() + ` > 1.2) reject("");`
	case 7:
		return "return " + term() + ";"
	case 8:
		return fmt.Sprintf("for (i%d in 1:2) %s", depth, inner())
	case 9:
		return "if (" + term() + " < " + term() + ") " + inner()
	case 10:
		return "if (" + term() + " > 0.8) {" + randomCode(random, depth-1) + `reject("");}`
	}
	return "if (" + term() + " < 0 || " + term() + " > 1) " + inner() + " else " + inner()
}

// TestBranchesAgreeWithPlainRuns runs random code on parameters, where it is merged, and on data, where it is not.
func TestBranchesAgreeWithPlainRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		code := "functions { real f_lp(real p, real q) { real a = p, b = q;" + randomCode(random, 3) + randomCode(random, 3) + "return a + 3 * b; } }" +
			"parameters { real p, q; } model { target += 7 * f_lp(%v, %v); }"
		merged, mergeErr := Compile(t.Context(), Source{"m.stan", fmt.Sprintf(code, "p", "q")}, Source{})
		for range 4 {
			p, q := 3*random.Float64()-1.5, 3*random.Float64()-1.5
			plain, err := Compile(t.Context(), Source{"m.stan", fmt.Sprintf(code, p, q)}, Source{})
			switch {
			case err != nil && !strings.Contains(err.Error(), "reject"), mergeErr != nil && err == nil:
				t.Fatalf("%s: %v, %v", code, err, mergeErr)
			case mergeErr != nil:
			case err != nil:
				if got := evaluator(merged, merged.Density)(p, q)[0]; got > -1e300 {
					t.Fatalf("%s at %v, %v gives %v, want a rejection", code, p, q, got)
				}
			default:
				if got, want := evaluator(merged, merged.Density)(p, q)[0], evaluator(plain, plain.Density)(p, q)[0]; !near(1e-12)(got, want) {
					t.Fatalf("%s at %v, %v gives %v, want %v", code, p, q, got, want)
				}
			}
		}
	}
}
