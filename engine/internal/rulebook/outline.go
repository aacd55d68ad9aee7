package rulebook

import (
	"bytes"
	"context"
	"math"
	"sort"

	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// span is the lines from first to last, counted from 1.
type span struct{ first, last int64 }

// Outline is where one rule's blocks and last matches are in one input. Finding
// them first lets the input's lines be judged in any order.
type Outline struct {
	rule         *Rule
	blocks, kept []span
	// OpenSince is the first line of a block whose to pattern never came, or 0.
	OpenSince int64
	// inside says that the last block has not ended, and matched that it has a kept line.
	inside, matched bool
}

// NeedsOutline reports a rule that can't tell from a line alone whether it selects it.
func (r *Rule) NeedsOutline() bool { return r.HasBlock() || r.Last }

// Outlines reads an input to its end, and outlines each rule that needs it. The others get nil.
func Outlines(ctx context.Context, feed *lines.Feed, all []*Rule) ([]*Outline, error) {
	outlines := make([]*Outline, len(all))
	var active []*Outline
	for i, r := range all {
		if !r.NeedsOutline() {
			continue
		}
		outlines[i] = &Outline{rule: r}
		if active = append(active, outlines[i]); r.From == nil {
			outlines[i].open(1)
		}
	}
	var text []byte
	for {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		line, err := feed.LineAt(0)
		if err != nil {
			return nil, err
		}
		if len(line) == 0 {
			break
		}
		first, length := feed.Position().Line+1, max(len(line), len(lines.Whole(feed.Ahead())))
		text = feed.Take(text[:0], length, lines.Count(feed.Ahead()[:length]))
		for _, o := range active {
			o.read(text, first)
		}
	}
	for _, o := range active {
		o.finish()
	}
	return outlines, nil
}

func (o *Outline) read(text []byte, number int64) {
	r := o.rule
	mayMatch := func(p *Pattern) bool { return p != nil && p.MayMatch(text) }
	if !mayMatch(r.From) && !mayMatch(r.To) && (!r.Last || !mayMatch(r.Line)) {
		return
	}
	for line := range bytes.Lines(text) {
		line = bytes.TrimRight(line, "\r\n")
		// With no to pattern, each match of from starts a block of its own.
		starts := r.From != nil && (!o.inside || r.To == nil) && r.From.Finds(line)
		if starts {
			o.close(number - 1)
			o.open(number)
		}
		if o.inside && r.Last && r.Line != nil && r.Line.Finds(line) {
			if o.matched {
				o.kept = o.kept[:len(o.kept)-1]
			}
			o.kept, o.matched = append(o.kept, span{number, number}), true
		}
		if o.inside && !starts && r.To != nil && r.To.Finds(line) {
			o.close(number)
		}
		number++
	}
}

func (o *Outline) open(line int64) {
	o.blocks, o.inside, o.matched = append(o.blocks, span{line, math.MaxInt64}), true, false
}

func (o *Outline) close(line int64) {
	if o.inside {
		o.blocks[len(o.blocks)-1].last, o.inside = line, false
	}
}

func (o *Outline) finish() {
	last := len(o.blocks) - 1
	if o.inside && o.rule.To != nil {
		o.OpenSince = o.blocks[last].first
	}
	if o.rule.Last && o.rule.Line == nil && last >= 0 {
		o.kept = o.blocks[last:]
	}
}

// InBlock reports whether a line is in one of the rule's blocks. A rule without any has the whole input.
func (o *Outline) InBlock(line int64) bool { return holds(o.blocks, line) }

// Keeps reports whether a line that the rule selects is, or is in, a last match.
func (o *Outline) Keeps(line int64) bool { return holds(o.kept, line) }

func holds(spans []span, line int64) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].last >= line })
	return i < len(spans) && spans[i].first <= line
}
