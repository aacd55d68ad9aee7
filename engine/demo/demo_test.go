package demo

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func TestRunsPartWhileEnergyAgrees(t *testing.T) {
	inputs := input.NewSet(input.Options{})
	t.Cleanup(func() { _ = inputs.Close() })
	request, err := Diff(inputs)
	if err != nil {
		t.Fatal(err)
	}
	result, err := numdiff.Run(t.Context(), request, engine.Env{Inputs: inputs})
	if err != nil {
		t.Fatal(err)
	}
	figures, err := finding.FiguresOf[numdiff.Figures](result)
	if err != nil || len(figures.Columns) != 4 || figures.OnlyInA+figures.OnlyInB != 0 {
		t.Fatalf("%v: %s", err, result.Headline)
	}
	for _, c := range figures.Columns {
		if c.FirstLine < 10 || (c.MaxRel < 1e-3) != (c.Label == "Energy") {
			t.Errorf("%+v", c)
		}
	}
}

// The system is chaotic, so one operation rounded otherwise changes the digest.
func TestSameBitsOnEveryProcessor(t *testing.T) {
	if got := fmt.Sprintf("%.8x", sha256.Sum256(clusterLog(false))); got != "9d0d6dc3a98e6ed5" {
		t.Errorf("the log's digest is %s", got)
	}
}
