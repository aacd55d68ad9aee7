package numdiff_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// result is a finished comparison.
type result struct {
	*finding.Finding
	numdiff.Figures
	source *numdiff.Source
}

func tolerance(t *testing.T, text string) numdiff.Options {
	t.Helper()
	parsed, err := numdiff.ParseTolerance(text)
	if err != nil {
		t.Fatal(err)
	}
	return numdiff.Options{Tolerance: parsed}
}

func tryCompare(t *testing.T, a, b string, options numdiff.Options) (result, error) {
	t.Helper()
	inputs := input.NewSet(input.Options{Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	for name, text := range map[string]string{"a.txt": a, "b.txt": b} {
		inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	}
	request, err := numdiff.NewRequest("a.txt", "b.txt", options)
	if err != nil {
		return result{}, err
	}
	var r result
	r.Finding, err = numdiff.Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { r.source = s.(*numdiff.Source) }})
	if err != nil {
		return result{}, err
	}
	r.Figures, err = finding.FiguresOf[numdiff.Figures](r.Finding)
	return r, err
}

func compare(t *testing.T, a, b string, options numdiff.Options) result {
	t.Helper()
	r, err := tryCompare(t, a, b, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r result) allRows(t *testing.T) []numdiff.Row {
	t.Helper()
	window, err := r.source.Window(t.Context(), numdiff.Query{After: int(r.Rows)})
	if err != nil {
		t.Fatal(err)
	}
	return window.Rows
}

// table makes n lines of random values, each disturbed by the given relative noise.
func table(n int, noise float64) []string {
	values, disturbance := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(2, 2))
	lines := make([]string, n)
	for i := range lines {
		next := func() float64 { return values.NormFloat64() * (1 + noise*disturbance.NormFloat64()) }
		lines[i] = fmt.Sprintf("%.16e %.17g %.16e\n", next(), next(), next())
	}
	return lines
}

func generate(n int, line func(i int) string) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = line(i) + "\n"
	}
	return lines
}

func join(parts ...[]string) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(strings.Join(part, ""))
	}
	return text.String()
}
