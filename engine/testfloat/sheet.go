package testfloat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// keptFailures is how many of a file's first failures are kept, besides the first of each class.
const keptFailures = 100

// sheet is a run of vectors with one spec, and how they are to be judged. It
// doesn't change once made, so workers share it.
type sheet struct {
	name   string
	input  int
	spec   vector.Spec
	layout vector.Layout
	strict vector.Strictness
	eval   softfloat.Evaluator

	// on is nil where the vectors' own results are checked.
	on       target.Target
	rulebook target.Rulebook
	declines func(*vector.Vector) target.Unsupported
}

func newSheet(spec vector.Spec, layout vector.Layout, strict vector.Strictness, on target.Target) *sheet {
	s := &sheet{name: spec.String(), spec: spec, layout: layout, strict: strict, eval: spec.Function.Bind(spec.Mode), on: on}
	if on == nil && layout.Columns != vector.Complete || on != nil && on.Info().NoFlags {
		s.strict.NoFlags = true
	}
	s.rulebook, _ = on.(target.Rulebook)
	if selective, ok := on.(target.Selective); ok {
		s.declines = selective.Declines(spec, strict.NaNs)
	}
	return s
}

// row is a vector that has been judged, but for its cause.
func (s *sheet) row(line int64, got *vector.Vector, want fault.Outcome) Row {
	r := Row{
		Input: s.input, Line: line, Function: s.spec.Function, Mode: s.spec.Mode, Operands: got.Operands,
		Got: got.Result, GotFlags: got.Flags, Want: want.Result, WantFlags: want.Flags, FlagsChecked: !s.strict.NoFlags,
	}
	if want.Failed {
		r.Class, r.Permitted = s.weigh(got, want)
	}
	return r
}

func (s *sheet) weigh(got *vector.Vector, want fault.Outcome) (class Class, permitted bool) {
	return classify(s.spec, s.strict, got, want.Result, want.Flags), s.rulebook != nil && s.rulebook.Permits(s.spec, *got)
}

// tally sums up some of a sheet's vectors.
type tally struct {
	Counts
	firstLine, lastLine int64
	// notRunReason is that of the vector at notRunLine, the first that was not run.
	notRunReason string
	notRunLine   int64
	classes      []ClassCount
	// failures are the first ones, the first of each class, and the first to break the target's rules.
	failures []Row
}

// count adds to a class, and reports whether it is new.
func (t *tally) count(more ClassCount) bool {
	for i := range t.classes {
		if t.classes[i].Class == more.Class {
			t.classes[i].Count += more.Count
			return false
		}
	}
	t.classes = append(t.classes, more)
	return true
}

// merge adds the tally of the vectors that come next.
func (t *tally) merge(next *tally) {
	hasBreach := t.Failed > t.Permitted
	for _, r := range next.failures {
		if isNew := t.count(ClassCount{r.Class, 0, r.Line}); isNew || len(t.failures) < keptFailures || !hasBreach && !r.Permitted {
			t.failures, hasBreach = append(t.failures, r), hasBreach || !r.Permitted
		}
	}
	for _, class := range next.classes {
		t.count(class)
	}
	t.add(next.Counts)
	t.firstLine, t.lastLine = cmp.Or(t.firstLine, next.firstLine), max(t.lastLine, next.lastLine)
	if t.notRunReason == "" {
		t.notRunReason, t.notRunLine = next.notRunReason, next.notRunLine
	}
}

// summary is the sheet's result so far, with no diagnosis.
func (s *sheet) summary(t *tally) File {
	file := File{
		Name: s.name, Input: s.input, Spec: s.spec.String(), Function: s.spec.Function.String(),
		FirstLine: t.firstLine, LastLine: t.lastLine, Verdict: t.verdict(), Counts: t.Counts,
		NotRunReason: t.notRunReason, FlagsChecked: !s.strict.NoFlags, Classes: slices.Clone(t.classes),
	}
	slices.SortStableFunc(file.Classes, func(a, b ClassCount) int { return cmp.Compare(b.Count, a.Count) })
	return file
}

// conclude is the sheet's result, once lineup has seen all its vectors.
func (s *sheet) conclude(t *tally, lineup *fault.Lineup) File {
	file := s.summary(t)
	if t.Failed == 0 {
		if t.Cases > 0 {
			file.Unrevealed, file.leeway = lineup.Unrevealed(), s.leeway()
		}
		return file
	}
	for _, r := range t.failures {
		file.Failures = append(file.Failures, r.failure())
	}
	d, explained := lineup.Diagnose()
	if explained {
		file.shares = s.shares(t, d)
	} else if d.Cause, file.lookalike = Unexplained, s.lookalike(t); file.lookalike != "" {
		file.Nearest = file.lookalike + " fits these results; if they are its vectors, say so with --function"
	} else {
		file.Nearest = s.nearest(t)
	}
	file.Cause, file.Explanation, file.Model, file.Alternatives, file.Variants = &d.Cause, d.Phrase, d.Model, d.Alternatives, d.Variants
	return file
}

// leeway says which results pass with other bits than the right ones, if any do.
func (s *sheet) leeway() string {
	switch f := s.spec.Function; {
	case !f.UsesConvention():
	case f.Result.IsInteger() && !s.strict.InvalidInts:
		return "the integers of invalid conversions, which only --check-invalid-ints compares"
	case f.Result.IsFloat() && !s.strict.NaNs:
		return "the bits of NaNs, which only --check-nans compares"
	}
	return ""
}

// nearest names a fault that fits most of the first failures, though it has been ruled out.
func (s *sheet) nearest(t *tally) string {
	first := t.failures[:min(len(t.failures), keptFailures)]
	best, phrase := 0, ""
	for _, f := range fault.Catalogue(s.spec, s.strict) {
		fits := 0
		for _, r := range first {
			if f.Reproduces(s.spec, s.strict, r.got()) {
				fits++
			}
		}
		if fits > best {
			best, phrase = fits, f.Phrase
		}
	}
	if 3*best < 2*len(first) {
		return ""
	}
	some := fmt.Sprintf("%d of the %d failures", best, len(first))
	switch {
	case t.Failed == 1:
		some = "the failure"
	case t.Failed > int64(len(first)):
		some = fmt.Sprintf("%d of the first %d failures", best, len(first))
	case best == len(first):
		some = "the " + finding.Plural(t.Failed, "failure")
	}
	return fmt.Sprintf("%s would give %s, but other vectors rule it out", phrase, some)
}
