// Package options reads numdiff's command line.
package options

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/gap"
)

// Options are a command line's meaning.
type Options struct {
	Files [2]File
	// Tolerances holds those of each gap.Kind, in the order given.
	Tolerances [2][]Tolerance
	Base       gap.Base
	// Direction is 1 if only rises from the first file to the second count, and -1 if only falls do.
	Direction          int
	Strict, IgnoreCase bool

	// Listing is the side-by-side listing that replaces the report, if any.
	Listing                              Listing
	Width                                int
	HideCommon, ExpandTabs               bool
	HideText, HideNumbers, HideStructure bool
	Verbose, Raw, Quiet, Statistics      bool
	Minimal, Hasty                       bool

	Output, Warnings string
	Help, Version    bool
}

// File is what is said of one input.
type File struct {
	Name string
	field.Syntax
	// When lines are aligned, the fields of Blurred match anything, and those of BlurredNumbers any number.
	Blurred, BlurredNumbers field.Ranges
}

// Tolerance is a limit on the pairs whose positions lie in its ranges.
type Tolerance struct {
	gap.Limit
	fields [2]field.Range
	// paired says that each field of one range goes only with its counterpart in the other.
	paired bool
}

// Covers reports whether t applies to the fields at these positions.
func (t *Tolerance) Covers(first, second int) bool {
	a, b := t.fields[0], t.fields[1]
	return a.Has(first) && b.Has(second) && (!t.paired || first-a.First == second-b.First)
}

// Listing is a kind of side-by-side listing.
type Listing uint8

// The listings.
const (
	NoListing Listing = iota
	Overview          // lines, marked by their verdicts
	Alignment         // lines as they are aligned, with no comparison
)

// Aligns reports whether lines are aligned before they are compared.
func (o *Options) Aligns() bool {
	return o.Listing == Alignment || slices.ContainsFunc(o.Files[:], func(f File) bool { return len(f.Blurred)+len(f.BlurredNumbers) > 0 })
}

// Parse reads the arguments as GNU getopt_long does.
func Parse(args []string) (*Options, error) {
	p := parser{args: args}
	for side := range p.Files {
		p.Files[side].Syntax = field.Syntax{Separators: []string{" ", "\t", "\n"}, Format: field.Usual()}
	}
	var names []string
	for len(p.args) > 0 {
		var err error
		switch word := p.take(); {
		case word == "--":
			names, p.args = append(names, p.args...), nil
		case strings.HasPrefix(word, "--"):
			err = p.long(word[2:])
		case strings.HasPrefix(word, "-") && word != "-":
			err = p.bundle(word[1:])
		default:
			names = append(names, word)
		}
		if err != nil {
			return nil, err
		}
	}
	if p.Help || p.Version {
		return &p.Options, nil
	}
	if len(names) != 2 {
		return nil, fmt.Errorf("two files are needed, not %d", len(names))
	}
	for side, name := range names {
		p.Files[side].Name = name
		if err := checkFormat(p.Files[side].Format); err != nil {
			return nil, fmt.Errorf("for %s, %w; give one of them another character", name, err)
		}
	}
	return &p.Options, nil
}

// checkFormat refuses a format in which a character has two meanings.
func checkFormat(f field.Format) error {
	const setBy = "dtpnei"
	symbols := []byte{f.Point, f.Thousands, f.Plus, f.Minus, f.Exponent, f.Imaginary}
	for i, symbol := range symbols {
		if j := slices.Index(symbols, symbol); j < i {
			return fmt.Errorf("-%c and -%c are both %q", setBy[j], setBy[i], symbol)
		}
		if setBy[i] != 'e' && setBy[i] != 'i' && strings.IndexByte(f.Currency, symbol) >= 0 {
			return fmt.Errorf("-c and -%c both have %q", setBy[i], symbol)
		}
	}
	return nil
}

type parser struct {
	Options
	args []string
}

func (p *parser) take() (word string) {
	word, p.args = p.args[0], p.args[1:]
	return word
}

func (p *parser) long(word string) error {
	name, value, joined := strings.Cut(word, "=")
	var found option
	var matches []string
	for _, o := range table() {
		if i := slices.IndexFunc(o.names, func(n string) bool { return strings.HasPrefix(n, name) }); i >= 0 {
			found, matches = o, append(matches, "--"+o.names[i])
		}
	}
	switch {
	case len(matches) == 0:
		return fmt.Errorf("unknown option --%s", name)
	case len(matches) > 1:
		return fmt.Errorf("--%s could be %s", name, strings.Join(matches, " or "))
	case joined && found.value == "":
		return fmt.Errorf("%s takes no value", matches[0])
	}
	return p.apply(found, matches[0], value, joined)
}

func (p *parser) bundle(letters string) error {
	options := table()
	for at, letter := range letters {
		i := slices.IndexFunc(options, func(o option) bool { return o.letter == letter })
		if i < 0 {
			return fmt.Errorf("unknown option -%c", letter)
		}
		if rest := letters[at+1:]; options[i].value != "" {
			return p.apply(options[i], "-"+string(letter), rest, rest != "")
		}
		_ = options[i].set(&p.Options, "") // a switch can't fail
	}
	return nil
}

func (p *parser) apply(o option, name, value string, joined bool) error {
	if o.value != "" && !o.optional() && !joined {
		if len(p.args) == 0 {
			return fmt.Errorf("%s needs a value, %s", name, o.value)
		}
		value = p.take()
	}
	if err := o.set(&p.Options, value); err != nil {
		return fmt.Errorf("%s '%s': %w", name, value, err)
	}
	return nil
}

// chosen takes a prefix 1: or 2: off value, and returns the files that it is for.
func (o *Options) chosen(value string) (files []*File, rest string) {
	for side, prefix := range []string{"1:", "2:"} {
		if rest, ok := strings.CutPrefix(value, prefix); ok {
			return []*File{&o.Files[side]}, rest
		}
	}
	return []*File{&o.Files[0], &o.Files[1]}, value
}

func allFields() field.Range { return field.Range{First: 1, Last: math.MaxInt} }

func parseRange(text string) (field.Range, error) {
	first, last, dashed := strings.Cut(text, "-")
	if !dashed {
		last = first
	}
	r := allFields()
	var errs [2]error
	if first != "" {
		r.First, errs[0] = strconv.Atoi(strings.TrimLeft(first, " "))
	}
	if last != "" {
		r.Last, errs[1] = strconv.Atoi(strings.TrimLeft(last, " "))
	}
	if errors.Join(errs[:]...) != nil || first+last == "" || r.First < 1 || r.Last < r.First {
		return r, errors.New("fields count from 1, and a range of them is N, M-N, M- or -N")
	}
	return r, nil
}

func parseTolerance(text string) (t Tolerance, err error) {
	parts, usual := strings.Split(text, ":"), field.Usual()
	n, ok := usual.Parse([]byte(parts[0]))
	if !ok || n.Negative || n.Exact().Re.Sign() < 0 || strings.HasSuffix(parts[0], "i") || len(parts) > 3 {
		return t, errors.New("a tolerance is a number that isn't negative, then up to two ranges, as in 1e-6:2-4")
	}
	t = Tolerance{gap.NewLimit(n.Exact().Re), [2]field.Range{allFields(), allFields()}, len(parts) == 3}
	for side, part := range parts[1:] {
		if t.fields[side], err = parseRange(part); err != nil {
			return t, err
		}
		t.fields[1] = t.fields[side]
	}
	if a, b := t.fields[0], t.fields[1]; t.paired && min(a.Last, b.Last) == math.MaxInt {
		// Of two ranges with no end, numdiff heeds the first.
		t.fields[1], t.paired = allFields(), false
	} else if a.Last-a.First != b.Last-b.First {
		return t, errors.New("the two ranges must be equally long")
	}
	return t, nil
}

// unescape undoes C's escapes, and \s for a space. Any other backslash is dropped.
func unescape(text string) string {
	var out []byte
	for len(text) > 0 {
		c := text[0]
		if text = text[1:]; c != '\\' {
			out = append(out, c)
			continue
		}
		if text == "" {
			break
		}
		if i := strings.IndexByte(`abfnrstv\`, text[0]); i >= 0 {
			out, text = append(out, "\a\b\f\n\r \t\v\\"[i]), text[1:]
			continue
		}
		start, base := 0, 8
		if text[0] == 'x' {
			start, base = 1, 16
		}
		for end := min(3, len(text)); end > start; end-- {
			if value, err := strconv.ParseUint(text[start:end], base, 16); err == nil {
				out, text = append(out, byte(value)), text[end:]
				break
			}
		}
	}
	return string(out)
}
