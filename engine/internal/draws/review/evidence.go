package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/draws/chainstat"
)

// The bounds on evidence.
const (
	maxParameterRows = 1000
	essentialRows    = 20
	maxChainRows     = 32
	maxTraces        = 8
	maxTracePoints   = 200
)

func (r *reviewer) evidence(concerns []concern) finding.Evidence {
	e := finding.Evidence{Notes: r.notes(concerns)}
	if r.Draws == 0 {
		return e
	}
	ordered := r.where(func(*Parameter) bool { return true })
	slices.SortStableFunc(ordered, func(a, b *Parameter) int { return cmp.Compare(b.severity(), a.severity()) })
	worst := ordered[0]
	estimates, diagnostics := parameterTables(ordered)
	e.Tables = []finding.Table{estimates, diagnostics, r.chainTable(worst)}
	if worst.severity() > 0 {
		e.Charts = []finding.Chart{r.trace(worst)}
	}
	return e
}

func (r *reviewer) notes(concerns []concern) []string {
	var notes []string
	for i, c := range concerns {
		switch {
		case i >= headlineConcerns && c.advice != "":
			notes = append(notes, c.text+" "+c.advice)
		case i >= headlineConcerns:
			notes = append(notes, c.text)
		case c.advice != "":
			notes = append(notes, c.advice)
		}
	}
	if r.shortest != r.longest {
		notes = append(notes, "R-hat, ESS and MCSE use the first "+finding.Plural(r.shortest, "draw")+" of each chain.")
	}
	if first := r.set.Chains[0]; first.Chains > r.Chains {
		notes = append(notes, fmt.Sprintf("These are %s of the run's %s.", finding.Count(r.Chains), finding.Plural(first.Chains, "chain")))
	} else if r.Chains == 1 {
		notes = append(notes, "One chain can't show that another start would end elsewhere; four are usual.")
	}
	return append(notes, r.set.Notes...)
}

// severity orders the parameters that need a look. It is 0 for the rest.
func (p *Parameter) severity() float64 {
	switch {
	case p.Oddity == Constant:
		return 0
	case p.Oddity != "":
		return math.Inf(1)
	case p.Rhat >= goodRhat:
		return float64(p.Rhat)
	case p.ess() < goodESS:
		return 1 - p.ess()/goodESS
	}
	return 0
}

func numericColumns(first string, names ...string) []finding.Column {
	columns := []finding.Column{{Name: first}}
	for _, name := range names {
		columns = append(columns, finding.Column{Name: name, Numeric: true})
	}
	return columns
}

// parameterTables are two, so that each fits 80 columns.
func parameterTables(ordered []*Parameter) (estimates, diagnostics finding.Table) {
	estimates = finding.Table{Essential: essentialRows, Omitted: int64(max(0, len(ordered)-maxParameterRows))}
	diagnostics = estimates
	estimates.ID, estimates.Title = "estimates", "Estimates"
	estimates.Columns = numericColumns("Parameter", "Mean", "SD", "5%", "50%", "95%")
	diagnostics.ID, diagnostics.Title = "diagnostics", "Diagnostics"
	diagnostics.Columns = numericColumns("Parameter", "R-hat", "Bulk ESS", "Tail ESS", "MCSE of mean", "")
	if ordered[0].severity() > 0 && len(ordered) > 1 {
		diagnostics.Title += ", the worst first"
	}
	shown := ordered[:min(len(ordered), maxParameterRows)]
	for _, p := range shown {
		mcse := finding.Short(float64(p.MCSEMean), 2)
		if math.IsNaN(float64(p.MCSEMean)) {
			mcse = notComputed
		}
		diagnostics.Rows = append(diagnostics.Rows, []string{
			p.Name, rhatText(p.Rhat), essText(float64(p.ESSBulk)), essText(float64(p.ESSTail)), mcse, string(p.Oddity),
		})
	}
	for _, p := range slices.SortedFunc(slices.Values(shown), func(a, b *Parameter) int { return a.index - b.index }) {
		estimates.Rows = append(estimates.Rows, []string{
			p.Name, p.estimate(p.Mean), finding.Short(float64(p.SD), 3), p.estimate(p.Q05), p.estimate(p.Q50), p.estimate(p.Q95),
		})
	}
	return estimates, diagnostics
}

// chainTable shows which chain is the odd one. It has only the columns that some chain can fill.
func (r *reviewer) chainTable(worst *Parameter) finding.Table {
	t := finding.Table{ID: "chains", Title: "Chains", Columns: numericColumns("Chain"), Omitted: int64(max(0, r.Chains-maxChainRows))}
	chains := r.set.Chains[:min(r.Chains, maxChainRows)]
	for _, c := range chains {
		t.Rows = append(t.Rows, []string{c.Label})
	}
	add := func(name string, known func(*draws.Chain) bool, cell func(*draws.Chain) string) {
		if !slices.ContainsFunc(chains, known) {
			return
		}
		t.Columns = append(t.Columns, finding.Column{Name: name, Numeric: true})
		for i, c := range chains {
			if t.Rows[i] = append(t.Rows[i], notComputed); known(c) {
				t.Rows[i][len(t.Columns)-1] = cell(c)
			}
		}
	}
	add("Draws", func(*draws.Chain) bool { return true }, func(c *draws.Chain) string { return finding.Count(c.Len()) })
	add("Divergent", func(c *draws.Chain) bool { return len(c.Divergent) > 0 }, func(c *draws.Chain) string { return finding.Count(divergencesOf(c)) })
	add("At max depth", func(c *draws.Chain) bool { return len(c.Depth) > 0 && c.MaxDepth > 0 }, func(c *draws.Chain) string { return finding.Count(atMaxDepthOf(c)) })
	add("E-BFMI", func(c *draws.Chain) bool { return len(c.Energy) > 1 }, func(c *draws.Chain) string { return fmt.Sprintf("%.2f", ebfmi(c.Energy)) })
	add("Median "+worst.Name, func(c *draws.Chain) bool { return worst.severity() > 0 && worst.Oddity != HasNaN && c.Len() > 0 }, func(c *draws.Chain) string {
		return worst.estimate(finding.Float(chainstat.Quantile(slices.Sorted(slices.Values(c.Values[worst.index])), 0.5)))
	})
	return t
}

func (r *reviewer) trace(p *Parameter) finding.Chart {
	chart := finding.Chart{ID: "trace", Title: "Trace of " + p.Name, Kind: finding.Lines, X: finding.Axis{Label: "draw"}, Y: finding.Axis{Label: p.Name}}
	stride := (r.longest + maxTracePoints - 1) / maxTracePoints
	if stride > 1 {
		chart.Title += ", one draw in " + finding.Count(stride)
	}
	for _, c := range r.set.Chains[:min(r.Chains, maxTraces)] {
		series := finding.Series{Name: c.Label}
		for i := 0; i < c.Len(); i += stride {
			series.X, series.Y = append(series.X, finding.Float(i+1)), append(series.Y, finding.Float(c.Values[p.index][i]))
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}
