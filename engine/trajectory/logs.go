package trajectory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// mostSeries bounds the passes over a log with many kinds of table.
const mostSeries = 16

// logs chooses which tables of two inputs to compare.
type logs struct {
	job
	inputs [2]*table.Input
}

// series is the tables of an input that have one header, under the first of them.
type series struct {
	table.Table
	number int
	size   int64
}

func seriesOf(in *table.Input) (all []series) {
	places := map[string]int{}
	for i, t := range in.Tables() {
		if _, ok := places[t.Key]; !ok {
			places[t.Key], all = len(all), append(all, series{Table: t, number: i + 1})
		}
		all[places[t.Key]].size += t.Size()
	}
	slices.SortStableFunc(all, func(x, y series) int { return cmp.Compare(y.size, x.size) })
	return all
}

// pairSeries pairs those with the same header, and then those with most names in common. The largest come first.
func pairSeries(a, b []series) (pairs [][2]series, only [2][]series) {
	b = slices.Clone(b)
	for _, x := range a {
		best, top := slices.IndexFunc(b, func(y series) bool { return y.Key == x.Key }), 0
		for j := 0; j < len(b) && (best < 0 || top > 0); j++ {
			if n := sharedNames(x.Columns, b[j].Columns); n > top && !slices.ContainsFunc(a, func(z series) bool { return z.Key == b[j].Key }) {
				best, top = j, n
			}
		}
		if best < 0 {
			only[0] = append(only[0], x)
		} else {
			pairs, b = append(pairs, [2]series{x, b[best]}), slices.Delete(b, best, best+1)
		}
	}
	if only[1] = b; pairs == nil {
		return [][2]series{{a[0], b[0]}}, [2][]series{a[1:], b[1:]}
	}
	return pairs, only
}

func sharedNames(a, b []table.Column) (n int) {
	names := map[string]bool{}
	for _, c := range a {
		names[plainName(c.Name)] = !c.Unnamed && table.Counts(c.Name) == table.Nothing
	}
	for _, c := range b {
		if names[plainName(c.Name)] {
			n++
		}
	}
	return n
}

func (l *logs) run(ctx context.Context, request finding.Request) (*finding.Finding, *Source, error) {
	for i, in := range l.inputs {
		if other := seriesOf(l.inputs[1-i]); len(other) > 0 && in.Heads(other[0].Table) &&
			!slices.ContainsFunc(in.Tables(), func(t table.Table) bool { return t.Key == other[0].Key || sharedNames(t.Columns, other[0].Columns) > 0 }) {
			result, err := rowless(request, i, "ends early: it has the header, and no rows.")
			return result, nil, err
		}
	}
	for _, in := range l.inputs {
		if !in.Blank && len(in.Tables()) == 0 {
			return nil, nil, fmt.Errorf("%s: found no table or repeated lines of numbers; `ulpscope diff` compares any text", in.Name)
		}
	}
	if blank := slices.IndexFunc(l.inputs[:], func(in *table.Input) bool { return in.Blank }); blank >= 0 {
		if l.inputs[1-blank].Blank {
			blank = -1
		}
		result, err := rowless(request, blank, "is empty, and the other is not.")
		return result, nil, err
	}
	compare := l.compareAll
	if l.options.Table > 0 {
		compare = l.compareOne
	}
	c, err := compare(ctx)
	if err != nil {
		return nil, nil, err
	}
	result, err := c.finding(request)
	return result, c.source, err
}

// rowless is the finding where one side has no rows, or with -1 both.
func rowless(request finding.Request, side int, state string) (*finding.Finding, error) {
	result := &finding.Finding{Kind: Kind, Request: request, Verdict: finding.Inconclusive, Headline: "Nothing was compared: both sides are empty."}
	figures := Figures{Crossings: []Crossing{}, Columns: []ColumnFigures{}, NoiseColumns: []string{}, TimingColumns: []string{}}
	if side >= 0 {
		figures.EndsEarly = finding.SideName(side)
		result.Verdict, result.Headline = finding.Fail, "Side "+figures.EndsEarly+" "+state
	}
	return result, result.SetFigures(figures)
}

func (l *logs) compareTables(ctx context.Context, a, b table.Table) (*comparison, error) {
	var sides [2]*side
	for i, t := range [2]table.Table{a, b} {
		in := l.inputs[i]
		reader, err := in.Read(ctx, t, l.options.Table > 0)
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		sides[i] = newSide(in.Name, reader, in.Chain)
	}
	return l.compare(ctx, sides)
}

func (l *logs) compareOne(ctx context.Context) (*comparison, error) {
	number := l.options.Table
	for _, in := range l.inputs {
		if len(in.Tables()) < number {
			if err := in.SurveyAll(ctx); err != nil {
				return nil, err
			}
		}
		if n := len(in.Tables()); n < number {
			return nil, fmt.Errorf("%s: --table %d: it has only %s", in.Name, number, finding.Plural(int64(n), "table"))
		}
	}
	c, err := l.compareTables(ctx, l.inputs[0].Tables()[number-1], l.inputs[1].Tables()[number-1])
	if err != nil {
		return nil, err
	}
	c.table = number
	c.listTables(l.inputs[0].Tables(), nil)
	return c, c.disjoint()
}

// holds reports whether a series has every column that the options name.
func (l *logs) holds(s series) bool {
	words := l.options.Columns
	if index := l.options.Index; index != "" && index != "none" {
		words = append(slices.Clip(words), index)
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		for i, c := range s.Columns {
			if (&pair{Column: c, at: [2]int{i}}).namedBy(word, false) {
				return false
			}
		}
		return true
	})
}

// wanted pairs the series seen so far, leaving out those that the options rule out, unless that is all.
func (l *logs) wanted() ([][2]series, [2][]series) {
	pairs, only := pairSeries(seriesOf(l.inputs[0]), seriesOf(l.inputs[1]))
	if len(l.options.Columns) > 0 {
		only = [2][]series{}
	}
	if kept := slices.DeleteFunc(slices.Clone(pairs), func(p [2]series) bool { return !l.holds(p[0]) || !l.holds(p[1]) }); len(kept) > 0 {
		return kept, only
	}
	return pairs[:1], only
}

// compareAll compares the largest series, and then any others that reading it to the end has turned up.
func (l *logs) compareAll(ctx context.Context) (*comparison, error) {
	pairs, _ := l.wanted()
	largest := pairs[0][0]
	main, err := l.compareTables(ctx, largest.Table, pairs[0][1].Table)
	if err == nil {
		err = main.disjoint()
	}
	if err != nil {
		return nil, err
	}
	all, doubts := []*comparison{main}, []string(nil)
	byKey := map[string]*comparison{largest.Key: main}
	pairs, only := l.wanted()
	for i, p := range pairs {
		if p[0].Key == largest.Key {
			main.table = p[0].number
			continue
		}
		if i > mostSeries {
			doubts = append(doubts, fmt.Sprintf("Only %d kinds of table were compared; pick others with --table.", len(all)))
			break
		}
		c, err := l.compareTables(ctx, p[0].Table, p[1].Table)
		if errors.Is(err, table.ErrReadOnce) {
			doubts = append(doubts, "The other tables were not compared, since a pipe can be read only once.")
			break
		} else if err != nil {
			return nil, err
		}
		if c.table, byKey[p[0].Key] = p[0].number, c; c.judged() || c.rows == 0 {
			all = append(all, c)
		}
	}
	for i, lone := range only {
		if len(lone) > 0 {
			doubts = append(doubts, fmt.Sprintf("Only %s has the table at its line %s.", finding.SideName(i), finding.Count(lone[0].Line)))
		}
	}
	c := telling(all)
	if len(all) > 1 && c.verdict() == finding.Pass && doubts == nil {
		c.remarks = append(c.remarks, "Every other table passes too.")
	}
	if c.doubts = append(c.doubts, doubts...); len(byKey) == 1 {
		c.table = 0
	}
	c.listTables(l.inputs[0].Tables(), byKey)
	return c, nil
}

// telling picks the comparison that speaks for a log. Once rounding has been amplified, later tables
// start far apart, and that is no new fault: so it is the first to part, unless a side breaks down.
func telling(all []*comparison) *comparison {
	largest := all[0]
	slices.SortStableFunc(all, func(x, y *comparison) int {
		return cmp.Or(cmp.Compare(x.partingLine(), y.partingLine()), x.table-y.table)
	})
	for _, tells := range []func(*comparison) bool{
		func(c *comparison) bool { return c.pattern == Nonfinite || c.coverage.early >= 0 },
		func(c *comparison) bool { return c.pattern == Amplified || c.verdict() == finding.Fail },
		func(c *comparison) bool { return c.verdict() != finding.Pass },
		func(c *comparison) bool { return c.pattern != Identical && largest.pattern == Identical },
	} {
		if i := slices.IndexFunc(all, tells); i >= 0 {
			return all[i]
		}
	}
	return largest
}

// partingLine is where in a the pattern shows, which orders tables that take turns as well as those that follow one another.
func (c *comparison) partingLine() int64 {
	if e := cmp.Or(c.key, c.first); e != nil && e.whole != nil {
		return e.whole.lines[0]
	}
	return c.now.lines[0]
}

// tableOutcome is one table of a, and what became of it.
type tableOutcome struct {
	table.Table
	result string
}

func (c *comparison) listTables(tables []table.Table, byKey map[string]*comparison) {
	for i, t := range tables {
		outcome := tableOutcome{t, "not compared"}
		if other := byKey[t.Key]; other != nil {
			outcome.result = string(other.pattern)
		} else if byKey == nil && i+1 == c.table {
			outcome.result = string(c.pattern)
		}
		c.tables = append(c.tables, outcome)
	}
}
