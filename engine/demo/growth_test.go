package demo

import (
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/engine/input"
)

func TestGrowthOfSummationError(t *testing.T) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // it holds only memory
	request, err := Growth(inputs)
	if err != nil {
		t.Fatal(err)
	}
	f, err := growth.Run(t.Context(), request, engine.Env{Inputs: inputs})
	if err != nil || len(f.Children) != 3 {
		t.Fatal(f, err)
	}
	for i, want := range []growth.Class{growth.Linear, growth.LogN, growth.Constant} {
		if got, err := finding.FiguresOf[growth.Figures](f.Children[i]); err != nil || got.Class != want {
			t.Errorf("%s Want %s; the table is\n%s", f.Children[i].Headline, want, summationErrors())
		}
	}
}
