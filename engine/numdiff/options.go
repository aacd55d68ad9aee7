package numdiff

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "diff"

// Tolerance says how far two numbers may differ. A pair passes if it is within
// any limit given; with none, the values must be equal. Limits are decimal
// text, so that a pair right on one is decided exactly. Empty means not given.
type Tolerance struct {
	// Abs limits |a−b|.
	Abs string `json:"abs,omitempty"`
	// Rel limits |a−b| / max(|a|, |b|).
	Rel string `json:"rel,omitempty"`
	// ULPs limits the distance in the format As, or in float64.
	ULPs string `json:"ulps,omitempty"`
	// LastDigit limits the difference in units of the last printed place.
	LastDigit string `json:"last_digit,omitempty"`
	// As is f16, bf16, f32 or f64. Numbers that round to the same finite value
	// of that format are equal.
	As string `json:"as,omitempty"`
}

// Options are the settings of a comparison. The zero value asks for equal values.
type Options struct {
	Tolerance
	// Ignore holds regular expressions. What they match in a line is not compared.
	// One with no wildcard, such as "Loop time", sets aside each line that has it.
	Ignore []string `json:"ignore,omitempty"`
	// DecimalComma names the side that writes 2,75 for 2.75: a, b or both.
	DecimalComma string `json:"decimal_comma,omitempty"`
	// FailOnNaN fails a NaN even where the other side has one too.
	FailOnNaN bool `json:"fail_on_nan,omitempty"`
	// Lockstep pairs line n with line n, and never realigns.
	Lockstep bool `json:"lockstep,omitempty"`
	// Rules set other tolerances, or none, for parts of the files. Tolerance, if
	// given, replaces only the rules' default.
	Rules *Rules `json:"rules,omitempty"`
	// Names are what the rules' globs are tried on, with forward slashes. If there
	// are none, [NewRequest] takes them from [Rules.NamesOf].
	Names []string `json:"names,omitempty"`
	// SharedRules leaves [Rules.Evidence] out of the finding, for a caller that
	// adds up [Figures.Rules] over many files.
	SharedRules bool `json:"shared_rules,omitempty"`
}

// NewRequest checks options and builds the request to compare inputs a and b.
func NewRequest(a, b string, options Options) (finding.Request, error) {
	if options.Rules != nil && options.Names == nil {
		options.Names = options.Rules.NamesOf(a, b)
	}
	if _, err := newRules(options); err != nil {
		return finding.Request{}, err
	}
	encoded, err := json.Marshal(options)
	if err != nil {
		return finding.Request{}, fmt.Errorf("encoding the options: %w", err)
	}
	command := append([]string{"ulpscope", Kind}, options.flags()...)
	isFlag := func(name string) bool { return name != "-" && strings.HasPrefix(name, "-") }
	if isFlag(a) || isFlag(b) {
		command = append(command, "--")
	}
	return finding.Request{Kind: Kind, Inputs: []string{a, b}, Options: encoded, Command: append(command, a, b)}, nil
}

func (o Options) flags() []string {
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, "--"+flag, value)
		}
	}
	for _, s := range o.settings() {
		add(s.name, *s.value)
	}
	for _, pattern := range o.Ignore {
		add("ignore", pattern)
	}
	if o.Rules != nil {
		add("rules", o.Rules.Path)
	}
	add("decimal-comma", o.DecimalComma)
	if o.FailOnNaN {
		words = append(words, "--fail-on-nan")
	}
	if o.Lockstep {
		words = append(words, "--lockstep")
	}
	return words
}

// setting is one part of a tolerance, under the name that its flag has.
type setting struct {
	name  string
	value *string
}

func (t *Tolerance) settings() []setting {
	return []setting{{"abs", &t.Abs}, {"rel", &t.Rel}, {"ulps", &t.ULPs}, {"last-digit", &t.LastDigit}, {"as", &t.As}}
}

// String is the form that [ParseTolerance] reads, such as "abs 1e-12 rel 1e-9", or "exact".
func (t Tolerance) String() string {
	var words []string
	for _, s := range t.settings() {
		if *s.value != "" {
			words = append(words, s.name, *s.value)
		}
	}
	if words == nil {
		return "exact"
	}
	return strings.Join(words, " ")
}

// ParseTolerance reads a tolerance as people type it: "rel 1e-9 abs 1e-12",
// "-r 1e-9", "ulps=2 as=f32". A bare number is relative, and "exact" is none.
func ParseTolerance(text string) (Tolerance, error) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" \t=,", r) })
	var t Tolerance
	if len(words) == 1 && words[0] == "exact" {
		return t, nil
	}
	if len(words) == 1 {
		if _, err := strconv.ParseFloat(words[0], 64); !errors.Is(err, strconv.ErrSyntax) {
			words = []string{"rel", words[0]}
		}
	}
	for ; len(words) > 0; words = words[2:] {
		value := t.named(strings.TrimLeft(words[0], "-"))
		if value == nil {
			return Tolerance{}, fmt.Errorf("%q is not abs, rel, ulps, last-digit or as", words[0])
		}
		if len(words) == 1 {
			return Tolerance{}, fmt.Errorf("%s needs a value", words[0])
		}
		*value = words[1]
	}
	if _, err := newRules(Options{Tolerance: t}); err != nil {
		return Tolerance{}, err
	}
	return t, nil
}

// named finds the first setting whose name starts with prefix.
func (t *Tolerance) named(prefix string) *string {
	for _, s := range t.settings() {
		if prefix != "" && strings.HasPrefix(s.name, prefix) {
			return s.value
		}
	}
	return nil
}
