package rulebook

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

var (
	toleranceKeys = []string{"abs", "rel", "ulps", "last_digit", "as", "exact"}
	otherKeys     = []string{"files", "line", "from", "to", "label", "column", "ignore", "last", "name", "reason"}
)

// set takes in one key of a rule.
func (r *Rule) set(key string, v value, check func(Tolerance) error) (err error) {
	switch key {
	case "name":
		r.Name, err = v.string()
	case "reason":
		r.Reason, err = v.string()
	case "files":
		r.Files, err = listOf(v, value.glob)
	case "line":
		r.Line, err = v.pattern()
	case "from":
		r.From, err = v.pattern()
	case "to":
		r.To, err = v.pattern()
	case "label":
		r.Labels, err = listOf(v, value.string)
	case "column":
		r.Columns, err = listOf(v, value.column)
	case "last":
		r.Last, err = v.bool()
	case "exact":
		r.Exact, err = v.bool()
	case "ignore":
		if r.Ignore, err = v.bool(); err != nil && v.kind != unstable.Integer {
			r.Mask, err = v.pattern()
		}
	case "abs", "rel", "ulps", "last_digit", "as":
		return r.setLimit(key, v, check)
	default:
		return unknownKey(key)
	}
	if err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	return nil
}

// limit is a part of a tolerance, under its key.
type limit struct {
	key  string
	text *string
}

func (t *Tolerance) limits() []limit {
	return []limit{{"abs", &t.Abs}, {"rel", &t.Rel}, {"ulps", &t.ULPs}, {"last_digit", &t.LastDigit}, {"as", &t.As}}
}

// setLimit keeps a number as it was written, since limits are decided in decimal.
func (r *Rule) setLimit(key string, v value, check func(Tolerance) error) error {
	if v.kind != unstable.Integer && v.kind != unstable.Float && v.kind != unstable.String || v.text == "" {
		return fmt.Errorf("%s wants one value, as in rel = 1e-9, ulps = 4 or as = \"f32\"", key)
	}
	for _, l := range r.limits() {
		if l.key == key {
			*l.text = strings.ReplaceAll(strings.TrimPrefix(v.text, "+"), "_", "")
		}
	}
	return check(r.Tolerance)
}

func unknownKey(key string) error {
	known := slices.Concat(otherKeys, toleranceKeys)
	plain := strings.ReplaceAll(strings.ToLower(key), "-", "_")
	meant := map[string]string{
		"atol": "abs", "rtol": "rel", "glob": "files", "path": "files", "pattern": "line", "regex": "line", "match": "line",
		"start": "from", "begin": "from", "end": "to", "skip": "ignore",
	}[plain]
	for _, k := range known {
		if plain == k || meant == "" && len(plain) > 2 && len(k) > 2 && (strings.HasPrefix(plain, k) || strings.HasPrefix(k, plain)) {
			meant = k
		}
	}
	switch {
	case key == "version":
		return errors.New("version belongs at the top of the file, before any [[rule]]")
	case meant != "":
		return fmt.Errorf("unknown key %q; did you mean %s?", key, meant)
	}
	return fmt.Errorf("unknown key %q; the keys are %s", key, strings.Join(known, ", "))
}

// listOf reads one value, or an array of them.
func listOf[T any](v value, read func(value) (T, error)) ([]T, error) {
	items := []value{v}
	if v.kind == unstable.Array {
		items = v.items
	}
	if len(items) == 0 {
		return nil, errors.New("is an empty list")
	}
	list := make([]T, len(items))
	for i, item := range items {
		var err error
		if list[i], err = read(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (v value) string() (string, error) {
	if v.kind != unstable.String || v.text == "" {
		return "", errors.New("wants some text in quotes")
	}
	return v.text, nil
}

func (v value) bool() (bool, error) {
	if v.kind != unstable.Bool {
		return false, errors.New("wants true or false")
	}
	return v.text == "true", nil
}

func (v value) column() (int, error) {
	column, err := strconv.Atoi(v.text)
	if v.kind != unstable.Integer || err != nil || column == 0 {
		return 0, errors.New("counts a line's numbers from 1, or back from -1; for a column's name, use label")
	}
	return column, nil
}

func (v value) glob() (Glob, error) {
	text, err := v.string()
	if err != nil {
		return "", err
	}
	return Glob(text), Glob(text).check()
}

// pattern reads a regular expression, or a list of which any may match.
func (v value) pattern() (*Pattern, error) {
	choices, err := listOf(v, func(item value) (*Pattern, error) {
		text, err := item.string()
		if err != nil {
			return nil, err
		}
		pattern, err := Compile(text)
		if err != nil {
			return nil, fmt.Errorf("is not a regular expression: %w", err)
		}
		return pattern, nil
	})
	if err != nil {
		return nil, err
	}
	if len(choices) == 1 {
		return choices[0], nil
	}
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = "(?:" + choice.String() + ")"
	}
	return Compile(strings.Join(texts, "|"))
}
