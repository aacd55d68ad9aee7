package testfloat

import (
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/exact"
)

// shownValue is a number as an explanation prints it.
type shownValue struct {
	name, decimal string
	value         exact.Number
}

// tellStepsApart adds the difference to a step that would print like another value.
// More digits would not do: a sum may take thousands.
func (x *explainer) tellStepsApart() {
	var shown []shownValue
	add := func(name string, d Datum) {
		if d.Class != OutOfRange && !d.Type.IsNaN(d.Bits) && d.Type.Class(d.Bits) != ieee.Infinite {
			shown = append(shown, shownValue{name, d.Decimal, exact.Of(d.Type, d.Bits)})
		}
	}
	for i, operand := range x.Operands {
		add(finding.SideName(i), operand)
	}
	add("the right result", x.Result)
	if x.Cut != nil {
		add("the other candidate", x.Cut.Candidates[1-x.Cut.Chosen])
	}
	for i, step := range x.Steps {
		for _, other := range shown {
			if other.decimal != step.Value {
				continue
			}
			if gap := x.values[i].Beyond(other.value); !gap.IsZero() {
				sign := map[bool]string{false: " + ", true: " − "}[gap.Negative]
				gap.Negative = false
				x.Steps[i].Value += " (" + other.name + sign + gap.Decimal(3) + ")"
				break
			}
		}
		shown = append(shown, shownValue{step.Label, step.Value, x.values[i]})
	}
}
