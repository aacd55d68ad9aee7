package growth

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
)

// Doubt is why a [Result] has no class.
type Doubt string

// The doubts.
const (
	// FewSizes is fewer than four, and NarrowRange is a largest size under 8 times the smallest.
	FewSizes    Doubt = "few-sizes"
	NarrowRange Doubt = "narrow-range"
	// ZeroCost is a cost of 0 at the largest size.
	ZeroCost Doubt = "zero-cost"
	// TooClose is several classes that the data can't tell apart, and NoFit is none that describes them.
	TooClose Doubt = "close"
	NoFit    Doubt = "no-fit"
	// RisingTail is a largest cost far above where the smaller sizes lead.
	RisingTail Doubt = "rising-tail"
)

// Result is how a cost grows.
type Result struct {
	// Class is empty if the data don't decide it, and Doubt then says why.
	Class Class `json:"class"`
	Doubt Doubt `json:"doubt,omitempty"`
	// RunnerUp is the second of Matches.
	RunnerUp Class `json:"runner_up"`
	// Exponent is p in a + b·n^p, with its 95% interval. A factor of log n adds about 0.1 to it. Where
	// the cost is too flat or too steep to fix p, it is the slope of the log-log plot. It is NaN for one size.
	Exponent     finding.Float `json:"exponent"`
	ExponentLow  finding.Float `json:"exponent_low"`
	ExponentHigh finding.Float `json:"exponent_high"`
	// Exact says that the first of Matches gives every cost to within its rounding.
	Exact bool `json:"exact"`
	// Points are the sizes that were fitted, at most 200, and Matches are the classes, the best first.
	Points  []Point `json:"points"`
	Matches []Match `json:"matches"`
}

// Point sums up the samples of one size. Cost is their median.
type Point struct {
	N    finding.Float `json:"n"`
	Cost finding.Float `json:"cost"`
	Low  finding.Float `json:"low"`
	High finding.Float `json:"high"`
	Runs int           `json:"runs"`
}

// Match is the best curve of one class.
type Match struct {
	Class Class `json:"class"`
	// Formula is for people. Its logarithms are to base 2.
	Formula string `json:"formula"`
	// Error is the root mean square of ln(cost/curve): 0.05 is about 5%.
	Error finding.Float `json:"error"`
	// Behind is how much worse it does than the best, in -2 log likelihood with a price for each extra term.
	Behind finding.Float `json:"behind"`
	// Plausible says that the data don't rule it out.
	Plausible bool `json:"plausible"`
	// Fitted is the curve's value at each of the result's points.
	Fitted []finding.Float `json:"fitted"`
}

// Fit tells how the cost of samples grows. An error is for a sample or a candidate that makes no sense, such as a NaN.
func Fit(samples []Sample, own ...Candidate) (Result, error) {
	classes, err := newCatalogue(own, samples)
	if err != nil {
		return Result{}, err
	}
	fitted, err := fitSamples(samples, classes)
	if err != nil {
		return Result{}, err
	}
	return resultOf(fitted), nil
}

// AtMost judges whether the cost grows no faster than limit. It fails if it grows faster,
// also by a class that wasn't tried, and is inconclusive if the data allow both.
func AtMost(samples []Sample, limit Class, own ...Candidate) (finding.Verdict, Result, error) {
	classes, err := newCatalogue(own, samples)
	if err != nil {
		return finding.Trouble, Result{}, err
	}
	bound, err := classes.find(limit)
	if err != nil {
		return finding.Trouble, Result{}, err
	}
	fitted, err := fitSamples(samples, classes.with(bound))
	if err != nil {
		return finding.Trouble, Result{}, err
	}
	return fitted.AtMost(bound), resultOf(fitted), nil
}

// T is what [AssertAtMost] needs of a [testing.T].
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// AssertAtMost fails the test unless [AtMost] passes, and then lists the costs. It reports whether it passed.
func AssertAtMost(t T, samples []Sample, limit Class, own ...Candidate) bool {
	t.Helper()
	verdict, result, err := AtMost(samples, limit, own...)
	if err != nil {
		t.Errorf("growth: %v", err)
	} else if verdict != finding.Pass {
		var costs strings.Builder
		const shown = 24
		for _, p := range result.Points[max(len(result.Points)-shown, 0):] {
			fmt.Fprintf(&costs, "\n%14s %18s", fit.Amount(float64(p.N)), fit.Amount(float64(p.Cost)))
		}
		t.Errorf("growth: %s\n%14s %18s%s", result.sentence("The cost", limit, verdict), "n", "cost", costs.String())
	}
	return verdict == finding.Pass
}

func fitSamples(samples []Sample, classes catalogue) (*fit.Result, error) {
	checked := make([]fit.Sample, len(samples))
	for i, s := range samples {
		checked[i] = fit.Sample(s)
		if err := checked[i].Check(); err != nil {
			return nil, fmt.Errorf("sample %d: %w", i, err)
		}
	}
	return fit.Samples(checked, fit.Options{Extra: classes}), nil
}

func resultOf(fitted *fit.Result) Result {
	// The last digits of a fit mean nothing, and differ between processors.
	places := func(x float64) finding.Float { return finding.Float(math.Round(x*1e4)/1e4 + 0) }
	digits := func(x float64) finding.Float {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 6, 64), 64) // FormatFloat wrote it
		return finding.Float(x)
	}
	e := fitted.Exponent
	r := Result{
		Doubt: Doubt(fitted.Doubt), Exact: fitted.Exact, Points: []Point{}, Matches: []Match{},
		Exponent: places(e.Value), ExponentLow: places(e.Low), ExponentHigh: places(e.High),
	}
	for _, p := range fitted.Points {
		r.Points = append(r.Points, Point{finding.Float(p.N), finding.Float(p.Cost), finding.Float(p.Low), finding.Float(p.High), p.Runs})
	}
	for _, m := range fitted.Matches {
		match := Match{Class: Class(m.Class.Name), Formula: m.Formula, Error: places(m.Error), Behind: places(m.Behind), Plausible: m.Plausible}
		for _, value := range m.Fitted {
			match.Fitted = append(match.Fitted, digits(value))
		}
		r.Matches = append(r.Matches, match)
	}
	if r.Doubt == "" {
		r.Class = r.Matches[0].Class
	}
	if len(r.Matches) > 1 {
		r.RunnerUp = r.Matches[1].Class
	}
	return r
}

// String is the result in a sentence or two.
func (r Result) String() string { return r.sentence("The cost", "", "") }
