package testfloat

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// toyTarget adds f16s. The first operand's low byte says what it does: it is off by
// that many ULPs, declines FD, and breaks down at FE. Its own rules allow one ULP.
type toyTarget struct{}

func (toyTarget) Info() target.Info { return target.Info{Name: "toy"} }
func (toyTarget) Close() error      { return nil }
func (toyTarget) Rules() string     { return "Toy" }

func (toyTarget) Permits(_ vector.Spec, got vector.Vector) bool { return got.Operands[0].Lo&0xff == 1 }

func (toyTarget) CanRun(spec vector.Spec) error {
	if spec.Function.Op != softfloat.Add {
		return target.Unsupported("it only adds")
	}
	return nil
}

func (toyTarget) Declines(vector.Spec, bool) func(*vector.Vector) target.Unsupported {
	return func(v *vector.Vector) target.Unsupported {
		return map[uint64]target.Unsupported{0xfd: "it would rather not"}[v.Operands[0].Lo&0xff]
	}
}

func (toyTarget) Run(ctx context.Context, spec vector.Spec, vectors []vector.Vector) error {
	err := target.Soft().Run(ctx, spec, vectors)
	for i := range vectors {
		low := vectors[i].Operands[0].Lo & 0xff
		if vectors[i].Result.Lo += low; low == 0xfe {
			return &target.VectorError{Index: i, Err: errors.New("broke down")}
		}
	}
	return err
}

func runOnToy(t *testing.T, name, text string, failures *failureFile) (*finding.Finding, *Source, error) {
	inputs := input.NewSet(input.Options{Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	c := &cutter{on: toyTarget{}, inputs: inputs, names: []string{name}}
	var source *Source
	files, err := checkAll(t.Context(), c, engine.Env{Browse: func(s any) { source, _ = s.(*Source) }}, failures)
	if err != nil {
		return nil, nil, err
	}
	f, err := c.report(finding.Request{}, files)
	return f, source, err
}

func TestVerdictsOnATarget(t *testing.T) {
	for _, c := range []struct {
		name, text string
		verdict    finding.Verdict
		says       string
	}{
		{"f16_add.tv", "3C00 0000 3C00 00\n", finding.Pass, "passes on toy"},
		{"f16_add.tv", "3C00 0000\n3CFD 0000\n", finding.Pass, "1 more was not run"},
		{"f16_add.tv", "3CFD 0000\n", finding.Inconclusive, "Nothing was run on toy: it would rather not"},
		{"f16_mul.tv", "3C00 0000\n", finding.Inconclusive, "Nothing was run on toy: it only adds"},
		{"f16_add.tv", "3C00 0000 3C01 00\n", finding.Inconclusive, "own results are wrong in 1 line"},
		{"f16_add.tv", "3C01 0000 3C01\n", finding.Fail, "Toy's own rules allow it"},
		{"f16_add.tv", "3C01 0000\n3C02 0000\n", finding.Fail, "1 breaks Toy's own rules"},
	} {
		f, _, err := runOnToy(t, c.name, c.text, nil)
		if err != nil || f.Verdict != c.verdict || !strings.Contains(f.Headline, c.says) {
			t.Errorf("%q: %+v, %v; want %s", c.text, f, err, c.says)
		}
	}
	if _, _, err := runOnToy(t, "f16_add.tv", "3CFD 0000\n\n3CFE 0000\n", nil); err == nil || err.Error() != "f16_add.tv: line 3: broke down" {
		t.Errorf("got %v", err)
	}
}

func TestATargetsFailuresAreKept(t *testing.T) {
	var saved strings.Builder
	_, source, err := runOnToy(t, "f16_add.tv", "3CFD 0000\n3C01 0000\n3C00 0000\n3C02 0000\n", &failureFile{out: &saved, name: "f16_add.tv"})
	if err != nil || saved.String() != "3C01 0000 3C01 00\n3C02 0000 3C02 00\n" {
		t.Fatalf("saved %q, %v", saved.String(), err)
	}
	rows, err := source.Rows(t.Context(), Query{Limit: 9, Filter: Filter{Breaching: true}})
	if err != nil || len(rows) != 1 || rows[0].ID() != "f16_add:4" || rows[0].Text() != "3C02 0000 3C04 00" {
		t.Errorf("got %v, %v", rows, err)
	}
}
