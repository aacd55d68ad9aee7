package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

// addEvidence puts in a report what the pane takes from the figures.
func (s *SameSeed) addEvidence(e *finding.Evidence) {
	var facts []finding.Fact
	if len(s.Descents) > 0 {
		first := &s.Descents[0]
		facts = append(facts, finding.Fact{Label: "First difference", Value: fmt.Sprintf("iteration %s. %s", finding.Count(first.Iteration), first.parting())})
		if first.Operation != nil {
			facts = append(facts, first.Operation.Facts()...)
		}
	}
	moments := []finding.Moment{{Label: "end of warm-up", X: finding.Float(s.Warmup)}}[:min(1, s.Warmup)]
	if d := s.Decision; d != nil {
		facts = append(facts, finding.Fact{Label: "First decision", Value: fmt.Sprintf("iteration %s. %s", finding.Count(d.Iteration), d.Text)})
		moments = append(moments, finding.Moment{Label: "first decision", X: finding.Float(d.Iteration)})
	}
	for i := range e.Charts {
		if e.Charts[i].ID == trajectory.ErrorChart {
			e.Charts[i].Moments = append(e.Charts[i].Moments, moments...)
		}
	}
	// The draws show a difference only once it reaches one of their columns, which may be later.
	if at := slices.IndexFunc(e.Facts, func(f finding.Fact) bool { return f.Label == "First difference" }); at >= 0 {
		e.Facts[at].Label = "First in the draws"
	}
	e.Facts = slices.Concat(facts, e.Facts)
	if s.FirstDifference > 0 {
		e.Tables = append(e.Tables, s.tuningTable())
	}
	if s.Warmup > 0 {
		e.Charts = append(e.Charts, s.stepSizeChart())
	}
	for i, side := range []*Side{&s.A, &s.B} {
		name := finding.SideName(i)
		e.Facts = append(e.Facts, finding.Fact{Label: "Divergent on " + name, Value: side.Divergences.Summary})
		if chart, has := side.Divergences.chart(name, s.divergenceAxis); has {
			e.Charts = append(e.Charts, chart)
		}
	}
}

func (s *SameSeed) tuningTable() finding.Table {
	t := finding.Table{ID: "windows", Title: "Step size and metric at the end of each window", Columns: []finding.Column{
		{Name: "Iterations"}, {Name: "Window"}, {Name: "Step size on a", Numeric: true}, {Name: "On b", Numeric: true}, {Name: "Inverse metric, where it differs most"},
	}}
	for i, w := range s.Windows {
		a, b := &s.A.Tunings[i], &s.B.Tunings[i]
		metric, largest := "the same", 1.0
		for j, name := range s.Names {
			x, y := float64(a.InverseMetric[j]), float64(b.InverseMetric[j])
			if ratio := max(x/y, y/x); ratio > largest {
				texts := apart(x, y)
				metric, largest = fmt.Sprintf("%s: %s and %s", name, texts[0], texts[1]), ratio
			}
		}
		sizes := apart(float64(a.StepSize), float64(b.StepSize))
		t.Rows = append(t.Rows, []string{finding.Count(w.First) + "–" + finding.Count(w.Last), w.Kind, sizes[0], sizes[1], metric})
	}
	return t
}

func (s *SameSeed) stepSizeChart() finding.Chart {
	c := finding.Chart{
		ID: "step_size", Title: "Step size through warm-up", Kind: finding.Lines,
		X: finding.Axis{Label: "iteration"}, Y: finding.Axis{Label: "step size", Log: true}, Series: []finding.Series{s.A.StepSizes, s.B.StepSizes},
	}
	for _, w := range s.Windows {
		if w.Kind == "metric" {
			c.Moments = append(c.Moments, finding.Moment{Label: "new metric", X: finding.Float(w.Last)})
		}
	}
	return c
}

// chart plots the divergent transitions among the other draws, in the two parameters where they stand out most.
func (d *Divergences) chart(side string, axis func(gathering int) finding.Axis) (finding.Chart, bool) {
	if len(d.Gathering) < 2 {
		return finding.Chart{}, false
	}
	divergent := finding.Series{Name: "divergent", Status: finding.Failing}
	for _, t := range d.Transitions {
		divergent.X, divergent.Y = append(divergent.X, t.At[0]), append(divergent.Y, t.At[1])
	}
	return finding.Chart{
		ID: "divergences_" + side, Title: "Divergent transitions on " + side, Kind: finding.Points, X: axis(0), Y: axis(1),
		Series: []finding.Series{{Name: "draws", X: d.Gathering[0].Background, Y: d.Gathering[1].Background}, divergent},
	}, true
}

// divergenceAxis serves both sides. It is logarithmic for a scale that spans orders of magnitude.
func (s *SameSeed) divergenceAxis(gathering int) finding.Axis {
	var axis finding.Axis
	var values []finding.Float
	for _, d := range []*Divergences{&s.A.Divergences, &s.B.Divergences} {
		if gathering < len(d.Gathering) {
			axis.Label, values = d.Gathering[gathering].Name, append(values, d.Gathering[gathering].Background...)
		}
	}
	axis.Log = slices.Min(values) > 0 && slices.Max(values) > 30*slices.Min(values)
	return axis
}

// apart formats numbers with as few digits as keep the different ones different.
func apart(values ...float64) []string {
	texts := make([]string, len(values))
	for digits := 3; ; digits++ {
		confused := false
		for i, x := range values {
			texts[i] = finding.Short(x, digits)
			for j, y := range values[:i] {
				confused = confused || texts[i] == texts[j] && x != y && !math.IsNaN(x)
			}
		}
		if !confused {
			return texts
		}
	}
}
