package leapfrog

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// Trace is the leapfrog steps of some sampler. docs/probe.md describes its file.
type Trace struct {
	Name string
	Rows []Row

	// printed is how finely the file gives its numbers, and digits the most that any has.
	printed resolution
	digits  int
	ignored []string
	// unended says that the last row has no newline, so its last number may be cut.
	unended bool
}

const (
	allDigits = 17
	// maxTitles is how many lines of other text may come before the header.
	maxTitles = 50
	// maxTraceValues bounds a trace's memory to about 200 MB.
	maxTraceValues = 1 << 23
)

// A trace's columns are these three, and then each of these for every parameter. Only the last vector may be absent.
var (
	scalarNames = [...]string{"step", "eps", "logp"}
	vectorNames = [...]string{"q", "p", "grad", "inv_metric"}
)

func (r *Row) vectors() [len(vectorNames)][]float64 {
	return [...][]float64{r.Position, r.Momentum, r.Gradient, r.InverseMetric}
}

// traceReader knows which field holds what.
type traceReader struct {
	*Trace
	names   []string
	dialect draws.Dialect
	header  []string
	scalars [len(scalarNames)]int
	vectors [len(vectorNames)][]int
	unit    []float64
	// decimals is the furthest decimal place that any number has.
	decimals int
}

// ReadTrace reads a trace of a model that has these unconstrained parameters. It has at least one row.
func ReadTrace(name string, text io.Reader, names []string) (*Trace, error) {
	r := traceReader{Trace: &Trace{Name: name}, names: names, unit: slices.Repeat([]float64{1}, len(names))}
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, lines.MaxLength)
	ended := true
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		length, line, err := bufio.ScanLines(data, atEOF)
		ended = length == 0 || data[length-1] == '\n'
		return length, line, err
	})
	number, titles := 0, 0
	for scanner.Scan() {
		number++
		line := scanner.Text()
		var err error
		switch {
		case r.dialect.IsEmpty(line) || isComment(line) || strings.HasPrefix(line, "```"):
		case r.header == nil && !isHeader(line):
			if titles++; titles > maxTitles {
				return nil, noHeader(name)
			}
		case r.header == nil:
			err = r.readHeader(line)
		default:
			err, r.unended = r.readRow(line, number), !ended
		}
		if err != nil && scanner.Err() == nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is too long for a leapfrog trace", name, number+1)
	case err != nil:
		return nil, err
	case r.header == nil && titles > 0:
		return nil, noHeader(name)
	case len(r.Rows) == 0:
		return nil, fmt.Errorf("%s has no steps; --write-trace writes an example", name)
	}
	r.printed = resolution{relative: math.Pow10(1-r.digits) / 2, absolute: math.Pow10(-r.decimals) / 2}
	r.digits = min(r.digits, r.decimals+1)
	return r.Trace, nil
}

const expectedColumns = "a leapfrog trace has the columns step, eps, logp, q.N, p.N and grad.N"

func noHeader(name string) error {
	return fmt.Errorf("%s: %s, and no such header was found; --write-trace writes an example", name, expectedColumns)
}

func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " \t\""), "#") && !numtext.StartsWithSpreadsheetError(line)
}

// isHeader tells it from a title, by two of the columns that it must have.
func isHeader(line string) bool {
	fields := draws.DialectOf(line).Fields(strings.ToLower(line))
	return len(slices.DeleteFunc(fields, func(field string) bool { return !slices.Contains(scalarNames[:], field) })) >= 2
}

func (r *traceReader) readHeader(line string) error {
	r.dialect = draws.DialectOf(line)
	r.header = r.dialect.Fields(line)
	type column struct{ index, field int }
	var found [len(vectorNames)][]column
	scalars := map[string]int{}
	for field, title := range r.header {
		title = strings.ReplaceAll(strings.ToLower(title), " ", "_")
		stem := strings.TrimRight(strings.TrimSuffix(title, "]"), "0123456789")
		index, err := strconv.Atoi(strings.TrimSuffix(title[len(stem):], "]"))
		vector := slices.Index(vectorNames[:], strings.TrimRight(stem, "._["))
		_, repeated := scalars[title]
		switch {
		case repeated:
			return fmt.Errorf("there are two columns called %s", title)
		case slices.Contains(scalarNames[:], title):
			scalars[title] = field
		case vector >= 0 && (err == nil || stem == title):
			found[vector] = append(found[vector], column{index, field})
		case title != "":
			r.ignored = append(r.ignored, r.header[field])
		}
	}
	for i, name := range scalarNames {
		var has bool
		if r.scalars[i], has = scalars[name]; !has {
			return fmt.Errorf("%s, and this has no %s", expectedColumns, name)
		}
	}
	for v, columns := range found {
		if len(columns) != len(r.names) && (len(columns) > 0 || v < len(found)-1) {
			return fmt.Errorf("the trace has %s for %s, but the model has %s", finding.Plural(len(columns), "column"), vectorNames[v], Parameters(r.names))
		}
		slices.SortFunc(columns, func(a, b column) int { return cmp.Compare(a.index, b.index) })
		for i, c := range columns {
			if c.index != min(1, columns[0].index)+i {
				return fmt.Errorf("the columns for %s must be numbered from 0 or 1 with no gap or repeat, and %s is out of place", vectorNames[v], r.header[c.field])
			}
			r.vectors[v] = append(r.vectors[v], c.field)
		}
	}
	return nil
}

func (r *traceReader) readRow(line string, number int) (err error) {
	fields := r.dialect.Fields(line)
	for len(fields) > len(r.header) && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	if slices.Equal(fields, r.header) {
		return nil // traces that were joined
	}
	if len(fields) != len(r.header) {
		return fmt.Errorf("the row has %s, but the header has %d; the trace may be cut off", finding.Plural(len(fields), "field"), len(r.header))
	}
	if most := maxTraceValues / (4*len(r.names) + 24); len(r.Rows) >= max(most, 2) {
		return fmt.Errorf("a trace of this model can have %s; keep the first, or split it", finding.Plural(len(r.Rows), "row"))
	}
	value := func(field int) float64 {
		x, isNumber := r.dialect.Number(fields[field])
		if (!isNumber || fields[field] == "") && err == nil {
			err = fmt.Errorf("%s is %.40q, which is not a number", r.header[field], fields[field])
		}
		return x
	}
	row := Row{State: backend.NewState(len(r.names)), InverseMetric: r.unit, Line: number}
	if r.vectors[len(r.vectors)-1] != nil {
		row.InverseMetric = make([]float64, len(r.names))
	}
	step := value(r.scalars[0])
	if row.LogDensity = value(r.scalars[2]); step != 0 {
		row.StepSize = value(r.scalars[1])
	}
	r.count(fields[r.scalars[2]])
	for v, vector := range row.vectors() {
		for i, field := range r.vectors[v] {
			if vector[i] = value(field); v < len(r.vectors)-1 {
				r.count(fields[field])
			}
		}
	}
	switch last := len(r.Rows) - 1; {
	case err != nil:
		return err
	case step == 0:
	case last < 0:
		return fmt.Errorf("the first row has step %v; a path starts with step 0, the state before any step", step)
	case step != float64(r.Rows[last].Step+1):
		return fmt.Errorf("step %v follows step %d; each is one more than the last, or 0 to start a new path", step, r.Rows[last].Step)
	case row.StepSize == 0 || !finite(row.StepSize) || !allFinite(row.InverseMetric):
		return errors.New("a step needs an eps that is finite and not 0, and a finite inv_metric")
	}
	row.Step = int(step)
	r.Rows = append(r.Rows, row)
	return nil
}

// count notes how a number is printed. The finest of a file shows its format, whether that fixes digits or decimals.
func (r *traceReader) count(field string) {
	mantissa, power, _ := strings.Cut(strings.ToLower(field), "e")
	exponent, _ := strconv.Atoi(power) // 0 if there is none
	digits, decimals := 0, 0
	for _, c := range []byte(mantissa) {
		if c > '0' && c <= '9' || c == '0' && digits > 0 {
			digits++
		}
	}
	if point := strings.IndexAny(mantissa, ".,"); point >= 0 {
		decimals = len(mantissa) - point - 1
	}
	switch {
	case strings.Contains(mantissa, "x"):
		r.digits, r.decimals = allDigits, allDigits // hexadecimal is exact
	case digits > 0:
		r.digits, r.decimals = max(r.digits, digits), max(r.decimals, decimals-exponent)
	}
}
