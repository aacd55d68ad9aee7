package ir

import (
	"math"
	"slices"
)

// layouter gives every value its address.
type layouter struct {
	*scheduler
	program *Program
	// initial holds the addresses of the constants that are copied to the work
	// array, because an operand mixes them with computed values.
	initial map[Value]int
	// constants holds where runs of Constants start, by their first value's id, so that repeats are shared.
	constants map[Value][]int
}

func (s *scheduler) layOut(stages []plannedStage, results []Value) *Program {
	p := &Program{Parameters: s.parameters, ResultCount: len(results)}
	l := layouter{s, p, map[Value]int{}, map[Value][]int{}}
	l.store(results)
	for _, stage := range stages {
		for _, g := range stage.groups {
			g.stored = g.stored || stage.kind != MapStage
			for _, operand := range g.operands {
				if l.from(g, stage.kind, operand) < 0 {
					l.store(operand)
				}
			}
		}
	}
	p.Size = l.place(stages, true, p.Parameters+len(p.Initial))
	p.FullSize = l.place(stages, false, p.Size)
	for _, planned := range stages {
		stage := Stage{Kind: planned.kind, Steps: planned.steps}
		for _, g := range planned.groups {
			stage.Instructions = append(stage.Instructions, l.instruction(g, planned.kind))
		}
		p.Stages = append(p.Stages, stage)
	}
	p.Results = l.operand(results)
	return p
}

// from is the index of the instruction in g's own map stage that gives an operand, or -1.
func (l *layouter) from(g *group, kind StageKind, operand []Value) int {
	if read := l.groupOf[operand[0]]; kind == MapStage && read != nil && read.stage == g.stage {
		return read.index
	}
	return -1
}

func (l *layouter) allConstant(values []Value) bool {
	return !slices.ContainsFunc(values, func(v Value) bool { return l.nodes[v].op != opConstant })
}

// store notes that values are read from memory.
func (l *layouter) store(values []Value) {
	if l.allConstant(values) {
		return
	}
	for _, v := range values {
		if g := l.groupOf[v]; g != nil {
			g.stored = true
		} else if x, constant := l.Constant(v); constant {
			if _, placed := l.initial[v]; !placed {
				l.initial[v] = l.parameters + len(l.program.Initial)
				l.program.Initial = append(l.program.Initial, x)
			}
		}
	}
}

func (l *layouter) place(stages []plannedStage, stored bool, next int) int {
	for _, stage := range stages {
		for _, g := range stage.groups {
			if g.stored == stored {
				g.dest, next = next, next+len(g.nodes)
			}
		}
	}
	return next
}

func (l *layouter) instruction(g *group, kind StageKind) Instruction {
	in := Instruction{
		Op: g.op, Narrow: l.variant.narrows(g.op), Dest: g.dest, Count: len(g.nodes), Segments: g.segments, Starts: g.starts,
		Local: !g.stored, Nodes: g.nodes, At: l.classes[g.class].at, Adjoint: l.classes[g.class].adjoint,
	}
	for _, values := range g.operands {
		operand := l.operand(values)
		operand.From = l.from(g, kind, values)
		in.Operands = append(in.Operands, operand)
	}
	return in
}

func (l *layouter) operand(values []Value) Operand {
	if l.allConstant(values) {
		return l.constantOperand(values)
	}
	o := Operand{Base: l.address(values[0]), From: -1}
	if len(values) > 1 {
		o.Stride = l.address(values[1]) - o.Base
	}
	for i, v := range values {
		if l.address(v) != o.Address(i) {
			o = Operand{Index: make([]int32, len(values)), From: -1}
			break
		}
	}
	for i := range o.Index {
		o.Index[i] = int32(l.address(values[i]))
	}
	return o
}

func (l *layouter) address(v Value) int {
	switch n := &l.nodes[v]; n.op {
	case opParameter:
		return int(n.args[0])
	case opConstant:
		return l.initial[v]
	}
	return l.groupOf[v].dest + int(l.rank[v])
}

func (l *layouter) constantOperand(values []Value) Operand {
	o := Operand{Constant: true, From: -1}
	if len(values) == 0 {
		return o
	}
	sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	run := make([]float64, len(values))
	for i, v := range values {
		if run[i], _ = l.Constant(v); !sameBits(run[i], run[0]) {
			o.Stride = 1
		}
	}
	if o.Stride == 0 {
		run = run[:1]
	}
	pool := l.program.Constants
	for _, o.Base = range l.constants[values[0]] {
		if slices.EqualFunc(run, pool[o.Base:min(len(pool), o.Base+len(run))], sameBits) {
			return o
		}
	}
	o.Base = len(pool)
	l.program.Constants, l.constants[values[0]] = append(l.program.Constants, run...), append(l.constants[values[0]], o.Base)
	return o
}
