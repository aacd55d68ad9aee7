package numdiff

import (
	"fmt"
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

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

// absolute formats an absolute error, which may be beyond float64.
func absolute(abs float64) string { return phrase.Measured(abs, 2) }

// strictlyAbove keeps "below" true when x is shown to one digit.
func strictlyAbove(x float64) float64 { return phrase.RoundedUp(x*(1+100*phrase.RoundingInMeasure), 1) }

// parsesBack reports that six digits show x exactly.
func parsesBack(x float64) bool {
	value, _ := phrase.Rounded(x, 6)
	return math.Abs(value-x) <= x*phrase.RoundingInMeasure
}
