package verify

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

// These bound what a finding stores.
const (
	maxNames       = 200
	maxStepSizes   = 1000
	maxStoredSteps = 64
)

// series has a row for each iteration, with the columns of a chain's file.
func (r *run) series(side int) trajectory.Series {
	c := &r.chains[side]
	s := trajectory.Series{Columns: slices.Concat([]string{r.indexName()}, strings.Split(draws.StatisticNames, ","), r.model.Names)}
	outputs := c.traced.Outputs()
	for i := range c.history.iterations {
		it := &c.history.iterations[i]
		row := it.AppendStatistics(append(make([]float64, 0, len(s.Columns)), float64(i+1)))
		outputs.Evaluate(it.Position, row[len(row):cap(row)])
		s.Rows = append(s.Rows, row[:cap(row)])
	}
	return s
}

// indexName is one that no parameter has.
func (r *run) indexName() string {
	if slices.ContainsFunc(r.model.Names, func(name string) bool { return strings.EqualFold(name, "iteration") }) {
		return "iteration__"
	}
	return "iteration"
}

func (r *run) firstDifference() int {
	sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	for i := range r.chains[0].history.iterations {
		a, b := &r.chains[0].history.iterations[i], &r.chains[1].history.iterations[i]
		if !slices.EqualFunc(a.AppendStatistics(nil), b.AppendStatistics(nil), sameBits) || !slices.EqualFunc(a.Position, b.Position, sameBits) {
			return i + 1
		}
	}
	return 0
}

// sameSeed is the trajectory's finding, with the verdict that the steps themselves support.
func (r *run) sameSeed(ctx context.Context, pair *leapfrog.Pair) (*finding.Finding, *trajectory.Source, error) {
	// The acceptance is capped at 1, so its error comes and goes whatever the chains do.
	options := trajectory.Options{Index: r.indexName(), Skip: []string{"accept_stat__"}}
	result, source, err := trajectory.Compare(ctx, r.series(0), r.series(1), options)
	if err != nil {
		return nil, nil, err
	}
	s := &SameSeed{
		Chain: r.plan.ChainNumbers()[0], Warmup: r.plan.Warmup, Draws: r.plan.Draws, Windows: windowsOf(r.plan.Warmup, r.plan.Draws),
		Names: r.model.UnconstrainedNames[:min(len(r.model.UnconstrainedNames), maxNames)], FirstDifference: r.firstDifference(),
	}
	s.A, s.B = r.sideOf(0, s.Windows), r.sideOf(1, s.Windows)
	s.A.Divergences, s.B.Divergences = r.divergences()
	var explanations []leapfrog.Explanation
	if s.FirstDifference > 0 {
		if explanations, err = r.investigate(ctx, pair, s); err != nil {
			return nil, nil, err
		}
	}
	s.judge(result, explanations, pair.OneBackend())
	s.addEvidence(&result.Evidence)
	own, err := finding.FiguresOf[trajectory.Figures](result)
	if err != nil {
		return nil, nil, err
	}
	return result, source, result.SetFigures(struct {
		trajectory.Figures
		addition
	}{own, addition{s}})
}

// investigate finds the first differing decision, descends to it and to the first difference, and explains the parting.
func (r *run) investigate(ctx context.Context, pair *leapfrog.Pair, s *SameSeed) (_ []leapfrog.Explanation, err error) {
	if s.Decision, err = r.firstDecision(ctx, pair); err != nil {
		return nil, err
	}
	telling := []int{s.FirstDifference}
	if s.Decision != nil && s.Decision.Iteration > s.FirstDifference {
		telling = append(telling, s.Decision.Iteration)
	}
	for _, iteration := range telling {
		d, err := r.descend(ctx, pair, iteration, maxStoredSteps)
		if err != nil {
			return nil, err
		}
		s.Descents = append(s.Descents, *d)
	}
	return r.audit(ctx, pair, telling)
}

// audit holds each side's steps to its own definition, in the telling iterations and in some
// spread over the run. Once chains have parted, nothing else could show a fault that comes later.
func (r *run) audit(ctx context.Context, pair *leapfrog.Pair, telling []int) (found []leapfrog.Explanation, err error) {
	const spread, stepsOfEach = 16, 8
	total := r.plan.Warmup + r.plan.Draws
	iterations := slices.Clone(telling)
	for k := range spread {
		if iteration := total - k*total/spread; !slices.Contains(iterations, iteration) {
			iterations = append(iterations, iteration)
		}
	}
	for side := range r.sides {
		var rows []leapfrog.Row
		for k, iteration := range iterations {
			trace, err := r.replay(ctx, pair, side, iteration)
			if err != nil {
				return nil, err
			}
			if k >= len(telling) {
				trace.Leaves = trace.Leaves[:min(len(trace.Leaves), stepsOfEach)]
			}
			rows = append(rows, rowsOf(trace, iteration)...)
		}
		departures, err := pair.Examine(ctx, side, rows)
		if err != nil {
			return nil, err
		}
		found = append(found, departures...)
	}
	found = append(found, pair.ByVariants(found)...)
	leapfrog.SortExplanations(found)
	return found, nil
}

// rowsOf has a tree as two paths from its start, forwards and backwards.
func rowsOf(t *nuts.Trace, iteration int) (rows []leapfrog.Row) {
	for _, sign := range []int{1, -1} {
		for _, leaf := range t.Leaves {
			step := sign * leaf.Time
			if step == 1 {
				rows = append(rows, leapfrog.Row{State: t.Start, Iteration: iteration})
			}
			if step > 0 {
				rows = append(rows, leapfrog.Row{State: leaf.State, Step: step, StepSize: float64(sign) * t.StepSize, InverseMetric: t.InverseMetric, Iteration: iteration})
			}
		}
	}
	return rows
}

func (s *SameSeed) judge(result *finding.Finding, explanations []leapfrog.Explanation, oneBackend bool) {
	through := fmt.Sprintf("all %s of warm-up and sampling", finding.Plural(int64(s.Warmup+s.Draws), "iteration"))
	switch {
	case s.FirstDifference == 0 && oneBackend:
		result.Verdict, result.Headline = finding.Inconclusive, fmt.Sprintf("%s was compared with itself, and gave the same bits in %s.", s.A.Backend, through)
		return
	case s.FirstDifference == 0:
		result.Verdict, result.Headline = finding.Pass, fmt.Sprintf("From one seed, the chains have the same bits in %s.", through)
		return
	}
	result.Evidence.Facts = slices.Insert(result.Evidence.Facts, 0, finding.Fact{Label: "From the draws alone", Value: result.Headline})
	result.Headline = "From one seed, the chains part at iteration " + finding.Count(s.FirstDifference)
	if s.Decision != nil {
		result.Headline += ", and first decide differently at " + finding.Count(s.Decision.Iteration)
	}
	if len(explanations) == 0 {
		result.Verdict, result.Headline = finding.Fail, result.Headline+". That is unexplained: the steps that were run again show no difference."
		return
	}
	if result.Verdict == finding.Fail && explanations[0].Verdict != finding.Fail {
		result.Evidence.Notes = append(result.Evidence.Notes,
			"The pattern is told from the draws alone, where one decision that differs looks like a jump. The verdict is from the leapfrog steps.")
	}
	if result.Verdict, result.Headline = explanations[0].Verdict, result.Headline+". "+explanations[0].Text; result.Verdict != finding.Fail {
		result.Headline += " Whether it matters is for parity to say."
	}
	for _, x := range explanations[1:] {
		result.Evidence.Notes = append(result.Evidence.Notes, x.Text)
	}
}

func windowsOf(warmup, draws int) (windows []Window) {
	done := 0
	add := func(kind string, last int) {
		if last > done {
			windows, done = append(windows, Window{kind, done + 1, last}), last
		}
	}
	add("step size", nuts.ScheduleFor(warmup).InitBuffer)
	for _, end := range nuts.WindowEnds(warmup) {
		add("metric", end)
	}
	add("step size", warmup)
	add("sampling", warmup+draws)
	return windows
}

func (r *run) sideOf(side int, windows []Window) Side {
	iterations := r.chains[side].history.iterations
	s := Side{Backend: r.sides[side].String(), StepSizes: finding.Series{Name: finding.SideName(side)}}
	stride := 1 + (r.plan.Warmup-1)/maxStepSizes
	for i := r.plan.Warmup % stride; i <= r.plan.Warmup; i += stride {
		s.StepSizes.X, s.StepSizes.Y = append(s.StepSizes.X, finding.Float(i+1)), append(s.StepSizes.Y, finding.Float(iterations[i].StepSize))
	}
	for _, w := range windows {
		it := &iterations[w.Last-1]
		s.Tunings = append(s.Tunings, Tuning{finding.Float(it.StepSize), leapfrog.Floats(it.InverseMetric[:min(len(it.InverseMetric), maxNames)])})
	}
	return s
}
