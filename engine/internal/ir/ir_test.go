package ir_test

import (
	"math"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, m := range irtest.Models(50) {
		point := m.Point(1)
		values := m.Graph.Evaluate(point, ir.Variant{})
		for i := range point {
			const h = 1e-6
			at := func(shift float64) float64 {
				moved := slices.Clone(point)
				moved[i] += shift
				return m.Graph.Evaluate(moved, ir.Variant{})[m.Results[0]]
			}
			// Rounding in a density of about 100, over 2h, allows about 1e-8.
			got, want := values[m.Results[1+i]], (at(h)-at(-h))/(2*h)
			if !(math.Abs(got-want) <= 1e-6*max(1, math.Abs(want))) {
				t.Errorf("%s: derivative %d is %v, want %v", m.Name, i, got, want)
			}
		}
	}
}

func TestProgramsKeepEveryBit(t *testing.T) {
	for _, n := range []int{1, 2, 33, 700} {
		for _, m := range irtest.Models(n) {
			for _, variant := range irtest.Variants() {
				program, want := m.Graph.Schedule(m.Results, variant), m.Graph.Evaluate(m.Point(2), variant)
				results, work := program.Run(m.Point(2))
				if !slices.EqualFunc(results, m.Results, func(x float64, v ir.Value) bool { return irtest.Same(x, want[v]) }) {
					t.Errorf("%s%s on %d: wrong results", m.Name, variant, n)
				}
				for in := range instructions(program) {
					if !slices.EqualFunc(work[in.Dest:][:in.Count], in.Nodes, func(x float64, v ir.Value) bool { return irtest.Same(x, want[v]) }) {
						t.Errorf("%s%s on %d: wrong %s on line %d", m.Name, variant, n, in.Op, in.At.Line)
					}
				}
			}
		}
	}
}

func instructions(p *ir.Program) func(func(ir.Instruction) bool) {
	return func(yield func(ir.Instruction) bool) {
		for _, stage := range p.Stages {
			for _, in := range stage.Instructions {
				if !yield(in) {
					return
				}
			}
		}
	}
}

func TestProgramsDontGrowWithTheData(t *testing.T) {
	large := irtest.Models(5000)
	for i, m := range irtest.Models(1000) {
		p, q := m.Graph.Schedule(m.Results, ir.Variant{}), large[i].Graph.Schedule(large[i].Results, ir.Variant{})
		small, big := len(slices.Collect(instructions(p))), len(slices.Collect(instructions(q)))
		if big > small+2 {
			t.Errorf("%s: %d instructions grew to %d", m.Name, small, big)
		}
		steps := 0
		for _, stage := range p.Stages {
			steps += stage.Steps
		}
		// One step an observation each way, and none where observations are independent.
		if want := map[string]int{"garch": 2000, "hmm": 2000, "feedback": 10}[m.Name]; steps > want+4 || want == 0 && steps > 0 {
			t.Errorf("%s: its scans take %d steps, want %d", m.Name, steps, want)
		}
	}
}

func TestEachVariantChangesSomeBit(t *testing.T) {
	m := irtest.Models(700)[2]
	plain, density := m.Graph.Evaluate(m.Point(3), ir.Variant{}), m.Results[0]
	for _, variant := range irtest.Variants()[1:] {
		varied := m.Graph.Evaluate(m.Point(3), variant)
		if slices.EqualFunc(varied, plain, irtest.Same) || math.Abs(varied[density]/plain[density]-1) > 1e-5 {
			t.Errorf("%s gives %v against %v", variant, varied[density], plain[density])
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		for _, m := range irtest.Models(20000) {
			m.Graph.Schedule(m.Results, ir.Variant{})
		}
	}
}
