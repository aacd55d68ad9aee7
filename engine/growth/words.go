package growth

import (
	"fmt"
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
)

// sentence says how subject grows, and how that stands to limit, if there is one.
func (r Result) sentence(subject string, limit Class, verdict finding.Verdict) string {
	if r.Class == "" {
		opening := map[finding.Verdict]string{
			finding.Pass: "%s grows no faster than %s. ", finding.Fail: "%s grows faster than %s. ", finding.Inconclusive: "%s may grow faster than %s. ",
		}[verdict]
		if limit == "" {
			return subject + " has no clear class. " + r.whyUndecided()
		}
		return fmt.Sprintf(opening, subject, limit) + r.whyUndecided()
	}
	text := subject + " grows as " + string(r.Class)
	if r.Class == Constant {
		text = subject + " is constant"
	}
	switch {
	case limit == "":
	case verdict == finding.Fail:
		text += ", faster than the expected " + string(limit)
	case verdict != finding.Pass:
	case limit == r.Class:
		text += ", as expected"
	default:
		text += ", within the expected " + string(limit)
	}
	switch {
	case r.Exact && len(r.Matches) > 0:
		return text + ". It is " + r.Matches[0].Formula + "."
	case r.Class == Exponential && len(r.Matches) > 0:
		return text + ". It is about " + r.Matches[0].Formula + "."
	}
	return text + ". The exponent is " + r.exponentText() + "."
}

func (r Result) whyUndecided() string {
	switch r.Doubt {
	case FewSizes:
		return fmt.Sprintf("It has %s, and a class takes 4 or more.", finding.Plural(len(r.Points), "size"))
	case NarrowRange:
		return "Sizes " + r.sizeRange() + " are too close together; measure over a factor of 100 or more."
	case ZeroCost:
		return "Nothing was counted at the largest size."
	case RisingTail:
		return "The largest size costs far more than the others predict; measure larger ones."
	case NoFit:
		return "No class fits; the exponent is " + r.exponentText() + "."
	}
	if len(r.Matches) == 0 {
		return "Nothing was fitted."
	}
	return "The data allow " + r.plausible() + "."
}

func (r Result) plausible() string {
	var names []string
	for _, m := range r.Matches {
		if m.Plausible {
			names = append(names, string(m.Class))
		}
	}
	const mostListed = 4
	switch {
	case len(names) < 2:
		return strings.Join(names, "")
	case len(names) > mostListed:
		return fmt.Sprintf("%s, %s or any of %d others", names[0], names[1], len(names)-2)
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func (r Result) sizeRange() string {
	if len(r.Points) == 0 {
		return ""
	}
	return fit.Amount(float64(r.Points[0].N)) + " to " + fit.Amount(float64(r.Points[len(r.Points)-1].N))
}

func (r Result) exponentText() string {
	format := func(x finding.Float) string { return fmt.Sprintf("%.2f", math.Round(float64(x)*100)/100+0) }
	switch low, high := format(r.ExponentLow), format(r.ExponentHigh); {
	case math.IsNaN(float64(r.Exponent)):
		return "unknown"
	case low == high || math.IsInf(float64(r.ExponentHigh), 0):
		return format(r.Exponent)
	default:
		return fmt.Sprintf("%s (%s to %s)", format(r.Exponent), low, high)
	}
}

// percent turns the logarithm of a ratio into how much more than 1 that is.
func percent(logRatio finding.Float) string {
	if x := 100 * math.Expm1(float64(logRatio)); x >= 9.95 {
		return finding.Short(math.Round(x), 3) + "%"
	}
	return fmt.Sprintf("%.1f%%", 100*math.Expm1(float64(logRatio)))
}
