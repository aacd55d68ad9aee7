package testfloat

import (
	"cmp"
	"context"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// storedRows are the rows that a finding and its marks quote.
type storedRows struct {
	all    []File
	strict vector.Strictness
	specs  []vector.Spec
	rows   [][]Row
}

// Stored gives the failures that a finding keeps, and the rows of more excerpts,
// such as the evidence of marks. It needs no inputs.
func Stored(f *finding.Finding, more ...finding.Excerpt) (*Source, error) {
	figures, err := finding.FiguresOf[Figures](f)
	if err != nil {
		return nil, err
	}
	options, err := finding.OptionsOf[Options](f.Request)
	if err != nil {
		return nil, err
	}
	s := &storedRows{all: figures.Files, strict: vector.Strictness{NaNs: options.CheckNaNs, InvalidInts: options.CheckInvalidInts}}
	for _, file := range s.all {
		function, mode, err := file.ParseSpec()
		if err != nil {
			return nil, err
		}
		s.specs, s.rows = append(s.specs, vector.Spec{Function: function, Mode: mode}), append(s.rows, file.rows())
	}
	for _, excerpt := range more {
		for _, quoted := range excerpt.Rows {
			s.addQuoted(quoted)
		}
	}
	for i, rows := range s.rows {
		slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Line, b.Line) })
		s.rows[i] = slices.CompactFunc(rows, func(a, b Row) bool { return a.Line == b.Line })
	}
	return &Source{s}, nil
}

func (s *storedRows) addQuoted(quoted finding.ExcerptRow) {
	for _, line := range quoted.Lines {
		index, ok := fileAt(s.all, line.Input, line.Number)
		if !ok {
			continue
		}
		failure := Failure{Line: line.Number, Got: line.Text, Class: Class(quoted.Kind), Permitted: quoted.Status == finding.Tolerated}
		if r, ok := s.all[index].rowOf(s.specs[index], failure); ok {
			s.rows[index] = append(s.rows[index], r)
		}
	}
}

// rows are the file's Failures. A session may hold anything, so those that make no sense are left out.
func (f File) rows() []Row {
	function, mode, err := f.ParseSpec()
	var rows []Row
	for _, failure := range f.Failures {
		if r, ok := f.rowOf(vector.Spec{Function: function, Mode: mode}, failure); ok && err == nil {
			rows = append(rows, r)
		}
	}
	return rows
}

func (f File) rowOf(spec vector.Spec, stored Failure) (Row, bool) {
	r := Row{Input: f.Input, Line: stored.Line, Function: spec.Function, Mode: spec.Mode, FlagsChecked: f.FlagsChecked, Class: stored.Class, Permitted: stored.Permitted}
	var got vector.Vector
	if r.layout().Parse([]byte(stored.Got), &got) != nil {
		return r, false
	}
	r.Operands, r.Got, r.GotFlags = got.Operands, got.Result, got.Flags
	r.Want, r.WantFlags = spec.Function.Eval(spec.Mode, r.Operands[0], r.Operands[1], r.Operands[2])
	return r, true
}

func (s *storedRows) files() []File { return slices.Clone(s.all) }

func (s *storedRows) file(index int) (file File, spec vector.Spec, strict vector.Strictness, complete, ok bool) {
	if index < 0 || index >= len(s.all) {
		return file, spec, strict, false, false
	}
	file, strict = s.all[index], s.strict
	strict.NoFlags = !file.FlagsChecked
	return file, s.specs[index], strict, int64(len(s.rows[index])) == file.Cases, true
}

func (s *storedRows) walk(_ context.Context, q Query, visit func(*Row) bool) error {
	rows := s.rows[q.File]
	for step := range rows {
		if r := rows[q.nth(step, len(rows))]; q.inRange(r.Line) && !visit(&r) {
			break
		}
	}
	return nil
}
