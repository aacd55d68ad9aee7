package trajectory

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/input"
)

// system is a map from one state to the next.
type system struct {
	name    string
	chaotic bool
	start   []float64
	// steps is enough for chaos to saturate.
	steps int
	next  func(x []float64, speed float64) []float64
}

// flow takes a Runge–Kutta step of dx/dt = f(x).
func flow(dt float64, f func(x []float64) []float64) func([]float64, float64) []float64 {
	along := func(x, k []float64, h float64) []float64 {
		y := slices.Clone(x)
		for i := range y {
			y[i] += float64(h * k[i])
		}
		return y
	}
	return func(x []float64, speed float64) []float64 {
		h := dt * speed
		k1 := f(x)
		k2 := f(along(x, k1, h/2))
		k3 := f(along(x, k2, h/2))
		return along(x, along(along(along(k1, k2, 2), k3, 2), f(along(x, k3, h)), 1), h/6)
	}
}

var systems = []system{
	{"lorenz", true, []float64{-5, -7, 20}, 2500, flow(0.02, func(x []float64) []float64 {
		return []float64{10 * (x[1] - x[0]), x[0]*(28-x[2]) - x[1], x[0]*x[1] - 8*x[2]/3}
	})},
	{"rossler", true, []float64{3, 4, 0.2}, 3000, flow(0.2, func(x []float64) []float64 {
		return []float64{-x[1] - x[2], x[0] + 0.2*x[1], 0.2 + x[2]*(x[0]-5.7)}
	})},
	{"henon", true, []float64{0.3, 0.1}, 200, func(x []float64, speed float64) []float64 {
		return []float64{1 - 1.4/speed*x[0]*x[0] + x[1], 0.3 * x[0]}
	}},
	{"logistic", true, []float64{0.3}, 200, func(x []float64, speed float64) []float64 { return []float64{3.9 / speed * x[0] * (1 - x[0])} }},
	{"pendulum", false, []float64{1, 0.5}, 600, flow(0.05, func(x []float64) []float64 { return []float64{x[1], -math.Sin(x[0])} })},
	{"damped", false, []float64{40, -3}, 600, flow(0.1, func(x []float64) []float64 { return []float64{x[1], -x[0] - 0.1*x[1]} })},
	{"van der pol", false, []float64{0.5, 0.1}, 600, flow(0.05, func(x []float64) []float64 { return []float64{x[1], (1-x[0]*x[0])*x[1] - x[0]} })},
	{"growing", false, []float64{1, 2}, 400, flow(0.1, func(x []float64) []float64 { return []float64{0.7*x[0] + x[1], 0.7*x[1] - x[0]} })},
}

// variation is how a run is carried out. The zero value is the plain run.
type variation struct {
	// wobble moves some values by an ULP of format, as another order of operations would.
	wobble bool
	format ieee.Format
	faster float64
	// change may alter the state after each step.
	change func(step int, x []float64)
}

func (s system) run(seed uint64, v variation) (rows [][]float64) {
	random := rand.New(rand.NewPCG(seed, 7))
	x := slices.Clone(s.start)
	for i := range x {
		x[i] *= 1 + 0.2*random.Float64()
	}
	rows = append(rows, append([]float64{0}, x...))
	for step := 1; step < s.steps; step++ {
		x = s.next(x, 1+v.faster)
		for i := range x {
			value := v.format.FromFloat64(x[i])
			if roll := random.IntN(8); v.wobble && roll == 0 {
				value = value.Next()
			} else if v.wobble && roll == 1 {
				value = value.Prev()
			}
			x[i] = value.Float64()
		}
		if v.change != nil {
			v.change(step, x)
		}
		rows = append(rows, append([]float64{float64(step)}, x...))
	}
	return rows
}

func every(n int, rows [][]float64) (kept [][]float64) {
	for i := 0; i < len(rows); i += n {
		kept = append(kept, rows[i])
	}
	return kept
}

// printed writes rows under the names step, x, y and z.
func printed(rows [][]float64, digits int) string {
	text := []byte(strings.Join([]string{"step", "x", "y", "z"}[:len(rows[0])], " "))
	for _, row := range rows {
		text = strconv.AppendInt(append(text, '\n'), int64(row[0]), 10)
		for _, x := range row[1:] {
			text = strconv.AppendFloat(append(text, ' '), x, 'g', digits, 64)
		}
	}
	return string(text) + "\n"
}

func runTexts(ctx context.Context, a, b string, options Options, browse func(any)) (*finding.Finding, error) {
	set := input.NewSet(input.Options{})
	defer set.Close() //nolint:errcheck // only read
	for name, text := range map[string]string{"a": a, "b": b} {
		set.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	}
	request, err := NewRequest("a", "b", options)
	if err != nil {
		return nil, err
	}
	return Run(ctx, request, engine.Env{Inputs: set, Browse: browse})
}

// result is a finding with its figures.
type result struct {
	*finding.Finding
	Figures
}

func resultOf(t *testing.T, f *finding.Finding, err error) result {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[Figures](f)
	if err != nil {
		t.Fatal(err)
	}
	return result{f, figures}
}

func compareTexts(t *testing.T, a, b string, options Options) result {
	t.Helper()
	f, err := runTexts(t.Context(), a, b, options, nil)
	return resultOf(t, f, err)
}

func compareRows(t *testing.T, a, b [][]float64, digits int) result {
	t.Helper()
	return compareTexts(t, printed(a, digits), printed(b, digits), Options{})
}

func (r result) onset() int {
	if r.OnsetStep == nil {
		return -1
	}
	return int(*r.OnsetStep)
}
