package stan

import (
	"slices"
	"testing"
)

const constrained = `parameters { real<lower=1> a; real<lower=-a, upper=a> b; real<upper=b> c; vector<offset=b, multiplier=a>[2] d;
	array[2] simplex[3] s; ordered[2] o; positive_ordered[2] p; sum_to_zero_vector[3] z; matrix[2, 2] m; }`

func TestUnconstrainInvertsTheTransforms(t *testing.T) {
	m := mustCompile(t, constrained, "")
	point := make([]float64, m.Graph.Parameters())
	given, err := m.Unconstrain(t.Context(), Source{"i.json", `{"a": 3, "b": -2, "c": -7, "d": [1, 2], "s": [[0.2, 0.3, 0.5], [0.7, 0.2, 0.1]],
		"o": [-3, 4], "p": [1, 1.5], "z": [1, 2, -3], "m": [[1, 2], [3, 4]], "other": "ignored"}`}, point)
	want := []float64{3, -2, -7, 1, 2, 0.2, 0.7, 0.3, 0.2, 0.5, 0.1, -3, 4, 1, 1.5, 1, 2, -3, 1, 3, 2, 4}
	if got := evaluator(m, m.Outputs)(point...); err != nil || given != len(point) || !slices.EqualFunc(got, want, near(1e-14)) {
		t.Errorf("got %v of %d values, %v", got, given, err)
	}
}

func TestUnconstrainPart(t *testing.T) {
	m := mustCompile(t, constrained, "")
	point := slices.Repeat([]float64{2}, m.Graph.Parameters())
	given, err := m.Unconstrain(t.Context(), Source{"i.json", `{"b": 5}`}, point)
	if b := evaluator(m, m.Outputs)(point...)[1]; err != nil || given != 1 || point[0] != 2 || point[2] != 2 || !near(1e-14)(b, 5) {
		t.Errorf("b is %v at %v, %v", b, point, err)
	}
}

func TestUnconstrainFaults(t *testing.T) {
	m := mustCompile(t, constrained, "")
	for init, want := range map[string]string{
		`{"a": 3, "b": 4}`: "i.json:1:10: b is 4, but must be at most 3",
		`{"a": 1}`:         "i.json:1:2: a must start finite and strictly inside its constraints",
		`{"o": [2, 1]}`:    "i.json:1:2: o[2] is 1, but must be above the element before it, 2",
		`{"d": 1}`:         "i.json:1:2: d is a single number here, but has size 2 in the model",
	} {
		point := make([]float64, m.Graph.Parameters())
		if _, err := m.Unconstrain(t.Context(), Source{"i.json", init}, point); err == nil || err.Error() != want || point[0] != 0 {
			t.Errorf("%s: got %v, want %s", init, err, want)
		}
	}
}
