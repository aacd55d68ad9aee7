package vector

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// Spec is what vectors are for. Their lines record neither part.
type Spec struct {
	Function softfloat.Function
	Mode     softfloat.Mode
}

// String is the spec as a file's name has it, without the settings that are at
// their defaults: "f64_mulAdd.rminMag.tininessbefore".
func (s Spec) String() string {
	words := []string{s.Function.String()}
	add := func(differs bool, word string) {
		if differs {
			words = append(words, word)
		}
	}
	add(s.Mode.Rounding != softfloat.NearEven, "r"+s.Mode.Rounding.String())
	add(s.Mode.Tininess != softfloat.AfterRounding, "tininess"+s.Mode.Tininess.String())
	add(s.Mode.Exact, "exact")
	add(s.Mode.Precision != softfloat.Precision80, "precision"+s.Mode.Precision.String())
	add(s.Mode.Convention != softfloat.X86, s.Mode.Convention.String())
	return strings.Join(words, ".")
}

// Layout is the form of the spec's complete lines.
func (s Spec) Layout() Layout { return Layout{Function: s.Function} }

// Setting is one part of a spec.
type Setting uint8

// The settings.
const (
	Function Setting = iota
	Rounding
	Tininess
	Exact
	Precision
	Convention
	settingCount
)

// Settings is a spec of which only some parts may have been named. The zero value names none.
type Settings struct {
	// Spec has TestFloat's defaults for the rest.
	Spec  Spec
	named [settingCount]bool
}

// Has reports whether a setting was named.
func (s Settings) Has(setting Setting) bool { return s.named[setting] }

// Over is base with the settings that s names replaced.
func (s Settings) Over(base Settings) Settings {
	to, from := &base.Spec.Mode, s.Spec.Mode
	if s.Has(Function) {
		base.Spec.Function = s.Spec.Function
	}
	if s.Has(Rounding) {
		to.Rounding = from.Rounding
	}
	if s.Has(Tininess) {
		to.Tininess = from.Tininess
	}
	if s.Has(Exact) {
		to.Exact = from.Exact
	}
	if s.Has(Precision) {
		to.Precision = from.Precision
	}
	if s.Has(Convention) {
		to.Convention = from.Convention
	}
	for setting, named := range s.named {
		base.named[setting] = base.named[setting] || named
	}
	return base
}

// Contradicts reports whether s and other give some setting different values.
func (s Settings) Contradicts(other Settings) bool { return s.Over(other) != other.Over(s) }

// Word reads one word of a spec, in any case: a function, or an option of
// TestFloat's without its dash, such as "rminMag" or "precision32".
func Word(word string) (Settings, bool) {
	settings, ok := vocabulary()[strings.Join(tokens(word), "_")]
	return settings, ok
}

// Named finds the settings in a file's name. It skips words that it doesn't
// know, and takes any punctuation between them: 03.f32_mul.tv, dut-f32_add_rmin.txt.gz.
func Named(path string) (Settings, error) {
	settings, _, err := readWords(tokens(filepath.Base(path)))
	return settings, err
}

// readWords finds the settings among tokens, and lists those that are part of none.
func readWords(rest []string) (all Settings, unknown []string, err error) {
	const longestWord = 3 // tokens, as in f32_to_i32
	for len(rest) > 0 {
		n := min(longestWord, len(rest))
		for n > 1 && vocabulary()[strings.Join(rest[:n], "_")] == (Settings{}) {
			n--
		}
		found := vocabulary()[strings.Join(rest[:n], "_")]
		if found.Contradicts(all) {
			return Settings{}, nil, fmt.Errorf("%q contradicts an earlier part of the name", strings.Join(rest[:n], "_"))
		}
		if found == (Settings{}) {
			unknown = append(unknown, rest[0])
		}
		all, rest = found.Over(all), rest[n:]
	}
	return all, unknown, nil
}

func tokens(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// vocabulary maps each word, as tokens joined by "_", to the one setting that it names.
var vocabulary = sync.OnceValue(func() map[string]Settings {
	words := map[string]Settings{}
	add := func(word string, setting Setting, spec Spec) {
		settings := Settings{Spec: spec}
		settings.named[setting] = true
		words[strings.Join(tokens(word), "_")] = settings
	}
	for _, f := range softfloat.Functions() {
		add(f.String(), Function, Spec{Function: f})
	}
	for _, r := range softfloat.Roundings() {
		add("r"+r.String(), Rounding, Spec{Mode: softfloat.Mode{Rounding: r}})
	}
	for _, t := range []softfloat.Tininess{softfloat.AfterRounding, softfloat.BeforeRounding} {
		add("tininess"+t.String(), Tininess, Spec{Mode: softfloat.Mode{Tininess: t}})
		add("tininess_"+t.String(), Tininess, Spec{Mode: softfloat.Mode{Tininess: t}})
	}
	add("exact", Exact, Spec{Mode: softfloat.Mode{Exact: true}})
	add("notexact", Exact, Spec{})
	for _, p := range []softfloat.Precision{softfloat.Precision80, softfloat.Precision64, softfloat.Precision32} {
		add("precision"+p.String(), Precision, Spec{Mode: softfloat.Mode{Precision: p}})
	}
	for _, c := range softfloat.Conventions() {
		add(c.String(), Convention, Spec{Mode: softfloat.Mode{Convention: c}})
	}
	// RISC-V's names for the directions, and those of TestFloat's that can't mean anything else without their r.
	for alias, word := range map[string]string{
		"rne": "rnear_even", "rmm": "rnear_maxmag", "rtz": "rminmag", "rdn": "rmin", "rup": "rmax",
		"near_even": "rnear_even", "near_maxmag": "rnear_maxmag", "minmag": "rminmag", "not_exact": "notexact",
	} {
		words[alias] = words[word]
	}
	return words
})

// Resembling lists the functions whose names start or end as a mistyped one does, the closest only.
func Resembling(name string) []string {
	name = strings.ToLower(name)
	byScore := map[int][]string{}
	for _, f := range softfloat.Functions() {
		known := strings.ToLower(f.String())
		head, tail, shorter := 0, 0, min(len(name), len(known))
		for head < shorter && name[head] == known[head] {
			head++
		}
		for head+tail < shorter && name[len(name)-1-tail] == known[len(known)-1-tail] {
			tail++
		}
		byScore[head+tail] = append(byScore[head+tail], f.String())
	}
	const leastLikeness = 4
	if best := slices.Max(slices.Collect(maps.Keys(byScore))); best >= leastLikeness {
		return byScore[best]
	}
	return nil
}
