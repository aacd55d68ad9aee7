package demo

import (
	"math"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan"
)

func TestOnlyTheFinestMeshGoesWrong(t *testing.T) {
	for i, u := range refineMesh() {
		if middle := u[len(u)/2].Float64(); (math.Abs(middle-50) < 0.1) != (i < 2) || math.IsNaN(middle) != (i == 2) {
			t.Errorf("mesh %d has %v in the middle", i, middle)
		}
	}
}

func TestHeatSolverTellsTheWholeStory(t *testing.T) {
	inputs := input.NewSet(input.Options{})
	t.Cleanup(func() { _ = inputs.Close() })
	request, err := NaN(inputs)
	if err != nil {
		t.Fatal(err)
	}
	result, err := nan.Run(t.Context(), request, engine.Env{Inputs: inputs})
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[nan.Figures](result)
	if err != nil || len(figures.Story) != 3 || figures.CutOff {
		t.Fatalf("%v: %s", err, result.Headline)
	}
	for _, site := range figures.Sites {
		source, ok := Source(site.File)
		if !ok {
			t.Fatalf("no source for %s", site.File)
		}
		if line := strings.Split(source, "\n")[site.Line-1]; (site.Kind == nan.Kill) && !strings.Contains(line, "Greater") {
			t.Errorf("a kill is put at %q", line)
		}
	}
}
