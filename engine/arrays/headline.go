package arrays

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// headline says what a colleague would: first what happened to the arrays, then to the numbers.
func (c *comparison) headline() string {
	if c.verdict() == finding.Inconclusive {
		if len(c.among(Ignored)) > 0 {
			return "Nothing was compared: no number is left once the ignored arrays are set aside."
		}
		return "Nothing was compared: both inputs are empty."
	}
	sentences := slices.Concat(c.aboutMissing(), c.aboutShapes(), c.aboutNumbers())
	if n := c.total.Outcomes[compare.BothNaN]; n > 0 && n != c.failingNaNs() {
		sentences = append(sentences, phrase.Counted(n, "number is", "numbers are")+" NaN on both sides, "+c.firstNaN())
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), ". ") + "."
}

func (c *comparison) failingNaNs() int64 {
	if c.FailOnNaN {
		return c.total.Outcomes[compare.BothNaN]
	}
	return 0
}

func (c *comparison) firstNaN() string {
	r := c.results[slices.IndexFunc(c.results, func(r *result) bool { return r.firstNaN != "" })]
	if c.total.Outcomes[compare.BothNaN] == 1 {
		return "at " + r.firstNaN
	}
	return "first at " + r.firstNaN
}

// names lists the first few of some arrays.
func names(results []*result) string {
	const most = 3
	var all []string
	for _, r := range results {
		all = append(all, r.Name)
	}
	if len(all) > most+1 {
		all = append(all[:most], finding.Count(int64(len(all)-most))+" more")
	}
	return phrase.Listed(all)
}

func (c *comparison) aboutMissing() []string {
	var clauses []string
	for side, state := range []State{OnlyInA, OnlyInB} {
		only, has, lacks := c.among(state), finding.SideName(side), finding.SideName(1-side)
		switch {
		case len(only) == 0:
		case only[0].Name == "":
			return []string{fmt.Sprintf("%s is empty; %s holds %s", lacks, has, [...]*Layout{only[0].A, only[0].B}[side])}
		case len(c.files[1-side].Names) == 0:
			return []string{fmt.Sprintf("%s is empty; %s holds %s", lacks, has, names(only))}
		default:
			clauses = append(clauses, lacks+" lacks "+names(only))
		}
	}
	return []string{strings.Join(clauses, "; ")}
}

func (c *comparison) aboutShapes() []string {
	mismatched := c.among(ShapeMismatch)
	if len(mismatched) == 0 {
		return nil
	}
	r := mismatched[0]
	shapes := shapeText(r.A.Shape) + " in a, " + shapeText(r.B.Shape) + " in b"
	switch {
	case len(mismatched) > 1:
		return []string{"The shapes of " + names(mismatched) + " differ, as in " + r.Name + ": " + shapes}
	case r.Name != "":
		return []string{"The shape of " + r.Name + " differs: " + shapes}
	case c.files[0].Form == stored.Raw && c.files[1].Form == stored.Raw && c.Raw.Shape == "":
		return []string{fmt.Sprintf("The lengths differ: %s in a, %s in b", finding.Plural(r.A.Shape[0], "number"), finding.Count(r.B.Shape[0]))}
	}
	return []string{"The shapes differ: " + shapes}
}

func (c *comparison) aboutNumbers() []string {
	switch {
	case c.total.Compared == 0:
		return nil
	case c.total.Failing() > 0:
		return c.aboutFailing(c.among(Failed))
	case c.total.Differing() > 0:
		return c.aboutTolerated(c.among(Tolerated))
	}
	sentence := "All " + finding.Count(c.total.Compared) + " numbers"
	if n := len(c.among(Equal)); n > 1 {
		sentence += " in " + finding.Plural(int64(n), "array")
	}
	if c.verdict() == finding.Fail {
		sentence += " that were compared"
	}
	if sentence += " are equal"; c.total.Compared == 1 {
		sentence = "The one number is equal"
	}
	if n := c.total.Outcomes[compare.SameInFormat]; n > 0 {
		sentence += " once rounded, though " + phrase.Counted(n, "is", "are") + " stored differently"
	}
	if n := c.total.Outcomes[compare.SignedZero]; n > 0 {
		sentence += "; only the sign of zero differs, in " + finding.Plural(n, "place")
	}
	return []string{sentence}
}

// share starts a sentence: "7 of 64 numbers differ".
func (c *comparison) share(n int64, singular, plural string) string {
	if c.total.Compared == 1 {
		return "The one number " + singular
	}
	if n != 1 {
		singular = plural
	}
	return finding.Count(n) + " of " + finding.Plural(c.total.Compared, "number") + " " + singular
}

// within names the arrays that a sentence is about, where there are others too.
func (c *comparison) within(results []*result) string {
	switch {
	case len(c.results) == 1:
		return ""
	case len(results) == 1:
		return ", all in " + results[0].Name
	}
	return ", in " + names(results)
}

// tolerance is the one that some arrays share.
func tolerance(results []*result) string {
	if slices.ContainsFunc(results, func(r *result) bool { return r.Tolerance != results[0].Tolerance }) {
		return "their tolerances"
	}
	return results[0].Tolerance
}

func (c *comparison) aboutTolerated(differing []*result) []string {
	n, lead := c.total.Differing(), differing[0]
	size := c.likeness()
	if size == "" {
		bound := "by at most "
		if n == 1 {
			bound = "by "
		}
		if size = bound + phrase.Relative(phrase.RoundedUp(c.total.MaxRel.Rel, 2)); lead.judge.HasAbs() && c.total.MaxRel.Rel > 1e-3 {
			size = bound + phrase.Measured(phrase.RoundedUp(c.total.MaxAbs.Abs, 2), 2)
		}
	}
	verdict := "All are within " + tolerance(differing)
	if n == 1 {
		verdict = "That is within " + tolerance(differing)
	}
	if c.total.MaxUsed > 0 {
		verdict += ", " + phrase.Margin(c.total.MaxUsed)
	}
	return []string{c.share(n, "differs", "differ") + ", " + size + c.within(differing), verdict}
}

func (c *comparison) aboutFailing(failed []*result) []string {
	n, lead := c.total.Failing(), failed[0]
	sentence := c.share(n, "differs", "differ")
	if limit := tolerance(failed); limit != "" {
		sentence = c.share(n, "is", "are") + " outside " + limit
	}
	if nans := c.failingNaNs(); nans > 0 {
		sentences := []string{c.share(nans, "is", "are") + " NaN on both sides, " + c.firstNaN()}
		if n > nans {
			sentences = append(sentences, phrase.Counted(n-nans, "other fails", "others fail")+" too")
		}
		return sentences
	}
	size := ""
	if n == c.total.Differing() {
		size = c.likeness()
	}
	worst := &lead.tally.Worst[0]
	if n == 1 {
		if size == "" && worst.Outcome == compare.Finite {
			size = lead.sizeOf(worst)
		}
		return []string{strings.TrimSuffix(sentence+", "+size, ", ") + ": " + lead.pairAt(worst)}
	}
	if size != "" {
		sentence += ", " + size
	}
	where := lead.Where
	if len(failed) > 1 && where != "" {
		where = "In " + lead.Name + ", " + strings.ToLower(where[:1]) + where[1:]
	}
	sentences := []string{sentence + c.within(failed), where}
	switch first := &lead.tally.First[1][0]; {
	case lead.NonFinite > 0:
		nonFinite, count := lead.tally.FirstOf[compare.NonFinite], c.total.Outcomes[compare.NonFinite]
		at := "first at "
		if count == 1 {
			at = "at "
		}
		return append(sentences, phrase.Counted(count, "involves", "involve")+" NaN or Inf, "+at+lead.pairAt(nonFinite))
	case size != "":
		return append(sentences, "The first is "+lead.pairAt(first))
	case len(failed) == 1 && lead.aboutTinyValues() != "":
		return append(sentences, lead.aboutTinyValues())
	}
	return append(sentences, "The worst is "+lead.pairAt(worst)+", "+lead.sizeOf(worst))
}

// likeness describes all differing pairs at once, if something simple does.
func (c *comparison) likeness() string {
	const fewULPs = 16
	t, differing := c.total, c.among(Failed, Tolerated)
	lead := differing[0]
	if t.Outcomes[compare.NonFinite] > 0 || t.Outcomes[compare.Finite] == 0 {
		return ""
	}
	each := "each "
	if t.Differing() == 1 {
		each = ""
	}
	if t.MaxULPs <= fewULPs && !slices.ContainsFunc(differing, func(r *result) bool { return r.Format != lead.Format }) {
		format := lead.judge.Format.LongName()
		switch t.MaxULPs {
		case 0:
			return "only by rounding to " + format
		case t.MinULPs:
			return each + "by exactly " + finding.Plural(int64(t.MaxULPs), format+" ULP")
		}
		return each + "by at most " + finding.Plural(int64(t.MaxULPs), format+" ULP")
	}
	if t.Differing() > 3 && t.MaxRel.Rel < 1 && phrase.Relative(t.MinRel) == phrase.Relative(t.MaxRel.Rel) {
		return "each by " + phrase.Relative(t.MaxRel.Rel)
	}
	return ""
}

func (r *result) sizeOf(p *compare.Pair) string {
	if !r.judge.HasFormat {
		return "by " + phrase.Measured(p.Abs, 3)
	}
	size := "by " + phrase.Relative(p.Rel)
	if p.ULPs < 10000 && p.ULPs > 0 {
		size += " or " + finding.Plural(int64(p.ULPs), "ULP")
	}
	return size
}

// pairAt names a pair's place, and its values where they are short enough to read there.
func (r *result) pairAt(p *compare.Pair) string {
	const readable = 42
	e := r.element(p)
	if len(e.A)+len(e.B) > readable {
		return e.Place()
	}
	return fmt.Sprintf("%s (%s against %s)", e.Place(), e.A, e.B)
}

// aboutTinyValues says so if only values that are negligible beside the others fail.
func (r *result) aboutTinyValues() string {
	const negligible = 1e-5
	failing, others := r.tally.Sum(compare.FailingLevel, compare.NonFiniteLevel), r.tally.Sum(compare.ToleratedLevel, compare.FailingLevel)
	if failing.MaxSize > negligible*others.MaxSize {
		return ""
	}
	return fmt.Sprintf("All are values near zero, up to %s where others reach %s; --abs %s would pass them",
		finding.Short(phrase.RoundedUp(failing.MaxSize, 2), 2), finding.Short(others.MaxSize, 2), finding.Short(phrase.RoundedUp(failing.MaxAbs*1.001, 1), 1))
}
