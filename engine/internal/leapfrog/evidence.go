package leapfrog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/model"
)

const maxRows, essentialRows = 200, 12

func (f *Figures) addEvidence(result *finding.Finding, gapsTitle string) {
	e := &result.Evidence
	for _, x := range f.Explanations {
		if !strings.Contains(result.Headline, x.Text) {
			e.Notes = append(e.Notes, x.Text)
		}
	}
	for i, s := range []Side{f.A, f.B} {
		fact := finding.Fact{Label: finding.SideName(i), Value: s.Backend}
		if s.Device != "" {
			fact.Value += " on " + s.Device
		}
		e.Facts = append(e.Facts, fact)
		if note := model.DeviationNote(s.Device, s.Deviation); s.Deviation != "" && !slices.Contains(e.Notes, note) {
			e.Notes = append(e.Notes, note)
		}
	}
	if f.Steps > 0 {
		e.Facts = append(e.Facts, finding.Fact{Label: "Steps", Value: fmt.Sprintf("%s, the first of size %s", finding.Count(int64(f.Steps)), finding.Short(float64(f.StepSize), 3))})
	}
	if len(f.Slopes) > 0 {
		e.Facts = append(e.Facts, finding.Fact{Label: "Finite differences", Value: f.slopesInWords()})
	}
	if f.Operation != nil {
		e.Facts = append(e.Facts, f.Operation.Facts()...)
	}
	if f.Steps > 0 {
		e.Tables = append(e.Tables, f.Step.Table(gapsTitle))
	}
	e.Tables = append(e.Tables, f.valuesTable())
	if len(f.Slopes) > 0 {
		e.Tables = append(e.Tables, f.slopesTable())
	}
}

// Table has a row for each of the four.
func (g *Gaps) Table(title string) finding.Table {
	t := finding.Table{ID: "step", Title: title, Essential: 4, Columns: []finding.Column{
		{Name: "Largest"}, {Name: "Absolute", Numeric: true}, {Name: "Relative", Numeric: true}, {Name: "ULPs", Numeric: true}, {Name: "Most in"},
	}}
	for i, gap := range []Gap{g.Position, g.Momentum, g.Gradient, g.LogP} {
		ulps := finding.Short(float64(gap.ULPs), 2)
		if gap.ULPs < manyULPs {
			ulps = finding.Count(int64(gap.ULPs))
		}
		t.Rows = append(t.Rows, []string{
			[...]string{"|Δq|", "|Δp|", "|Δgradient|", "|Δlogp|"}[i], finding.Short(float64(gap.Abs), 3), finding.Short(float64(gap.Rel), 3), ulps, gap.Name,
		})
	}
	return t
}

func (f *Figures) valuesTable() finding.Table {
	couples := f.atStart()
	t := finding.Table{
		ID: "values", Title: "Log density and gradient at the start", Omitted: int64(max(0, len(couples)-maxRows)), Essential: essentialRows,
		Columns: []finding.Column{{Name: "Value"}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true}, {Name: "Difference"}},
	}
	couples[0].name = "logp"
	for i, name := range f.Names {
		couples[i+1].name = "d/d " + name
	}
	slices.SortStableFunc(couples[1:], func(a, b couple) int { return cmp.Compare(b.gap(), a.gap()) })
	for _, c := range couples[:min(len(couples), maxRows)] {
		t.Rows = append(t.Rows, []string{c.name, exact(c.a), exact(c.b), c.difference()})
	}
	return t
}

func (f *Figures) slopesTable() finding.Table {
	t := finding.Table{ID: "finite_differences", Title: "The gradient against finite differences", Columns: []finding.Column{
		{Name: "Parameter"}, {Name: "Estimate", Numeric: true}, {Name: "a is off by", Numeric: true}, {Name: "b is off by", Numeric: true},
	}}
	for _, s := range f.Slopes {
		t.Rows = append(t.Rows, []string{s.Name, s.estimate(), finding.Short(float64(s.A-s.Estimate), 2), finding.Short(float64(s.B-s.Estimate), 2)})
	}
	return t
}

func (f *Figures) slopesInWords() string {
	var estimated int64
	var refuted [2]int64
	for _, s := range f.Slopes {
		if finite(float64(s.Error)) {
			estimated++
		}
		for i, derivative := range []finding.Float{s.A, s.B} {
			if s.refutes(float64(derivative)) {
				refuted[i]++
			}
		}
	}
	tried := finding.Plural(estimated, "parameter")
	if estimated < int64(len(f.Names)) {
		tried += " tried, of " + finding.Count(len(f.Names))
	}
	switch {
	case estimated == 0:
		return "none could be taken here"
	case refuted == [2]int64{}:
		return "agree with both sides in " + tried
	case refuted[0] == 0:
		return fmt.Sprintf("agree with a, and differ from b in %d of %s", refuted[1], tried)
	case refuted[1] == 0:
		return fmt.Sprintf("agree with b, and differ from a in %d of %s", refuted[0], tried)
	}
	return fmt.Sprintf("differ from a in %d and from b in %d of %s", refuted[0], refuted[1], tried)
}
