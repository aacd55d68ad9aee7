package numdiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// book is a rules file made ready for one pair of files. It is read-only once outlined.
type book struct {
	// clauses starts with the options' own tolerance, and goes on from the weakest rule to the strongest.
	clauses []*clause
	// base judges what no rule for parts of the files does.
	base *clause
	// perLine says that lines must be looked at to know their rule, byLabel that
	// their headings matter too, and outlined that their place in the file does.
	perLine, byLabel, outlined bool
}

// clause is a rule that applies to the files.
type clause struct {
	*rulebook.Rule
	// index is the clause's place in the book.
	index int
	// competes says that it may judge numbers, which it does by limits unless it ignores them.
	competes bool
	limits   *rules
	outlines [2]*rulebook.Outline
}

// newRules checks options and their rules file, and makes them ready.
func newRules(options Options) (*rules, error) {
	own, err := newLimits(options)
	if err != nil || options.Rules == nil {
		return own, err
	}
	all, err := options.Rules.parse()
	if err != nil {
		return nil, err
	}
	b := &book{base: &clause{Rule: &rulebook.Rule{}, limits: own}}
	b.clauses = []*clause{b.base}
	for _, rule := range rulebook.Ranked(all, options.Names) {
		c := &clause{Rule: rule, index: len(b.clauses), competes: rule.Judges() && !options.overrides(rule)}
		if c.limits, err = newLimits(Options{Tolerance: Tolerance(rule.Tolerance), FailOnNaN: options.FailOnNaN}); err != nil {
			return nil, err
		}
		if b.clauses = append(b.clauses, c); c.competes && !c.Ignore && c.Scope() != rulebook.Parts {
			b.base = c
		}
		b.perLine = b.perLine || c.Scope() == rulebook.Parts || c.Ignore || c.Mask != nil
		b.byLabel, b.outlined = b.byLabel || c.Labels != nil, b.outlined || c.NeedsOutline()
	}
	// With only a default among the rules, the comparison is as quick as without them.
	options.Tolerance = b.base.limits.Tolerance
	r, err := newLimits(options)
	if err != nil {
		return nil, err
	}
	r.book = *b
	return r, nil
}

// at finds the clause whose rule starts on a line of the rules file.
func (b *book) at(line int) *clause {
	if i := slices.IndexFunc(b.clauses, func(c *clause) bool { return c.At == line }); i >= 0 {
		return b.clauses[i]
	}
	return b.base
}

// varies reports that some parts of the files have a tolerance of their own.
func (b *book) varies() bool {
	return slices.ContainsFunc(b.clauses, func(c *clause) bool { return c.Scope() == rulebook.Parts && c.HasTolerance() })
}

// texts opens both inputs for comparing, after a first reading if the rules need
// one. The caller closes the spools, which hold the inputs that can be read only once.
func (b *book) texts(ctx context.Context, names [2]string, files [2]*input.File) (texts [2]io.Reader, spools [2]*os.File, err error) {
	var errs [2]error
	if b.outlined {
		// Side by side, since one program may be writing both pipes.
		var group sync.WaitGroup
		for side, file := range files {
			if side == sideA || file != files[sideA] {
				group.Go(func() { spools[side], errs[side] = b.outline(ctx, side, names[side], file) })
			}
		}
		group.Wait()
		for _, c := range b.clauses {
			if files[sideA] == files[sideB] {
				c.outlines[sideB] = c.outlines[sideA]
			}
		}
	}
	for side, file := range files {
		if err = cmp.Or(errs[sideA], errs[sideB]); err != nil {
			return texts, spools, err
		}
		if texts[side] = spools[side]; spools[side] == nil {
			texts[side], errs[side] = file.Text(ctx)
		}
	}
	return texts, spools, errs[sideB]
}

func (b *book) outline(ctx context.Context, side int, name string, file *input.File) (spool *os.File, err error) {
	text, err := file.Text(ctx)
	if err != nil {
		return nil, err
	}
	if !file.Rereadable() {
		if spool, err = scratch.File(); err != nil {
			return nil, err
		}
		text = io.TeeReader(text, spool)
	}
	all := make([]*rulebook.Rule, len(b.clauses))
	for i, c := range b.clauses {
		all[i] = c.Rule
	}
	outlines, err := rulebook.Outlines(ctx, lines.NewFeed(name, text), all)
	for i, outline := range outlines {
		b.clauses[i].outlines[side] = outline
	}
	if spool != nil {
		_, rewindErr := spool.Seek(0, io.SeekStart)
		err = errors.Join(err, rewindErr)
	}
	return spool, err
}

// openBlock tells of the worst block that never ends. One side ending in it
// may have been cut off unseen. On both, a wrong pattern may hide the rest of the files.
func (b *book) openBlock() (sentence string, verdict finding.Verdict) {
	verdict = finding.Pass
	for _, c := range b.clauses {
		if c.To == nil {
			continue
		}
		since := [2]int64{c.outlines[sideA].OpenSince, c.outlines[sideB].OpenSince}
		for side := range since {
			if since[side] > 0 && since[1-side] == 0 {
				return fmt.Sprintf("%s ends inside the block that starts on its line %s (the rule on line %d)",
					finding.SideName(side), finding.Count(since[side]), c.At), finding.Fail
			}
		}
		if since[sideA] > 0 && verdict == finding.Pass {
			sentence, verdict = fmt.Sprintf("The block of the rule on line %d never ends: nothing after line %s matches its to pattern",
				c.At, finding.Count(since[sideA])), finding.Inconclusive
		}
	}
	return sentence, verdict
}
