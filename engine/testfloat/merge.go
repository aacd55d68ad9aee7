package testfloat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// carry is what a shard's figures lack for diagnosing the whole.
type carry struct {
	// Sheets go with the figures' files.
	Sheets    []sheetCarry `json:"sheets"`
	Overruled string       `json:"overruled,omitempty"`
}

type sheetCarry struct {
	Columns vector.Columns `json:"columns,omitempty"`
	// Cleared is from the lineup. A fault explains the whole if no shard has cleared it.
	Cleared    []byte `json:"cleared"`
	NotRunLine int64  `json:"not_run_line,omitempty"`
	// Failures are all that the tally kept, where the figures may have fewer.
	Failures []carriedFailure `json:"failures,omitempty"`
}

type carriedFailure struct {
	Line int64 `json:"line"`
	// Got has flags, even if they went unchecked.
	Got       string `json:"got"`
	Class     Class  `json:"class"`
	Permitted bool   `json:"permitted,omitempty"`
}

func (s *sheet) carry(t *tally, lineup *fault.Lineup) sheetCarry {
	c := sheetCarry{Columns: s.layout.Columns, Cleared: lineup.Cleared(), NotRunLine: t.notRunLine}
	for _, r := range t.failures {
		c.Failures = append(c.Failures, carriedFailure{r.Line, s.spec.Layout().Format(r.got()), r.Class, r.Permitted})
	}
	return c
}

// part is one shard's finding, read.
type part struct {
	shard.Part
	figures Figures
	carry   carry
}

// Merge is an [engine.MergeFunc]. It reads no vectors.
func Merge(ctx context.Context, shards []engine.Shard) (*finding.Finding, error) {
	// Shards that save into a folder of vectors see different numbers of other files there.
	gathered, err := shard.Rules{Kind: Kind, Free: []string{"timeout", "skipped"}, Traits: traitsOf}.Gather(shards)
	if err != nil {
		return nil, err
	}
	parts := make([]part, len(gathered))
	for i := range parts {
		if parts[i], err = readPart(gathered[i]); err != nil {
			return nil, err
		}
	}
	first := parts[0]
	request, options, err := shard.Whole[requestOptions](first.Part)
	if err != nil {
		return nil, err
	}
	var sums collector
	for i := range first.figures.Files {
		if err := cmp.Or(ctx.Err(), sums.addShards(parts, i, options.Options)); err != nil {
			return nil, err
		}
	}
	figures := figuresOf(sums.files)
	figures.Target, figures.Rules = first.figures.Target, first.figures.Rules
	result := &finding.Finding{Request: request, Inputs: first.Inputs, Device: first.Device}
	return result, figures.describe(result, first.carry.Overruled, options.Skipped)
}

func traitsOf(f *finding.Finding) ([]shard.Trait, error) {
	figures, err := finding.FiguresOf[Figures](f)
	var sheets []byte
	for _, file := range figures.Files {
		sheets = fmt.Appendln(sheets, file.Input, file.Spec, file.Total, file.FirstLine, file.LastLine, file.FlagsChecked)
	}
	return []shard.Trait{
		{Differs: "ran on another device", Value: f.Device, Quoted: true},
		{Differs: "checked other functions, modes or lines", Value: string(sheets)},
	}, err
}

func readPart(gathered shard.Part) (p part, err error) {
	p.Part = gathered
	if p.figures, err = finding.FiguresOf[Figures](p.Finding); err != nil {
		return p, p.Damaged(err)
	}
	if p.carry, err = shard.CarryOf[carry](p.Part); err != nil {
		return p, err
	}
	if len(p.figures.Files) == 0 || len(p.carry.Sheets) != len(p.figures.Files) {
		return p, p.Damaged(errors.New("it lacks some of its files"))
	}
	for i, file := range p.figures.Files {
		share := (file.Total - p.Place.Index + p.Place.Count - 1) / p.Place.Count
		if file.Selected != share || file.Cases+file.NotRun != share || min(file.Failed, file.NotRun, file.Cases-file.Failed) < 0 ||
			(file.Failed > 0) != (len(p.carry.Sheets[i].Failures) > 0) || p.carry.Sheets[i].Columns > vector.OperandsOnly {
			return p, p.Damaged(fmt.Errorf("the counts of %s don't add up", file.Name))
		}
	}
	return p, nil
}

// addShards concludes the sheet at index from every shard's part of it.
func (c *collector) addShards(parts []part, index int, o Options) error {
	first := parts[0]
	file := first.figures.Files[index]
	function, mode, err := file.ParseSpec()
	if err != nil {
		return first.Damaged(err)
	}
	s := newSheet(vector.Spec{Function: function, Mode: mode}, vector.Layout{Function: function, Columns: first.carry.Sheets[index].Columns}, vector.Strictness{}, nil)
	s.name, s.input = file.Name, file.Input
	s.strict = vector.Strictness{NaNs: o.CheckNaNs, InvalidInts: o.CheckInvalidInts, NoFlags: !file.FlagsChecked}
	if first.figures.Target != "" {
		s.on = target.Soft() // concluding asks only whether there was a target
	}
	lineup, all := fault.NewLineup(s.spec, s.strict), tally{firstLine: file.FirstLine, lastLine: file.LastLine}
	for _, p := range parts {
		carried := p.carry.Sheets[index]
		if err := lineup.Clear(carried.Cleared); err != nil {
			return fmt.Errorf("%v: %w; merge with the version that ran it", p.Part, err)
		}
		if err := all.interleave(s, p.figures.Files[index], carried); err != nil {
			return p.Damaged(err)
		}
	}
	all.Total = file.Total
	slices.SortFunc(all.classes, func(a, b ClassCount) int { return cmp.Compare(a.FirstLine, b.FirstLine) })
	slices.SortFunc(all.failures, func(a, b Row) int { return cmp.Compare(a.Line, b.Line) })
	c.sheet, c.lineup, c.tally = s, lineup, tally{}
	c.tally.merge(&all) // which keeps the failures that one process would have
	c.finishSheet()
	return nil
}

// interleave adds a shard's part of a sheet. It leaves the classes and the failures out of order.
func (t *tally) interleave(s *sheet, file File, carried sheetCarry) error {
	t.add(file.Counts)
	if file.NotRun > 0 && (t.notRunReason == "" || carried.NotRunLine < t.notRunLine) {
		t.notRunReason, t.notRunLine = file.NotRunReason, carried.NotRunLine
	}
	for _, class := range file.Classes {
		t.count(class)
		known := &t.classes[slices.IndexFunc(t.classes, func(c ClassCount) bool { return c.Class == class.Class })]
		known.FirstLine = min(known.FirstLine, class.FirstLine)
	}
	for _, failure := range carried.Failures {
		var got vector.Vector
		if s.spec.Layout().Parse([]byte(failure.Got), &got) != nil {
			return fmt.Errorf("its copy of line %d of %s is no vector", failure.Line, file.Name)
		}
		var want fault.Outcome
		want.Result, want.Flags = s.eval(got.Operands[0], got.Operands[1], got.Operands[2])
		r := s.row(failure.Line, &got, want)
		r.Class, r.Permitted = failure.Class, failure.Permitted
		t.failures = append(t.failures, r)
	}
	return nil
}
