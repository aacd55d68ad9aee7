package parity

import (
	"fmt"
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

const notComputed = "-"

func percent(share finding.Float) string {
	return finding.Short(100*float64(share), 3) + "%"
}

// some lists the first few names.
func some(names []string) string { return phrase.Some(names, 4) }

func namesOf(parameters []*parameter) string {
	names := make([]string, len(parameters))
	for i, p := range parameters {
		names[i] = p.Name
	}
	return some(names)
}

// boundText rounds up, so that what is printed still holds.
func boundText(bound finding.Float) string {
	if math.IsNaN(float64(bound)) {
		return notComputed
	}
	if bound < 10 {
		return fmt.Sprintf("%.2f", math.Ceil(100*float64(bound))/100)
	}
	return finding.Short(roundUp(float64(bound)), 2)
}

func rhatText(rhat float64) string {
	if rhat >= 100 {
		return finding.Short(rhat, 3)
	}
	return fmt.Sprintf("%.3f", rhat)
}

// Text formats a value of the parameter to three digits, or as many more as it takes to resolve its spread.
func (p *Parameter) Text(x finding.Float) string {
	if math.IsNaN(float64(x)) {
		return notComputed
	}
	if p.Oddity == Constant {
		return fmt.Sprint(x)
	}
	return finding.Short(float64(x), digitsFor(float64(x), float64(max(p.A.Q95-p.A.Q05, p.B.Q95-p.B.Q05)), 3))
}

func digitsFor(x, spread float64, least int) int {
	const all = 17
	switch ratio := math.Abs(x / spread); {
	case math.IsInf(ratio, 0):
		return max(least, 6)
	case ratio > 1:
		return min(all, least+int(math.Log10(ratio)+0.5))
	}
	return least
}

// Interval formats a side's median and 90% interval: 0.12 [-1.6, 1.7].
func (p *Parameter) Interval(side Marginal) string {
	if p.Oddity == Constant || math.IsNaN(float64(side.Q50)) {
		return p.Text(side.Q50)
	}
	return fmt.Sprintf("%s [%s, %s]", p.Text(side.Q50), p.Text(side.Q05), p.Text(side.Q95))
}

// Remark is a word or two on what is unusual about the parameter, or empty.
func (p *Parameter) Remark() string {
	if p.Oddity == "" && p.HeavyTails {
		return "heavy tails"
	}
	return string(p.Oddity)
}

// Measures heads the figures that a contract's verdicts rest on, as [Parameter.Measures] gives them.
func (c Contract) Measures() [2]string {
	switch c {
	case Robust:
		return [2]string{"Δ/IQR", "IQR b/a"}
	case Moments:
		return [2]string{"Δ/sd", "sd b/a"}
	default:
		return [2]string{"z", "Bound"}
	}
}

// Measures formats the two figures that the verdict under a contract rests on.
func (p *Parameter) Measures(contract Contract) [2]string {
	fixed := func(format string, x finding.Float) string {
		if math.IsNaN(float64(x)) {
			return notComputed
		}
		if size := math.Abs(float64(x)); size >= 1000 {
			return finding.Short(float64(x), 2)
		}
		return strings.Replace(fmt.Sprintf(format, x), "-0.00", "+0.00", 1)
	}
	switch contract {
	case Robust:
		return [2]string{fixed("%+.2f", p.Robust.Shift), fixed("%.2f", p.Robust.Ratio)}
	case Moments:
		return [2]string{fixed("%+.2f", p.Moments.Shift), fixed("%.2f", p.Moments.Ratio)}
	default:
		return [2]string{fixed("%+.1f", p.Quantile.Z), boundText(p.Quantile.Bound)}
	}
}
