package numdiff

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"sort"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// Excerpt quotes rows, leaving out those that stand for a run.
func Excerpt(title string, rows []Row) finding.Excerpt {
	excerpt := finding.Excerpt{Title: title}
	for _, row := range rows {
		if row.Kind == Folded || row.Kind == NotStored {
			continue
		}
		quoted := finding.ExcerptRow{Index: row.Index, Status: row.Status, Kind: string(row.Kind), Remark: row.remark()}
		for _, line := range []finding.Line{row.A, row.B} {
			if line.Number > 0 {
				quoted.Lines = append(quoted.Lines, line)
			}
		}
		excerpt.Rows = append(excerpt.Rows, quoted)
	}
	return excerpt
}

// remark says what is special about a row: its kind, or its worst pair.
func (r *Row) remark() string {
	switch {
	case r.Status == finding.Neutral:
		return ""
	case r.Kind == TextMismatch:
		return "the text differs"
	case r.Kind == OnlyInA:
		return "only in a"
	case r.Kind == OnlyInB:
		return "only in b"
	}
	worst := -1
	for i, p := range r.Pairs {
		if r.A.Spans[i].Status == r.Status && (worst < 0 || p.Rel > r.Pairs[worst].Rel) {
			worst = i
		}
	}
	if worst < 0 {
		return ""
	}
	pair := r.Pairs[worst]
	return r.A.Spans[worst].Label + ": " + cmp.Or(pair.Remark, phrase.Relative(float64(pair.Rel)))
}

// Stored gives the rows that a finding quotes, and those of more excerpts, such
// as the evidence of marks. It needs no inputs. The rows between are [NotStored].
func Stored(f *finding.Finding, more ...finding.Excerpt) (*Source, error) {
	r, err := rulesOf(f.Request)
	if err != nil {
		return nil, err
	}
	figures, err := finding.FiguresOf[Figures](f)
	if err != nil {
		return nil, err
	}
	s := &storedRows{total: max(0, figures.Rows), worstPairs: figures.Worst}
	for i, excerpt := range slices.Concat(f.Evidence.Excerpts, more) {
		for _, quoted := range excerpt.Rows {
			if quoted.Index >= 0 && quoted.Index < s.total {
				s.rows = append(s.rows, r.restore(quoted, i >= len(f.Evidence.Excerpts)))
			}
		}
	}
	slices.SortStableFunc(s.rows, func(x, y Row) int { return cmp.Compare(x.Index, y.Index) })
	s.rows = slices.CompactFunc(s.rows, func(x, y Row) bool { return x.Index == y.Index })
	return &Source{s}, nil
}

// restore rebuilds a row from its quotation, which a damaged file may have
// filled with anything. A mark may date from another tolerance than the
// finding's, so with rejudge the stored statuses are not trusted.
func (r *rules) restore(quoted finding.ExcerptRow, rejudge bool) Row {
	row := Row{Index: quoted.Index, Count: 1, Kind: RowKind(quoted.Kind), Status: quoted.Status, B: finding.Line{Input: sideB}}
	for _, line := range quoted.Lines {
		line.Spans = slices.DeleteFunc(slices.Clone(line.Spans), func(s finding.Span) bool { return s.Start < 0 || s.Start > s.End || s.End > len(line.Text) })
		if line.Input == sideA {
			row.A = line
		} else {
			row.B = line
		}
	}
	if row.Kind == OnlyInA || row.Kind == OnlyInB {
		return row
	}
	if row.Kind != Paired || len(row.A.Spans) != len(row.B.Spans) {
		row.Kind = TextMismatch
		return row
	}
	var differs, fails bool
	for i := range row.A.Spans {
		a, okA := r.reread(&row.A, i)
		b, okB := r.reread(&row.B, i)
		if !okA || !okB {
			row.Kind, row.Pairs = TextMismatch, nil
			return row
		}
		var j judgement
		pair := r.pairUnder(r.clauseOfQuoted(&row.A, i, rejudge), a, b, &j)
		if rejudge {
			row.A.Spans[i].Status, row.B.Spans[i].Status = j.status(), j.status()
			differs, fails = differs || j.status() != finding.Neutral, fails || j.failing
			row.Status = statusOf(differs, fails)
		}
		row.Pairs = append(row.Pairs, pair)
	}
	return row
}

// clauseOfQuoted is the rule for a stored number. To be judged afresh, it is
// taken to be in a block only if that block's rule judged it before.
func (b *book) clauseOfQuoted(line *finding.Line, span int, afresh bool) *clause {
	stored := line.Spans[span]
	if !b.perLine {
		return b.base
	} else if !afresh {
		return b.at(stored.Rule)
	}
	var s selection
	s.choose(b, []byte(line.Text), func(c *clause) (inBlock, kept bool) { return c.At == stored.Rule, true })
	return cmp.Or(s.dropper, s.judgeOf(stored.Label, span, len(line.Spans), func(*clause) {}))
}

func (r *rules) reread(line *finding.Line, span int) (number, bool) {
	text := []byte(line.Text[line.Spans[span].Start:line.Spans[span].End])
	n, ok := numtext.Parse(text, line.Input == sideA && r.comma[sideA] || line.Input != sideA && r.comma[sideB])
	return number{&n, text}, ok
}

// storedRows holds some of a comparison's rows, in order.
type storedRows struct {
	total      int64
	rows       []Row
	worstPairs []Located
}

func (s *storedRows) length() int64    { return s.total }
func (s *storedRows) worst() []Located { return slices.Clone(s.worstPairs) }

func (s *storedRows) indexOf(i int) int64 { return s.rows[i].Index }

func (s *storedRows) find(index int64) (int, bool) {
	return sort.Find(len(s.rows), func(i int) int { return cmp.Compare(index, s.indexOf(i)) })
}

func (s *storedRows) known(index int64) (Range, bool) {
	i, atHand := s.find(index)
	if !atHand {
		gap := Range{0, s.total}
		if i > 0 {
			gap.First = s.indexOf(i-1) + 1
		}
		if i < len(s.rows) {
			gap.End = s.indexOf(i)
		}
		return gap, false
	}
	run := Range{index, index + 1}
	for j := i - 1; j >= 0 && s.indexOf(j) == run.First-1; j-- {
		run.First--
	}
	for j := i + 1; j < len(s.rows) && s.indexOf(j) == run.End; j++ {
		run.End++
	}
	return run, true
}

func (s *storedRows) row(_ context.Context, index int64) (Row, error) {
	i, _ := s.find(index) // known has vouched for it
	return s.rows[i], nil
}

func (s *storedRows) next(_ context.Context, from int64, way Direction, filter Filter) (int64, bool, error) {
	row, found := firstBeyond(len(s.rows), s.indexOf, from, way, func(i int) bool { return filter.selects(s.rows[i].Status) })
	return row, found, nil
}

func (s *storedRows) search(_ context.Context, from int64, way Direction, pattern *regexp.Regexp) (int64, bool, error) {
	row, found := firstBeyond(len(s.rows), s.indexOf, from, way, func(i int) bool {
		return pattern.MatchString(s.rows[i].A.Text) || pattern.MatchString(s.rows[i].B.Text)
	})
	return row, found, nil
}

func (s *storedRows) rowOfLine(_ context.Context, side int, line int64) (int64, error) {
	// From the last stored line before it, the sides are taken to be in step.
	index := line - 1
	for _, row := range s.rows {
		number := [...]int64{row.A.Number, row.B.Number}[side]
		if number > line {
			return max(0, min(index, row.Index-1)), nil
		}
		if number > 0 {
			index = row.Index + line - number
		}
	}
	return max(0, min(index, s.total-1)), nil
}
