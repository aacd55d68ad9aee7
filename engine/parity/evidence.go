package parity

import (
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	// keptRows bounds a table, and essentialRows is how many of them a brief report shows.
	keptRows, essentialRows = 200, 12
	// chartedParameters is how many of those that don't pass get charts in a report.
	chartedParameters = 3
)

func (c *comparison) evidence() finding.Evidence {
	e := finding.Evidence{Notes: c.notes(), Facts: c.facts()}
	if len(c.parameters) == 0 || min(c.A.Draws, c.B.Draws) == 0 {
		return e
	}
	worst := c.worstFirst()
	e.Tables = []finding.Table{c.parameterTable(worst)}
	if len(c.pairs) > 0 {
		e.Tables = append(e.Tables, c.Correlations.Table())
	}
	disputed := slices.DeleteFunc(slices.Clone(worst), func(p *parameter) bool {
		return p.Verdicts.Quantile == p.Verdicts.Robust && p.Verdicts.Robust == p.Verdicts.Moments
	})
	if len(disputed) > 0 {
		e.Tables = append(e.Tables, contractTable(disputed))
	}
	for i, shape := range c.Shapes[:min(len(c.Shapes), chartedParameters)] {
		if (i == 0 || worst[i].Verdict != finding.Pass) && worst[i].Oddity != Constant && len(shape.A.Quantiles)*len(shape.B.Quantiles) > 0 {
			traces := shape.Traces(0)
			// A report has no room to label every chain.
			traces.Moments = []finding.Moment{{Label: "b", X: finding.Float(c.A.Draws)}}
			for _, chart := range []finding.Chart{shape.Densities(), traces, shape.QQ()} {
				chart.ID += fmt.Sprintf("_%d", i+1)
				e.Charts = append(e.Charts, chart)
			}
		}
	}
	return e
}

func (c *comparison) facts() []finding.Fact {
	size := func(s Side) string {
		return finding.Plural(s.Draws, "draw") + " in " + finding.Plural(s.Chains, "chain")
	}
	facts := []finding.Fact{
		{Label: "Draws", Value: fmt.Sprintf("a has %s, and b has %s", size(c.A), size(c.B))},
		{Label: "Contracts", Value: fmt.Sprintf("quantile: %s, robust: %s, moments: %s", c.Verdicts.Quantile, c.Verdicts.Robust, c.Verdicts.Moments)},
	}
	if c.contract == Quantile && slices.ContainsFunc(c.parameters, func(p *parameter) bool { return len(p.Quantile.Cuts) > 0 }) {
		margin := fmt.Sprintf("%v sd", c.tolerances.of("", quantileTolerance).value)
		if slices.ContainsFunc(c.tolerances, func(l limit) bool { return l.pattern != "" }) {
			margin = "its tolerance"
		}
		facts = append(facts, finding.Fact{Label: "Test", Value: fmt.Sprintf("a quantile differs at |z| over %.2f; a pass needs each bound under %s", c.Threshold, margin)})
	}
	return facts
}

func (c *comparison) parameterTable(worst []*parameter) finding.Table {
	measures := c.contract.Measures()
	table := boundedTable("parameters", "Parameters, with medians and 90% intervals", worst, func(p *parameter) []string {
		m := p.Measures(c.contract)
		return []string{p.Name, string(p.Verdict), p.Interval(p.A), p.Interval(p.B), m[0], m[1]}
	})
	table.Columns = []finding.Column{{Name: "Name"}, {Name: "Verdict"}, {Name: "a"}, {Name: "b"}, {Name: measures[0], Numeric: true}, {Name: measures[1], Numeric: true}}
	table.Essential = min(len(table.Rows), essentialRows)
	return table
}

func contractTable(worst []*parameter) finding.Table {
	table := boundedTable("contracts", "Where the contracts disagree", worst, func(p *parameter) []string {
		row := []string{p.Name}
		for _, contract := range Contracts() {
			row = append(row, string(p.Verdicts.Of(contract)))
		}
		return append(row, p.Remark())
	})
	table.Columns = []finding.Column{{Name: "Name"}, {Name: "Quantile"}, {Name: "Robust"}, {Name: "Moments"}, {Name: "Remark"}}
	return table
}

func boundedTable(id, title string, parameters []*parameter, row func(*parameter) []string) finding.Table {
	table := finding.Table{ID: id, Title: title, Omitted: int64(max(len(parameters)-keptRows, 0))}
	for _, p := range parameters[:min(len(parameters), keptRows)] {
		table.Rows = append(table.Rows, row(p))
	}
	return table
}

// Table has a row for each of the worst pairs.
func (c *Correlations) Table() finding.Table {
	table := finding.Table{
		ID: "correlations", Title: "Rank correlations", Omitted: max(c.Tested-int64(len(c.Worst)), 0),
		Columns: []finding.Column{
			{Name: "Pair"}, {Name: "Verdict"}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true}, {Name: "z", Numeric: true}, {Name: "Bound", Numeric: true},
		},
	}
	for _, p := range c.Worst {
		table.Rows = append(table.Rows, []string{
			p.Name(), string(p.Verdict), fmt.Sprintf("%.3f", p.A), fmt.Sprintf("%.3f", p.B), fmt.Sprintf("%+.1f", p.Z), boundText(p.Bound),
		})
	}
	return table
}
