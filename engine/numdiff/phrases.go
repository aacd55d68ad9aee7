package numdiff

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// counted is n and the words that go with it: "1 line differs", "2 lines differ".
func counted(n int64, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return finding.Count(n) + " " + plural
}

// from says where n things start: "on line 4", "first on line 4".
func from(n, line int64) string {
	if n == 1 {
		return "on line " + finding.Count(line)
	}
	return "first on line " + finding.Count(line)
}

func firstOrOnly(n int64) string {
	if n == 1 {
		return "in"
	}
	return "first in"
}

// listed joins items as prose: "a, b and c".
func listed(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// quoted puts a line of an input in quotation marks, cut to fit a headline.
func quoted(line string) string {
	const longest = 40
	runes := []rune(strings.Join(strings.Fields(line), " "))
	if len(runes) > longest {
		runes = append(runes[:longest-1], '…')
	}
	return `"` + string(runes) + `"`
}

func place(label string, line int64) string { return label + " on line " + finding.Count(line) }

// pairAt names a pair's place, and its values where they are short enough to read there.
func pairAt(pair *Located) string {
	const readable = 26
	if len(pair.A)+len(pair.B) > readable {
		return place(pair.Label, pair.LineA)
	}
	return fmt.Sprintf("%s (%s against %s)", place(pair.Label, pair.LineA), pair.A, pair.B)
}

// relative formats a relative error, as a percentage where it is large.
func relative(rel float64) string {
	if rel >= 1e-3 && !math.IsInf(rel, 0) {
		return finding.Short(100*rel, 2) + "%"
	}
	return "rel " + finding.Short(rel, 2)
}

// absolute formats an absolute error, which may be beyond float64.
func absolute(abs float64) string { return measured(abs, 2) }

func measured(abs float64, digits int) string {
	if abs == math.SmallestNonzeroFloat64 {
		return "<5e-324"
	}
	return finding.Short(abs, digits)
}

func inRange(x float64) bool { return x > math.SmallestNonzeroFloat64 && !math.IsInf(x, 0) }

// rounded is x to the given significant digits, and the value of one unit in the last of them.
func rounded(x float64, digits int) (value, unit float64) {
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	_, power, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote both
	value, _ = strconv.ParseFloat(text, 64)
	return value, math.Pow10(exponent - digits + 1)
}

// roundingInMeasure is the relative error that a measured distance may have.
const roundingInMeasure = 1e-14

// roundedUp keeps "at most" true when x is shown to the given digits.
func roundedUp(x float64, digits int) float64 {
	if !inRange(x) {
		return x
	}
	value, unit := rounded(x, digits)
	if value < x*(1-roundingInMeasure) {
		return value + unit
	}
	return value
}

// strictlyAbove keeps "below" true when x is shown to one digit.
func strictlyAbove(x float64) float64 { return roundedUp(x*(1+100*roundingInMeasure), 1) }

// parsesBack reports that six digits show x exactly.
func parsesBack(x float64) bool {
	value, _ := rounded(x, 6)
	return math.Abs(value-x) <= x*roundingInMeasure
}

// margin says how much room a pass has, given the largest share of the tolerance used.
func margin(used float64) string {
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
	factor, unit := rounded(1/used, 2)
	if factor > 1/used*(1+roundingInMeasure) {
		factor -= unit
	}
	return "by a factor of " + finding.Short(factor, 2)
}
