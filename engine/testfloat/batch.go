package testfloat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// batch is the vectors of one block, on their way to a verdict. A worker reuses one.
type batch struct {
	*sheet
	parser vector.Parser
	// got[i] stands after lines[i] others in the block, which follows linesBefore.
	got         []vector.Vector
	lines       []int32
	linesBefore int64
	want        []fault.Outcome
	order       fault.Order
	// before has the flags that were up before each vector, where a shard leaves out those between.
	before []softfloat.Flags
}

func (b *batch) line(i int) int64 { return b.linesBefore + int64(b.lines[i]) + 1 }

// read parses a block, and keeps the vectors that are the shard's.
func (b *batch) read(at *block, text []byte, part shard.Shard, t *tally) error {
	b.sheet, b.linesBefore = at.sheet, at.start.Line
	if err := b.parser.Parse(b.layout, text); err != nil {
		return b.malformed(err)
	}
	b.load(b.parser.Vectors, b.parser.Lines, t)
	if b.order = fault.Following; at.opens {
		b.order = fault.Opening
	}
	if b.before = b.before[:0]; part.Splits() {
		// A target computes the shard's vectors one after another. A file's maker computed all of them.
		for i := part.Skip(at.vectorsBefore); i < int64(len(b.got)) && b.on == nil; i += part.Count {
			b.before = append(b.before, b.order.FlagsBefore(b.got, int(i)))
		}
		kept := 0
		for i := part.Skip(at.vectorsBefore); i < int64(len(b.got)); i += part.Count {
			b.got[kept], b.lines[kept] = b.got[i], b.lines[i]
			kept++
		}
		b.got, b.lines, t.Selected = b.got[:kept], b.lines[:kept], int64(kept)
	}
	return nil
}

func (b *batch) load(vectors []vector.Vector, lines []int32, t *tally) {
	b.got, b.lines = vectors, lines
	if t.Total, t.Selected = int64(len(vectors)), int64(len(vectors)); t.Total > 0 {
		t.firstLine, t.lastLine = b.line(0), b.line(len(vectors)-1)
	}
}

// check runs the batch if there is a target, judges it, and replays it.
func (b *batch) check(ctx context.Context, lineup *fault.Lineup, t *tally) error {
	if b.on == nil {
		b.judge()
	} else if err := b.runOnTarget(ctx, t); err != nil {
		return err
	}
	t.Cases, t.NotRun = int64(len(b.got)), t.Selected-int64(len(b.got))
	for i := range b.want {
		if b.want[i].Failed {
			b.countFailure(i, t)
		}
	}
	if len(b.before) > 0 {
		lineup.ReplayScattered(b.got, b.want, b.before)
	} else {
		lineup.Replay(b.got, b.want, b.order)
	}
	return nil
}

// judge works out what each vector should give.
func (b *batch) judge() {
	b.want = slices.Grow(b.want[:0], len(b.got))[:len(b.got)]
	eval, want := b.eval, b.want
	for i := range b.got {
		v, w := &b.got[i], &want[i]
		result, flags := eval(v.Operands[0], v.Operands[1], v.Operands[2])
		w.Result, w.Flags, w.Failed = result, flags, false
		if (v.Result.Lo^result.Lo)|(v.Result.Hi^result.Hi)|uint64(v.Flags^flags) != 0 {
			w.Failed = !b.strict.Passes(b.spec.Function, v, result, flags)
		}
	}
}

func (b *batch) countFailure(i int, t *tally) {
	class, permitted := b.weigh(&b.got[i], b.want[i])
	firstBreach := !permitted && t.Failed == t.Permitted
	if isNew := t.count(ClassCount{class, 1, b.line(i)}); isNew || firstBreach || len(t.failures) < keptFailures {
		t.failures = append(t.failures, b.row(b.line(i), &b.got[i], b.want[i]))
	}
	if t.Failed++; permitted {
		t.Permitted++
	}
}

// runOnTarget replaces the results with the target's, and drops the vectors that it doesn't run.
func (b *batch) runOnTarget(ctx context.Context, t *tally) error {
	err, disputed := b.on.CanRun(b.spec), int64(0)
	if err == nil {
		b.dropDeclined(t)
		b.judge()
		disputed = b.takeResults()
	}
	if err == nil && len(b.got) > 0 {
		err = b.on.Run(ctx, b.spec, b.got)
	}
	if reason, ok := target.NotRun(err); ok {
		b.got, b.lines, b.want, t.notRunReason = b.got[:0], b.lines[:0], b.want[:0], reason
		return nil
	}
	if one, ok := errors.AsType[*target.VectorError](err); ok && one.Index >= 0 && one.Index < len(b.got) {
		return fmt.Errorf("%s: line %d: %w", b.name, b.line(one.Index), err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	t.Disputed = disputed
	for i := range b.got {
		b.want[i].Failed = !b.strict.Passes(b.spec.Function, &b.got[i], b.want[i].Result, b.want[i].Flags)
	}
	return nil
}

// dropDeclined notes the reason for the first vector that it drops.
func (b *batch) dropDeclined(t *tally) {
	if b.declines == nil {
		return
	}
	kept := 0
	for i := range b.got {
		if why := b.declines(&b.got[i]); why != "" {
			if t.notRunReason == "" {
				t.notRunReason, t.notRunLine = string(why), b.line(i)
			}
			continue
		}
		b.got[kept], b.lines[kept] = b.got[i], b.lines[i]
		kept++
	}
	b.got, b.lines = b.got[:kept], b.lines[:kept]
}

// takeResults counts the file's own results that are wrong under any convention. It
// clears them all, so that a target can't pass by leaving them as they are.
func (b *batch) takeResults() (disputed int64) {
	lenient := vector.Strictness{NoFlags: b.layout.Columns != vector.Complete}
	for i := range b.got {
		v := &b.got[i]
		if b.layout.Columns != vector.OperandsOnly && !lenient.Passes(b.spec.Function, v, b.want[i].Result, b.want[i].Flags) {
			disputed++
		}
		*v = vector.Vector{Operands: v.Operands}
	}
	return disputed
}
