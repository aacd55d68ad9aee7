package growth

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The IDs of a finding's tables and charts.
const (
	// SeriesTable has a row for each child, and CandidatesTable one for each of the matches.
	SeriesTable     = "series"
	CandidatesTable = "candidates"
	// costChartID is the log-log plot. In a finding with children, it has a line for each of the first eight.
	costChartID     = "cost"
	residualChartID = "residuals"
)

func conclude(all []judged, request finding.Request) (*finding.Finding, error) {
	if len(all) == 1 {
		return all[0].finding(request)
	}
	urgency := map[finding.Verdict]int{finding.Fail: 0, finding.Inconclusive: 1, finding.Pass: 2}
	slices.SortStableFunc(all, func(a, b judged) int { return urgency[a.verdict] - urgency[b.verdict] })
	lead := slices.MinFunc(all, func(a, b judged) int {
		return cmp.Or(urgency[a.verdict]-urgency[b.verdict], slices.Index(Classes(), b.Class)-slices.Index(Classes(), a.Class))
	})
	f := &finding.Finding{Kind: Kind, Verdict: lead.verdict, Headline: overallHeadline(all, lead), Request: request}
	table := finding.Table{ID: SeriesTable, Title: "Series", Columns: []finding.Column{{Name: "Name"}, {Name: "Class"}, {Name: "Exponent"}, {Name: "Error", Numeric: true}, {Name: "Runner-up"}}}
	chart := costChart(lead.Unit)
	const mostLines = 8
	for i, j := range all {
		child, err := j.finding(finding.Request{Kind: Kind, Inputs: []string{j.Name}, Roles: []string{"Series"}})
		if err != nil {
			return nil, err
		}
		child.Headline = "It" + j.predicate // its title has the name
		f.Children = append(f.Children, child)
		misfit := ""
		if len(j.Matches) > 0 {
			misfit = percent(j.Matches[0].Error)
		}
		class := cmp.Or(string(j.Class), "undecided")
		table.Rows = append(table.Rows, []string{j.Name, class, j.exponentText(), misfit, string(j.RunnerUp)})
		if i < mostLines {
			chart.Series = append(chart.Series, j.measured(j.Name+": "+class))
		}
	}
	f.Evidence = finding.Evidence{Tables: []finding.Table{table}, Charts: []finding.Chart{chart}}
	return f, f.SetFigures(lead.Figures)
}

func overallHeadline(all []judged, lead judged) string {
	alike, opening := 0, "In "+lead.Unit
	var parts []string
	for _, j := range all {
		if j.Unit == "" || j.Unit != lead.Unit {
			opening = fmt.Sprintf("Of %d series", len(all))
		}
		if j.verdict == lead.verdict {
			alike++
		}
		if j.Class == Constant {
			parts = append(parts, j.Name+" is constant")
		} else {
			parts = append(parts, j.Name+" grows as "+string(j.Class))
		}
	}
	const mostNamed = 4
	switch {
	case lead.verdict == finding.Fail:
		return fmt.Sprintf("%d of %d series failed. %s", alike, len(all), lead.headline())
	case lead.verdict != finding.Pass:
		return fmt.Sprintf("Undecided: %d of %d series. %s", alike, len(all), lead.headline())
	case lead.Expect != "":
		return fmt.Sprintf("All %d series grow no faster than %s.", len(all), lead.Expect)
	case len(all) <= mostNamed:
		return opening + ", " + strings.Join(parts, ", ") + "."
	}
	return fmt.Sprintf("All %d series have a class. The steepest is %s, which grows as %s.", len(all), lead.Name, lead.Class)
}

func (j judged) finding(request finding.Request) (*finding.Finding, error) {
	f := &finding.Finding{Kind: Kind, Verdict: j.verdict, Headline: j.headline(), Request: request}
	f.Evidence = finding.Evidence{Notes: j.notes, Facts: j.facts()}
	if len(j.Matches) > 0 {
		f.Evidence.Tables = []finding.Table{j.candidates()}
	}
	if len(j.Points) > 0 {
		f.Evidence.Charts = j.Charts(0, 1)
	}
	return f, f.SetFigures(j.Figures)
}

func (j judged) facts() []finding.Fact {
	runs := 0
	for _, p := range j.Points {
		runs += p.Runs
	}
	sizes := strings.TrimSuffix(fmt.Sprintf("%d, from %s", len(j.Points), j.sizeRange()), ", from ")
	if runs > len(j.Points) {
		sizes += ", in " + finding.Plural(int64(runs), "run")
	}
	facts := []finding.Fact{{Label: "Sizes", Value: sizes}, {Label: "Counted", Value: j.Unit}, {Label: "Exponent", Value: j.exponentText()}, {Label: "Runner-up", Value: string(j.RunnerUp)}}
	return slices.DeleteFunc(facts, func(f finding.Fact) bool { return f.Value == "" })
}

func (j judged) candidates() finding.Table {
	table := finding.Table{ID: CandidatesTable, Title: "Candidates", Columns: []finding.Column{{Name: "Class"}, {Name: "Standing"}, {Name: "Error", Numeric: true}, {Name: "Best curve"}}}
	for i, m := range j.Matches {
		standing := "ruled out"
		switch {
		case i == 0 && j.Class != "" && j.Exact:
			standing = "exact"
		case i == 0 && j.Class != "":
			standing = "best"
		case m.Plausible:
			standing = "possible"
		case j.Class != "" && m.Error < j.Matches[0].Error:
			standing = "overfitted"
		case j.Doubt != "" && j.Doubt != TooClose && j.Doubt != NoFit:
			standing = "less likely"
		}
		table.Rows = append(table.Rows, []string{string(m.Class), standing, percent(m.Error), m.Formula})
	}
	return table
}

func costChart(unit string) finding.Chart {
	return finding.Chart{ID: costChartID, Title: "Growth", Kind: finding.Lines, X: finding.Axis{Label: "n", Log: true}, Y: finding.Axis{Label: cmp.Or(unit, "cost"), Log: true}}
}

func (r Result) measured(name string) finding.Series {
	series := finding.Series{Name: name}
	for _, p := range r.Points {
		series.X, series.Y = append(series.X, p.N), append(series.Y, p.Cost)
	}
	return series
}

// Charts gives the log-log plot of the curves of some matches and, last, the costs. Then come,
// if any of those indices is in range, the residuals of these curves in percent.
func (f Figures) Charts(matches ...int) []finding.Chart {
	costs := costChart(f.Unit)
	measured := f.measured("measured")
	residuals := finding.Chart{
		ID: residualChartID, Title: "Residuals", Kind: finding.Points, X: costs.X,
		Y: finding.Axis{Label: "% above the curve", Min: -1, Max: 1}, Levels: []finding.Level{{}},
	}
	for _, at := range matches {
		if at < 0 || at >= len(f.Matches) || len(f.Matches[at].Fitted) != len(f.Points) {
			continue
		}
		m := f.Matches[at]
		costs.Series = append(costs.Series, finding.Series{Name: string(m.Class) + " fit", X: measured.X, Y: m.Fitted})
		off := finding.Series{Name: string(m.Class) + " fit", X: measured.X}
		for i, fitted := range m.Fitted {
			share := 0.0
			if measured.Y[i] != fitted {
				share = float64(measured.Y[i]/fitted - 1)
			}
			off.Y = append(off.Y, finding.Float(math.Round(share*1e4)/100+0))
		}
		residuals.Series = append(residuals.Series, off)
	}
	costs.Series = append(costs.Series, measured) // last, so that a curve has one colour in both charts
	if len(residuals.Series) == 0 {
		return []finding.Chart{costs}
	}
	return []finding.Chart{costs, residuals}
}
