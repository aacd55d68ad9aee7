package devices

import (
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func (f Figures) headline() string {
	if len(f.Vulkan) == 0 {
		return "This machine has its CPU, and no Vulkan device."
	}
	return fmt.Sprintf("This machine has its CPU and %s. Name one with --on, as in `ulpscope testfloat audit --on %s`.",
		finding.Plural(int64(len(f.Vulkan)), "Vulkan device"), f.example())
}

func (f Figures) example() string {
	for _, v := range f.Vulkan {
		if v.Default {
			return v.On
		}
	}
	return "cpu"
}

func (f Figures) evidence() finding.Evidence {
	cpu := strings.TrimSpace(fmt.Sprintf("%s (%s, %s)", f.CPU.Name, f.CPU.Arch, finding.Plural(int64(f.CPU.Threads), "thread")))
	e := finding.Evidence{Facts: []finding.Fact{{Label: "cpu", Value: cpu}}}
	if len(f.CPU.InstructionSets) > 0 {
		e.Facts = append(e.Facts, finding.Fact{Label: "cpu has", Value: strings.Join(f.CPU.InstructionSets, ", ")})
	}
	if f.VulkanMissing != "" {
		e.Facts = append(e.Facts, finding.Fact{Label: "vulkan", Value: f.VulkanMissing})
	}
	for _, v := range f.Vulkan {
		e.Facts = append(e.Facts, v.facts()...)
		if len(v.Formats) > 0 {
			e.Tables = append(e.Tables, v.controls())
		}
	}
	return e
}

func (v Vulkan) facts() []finding.Fact {
	name := v.Name + ", type " + v.Type
	if v.Default {
		name += "; also plain vulkan"
	}
	facts := []finding.Fact{{Label: v.On, Value: name}, {Label: v.On + " driver", Value: v.Driver + ", Vulkan " + v.Version}}
	if v.Unusable != "" {
		return append(facts, finding.Fact{Label: v.On + " is unusable", Value: v.Unusable})
	}
	var types []string
	for _, format := range v.Formats {
		types = append(types, format.Format)
	}
	types = append(types, "i32")
	if v.Int64 {
		types = append(types, "i64")
	}
	return append(facts, finding.Fact{Label: v.On + " has", Value: strings.Join(types, ", ")})
}

func (v Vulkan) controls() finding.Table {
	table := finding.Table{
		ID: "controls-" + v.On, Title: "What a shader may demand of " + v.On,
		Columns: []finding.Column{{Name: "Float control"}},
		Rows: [][]string{
			{"round to nearest"}, {"round toward zero"}, {"keep subnormals"}, {"flush subnormals"}, {"keep NaN, Inf and -0"},
		},
	}
	for _, f := range v.Formats {
		table.Columns = append(table.Columns, finding.Column{Name: f.Format})
		for row, has := range []bool{f.RoundToNearest, f.RoundTowardZero, f.KeepSubnormals, f.FlushSubnormals, f.KeepSpecials} {
			table.Rows[row] = append(table.Rows[row], map[bool]string{false: "no", true: "yes"}[has])
		}
	}
	return table
}
