package parity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/command"
)

// Contract is what two runs must meet to agree.
type Contract string

// The contracts.
const (
	// Quantile tests five quantiles of each parameter, and the rank correlations, against Monte Carlo error.
	Quantile Contract = "quantile"
	// Robust holds medians and interquartile ranges to fixed tolerances.
	Robust Contract = "robust"
	// Moments holds means and standard deviations to fixed tolerances.
	Moments Contract = "moments"
)

// Contracts lists them all, the default first.
func Contracts() []Contract { return []Contract{Quantile, Robust, Moments} }

// Options are the settings of a comparison. The zero value is the quantile test of all shared parameters.
//
// A pattern is a parameter's name, or that of a whole array, in which * stands for any text.
type Options struct {
	Contract Contract `json:"contract,omitempty"`
	// Parameters and Exclude are patterns, or lists of them with commas between.
	Parameters []string `json:"parameters,omitempty"`
	Exclude    []string `json:"exclude,omitempty"`
	// Tolerances limit the shift under the chosen contract, and Ratios the ratio
	// of spreads. Each is X or PATTERN=X. The last pattern that fits wins, and any wins over a bare X.
	Tolerances []string `json:"tolerances,omitempty"`
	Ratios     []string `json:"ratios,omitempty"`
	// CorrelationTolerance limits the difference of two rank correlations.
	CorrelationTolerance string `json:"correlation_tolerance,omitempty"`
	NoCorrelations       bool   `json:"no_correlations,omitempty"`
}

// The limits that hold unless others are given.
const (
	quantileTolerance    = 0.3
	robustTolerance      = 0.5
	momentsTolerance     = 0.2
	defaultRatio         = 2
	correlationTolerance = 0.2
)

// settings are options that have been checked.
type settings struct {
	contract           Contract
	only, exclude      []string
	tolerances, ratios limits
	correlation        tolerance
	noCorrelations     bool
}

// tolerance limits a difference. One that the user gave also excuses a smaller difference that is surely real.
type tolerance struct {
	value float64
	given bool
}

type limit struct {
	pattern string
	value   float64
}

type limits []limit

func (o Options) check() (settings, error) {
	s := settings{
		contract: cmp.Or(o.Contract, Quantile), only: splitPatterns(o.Parameters), exclude: splitPatterns(o.Exclude),
		correlation: tolerance{value: correlationTolerance}, noCorrelations: o.NoCorrelations,
	}
	switch {
	case !slices.Contains(Contracts(), s.contract):
		return s, fmt.Errorf("--contract is %q; give quantile, robust or moments", o.Contract)
	case s.contract == Quantile && len(o.Ratios) > 0:
		return s, fmt.Errorf("--ratio is for --contract robust or moments; the %s contract has only --tolerance", Quantile)
	case o.CorrelationTolerance != "" && (s.contract != Quantile || o.NoCorrelations):
		return s, fmt.Errorf("--correlation-tolerance has no effect: only the %s contract judges correlations, and not with --no-correlations", Quantile)
	}
	var err error
	if s.tolerances, err = parseLimits("--tolerance", o.Tolerances, 0); err != nil {
		return s, err
	}
	if s.ratios, err = parseLimits("--ratio", o.Ratios, 1); err != nil {
		return s, err
	}
	if o.CorrelationTolerance != "" {
		s.correlation.given = true
		s.correlation.value, err = parseAbove("--correlation-tolerance", o.CorrelationTolerance, 0)
	}
	return s, err
}

func parseAbove(flag, text string, floor float64) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(x > floor) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s has %q; give a number above %v", flag, text, floor)
	}
	return x, nil
}

func parseLimits(flag string, texts []string, floor float64) (limits, error) {
	var all limits
	for _, text := range splitPatterns(texts) {
		equals := strings.LastIndexByte(text, '=')
		value, err := parseAbove(flag, text[equals+1:], floor)
		if err != nil || equals < 0 && len(all) > 0 && !slices.Contains(texts, text) {
			// A bare number after a comma is likelier to be the end of 0,5 than a limit of its own.
			return nil, fmt.Errorf("%s has %q; give X or NAME=X, where X is a number above %v, such as %v", flag, strings.Join(texts, " "), floor, floor+0.5)
		}
		all = append(all, limit{strings.TrimSpace(text[:max(equals, 0)]), value})
	}
	return all, nil
}

func (l limits) of(name string, usual float64) tolerance {
	found := tolerance{value: usual}
	for _, each := range slices.Backward(l) {
		if each.pattern == "" && !found.given {
			found = tolerance{each.value, true}
		} else if each.pattern != "" && matches(each.pattern, name) {
			return tolerance{each.value, true}
		}
	}
	return found
}

// limitsOf gives a parameter's limits. Those that were set apply to the chosen contract alone.
func (s *settings) limitsOf(contract Contract, name string, usual float64) (shift tolerance, ratio float64) {
	if contract != s.contract {
		return tolerance{value: usual}, defaultRatio
	}
	return s.tolerances.of(name, usual), s.ratios.of(name, defaultRatio).value
}

// splitPatterns cuts lists at the commas that are outside brackets.
func splitPatterns(lists []string) []string {
	var patterns []string
	for _, list := range lists {
		start, nesting := 0, 0
		for i, r := range list {
			switch {
			case r == '[':
				nesting++
			case r == ']':
				nesting--
			case r == ',' && nesting <= 0:
				patterns, start = append(patterns, strings.TrimSpace(list[start:i])), i+1
			}
		}
		patterns = append(patterns, strings.TrimSpace(list[start:]))
	}
	return patterns
}

func matches(pattern, name string) bool {
	pattern, name = matchKey(pattern), matchKey(name)
	array, _, _ := strings.Cut(name, "[")
	return fitsWildcards(pattern, name) || fitsWildcards(pattern, array)
}

// matchKey is the same for a name as R, xarray and Stan spell it: L[1, 2] and L[1,2].
func matchKey(name string) string { return strings.ReplaceAll(name, ", ", ",") }

func fitsWildcards(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, pieces[0])
	if len(pieces) == 1 {
		return ok && rest == ""
	}
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, rest, ok = strings.Cut(rest, pieces[i])
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}

func (o Options) commandLine() []string {
	words := command.WithFlags([]string{"ulpscope", Kind}, "--contract", string(o.Contract), "--correlation-tolerance", o.CorrelationTolerance)
	repeat := func(flag string, values []string) {
		for _, value := range values {
			words = append(words, flag, value)
		}
	}
	repeat("--parameters", o.Parameters)
	repeat("--exclude", o.Exclude)
	repeat("--tolerance", o.Tolerances)
	repeat("--ratio", o.Ratios)
	if o.NoCorrelations {
		words = append(words, "--no-correlations")
	}
	return words
}
