package leapfrog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend/vulkan"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// inspection is every value of one side's program at a point.
type inspection struct {
	*ir.Program
	work       []float64
	fromDevice bool
}

// inspect gives nil if the values don't lead to the results that the side's own backend has there.
func (p *Pair) inspect(ctx context.Context, side int, position []float64) (_ *inspection, err error) {
	s := p.Sides[side]
	n := &inspection{Program: s.Program, fromDevice: s.Vulkan}
	if s.Vulkan {
		if p.inspectors[side] == nil {
			if p.inspectors[side], err = vulkan.Inspect(ctx, s.Program, s.Device); err != nil {
				return nil, err
			}
		}
		if n.work, err = p.inspectors[side].Run(ctx, position); err != nil {
			return nil, err
		}
	} else {
		_, n.work = s.Program.Run(position)
	}
	own, err := evaluate(ctx, p.Backends[side], position)
	for i, x := range append([]float64{own.LogDensity}, own.Gradient...) {
		if !same(x, n.Read(&n.Results, i, n.work)) {
			return nil, err
		}
	}
	return n, err
}

// element is one operation of an instruction.
type element struct {
	*ir.Instruction
	index int
}

func (n *inspection) elements(yield func(element) bool) {
	for _, stage := range n.Stages {
		for k := range stage.Instructions {
			for i := range stage.Instructions[k].Count {
				if !yield(element{&stage.Instructions[k], i}) {
					return
				}
			}
		}
	}
}

func (e element) node() ir.Value { return e.Nodes[e.index] }

func (n *inspection) result(e element) Result {
	const termsShown = 4
	r := Result{Op: e.Op.String(), Float32: e.Narrow, Value: finding.Float(n.work[e.Dest+e.index]), FromDevice: n.fromDevice}
	if !e.Op.IsSum() {
		for k := range e.Operands {
			r.Operands = append(r.Operands, finding.Float(n.Read(&e.Operands[k], e.index, n.work)))
		}
		return r
	}
	first := int(e.Segments[e.index])
	r.Terms = int(e.Segments[e.index+1]) - first
	for k := range min(r.Terms, termsShown) {
		r.Operands = append(r.Operands, finding.Float(n.Read(&e.Operands[0], first+k, n.work)))
	}
	return r
}

// FirstOperation runs both sides' programs at one position. It is nil if no operation differs,
// and also if a backend's results are not those of its program, whose values then prove nothing.
func (p *Pair) FirstOperation(ctx context.Context, position []float64) (*Operation, error) {
	a, err := p.inspect(ctx, 0, position)
	if a == nil || err != nil {
		return nil, err
	}
	b, err := p.inspect(ctx, 1, position)
	if b == nil || err != nil {
		return nil, err
	}
	m := p.Sides[0].Model
	// A product that b has fused away has no address there.
	addresses := slices.Repeat([]int32{-1}, m.Graph.Len())
	for e := range b.elements {
		addresses[e.node()] = int32(e.Dest + e.index)
	}
	var first element
	for e := range a.elements {
		if at := addresses[e.node()]; at >= 0 && !same(a.work[e.Dest+e.index], b.work[at]) && (first.Instruction == nil || e.node() < first.node()) {
			first = e
		}
	}
	if first.Instruction == nil {
		return nil, nil
	}
	o := &Operation{
		File: m.Source.Name, Line: first.At.Line, Column: first.At.Column, Source: sourceLine(m.Source.Text, first.At.Line),
		Adjoint: first.Adjoint, Elements: first.Count, A: a.result(first),
	}
	for _, node := range first.Nodes {
		if node <= first.node() {
			o.Element++
		}
	}
	for e := range b.elements {
		if e.node() == first.node() {
			o.B = b.result(e)
		}
	}
	o.Difference = couple{a: float64(o.A.Value), b: float64(o.B.Value)}.difference()
	return o, nil
}

// FirstOperationAlong tries the positions in turn, and inspects the first at which the backends' results differ.
func (p *Pair) FirstOperationAlong(ctx context.Context, positions [][]float64) (*Operation, error) {
	for step, position := range positions {
		a, err := evaluate(ctx, p.Backends[0], position)
		if err != nil {
			return nil, err
		}
		b, err := evaluate(ctx, p.Backends[1], position)
		if err != nil {
			return nil, err
		}
		if same(a.LogDensity, b.LogDensity) && slices.EqualFunc(a.Gradient, b.Gradient, same) {
			continue
		}
		o, err := p.FirstOperation(ctx, position)
		if o != nil {
			o.Step = step
		}
		return o, err
	}
	return nil, nil
}

func sourceLine(text string, number int) string {
	const most = 200
	for line := range strings.Lines(text) {
		if number--; number != 0 {
			continue
		}
		if line = strings.TrimSpace(line); len(line) > most {
			return strings.ToValidUTF8(line[:most], "") + "…"
		}
		return line
	}
	return ""
}

// String shows the call and its result: "exp(0.5) = 1.6487212707001282".
func (r Result) String() string {
	operands := make([]string, len(r.Operands))
	for i, x := range r.Operands {
		operands[i] = exact(float64(x))
	}
	if r.Terms > len(operands) {
		operands = append(operands, fmt.Sprintf("… %d terms", r.Terms))
	}
	text := fmt.Sprintf("%s(%s) = %s", r.Op, strings.Join(operands, ", "), exact(float64(r.Value)))
	if r.Float32 {
		text += " in float32"
	}
	return text
}

// String names it in a sentence: "exp on line 23".
func (o *Operation) String() string {
	name := o.A.Op
	if o.B.Op != name {
		name += " against " + o.B.Op
	}
	if o.Adjoint {
		return fmt.Sprintf("%s in the gradient of line %d", name, o.Line)
	}
	return fmt.Sprintf("%s on line %d", name, o.Line)
}

// Facts gives its place, its operands and both results.
func (o *Operation) Facts() []finding.Fact {
	what := o.String()
	if o.Elements > 1 {
		what += fmt.Sprintf(", number %s of %s", finding.Count(int64(o.Element)), finding.Count(int64(o.Elements)))
	}
	if o.Step > 0 {
		what += fmt.Sprintf(", at step %d", o.Step)
	}
	facts := []finding.Fact{
		{Label: "First operation", Value: what + ": " + o.Difference},
		{Label: "Source", Value: fmt.Sprintf("%s:%d:%d: %s", o.File, o.Line, o.Column, o.Source)},
	}
	for i, r := range []Result{o.A, o.B} {
		fact := finding.Fact{Label: "On " + finding.SideName(i), Value: r.String()}
		if r.FromDevice {
			fact.Value += ", read from the device"
		}
		facts = append(facts, fact)
	}
	return facts
}
