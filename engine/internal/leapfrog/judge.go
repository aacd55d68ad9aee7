package leapfrog

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/model"
)

func describe(s *model.Side, b backend.Backend, results []float64) Side {
	side := Side{Backend: s.String(), LogP: finding.Float(results[logDensity]), Gradient: Floats(results[1:])}
	side.Device, side.Deviation = s.Describe(b)
	return side
}

// Probe runs a course on both sides. Unless rounding is allowed, any difference fails.
func (p *Pair) Probe(ctx context.Context, c Course, allowRounding bool) (*finding.Finding, error) {
	l, err := launchOf(ctx, p.Sides[0], c, 1)
	if err != nil {
		return nil, err
	}
	f := &Figures{Names: p.names, At: Floats(c.At), StepSize: finding.Float(l.StepSize)}
	var rows [2][]Row
	for i, side := range []*Side{&f.A, &f.B} {
		if rows[i], err = l.run(ctx, p.Backends[i]); err != nil {
			return nil, err
		}
		*side = describe(p.Sides[i], p.Backends[i], resultsOf(&rows[i][0].State))
		found, err := p.examineWidely(ctx, i, rows[i])
		if err != nil {
			return nil, err
		}
		f.Explanations = append(f.Explanations, found...)
	}
	positions := f.compare(rows)
	result := &finding.Finding{Device: f.B.Device}
	if p.Sides[0].Vulkan && !p.Sides[1].Vulkan {
		result.Device = f.A.Device
	}
	if !f.Identical {
		f.Explanations = append(f.Explanations, p.betweenVariants(rows, f.Explanations)...)
		if f.Operation, err = p.FirstOperationAlong(ctx, positions); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			result.Evidence.Notes = append(result.Evidence.Notes, "The first operation that differs could not be looked for: "+err.Error()+".")
		}
	}
	if err := f.addSlopes(ctx, p.Sides[0], c.At, rows[0][0].Gradient, rows[1][0].Gradient); err != nil {
		return nil, err
	}
	if !isFinite(&rows[0][0].State) {
		if place := p.Sides[0].Model.Explain(ctx, c.At); place != "" {
			result.Evidence.Notes = append(result.Evidence.Notes, place)
		}
	}
	result.Verdict, result.Headline = f.judge(p.OneBackend(), allowRounding)
	f.addEvidence(result, "After one step from one state")
	return result, result.SetFigures(f)
}

// compare fills in what the sides' steps show, and gives a's positions.
func (f *Figures) compare(rows [2][]Row) (positions [][]float64) {
	f.Steps = min(len(rows[0]), len(rows[1])) - 1
	var whole Gaps
	for k := range f.Steps + 1 {
		whole.Add(f.Names, &rows[0][k].State, &rows[1][k].State)
		positions = append(positions, rows[0][k].Position)
	}
	first := min(1, f.Steps)
	f.Step.Add(f.Names, &rows[0][first].State, &rows[1][first].State)
	f.Identical = !whole.Differ()
	return positions
}

func (f *Figures) addSlopes(ctx context.Context, side *model.Side, position, a, b []float64) (err error) {
	var wrong *Explanation
	if f.Slopes, wrong, err = slopesAt(ctx, side, position, a, b); wrong != nil {
		f.Explanations = append(f.Explanations, *wrong)
	}
	SortExplanations(f.Explanations)
	if len(f.Explanations) > 0 {
		f.Cause = f.Explanations[0].Cause
	}
	return err
}

// SortExplanations puts the gravest first.
func SortExplanations(explanations []Explanation) {
	order := []finding.Verdict{finding.Fail, finding.Inconclusive, finding.Pass}
	slices.SortStableFunc(explanations, func(a, b Explanation) int {
		return cmp.Compare(slices.Index(order, a.Verdict), slices.Index(order, b.Verdict))
	})
}

// betweenVariants explains what is left once each side has been held to its own definition.
func (p *Pair) betweenVariants(rows [2][]Row, departures []Explanation) []Explanation {
	if p.Sides[0].Variant == p.Sides[1].Variant {
		return nil
	}
	// A later step may overflow on one side first, once both have diverged.
	for k := range min(2, len(rows[0]), len(rows[1])) {
		for i := range rows {
			if !isFinite(&rows[i][k].State) && isFinite(&rows[1-i][k].State) {
				return []Explanation{{Cause: Nonfinite, Side: finding.SideName(i), Verdict: finding.Fail, Text: fmt.Sprintf(
					"%v has values that are not finite after %s, and %v has none.", p.Sides[i], finding.Plural(int64(k), "step"), p.Sides[1-i])}}
			}
		}
	}
	return p.ByVariants(departures)
}

// ByVariants says that the sides' variants explain their difference, unless a side departs from its own by more than rounding.
func (p *Pair) ByVariants(departures []Explanation) []Explanation {
	a, b := p.Sides[0].Variant, p.Sides[1].Variant
	if a == b || slices.ContainsFunc(departures, func(e Explanation) bool { return e.Verdict != finding.Pass }) {
		return nil
	}
	cause, rounding := Rounding, "the rounding"
	if a.F32 != b.F32 || a.F32Log != b.F32Log {
		cause, rounding = Precision, "the float32 rounding"
	}
	variants := cmp.Or(a.String(), b.String())
	if a.String() != "" && b.String() != "" {
		variants += " against " + b.String()
	}
	return []Explanation{{Cause: cause, Verdict: finding.Pass, Text: fmt.Sprintf("It is all %s of %s.", rounding, variants)}}
}

// atStart has the log density and then the gradient.
func (f *Figures) atStart() []couple {
	couples := []couple{{"the log density", float64(f.A.LogP), float64(f.B.LogP)}}
	for i, name := range f.Names {
		couples = append(couples, couple{"the gradient by " + name, float64(f.A.Gradient[i]), float64(f.B.Gradient[i])})
	}
	return couples
}

// judge is for two backends.
func (f *Figures) judge(oneBackend, allowRounding bool) (finding.Verdict, string) {
	couples := f.atStart()
	both := f.A.Backend + " and " + f.B.Backend
	notFinite := slices.IndexFunc(couples, func(c couple) bool { return !c.finite() })
	switch {
	case len(f.Explanations) > 0 && f.Explanations[0].Verdict == finding.Fail:
		return finding.Fail, f.Explanations[0].Text
	case !f.Identical:
		verdict, headline := finding.Fail, both+" differ in "+f.extent(couples)+"."
		if len(f.Explanations) > 0 {
			if headline += " " + f.Explanations[0].Text; allowRounding {
				verdict = f.Explanations[0].Verdict
			}
		}
		if f.Operation != nil {
			headline += fmt.Sprintf(" The first operation to differ is %v.", f.Operation)
		}
		return verdict, headline
	case notFinite >= 0:
		return finding.Inconclusive, fmt.Sprintf("%s agree, but %s is %v at this point; choose another with --at.", both, couples[notFinite].name, couples[notFinite].a)
	case oneBackend:
		return finding.Inconclusive, f.A.Backend + " was compared with itself, and gave the same bits twice. Name two backends."
	}
	return finding.Pass, fmt.Sprintf("%s give the same bits at this point and through %s.", both, finding.Plural(int64(f.Steps), "leapfrog step"))
}

// extent finishes "they differ in".
func (f *Figures) extent(couples []couple) string {
	differing := slices.DeleteFunc(slices.Clone(couples), couple.same)
	if len(differing) == 0 {
		return "the steps from this point, though not at the point itself"
	}
	worst := slices.MaxFunc(differing, func(a, b couple) int { return cmp.Compare(a.gap(), b.gap()) })
	return fmt.Sprintf("%s of %s at this point, most in %s: %s",
		finding.Count(len(differing)), finding.Plural(len(couples), "value"), worst.name, worst.difference())
}
