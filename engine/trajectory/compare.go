package trajectory

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/scratch"
)

// comparison is the outcome for one pair of series.
type comparison struct {
	*tally
	*matching
	*diagnosis
	coverage *coverage
	options  Options
	// source is nil unless it was asked for.
	source *Source

	// remarks qualify the headline, and doubts also keep the result from passing. notes go only in the evidence.
	remarks, doubts, notes []string
	// table is the number of the table compared, where that needs saying.
	table  int
	tables []tableOutcome
}

// job is what every comparison of a run shares.
type job struct {
	options Options
	browse  bool
	// progress is called now and then. abort ends any read that is waiting for input.
	progress, abort func()
}

// compare reads both sides to their ends.
func (j job) compare(ctx context.Context, sides [2]*side) (_ *comparison, err error) {
	limits, err := j.options.check()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	var readers sync.WaitGroup
	defer func() {
		if stop(); err != nil {
			j.abort()
		}
		readers.Wait()
	}()
	for _, s := range sides {
		readers.Go(func() { s.readAhead(ctx) })
	}
	for _, s := range sides {
		if err := s.nextBatch(ctx); err != nil {
			return nil, err
		}
	}
	c := &comparison{options: j.options}
	if c.matching, err = match(sides, j.options); err != nil {
		return nil, err
	}
	c.tally = newTally(sides, c.pairs, limits)
	if j.browse {
		c.source = &Source{tally: c.tally, stored: scratch.New()}
	}
	c.coverage, err = join(ctx, sides, func() error {
		if c.add(); c.rows%1024 == 0 {
			j.progress()
		}
		if c.source == nil {
			return nil
		}
		return c.source.store(&c.now)
	})
	if err != nil {
		return nil, err
	}
	c.settle()
	c.diagnosis = c.classify(c.noun() == "step")
	c.review()
	if c.source != nil {
		for i := range c.columns {
			c.source.columns = append(c.source.columns, c.columns[i].figures())
		}
	}
	return c, nil
}

// disjoint is an error if both sides have rows, but at no step in common.
func (c *comparison) disjoint() error {
	a, b := c.sides[0], c.sides[1]
	if c.rows > 0 || a.rows == 0 || b.rows == 0 {
		return nil
	}
	span := func(s *side) string { return c.stepText(s.sign*s.start) + " to " + c.stepText(s.sign*s.step) }
	return fmt.Errorf("no %s is in both: %s has %s, and %s has %s; --index none matches rows by position", c.index, a.name, span(a), b.name, span(b))
}

// judged reports whether any values bore on the result.
func (c *comparison) judged() bool {
	return slices.ContainsFunc(c.columns, func(c column) bool { return c.role == Judged && (c.lastFinite >= 0 || c.lone != nil) })
}

func (c *comparison) verdict() finding.Verdict {
	switch {
	case c.coverage.early >= 0, c.pattern == Rounding && c.tolerance.given && !c.tolerated:
		return finding.Fail
	case !slices.Contains([]Pattern{Identical, Rounding, Amplified}, c.pattern):
		return finding.Fail
	case c.pattern == Amplified || len(c.doubts) > 0 || !c.judged():
		return finding.Inconclusive
	}
	return finding.Pass
}

func (c *comparison) finding(request finding.Request) (*finding.Finding, error) {
	figures := c.figures()
	result := &finding.Finding{Kind: Kind, Verdict: c.verdict(), Headline: c.headline(), Request: request, Evidence: c.evidence(&figures)}
	return result, result.SetFigures(figures)
}
