package review

import (
	"fmt"
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const notComputed = "-"

// others is " (2 more parameters are frozen)", or empty for none.
func others(n int, noun, state string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(" (1 more %s is %s)", noun, state)
	}
	return fmt.Sprintf(" (%s more %ss are %s)", finding.Count(n), noun, state)
}

// share is "12 of 4,000 draws (0.3%)".
func (r *reviewer) share(n int) string {
	percent := 100 * float64(n) / float64(r.Draws)
	if n < r.Draws {
		percent = min(percent, 99) // only all of them are 100%
	}
	return fmt.Sprintf("%s of %s (%s%%)", finding.Count(n), finding.Plural(r.Draws, "draw"), finding.Short(percent, 2))
}

// rhatText never rounds a good R-hat up to the threshold.
func rhatText(rhat finding.Float) string {
	switch x := float64(rhat); {
	case math.IsNaN(x):
		return notComputed
	case x >= 100:
		return finding.Short(x, 3)
	case x < goodRhat && x >= goodRhat-0.0005:
		return fmt.Sprintf("%.4f", math.Floor(x*1e4)/1e4)
	default:
		return fmt.Sprintf("%.3f", x)
	}
}

func essText(ess float64) string {
	if math.IsNaN(ess) {
		return notComputed
	}
	return finding.Count(int(ess))
}

// estimate shows three digits, or as many more as it takes to resolve the spread.
func (p *Parameter) estimate(x finding.Float) string {
	digits := 3
	if ratio := math.Abs(float64(x / (p.Q75 - p.Q25))); ratio > 10 && !math.IsInf(ratio, 0) {
		digits = min(17, 3+int(math.Log10(ratio)))
	}
	return finding.Short(float64(x), digits)
}
