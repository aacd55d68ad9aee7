// Package read finds sizes and costs in tables, and in the output of go test -bench and Google Benchmark.
package read

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

const (
	mostBytes  = 32 << 20
	mostSeries = 500
)

// Options pick the numbers. Empty ones are told from the input.
type Options struct {
	// Size names a column, or a parameter in the benchmarks' names. Cost names a column, a unit or a counter.
	Size, Cost string
}

// Series is the measurements of one thing.
type Series struct {
	// Name is empty if the input has only one thing. Unit says what is counted.
	Name, Unit string
	Timed      bool
	// ZeroIsReal is for a count that a harness keeps, such as allocations.
	ZeroIsReal bool
	Samples    []fit.Sample
	// Failure says that one of its runs failed, so that it can't be judged.
	Failure error
}

// Data is what an input holds.
type Data struct {
	Series []Series
	Notes  []string
	// Unfinished says that larger sizes may be missing, so that nothing can pass.
	Unfinished bool
}

// File reads an input of any of the formats.
func File(ctx context.Context, file *input.File, options Options) (*Data, error) {
	name := file.Info().Name
	content, err := file.TextOrArray(ctx)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(content, mostBytes+1))
	if err != nil {
		return nil, err
	}
	var data *Data
	switch {
	case len(text) > mostBytes:
		return nil, fmt.Errorf("%s: it is over %d MiB; keep fewer measurements, since a few runs of 20 sizes are plenty", name, mostBytes>>20)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s: it is empty; growth needs sizes and their costs", name)
	case isGoEvents(text):
		data, err = goBench(name, unwrapGoEvents(text), options)
	case isGoBench(text):
		data, err = goBench(name, text, options)
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")), bytes.Contains(text, []byte(`"benchmarks":`)):
		data, err = google(name, text, options)
	case regexp.MustCompile(`(?m)^(Benchmark +Time +CPU +Iterations|name,iterations,real_time)`).Match(text):
		return nil, fmt.Errorf("%s: Google Benchmark's results are read as JSON; run it with --benchmark_format=json", name)
	default:
		data, err = tables(ctx, name, text, options)
	}
	if err == nil && len(data.Series) > mostSeries {
		return nil, fmt.Errorf("%s: it has %s series, and the limit is %d; split it", name, finding.Count(int64(len(data.Series))), mostSeries)
	}
	return data, err
}

// Recognise reports whether head starts benchmarks' output, or a table that has a size and costs.
func Recognise(head []byte) bool {
	if isGoBench(head) || isGoEvents(head) && isGoBench(unwrapGoEvents(head)) ||
		bytes.Contains(head, []byte(`"context"`)) && bytes.Contains(head, []byte(`"benchmarks"`)) {
		return true
	}
	found := table.Survey(head)
	return len(found) == 1 && len(found[0].Columns) > 1 && isSize(found[0].Columns[0].Name)
}

func hasWord(name, words string) bool {
	list := strings.Fields(words)
	return slices.ContainsFunc(table.Words(name), func(word string) bool { return slices.Contains(list, word) })
}

func isSize(name string) bool {
	words := table.Words(name)
	return len(words) == 1 && hasWord(name, "n len length elements items") || hasWord(name, "size sizes")
}

func isTime(name string) bool {
	spaced := strings.NewReplacer("(", " ", "[", " ", "/", " ").Replace(name)
	return hasWord(spaced, "time runtime walltime elapsed duration latency seconds secs sec s ms us µs ns t cpu wall")
}

// listed names a few things for a message.
func listed(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// collector gathers samples into series, in the order of their first appearance.
type collector struct {
	Data
	index map[string]int
}

func (c *collector) add(to Series, sample fit.Sample) {
	at, known := c.index[to.Name]
	if !known {
		if c.index == nil {
			c.index = map[string]int{}
		}
		at, c.index[to.Name], c.Series = len(c.Series), len(c.Series), append(c.Series, to)
	}
	c.Series[at].Failure = cmp.Or(c.Series[at].Failure, to.Failure)
	c.Series[at].Samples = append(c.Series[at].Samples, sample)
}

func (d *Data) cutOff(line int64) {
	d.Unfinished = true
	d.Notes = append(d.Notes, fmt.Sprintf("The input ends in the middle of line %d.", line))
}
