package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
	"github.com/ulpscope/ulpscope/engine/internal/table"
	"github.com/ulpscope/ulpscope/engine/memory"
)

const mostTables = 32

// grid is one table, held whole.
type grid struct {
	input string
	table.Table
	rows  [][]float64
	lines []int64
	// numeric marks the columns that have a number.
	numeric []bool
}

func tables(ctx context.Context, name string, text []byte, options Options) (*Data, error) {
	// The lines, rows and samples are all held, in slices whose growth can outrun the watch on memory.
	const bytesEach = 16
	if err := memory.Afford(ctx, bytesEach*int64(len(text))); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var textLines [][]byte
	if !bytes.HasPrefix(text, []byte(npy.Magic)) {
		if err := refuseGrouping(name, text); err != nil {
			return nil, err
		}
		textLines = withCommas(slices.Collect(bytes.Lines(text)))
		text = bytes.Join(textLines, nil)
	}
	set := input.NewSet(input.Options{})
	defer set.Close() //nolint:errcheck // it holds only memory
	set.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil })
	file, err := set.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	in, err := table.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(in.Tables(), func(t table.Table) bool { return len(t.Columns) < 2 })
	if len(found) == 0 || len(found) > mostTables {
		return nil, fmt.Errorf("%s: found %d tables; growth reads a table of sizes and costs, go test -bench output, or Google Benchmark's JSON", name, len(found))
	}
	var c collector
	for _, t := range found {
		g := &grid{input: name, Table: t, numeric: make([]bool, len(t.Columns))}
		if err := g.load(ctx, in, len(found) > 1, &c.Data); err != nil {
			return nil, err
		}
		title := ""
		if len(found) > 1 {
			title = fmt.Sprint("table at line ", t.Line)
		}
		if err := g.collect(&c, title, textLines, options); err != nil {
			return nil, err
		}
	}
	return &c.Data, nil
}

// refuseGrouping stops at thousands separators, which would be read as a decimal mark or as text.
func refuseGrouping(name string, text []byte) error {
	grouped := `(?m)[,;]"?(\d{1,3}(?:[ \x{a0}\x{202f}]\d{3})+)"?(?:[,;]|\r?$)|^"?(\d{1,3}(?:[ \x{a0}\x{202f}]\d{3})+)"?[,;]`
	// A comma before more or fewer than three digits shows that it is the decimal mark.
	if !regexp.MustCompile(`"(0,\d+|\d+,(\d{1,2}|\d{4,}))"`).Match(text) {
		grouped += `|"(\d{1,3}(?:,\d{3})+)"`
	}
	at := regexp.MustCompile(grouped).FindIndex(text)
	if at == nil {
		return nil
	}
	return fmt.Errorf("%s: line %d: %s has a thousands separator; save the numbers without", name, 1+lines.Count(text[:at[0]]), bytes.Trim(text[at[0]:at[1]], ",;\r"))
}

// withCommas delimits a white-space table in which a column names what was measured. Otherwise its rows would pass for a log's lines.
func withCommas(all [][]byte) [][]byte {
	width, labelled := 0, 0
	rewritten := slices.Clone(all)
	for i, line := range all {
		cells := bytes.Fields(line)
		if len(cells) == 0 || cells[0][0] == '#' {
			continue
		}
		numbers := len(slices.DeleteFunc(slices.Clone(cells), func(cell []byte) bool { return !isNumber(string(cell)) }))
		switch {
		case bytes.ContainsAny(line, ",;"), width == 0 && numbers > 0, width > 0 && (len(cells) != width || numbers < 2):
			return all
		case width > 0 && numbers < width:
			labelled++
		}
		width, rewritten[i] = len(cells), append(bytes.Join(cells, []byte{','}), '\n')
	}
	if labelled == 0 {
		return all
	}
	return rewritten
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil
}

func (g *grid) load(ctx context.Context, in *table.Input, alone bool, data *Data) error {
	reader, err := in.Read(ctx, g.Table, alone)
	if err != nil {
		return err
	}
	defer reader.Close()
	for {
		row, line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		g.rows, g.lines = append(g.rows, slices.Clone(row)), append(g.lines, line)
		for i, x := range row {
			g.numeric[i] = g.numeric[i] || !table.IsMissing(x)
		}
	}
	if reader.CutOff > 0 {
		data.cutOff(reader.CutOff)
	}
	return nil
}

// column finds a column of numbers by its name, or by its place from 1.
func (g *grid) column(flag, wanted string) (int, error) {
	var names []string
	for i, c := range g.Columns {
		if !g.numeric[i] {
			continue
		}
		if strings.EqualFold(c.Name, wanted) || wanted == strconv.Itoa(i+1) {
			return i, nil
		}
		names = append(names, c.Name)
	}
	return 0, fmt.Errorf("%s: no column of numbers is called %q; give %s one of %s", g.input, wanted, flag, listed(names))
}

// roles picks the column of sizes, and those of costs.
func (g *grid) roles(options Options) (size int, costs []int, err error) {
	const bookkeeping = "rep repeat repetition trial seed id index stddev sd stdev stderr"
	for i, c := range g.Columns {
		plain := len(table.Words(c.Name)) == 1 && hasWord(c.Name, "run runs reps repeats trials")
		if g.numeric[i] && !plain && !hasWord(c.Name, bookkeeping) && (!c.Unnamed || i > 0 || g.Columns[len(g.Columns)-1].Unnamed) {
			costs = append(costs, i)
		}
	}
	size = slices.IndexFunc(g.Columns, func(c table.Column) bool { return isSize(c.Name) })
	switch {
	case options.Size != "":
		size, err = g.column("--size", options.Size)
	case size >= 0 && !g.numeric[size]:
		err = fmt.Errorf("%s: line %d: %s is not a number; write sizes in full, such as 1000", g.input, g.Line, g.Columns[size].Name)
	case size < 0 && len(costs) > 0:
		size = costs[0]
	}
	if options.Cost != "" && err == nil {
		costs = []int{0}
		costs[0], err = g.column("--count", options.Cost)
	}
	if costs = slices.DeleteFunc(costs, func(i int) bool { return i == size }); len(costs) == 0 && err == nil {
		err = fmt.Errorf("%s: line %d: the table needs two columns of numbers, a size and a cost", g.input, g.Line)
	}
	return size, costs, err
}

// label is the text of a row, which says what was measured.
func (g *grid) label(row int, textLines [][]byte) string {
	line := g.lines[row]
	if !slices.Contains(g.numeric, false) || line < 1 || line > int64(len(textLines)) {
		return ""
	}
	cells := strings.FieldsFunc(string(textLines[line-1]), func(r rune) bool { return strings.ContainsRune(",;\t|\"\r\n", r) })
	var words []string
	for _, cell := range cells {
		// A date or a time of day is no name.
		if cell = strings.TrimSpace(cell); !isNumber(cell) && strings.Trim(cell, "0123456789-+:./TZ ") != "" {
			words = append(words, cell)
		}
	}
	return strings.Join(words, " ")
}

// lostFirstRow is the line, if any, that ends in a number and lies between the header and the rows. The table's reader takes it for a message.
func (g *grid) lostFirstRow(textLines [][]byte) int64 {
	if g.Line < 3 || g.Line > int64(len(textLines)) {
		return 0
	}
	cellsOf := func(line int64) []string {
		return strings.FieldsFunc(string(textLines[line-1]), func(r rune) bool { return strings.ContainsRune(",;\t\"\r\n", r) })
	}
	header, row := cellsOf(g.Line-2), cellsOf(g.Line-1)
	if len(header) != len(g.Columns) || len(row) != len(header) || strings.TrimSpace(header[0]) != g.Columns[0].Name {
		return 0
	}
	isComment := strings.HasPrefix(row[0], "#") && !numtext.StartsWithSpreadsheetError(row[0])
	if isComment || !isNumber(strings.TrimSpace(row[len(row)-1])) {
		return 0
	}
	return g.Line - 1
}

func (g *grid) collect(c *collector, title string, textLines [][]byte, options Options) error {
	size, costs, err := g.roles(options)
	if err != nil {
		return err
	}
	if line := g.lostFirstRow(textLines); line > 0 {
		return fmt.Errorf("%s: line %d: a cell is not a number; correct the line or remove it", g.input, line)
	}
	series := make([]Series, len(costs))
	for i, column := range costs {
		if heading := g.Columns[column]; !heading.Unnamed || len(costs) > 1 {
			series[i] = Series{Unit: heading.Name, Timed: isTime(heading.Name)}
		}
	}
	for r, row := range g.rows {
		place := fmt.Sprint("line ", g.lines[r])
		if g.lines[r] == 0 {
			place = fmt.Sprint("row ", r+1)
		}
		if table.IsMissing(row[size]) {
			return fmt.Errorf("%s: %s: it has no size; correct the line or remove it", g.input, place)
		}
		// After 512, a size of 1.024 is 1,024.
		if n, before := row[size], g.rows[max(r-1, 0)][size]; n < before && n != math.Trunc(n) && before == math.Trunc(before) && before < 1000 {
			return fmt.Errorf("%s: %s: the size is %v, after %v; save the numbers without thousands separators", g.input, place, n, before)
		}
		label := strings.TrimSpace(title + " " + g.label(r, textLines))
		for i, column := range costs {
			to, sample := series[i], fit.Sample{N: row[size], Cost: row[column]}
			if to.Name = label; len(costs) > 1 {
				if table.IsMissing(sample.Cost) {
					continue // the slow one of several is often left unmeasured
				}
				to.Name, to.Unit = strings.TrimSpace(label+" "+to.Unit), ""
			}
			if table.IsMissing(sample.Cost) {
				return fmt.Errorf("%s: %s: it has no cost; correct the line or remove it", g.input, place)
			}
			if err := sample.Check(); err != nil {
				return fmt.Errorf("%s: %s: %w", g.input, place, err)
			}
			c.add(to, sample)
		}
	}
	return nil
}
