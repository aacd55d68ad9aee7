package vector

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// split is the fields of a line, up to any comment.
type split struct {
	// count may be more than were kept.
	count int
	text  [maxFields][]byte
}

// isSeparator takes in the Ctrl-Z that ends a DOS file.
func isSeparator(c byte) bool {
	return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == ',' || c == ';' || c == 0x1a
}

func startsComment(text []byte) bool {
	return text[0] == '#' || text[0] == '/' && len(text) > 1 && text[1] == '/'
}

// IsBlank reports whether a line holds only separators and perhaps a comment.
func IsBlank(line []byte) bool {
	for i, c := range line {
		if !isSeparator(c) {
			return startsComment(line[i:])
		}
	}
	return true
}

func (s *split) cut(line []byte) {
	for i := 0; i < len(line); {
		if isSeparator(line[i]) {
			i++
			continue
		}
		if startsComment(line[i:]) {
			return
		}
		start := i
		for i++; i < len(line) && (line[i] >= '0' && line[i] != ';' || !isSeparator(line[i]) && !startsComment(line[i:])); {
			i++
		}
		if i-start > 2 && line[start] == '0' && line[start+1]|0x20 == 'x' {
			start += 2
		}
		if s.count < maxFields {
			s.text[s.count] = line[start:i]
		}
		s.count++
	}
}

// hexDigits has a bit for each byte that is a hexadecimal digit.
var hexDigits = [4]uint64{0x3ff << '0', 0x3f<<('A'-64) | 0x3f<<('a'-64)}

// parseHex has no branch on a digit, since digits and letters come at random.
func parseHex(text []byte) (x softfloat.Bits, ok bool) {
	valid := uint64(1)
	for _, c := range text {
		valid &= hexDigits[c>>6] >> (c & 63)
		x.Hi, x.Lo = x.Hi<<4|x.Lo>>60, x.Lo<<4|uint64(c&15+9*(c>>6))
	}
	return x, valid == 1
}

// Parse reads a line that is not blank into v. It takes either case, 0x, a
// comment at the end, and any run of spaces, tabs, commas and semicolons between
// fields. Every field must have all its digits, since a short one may have been cut off.
func (l Layout) Parse(line []byte, v *Vector) error {
	var fields split
	fields.cut(line)
	*v = Vector{}
	arity := l.Function.Arity()
	for i := range min(fields.count, l.fields()) {
		value, ok := parseHex(fields.text[i])
		switch {
		case !ok:
			return fmt.Errorf("%s, %s, is not hexadecimal; a comment must start with #", l.fieldName(i), quote(fields.text[i]))
		case len(fields.text[i]) != l.digits(i):
			return l.widthError(i, &fields)
		case i < arity:
			v.Operands[i] = value
		case i == arity && l.Function.Result == softfloat.Bool && value.Lo > 1:
			return fmt.Errorf("the result of a comparison is 0 or 1, not %s", quote(fields.text[i]))
		case i == arity:
			v.Result = value
		case value.Lo > uint64(softfloat.AllFlags):
			return fmt.Errorf("the flags, %s, are above 1F; keep only 01 inexact, 02 underflow, 04 overflow, 08 divide-by-zero and 10 invalid", quote(fields.text[i]))
		default:
			v.Flags = softfloat.Flags(value.Lo)
		}
	}
	if fields.count != l.fields() {
		return l.countError(fields.count)
	}
	return nil
}

func (l Layout) fieldName(i int) string {
	switch arity := l.Function.Arity(); {
	case i < arity:
		return "operand " + "abc"[i:i+1]
	case i == arity:
		return "the result"
	}
	return "the flags field"
}

func (l Layout) widthError(i int, fields *split) error {
	got := len(fields.text[i])
	problem := fmt.Sprintf("%s, %s, has %s where %s needs %d", l.fieldName(i), quote(fields.text[i]), finding.Plural(int64(got), "digit"), l.Function, l.digits(i))
	switch {
	case got > l.digits(i):
		return errors.New(problem)
	case i == fields.count-1:
		return errors.New(problem + "; the line was cut off, or lacks leading zeros")
	}
	return errors.New(problem + "; keep leading zeros")
}

func (l Layout) countError(count int) error {
	form := strings.ToUpper("a b c "[:2*l.Function.Arity()] + [...]string{"result flags", "result", ""}[l.Columns])
	problem := fmt.Sprintf("it has %s where %d are expected (%s)", finding.Plural(int64(count), "field"), l.fields(), strings.TrimSpace(form))
	switch {
	case count < l.fields():
		return errors.New(problem + "; was it cut off?")
	case l.Columns != Complete:
		return errors.New(problem + ", as in the first vector; give every line the same columns")
	}
	return errors.New(problem)
}

func quote(text []byte) string {
	const longest = 40
	if len(text) > longest {
		return fmt.Sprintf("%q…", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

// LayoutOf tells from a file's first vector which columns it has. A line that
// fits no layout gets the complete one, whose Parse will say what is wrong.
func LayoutOf(f softfloat.Function, line []byte) Layout {
	var v Vector
	for _, columns := range []Columns{NoFlags, OperandsOnly} {
		if layout := (Layout{f, columns}); layout.Parse(line, &v) == nil {
			return layout
		}
	}
	return Layout{Function: f}
}

// Fitting lists the functions that a line could be for, with no more missing than fewest allows.
// Those that need the least missing hide the others.
func Fitting(line []byte, fewest Columns) []Layout {
	var fitting []Layout
	var v Vector
	for columns := Complete; columns <= fewest && len(fitting) == 0; columns++ {
		for _, f := range softfloat.Functions() {
			if layout := (Layout{f, columns}); layout.Parse(line, &v) == nil {
				fitting = append(fitting, layout)
			}
		}
	}
	return fitting
}

// HeadingPrefix starts a comment that gives the spec of the vectors after it.
const HeadingPrefix = "# spec: "

// headingWords is what follows "# spec:", however that is spaced or capitalised.
func headingWords(line []byte) ([]string, bool) {
	comment, isComment := bytes.CutPrefix(line, []byte("#"))
	key, words, hasKey := bytes.Cut(comment, []byte(":"))
	if !isComment || !hasKey || !bytes.EqualFold(bytes.TrimSpace(key), []byte("spec")) {
		return nil, false
	}
	words, _, _ = bytes.Cut(words, []byte("#"))
	return tokens(string(words)), true
}

// IsHeading reports whether a line is meant as a heading, rightly spelt or not. One with
// no word of a spec and no type, such as "# spec: IEEE 754", is an ordinary comment.
func IsHeading(line []byte) bool {
	words, ok := headingWords(line)
	if !ok {
		return false
	}
	settings, _, err := readWords(words)
	return err != nil || settings != Settings{} ||
		slices.ContainsFunc(softfloat.Functions(), func(f softfloat.Function) bool { return slices.Contains(words, strings.ToLower(f.Operand.String())) })
}

// Heading reads a line such as "# spec: f32_mul.rmin". Unlike a file's name, it may hold no other words.
func Heading(line []byte) (Settings, error) {
	words, _ := headingWords(line)
	settings, unknown, err := readWords(words)
	switch {
	case err != nil:
		return Settings{}, err
	case !settings.Has(Function):
		return Settings{}, errors.New("it names no TestFloat function")
	case len(unknown) > 0:
		return Settings{}, fmt.Errorf("%q is no setting; the rounding modes are rnear_even, rnear_maxMag, rminMag, rmin, rmax and rodd", unknown[0])
	}
	return settings, nil
}
