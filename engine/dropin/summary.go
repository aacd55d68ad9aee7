package dropin

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/gap"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
)

// tally is what a block, or all of them, came to. Only -S needs more than differs.
type tally struct {
	differs    bool
	all, major sums
	// worst holds the first failing pair with the largest error of each gap.Kind.
	worst [2]extreme
}

// sums add up absolute errors.
type sums struct {
	count           int64
	errors, squares gap.Size
}

type extreme struct {
	gap *gap.Gap
	place
}

// place is where a pair is in each file.
type place struct {
	lines  [2]int64
	fields [2]int
}

func (s *sums) add(other sums) {
	*s = sums{s.count + other.count, s.errors.Add(other.errors), s.squares.Add(other.squares)}
}

func (t *tally) add(g *gap.Gap, passes bool, at place) {
	one := sums{1, g.Distance(), g.Distance().Square()}
	if t.all.add(one); !passes {
		t.major.add(one)
		t.consider(gap.Absolute, extreme{g, at})
		t.consider(gap.Relative, extreme{g, at})
	}
}

func (t *tally) merge(later *tally) {
	t.differs = t.differs || later.differs
	if t.all.add(later.all); later.major.count > 0 {
		t.major.add(later.major)
		t.consider(gap.Absolute, later.worst[gap.Absolute])
		t.consider(gap.Relative, later.worst[gap.Relative])
	}
}

// consider keeps e if it is the worst so far. The other kind of error breaks a tie.
func (t *tally) consider(kind gap.Kind, e extreme) {
	if worst := t.worst[kind].gap; worst != nil {
		if order := e.gap.Compare(kind, worst); order < 0 || order == 0 && e.gap.Compare(1-kind, worst) <= 0 {
			return
		}
	}
	t.worst[kind] = extreme{e.gap.Clone(), e.place}
}

// The wording from here on is numdiff's, because scripts search for it.

func earlyEnd(shorter, longer string, line int64) string {
	return fmt.Sprintf(`
***  End of file "%[1]s" reached while trying to read line %[3]d.
***  File "%[2]s" has more lines than file "%[1]s",
***  line %[3]d is the last one read from file "%[2]s"

`, shorter, longer, line)
}

// summary ends the report.
func summary(o *options.Options, t *tally) (text []byte) {
	if o.Statistics && o.Listing != options.Alignment {
		text = t.appendStatistics(text, o.Direction)
	}
	verdict := `Files "%s" and "%s" are equal`
	switch {
	case o.Quiet:
		return text
	case t.differs:
		verdict = `File "%s" differs from file "%s"`
	case o.Listing == options.Alignment:
		verdict = `Files "%s" and "%s" have the same structure`
	}
	return fmt.Appendf(text, "\n+++  "+verdict+"\n", o.Files[0].Name, o.Files[1].Name)
}

func (t *tally) appendStatistics(text []byte, direction int) []byte {
	all, major := t.all, t.major
	if direction != 0 {
		sign, relation := "positive", "less"
		if direction < 0 {
			sign, relation = "negative", "greater"
		}
		text = fmt.Appendf(text, `
  In the computation of the following quantities
  only the errors with %s sign are considered:
  differences due to numeric fields of the second file that are
  %s than the corresponding fields in the first file are neglected

`, sign, relation)
	}
	switch {
	case all.count == 0:
		text = append(text, "\nNo numeric comparison has been done\n"...)
	case all.count == 1 && major.count == 0:
		text = append(text, "\nOne numeric comparison has been done and\nthe resulting numeric difference is negligible\n"...)
	case all.count == 1:
		text = append(text, "\nOne numeric comparison has been done and\nhas produced an outcome beyond the tolerance threshold\n"...)
	case major.count == 0:
		text = fmt.Appendf(text, "\n%s been done and\nthe resulting numeric differences are all negligible\n", comparisons(all.count))
	case major.count == all.count:
		text = fmt.Appendf(text, "\n%s been done, all of them\nhave produced an outcome beyond the tolerance threshold\n", comparisons(all.count))
	default:
		text = fmt.Appendf(text, "\n%s been done,\n%s produced an outcome\nbeyond the tolerance threshold\n", comparisons(all.count), comparisons(major.count))
	}
	text = append(text, '\n')
	text = t.worst[gap.Absolute].append(text, gap.Absolute)
	text = t.worst[gap.Relative].append(text, gap.Relative)
	return fmt.Appendf(text, `
Sum of all absolute errors:
%v
Sum of the major absolute errors:
%v
Arithmetic mean of all absolute errors:
%v
Arithmetic mean of the major absolute errors:
%v
Square root of the sum of the squares of all absolute errors:
%v
Quadratic mean of all absolute errors:
%v
Square root of the sum of the squares
of the major absolute errors:
%v
Quadratic mean of the major absolute errors:
%v
`, all.errors, major.errors, all.errors.Over(all.count), major.errors.Over(major.count),
		all.squares.Root(), all.squares.Over(all.count).Root(), major.squares.Root(), major.squares.Over(major.count).Root())
}

func comparisons(count int64) string {
	if count == 1 {
		return "only one numeric comparison has"
	}
	return fmt.Sprintf("%d numeric comparisons have", count)
}

func (e extreme) append(text []byte, kind gap.Kind) []byte {
	names := [2]string{"absolute", "relative"}
	values := [2]string{gap.Size{}.String(), gap.Size{}.String()}
	if e.gap != nil {
		values = [2]string{string(e.gap.Append(nil, gap.Absolute)), string(e.gap.Append(nil, gap.Relative))}
	}
	text = fmt.Appendf(text, "Largest %s error in the set of the major numerical differences:\n%s\nCorresponding %s error:\n%s\n",
		names[kind], values[kind], names[1-kind], values[1-kind])
	if e.gap == nil {
		return text
	}
	for side, name := range [2]string{" first", "second"} {
		text = fmt.Appendf(text, "First occurrence (#line, #field) in the %s file: %d, %d\n", name, e.lines[side], e.fields[side])
	}
	return append(text, '\n')
}
