// Package dataset reads CmdStan's JSON files of data and initial values. They
// are not strictly JSON: NaN and Infinity may stand without quotes.
package dataset

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/stan/syntax"
)

// maxDepth bounds the nesting of arrays and objects.
const maxDepth = 64

// File is a parsed file.
type File struct {
	name, text string
	variables  map[string]*Variable
}

// Variable is a number or a rectangular array of them.
type Variable struct {
	Shape []int
	// Values has the last index varying fastest.
	Values []float64

	offset int
	// flaw says why this is no such thing. It matters only if the model asks for it.
	flaw       string
	flawOffset int
}

// Parse reads a file. A fault is a [*syntax.Error].
func Parse(name, text string) (file *File, err error) {
	defer syntax.Catch(&err)
	r := reader{File: &File{name, strings.TrimPrefix(text, "\ufeff"), map[string]*Variable{}}}
	if r.peek() != '{' {
		if strings.Contains(text, "<-") {
			r.fail(r.offset, "this looks like R's dump format, which is not supported; write the data as JSON")
		}
		r.expected("a JSON object")
	}
	r.object(func(key string, offset int) {
		if r.variables[key] != nil {
			r.fail(offset, "%s is given twice", syntax.Quote(key))
		}
		r.variable, r.rank = &Variable{offset: offset}, -1
		r.variables[key] = r.variable
		r.value(0)
	})
	if r.peek(); r.offset < len(r.text) {
		r.expected("the end of the file")
	}
	return r.File, nil
}

// Lookup finds a variable, or gives nil. It calls [syntax.Fail] if that is not numbers in a rectangle.
func (f *File) Lookup(name string) *Variable {
	v := f.variables[name]
	if v != nil && v.flaw != "" {
		f.fail(v.flawOffset, "%s %s", name, v.flaw)
	}
	return v
}

// Names lists the variables, in order.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.variables)) }

// Fail calls [syntax.Fail] with the place of a variable.
func (f *File) Fail(v *Variable, format string, args ...any) { f.fail(v.offset, format, args...) }

func (f *File) fail(offset int, format string, args ...any) {
	before := f.text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	syntax.Fail(f.name, ir.Position{Line: 1 + strings.Count(before, "\n"), Column: 1 + utf8.RuneCountInString(line)}, format, args...)
}

type reader struct {
	*File
	offset   int
	variable *Variable
	// rank is the depth of the variable's numbers, or -1 before the first.
	rank int
}

// peek skips white space, and gives the next byte or 0.
func (r *reader) peek() byte {
	for ; r.offset < len(r.text); r.offset++ {
		if c := r.text[r.offset]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (r *reader) accept(c byte) bool {
	found := r.peek() == c
	if found {
		r.offset++
	}
	return found
}

// word is the text up to the next punctuation, of at least one byte unless the file has ended.
func (r *reader) word() string {
	rest := r.text[r.offset:]
	if end := strings.IndexAny(rest, ",:[]{} \t\r\n"); end >= 0 {
		return rest[:max(end, 1)]
	}
	return rest
}

func (r *reader) expected(what string) {
	if r.word() == "" {
		r.fail(r.offset, "expected %s, found the end of the file", what)
	}
	r.fail(r.offset, "expected %s, found %s", what, syntax.Quote(r.word()))
}

// items reads from an opening bracket to its closing one, and counts what is between.
func (r *reader) items(closing byte, item func()) (count int) {
	r.offset++
	for more := r.peek() != closing; more; more = r.accept(',') {
		item()
		count++
	}
	if !r.accept(closing) {
		r.expected(`"," or "` + string(closing) + `"`)
	}
	return count
}

func (r *reader) object(member func(key string, offset int)) {
	r.items('}', func() {
		if r.peek() != '"' {
			r.expected("a name in double quotes")
		}
		offset := r.offset
		key := r.quoted()
		if !r.accept(':') {
			r.expected(`":"`)
		}
		member(key, offset)
	})
}

func (r *reader) quoted() (text string) {
	start := r.offset
	for r.offset++; r.offset < len(r.text) && r.text[r.offset] != '"'; r.offset++ {
		if r.text[r.offset] == '\\' {
			r.offset++
		}
	}
	if r.offset++; r.offset > len(r.text) || json.Unmarshal([]byte(r.text[start:r.offset]), &text) != nil {
		r.fail(start, "this string is not closed, or has a bad escape")
	}
	return text
}

func (r *reader) flaw(offset int, flaw string) {
	if r.variable.flaw == "" {
		r.variable.flaw, r.variable.flawOffset = flaw, offset
	}
}

const ragged = "is ragged: its rows must all have one size"

func (r *reader) value(depth int) {
	first := r.peek()
	offset := r.offset
	if depth > maxDepth {
		r.fail(offset, "this is nested more than %d deep", maxDepth)
	}
	switch first {
	case '[':
		r.array(depth)
	case '{':
		r.flaw(offset, "has an object where a number should be")
		r.object(func(string, int) { r.value(depth + 1) })
	case '"':
		text := r.quoted()
		x, isNumber := nonFinite(text)
		if !isNumber {
			r.flaw(offset, "has the string "+syntax.Quote(text)+" where a number should be")
		}
		r.add(x, depth, offset)
	default:
		r.add(r.bare(), depth, offset)
	}
}

func (r *reader) array(depth int) {
	v, offset := r.variable, r.offset
	if r.rank >= 0 && depth >= r.rank {
		r.flaw(offset, ragged)
	}
	for len(v.Shape) <= depth {
		v.Shape = append(v.Shape, -1)
	}
	count := r.items(']', func() { r.value(depth + 1) })
	if v.Shape[depth] >= 0 && v.Shape[depth] != count {
		r.flaw(offset, ragged)
	}
	v.Shape[depth] = count
}

func (r *reader) add(x float64, depth, offset int) {
	if r.rank = len(r.variable.Shape); depth != r.rank {
		r.flaw(offset, ragged)
	}
	r.variable.Values = append(r.variable.Values, x)
}

// bare reads a value that has no quotes.
func (r *reader) bare() float64 {
	word := r.word()
	x, isNumber := nonFinite(word)
	switch {
	case isNumber:
	case word == "null" || word == "true" || word == "false":
		r.flaw(r.offset, "has "+word+" where a number should be")
	case word == "" || strings.Trim(word, "0123456789+-.eE") != "" || !json.Valid([]byte(word)):
		r.expected("a number")
	default:
		var err error
		if x, err = strconv.ParseFloat(word, 64); err != nil {
			r.flaw(r.offset, "has "+syntax.Quote(word)+", which is too large for a real")
		}
	}
	r.offset += len(word)
	return x
}

func nonFinite(word string) (float64, bool) {
	switch strings.ToLower(word) {
	case "nan", "-nan":
		return math.NaN(), true
	case "inf", "+inf", "infinity", "+infinity":
		return math.Inf(1), true
	case "-inf", "-infinity":
		return math.Inf(-1), true
	}
	return 0, false
}
