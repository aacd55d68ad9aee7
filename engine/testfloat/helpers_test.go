package testfloat_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/generate"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// checked is a finished run.
type checked struct {
	*finding.Finding
	testfloat.Figures
	source *testfloat.Source
}

func (c checked) cause() string {
	if c.Cause == nil {
		return "none"
	}
	return *c.Cause
}

// tryCheck takes names and texts by turns.
func tryCheck(t *testing.T, run engine.RunFunc, options testfloat.Options, files ...string) (c checked, err error) {
	t.Helper()
	inputs := input.NewSet(input.Options{Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	var names []string
	for i := 0; i < len(files); i += 2 {
		names = append(names, files[i])
		inputs.Provide(files[i], func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[i+1])), nil })
	}
	request, err := testfloat.NewRequest(names, options)
	if err != nil {
		return c, err
	}
	browse := func(source any) { c.source, _ = source.(*testfloat.Source) }
	if c.Finding, err = run(t.Context(), request, engine.Env{Inputs: inputs, Browse: browse}); err != nil {
		return c, err
	}
	c.Figures, err = finding.FiguresOf[testfloat.Figures](c.Finding)
	return c, err
}

func check(t *testing.T, options testfloat.Options, files ...string) checked {
	t.Helper()
	c, err := tryCheck(t, testfloat.Run, options, files...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func specNamed(t *testing.T, name string) vector.Spec {
	t.Helper()
	named, err := vector.Named(name)
	if err != nil || !named.Has(vector.Function) {
		t.Fatalf("%s: %v", name, err)
	}
	return named.Spec
}

// unit fills in a vector's result and flags, which are right when it is called.
type unit func(spec vector.Spec, v *vector.Vector)

func correct(vector.Spec, *vector.Vector) {}

// answersOf is a file of n vectors, as a unit answers them.
func answersOf(u unit, spec vector.Spec, columns vector.Columns, n int) string {
	var text []byte
	for _, v := range generate.First(spec, 7, n) {
		u(spec, &v)
		text = vector.Layout{Function: spec.Function, Columns: columns}.Append(text, &v)
	}
	return string(text)
}
