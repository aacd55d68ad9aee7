package dataset

import (
	"errors"
	"fmt"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
)

func lookup(text string) (v *Variable, err error) {
	file, err := Parse("d.json", text)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	return file.Lookup("x"), nil
}

var cases = map[string]string{
	"\ufeff{\"x\": -1.5e2}\r\n":                               "[] [-150]",
	`{"\u0078": [[1, 2, 3], [4, 5, 6]]}`:                      "[2 3] [1 2 3 4 5 6]",
	`{"x": [NaN, "NaN", Infinity, "-Infinity", "inf", -Inf]}`: "[6] [NaN NaN +Inf -Inf +Inf -Inf]",
	`{"x": [[], []]}`:                                         "[2 0] []",
	`{"a": {"b": ["c\"", null, [true]]}, "x": 1}`:             "[] [1]",

	``:                    "d.json:1:1: expected a JSON object, found the end of the file",
	`N <- 3`:              "d.json:1:1: this looks like R's dump format, which is not supported; write the data as JSON",
	`{"x": 1,}`:           `d.json:1:9: expected a name in double quotes, found "}"`,
	`{"x": [1 2]}`:        `d.json:1:10: expected "," or "]", found "2"`,
	"{\n\"x\": 0x10}":     `d.json:2:6: expected a number, found "0x10"`,
	`{"x": 1} 2`:          `d.json:1:10: expected the end of the file, found "2"`,
	`{"x": "1`:            "d.json:1:7: this string is not closed, or has a bad escape",
	`{"x": 1, "x": 2}`:    `d.json:1:10: "x" is given twice`,
	`{"x": "NA"}`:         `d.json:1:7: x has the string "NA" where a number should be`,
	`{"x": 1e999}`:        `d.json:1:7: x has "1e999", which is too large for a real`,
	`{"x": [[1], [2,3]]}`: "d.json:1:13: x " + ragged,
	`{"x": [1, []]}`:      "d.json:1:11: x " + ragged,
	`{"x": [[], 1]}`:      "d.json:1:12: x " + ragged,
}

func TestLookup(t *testing.T) {
	for text, want := range cases {
		v, err := lookup(text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(v.Shape, v.Values)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzLookup(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := lookup(text)
		if _, placed := errors.AsType[*syntax.Error](err); err != nil && !placed {
			t.Fatal(err)
		}
		if v == nil {
			return
		}
		size := 1
		for _, n := range v.Shape {
			size *= n
		}
		if size != len(v.Values) {
			t.Errorf("shape %v, and %d values", v.Shape, len(v.Values))
		}
	})
}
