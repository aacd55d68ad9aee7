package demo

import (
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/testfloat"
)

func TestDiagnosisFindsBothOfTheFPUsShortcuts(t *testing.T) {
	inputs := input.NewSet(input.Options{})
	t.Cleanup(func() { _ = inputs.Close() })
	request, err := Vectors(inputs)
	if err != nil {
		t.Fatal(err)
	}
	result, err := testfloat.Run(t.Context(), request, engine.Env{Inputs: inputs})
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[testfloat.Figures](result)
	if err != nil || len(figures.Files) != 41 {
		t.Fatalf("%v: %s", err, result.Headline)
	}
	for _, file := range figures.Files {
		got, want := "", ""
		if file.Cause != nil {
			got = *file.Cause
		}
		if strings.HasPrefix(file.Spec, "f32_mulAdd") {
			want = "unfused"
		} else if file.Spec == "f32_to_f16.rnear_maxMag" {
			want = "rounding-mode"
		}
		if got != want || file.Cases != vectorsPerFile {
			t.Errorf("%s: the cause is %q in %d vectors, want %q", file.Name, got, file.Cases, want)
		}
	}
}
