// Package phrase words counts, lists and errors, the same way in every analysis.
package phrase

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Counted is n and the words that go with it: "1 line differs", "2 lines differ".
func Counted(n int64, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return finding.Count(n) + " " + plural
}

// Listed joins items as prose: "a, b and c".
func Listed(items []string) string { return Joined(items, "and") }

// Joined is like [Listed], with any conjunction: "a, b or c".
func Joined(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// Some lists names in at most the given number of items: "a, b and 7 more", or "none".
func Some(names []string, most int) string {
	switch n := len(names); {
	case n == 0:
		return "none"
	case n > most:
		return strings.Join(names[:most-1], ", ") + " and " + finding.Count(n-most+1) + " more"
	}
	return Listed(names)
}

// Relative formats a relative error, as a percentage where it is large.
func Relative(rel float64) string {
	if rel >= 1e-3 && !math.IsInf(rel, 0) {
		return finding.Short(100*rel, 2) + "%"
	}
	return "rel " + finding.Short(rel, 2)
}

// Measured formats an absolute error, which may be beyond float64.
func Measured(abs float64, digits int) string {
	if abs == math.SmallestNonzeroFloat64 {
		return "<5e-324"
	}
	return finding.Short(abs, digits)
}

// InRange reports an error that has neither underflowed nor overflowed.
func InRange(x float64) bool { return x > math.SmallestNonzeroFloat64 && !math.IsInf(x, 0) }

// Rounded is x to the given significant digits, and the value of one unit in the last of them.
func Rounded(x float64, digits int) (value, unit float64) {
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	_, power, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote both
	value, _ = strconv.ParseFloat(text, 64)
	return value, math.Pow10(exponent - digits + 1)
}

// RoundingInMeasure is the relative error that a measured distance may have.
const RoundingInMeasure = 1e-14

// RoundedUp keeps "at most" true when x is shown to the given digits.
func RoundedUp(x float64, digits int) float64 {
	if !InRange(x) {
		return x
	}
	value, unit := Rounded(x, digits)
	if value < x*(1-RoundingInMeasure) {
		return value + unit
	}
	return value
}

// Margin says how much room a pass has, given the largest share of the tolerance used.
func Margin(used float64) string {
	switch {
	case used >= 1:
		return "with nothing to spare"
	case used > 0.5:
		spare := (1 - used) * 100
		if spare < 1 {
			return "with under 1% to spare"
		}
		return fmt.Sprintf("with %d%% to spare", int(spare))
	case used < 1e-6:
		return "by a factor of over a million"
	}
	factor, unit := Rounded(1/used, 2)
	if factor > 1/used*(1+RoundingInMeasure) {
		factor -= unit
	}
	return "by a factor of " + finding.Short(factor, 2)
}
