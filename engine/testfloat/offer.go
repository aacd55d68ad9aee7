package testfloat

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// malformed names a line that the parser refused.
func (b *batch) malformed(err error) error {
	bad, ok := errors.AsType[*vector.LineError](err)
	if !ok {
		return err
	}
	line := b.linesBefore + int64(bad.Line) + 1
	if bytes.IndexByte(bad.Text, 0) >= 0 {
		return fmt.Errorf("%s: line %d holds a NUL byte, so the file is damaged; write it again", b.name, line)
	}
	err = fmt.Errorf("%s: line %d: %w", b.name, line, err)
	if others := functionsOf(vector.Fitting(bad.Text, vector.Complete)); len(others) > 0 && !slices.Contains(others, b.spec.Function.String()) {
		return fmt.Errorf("%w\nthe line would fit %s; --function or a line %q says which is meant", err, someOf(others, 3, "or"), vector.HeadingPrefix+others[0])
	}
	return err
}

// offerFunctions is the error for vectors whose function nothing names. The first is on the given line.
func (c *cutter) offerFunctions(text []byte, line int64) error {
	const advice = "give --function, or name the file as in f32_add.rminMag.tv"
	first, _ := firstVector(text)
	fewest := vector.NoFlags
	if c.on != nil {
		fewest = vector.OperandsOnly
	}
	layouts := vector.Fitting(first, fewest)
	if len(layouts) == 0 {
		return fmt.Errorf("%s: nothing names the function, and line %d fits none; a vector is OPERAND… RESULT FLAGS, in hexadecimal of full width", c.name(), line)
	}
	sample := sampleOf(text)
	best, tried, specs := bestSpecs(layouts, sample)
	if 2*best <= tried {
		return fmt.Errorf("%s: nothing names the function; the columns fit %s\n%s", c.name(), someOf(functionsOf(layouts), 12, "and"), advice)
	}
	options := "--function " + specs[0].Function.String()
	if specs[0].Mode.Rounding != softfloat.NearEven {
		options += " --round " + specs[0].Mode.Rounding.String()
	}
	var names []string
	for _, spec := range specs {
		names = append(names, spec.String())
	}
	return fmt.Errorf("%s: nothing names the function; the results best fit %s (%d of the first %d)\ntry %s, or name the file %s.tv",
		c.name(), someOf(names, 8, "or"), best, tried, options, specs[0])
}

// lookalike names another function that fits the results, where these fail in bulk.
func (s *sheet) lookalike(t *tally) string {
	if s.on != nil || 4*t.Failed < t.Cases {
		return ""
	}
	var sample [][]byte
	for _, r := range t.failures {
		sample = append(sample, s.layout.Append(nil, r.got()))
	}
	best, tried, specs := bestSpecs(vector.Fitting(sample[0], s.layout.Columns), sample)
	const fewest = 3 // one or two may fit by chance
	if best < fewest || 4*best < 3*tried || slices.ContainsFunc(specs, func(other vector.Spec) bool { return other.Function == s.spec.Function }) {
		return ""
	}
	return specs[0].String()
}

// sampleOf is the first few lines of text that are not blank.
func sampleOf(text []byte) [][]byte {
	const size = 500
	var sample [][]byte
	for line := range bytes.Lines(text) {
		if !vector.IsBlank(line) && len(sample) < size {
			sample = append(sample, line)
		}
	}
	return sample
}

// bestSpecs finds the functions whose results match most of sample, each in its best rounding mode.
func bestSpecs(layouts []vector.Layout, sample [][]byte) (best, tried int, specs []vector.Spec) {
	for _, layout := range layouts {
		for _, rounding := range softfloat.Roundings() {
			spec := vector.Spec{Function: layout.Function, Mode: softfloat.Mode{Rounding: rounding}}
			switch fits := countFits(spec, layout, sample); {
			case fits > best:
				best, specs = fits, []vector.Spec{spec}
			case fits == best && best > 0 && specs[len(specs)-1].Function != spec.Function:
				specs = append(specs, spec)
			}
		}
	}
	return best, len(sample), specs
}

// countFits compares only the invalid flag, which tells the comparisons apart and depends on no setting.
func countFits(spec vector.Spec, layout vector.Layout, sample [][]byte) (fits int) {
	var v vector.Vector
	for _, line := range sample {
		if layout.Columns == vector.OperandsOnly || layout.Parse(line, &v) != nil {
			continue
		}
		want, flags := spec.Function.Eval(spec.Mode, v.Operands[0], v.Operands[1], v.Operands[2])
		if (vector.Strictness{}).ValuePasses(spec.Function, &v, want, flags) && (layout.Columns == vector.NoFlags || (v.Flags^flags)&softfloat.Invalid == 0) {
			fits++
		}
	}
	return fits
}

func functionsOf(layouts []vector.Layout) []string {
	var names []string
	for _, layout := range layouts {
		names = append(names, layout.Function.String())
	}
	return names
}

// someOf lists at most n words, and counts the rest.
func someOf(words []string, n int, conjunction string) string {
	if len(words) > n+1 {
		words = append(words[:n:n], fmt.Sprintf("%d others", len(words)-n))
	}
	return phrase.Joined(words, conjunction)
}

// Recognise reports whether an input that was given with no command holds vectors.
// Head is the start of its text, or empty if that can't be had. One that is not
// alone may be meant for a diff, so it must also say which function it is for.
func Recognise(name string, head []byte, alone bool) bool {
	named, _ := vector.Named(name)
	first, _ := firstVector(head)
	switch {
	case findHeading(head) < len(head):
		return true
	case hasVectorExtension(name):
		return alone || named.Has(vector.Function)
	case isVectorName(name):
		return alone && first == nil || len(vector.Fitting(first, vector.NoFlags)) > 0
	}
	return alone && len(vector.Fitting(first, vector.Complete)) > 0
}
