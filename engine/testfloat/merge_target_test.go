package testfloat

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/shard/shardtest"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// fussyTarget gives each vector that it declines a reason of its own.
type fussyTarget struct{ toyTarget }

func (fussyTarget) Declines(vector.Spec, bool) func(*vector.Vector) target.Unsupported {
	return func(v *vector.Vector) target.Unsupported {
		if low := v.Operands[0].Lo & 0xff; low >= 0xf0 {
			return target.Unsupported(fmt.Sprintf("it dislikes %X", low))
		}
		return ""
	}
}

func TestMergingKeepsALateBreachAndTheFirstReason(t *testing.T) {
	text := "3C00 0000\n3CF1 0000\n3CF2 0000\n3CF3 0000\n" + strings.Repeat("3C01 0000\n", 701) + "3C02 0000\n3C02 0000\n"
	run := func(shard string) *finding.Finding {
		inputs := input.NewSet(input.Options{})
		defer inputs.Close() //nolint:errcheck // they were only read
		inputs.Provide("f16_add.tv", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
		request, _ := NewRequest([]string{"f16_add.tv"}, Options{Shard: shard})
		r, _ := newRules(Options{Shard: shard})
		c := &cutter{rules: r, on: fussyTarget{}, inputs: inputs, names: request.Inputs}
		sums, err := checkAll(t.Context(), c, engine.Env{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		f, err := c.report(request, sums)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	whole := shardtest.Encode(t, run(""))
	if !strings.Contains(whole, "dislikes F1") || !strings.Contains(whole, "f16_add:706") {
		t.Fatal(whole)
	}
	for _, count := range []int{2, 3} {
		if merged, err := Merge(t.Context(), shardtest.Split(t, count, run)); err != nil || shardtest.Encode(t, merged) != whole {
			t.Errorf("%d shards gave another finding, %v", count, err)
		}
	}
}
