package draws

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// csvReader reads one table, or several of CmdStan's one after another.
type csvReader struct {
	source
	line int
	// upcoming is what the comments have said since the latest table's rows.
	upcoming settings
	held     []heldLine
	table    *table
	chains   []*Chain
	fields   []string
}

// table is a header and the rows under it.
type table struct {
	layout
	settings
	header    string
	separator byte
	// chainAt and drawAt are the columns that place a row, or -1.
	chainAt, drawAt int
	byID            map[string]*growing
	chains          []*growing
	rows            int
	// cells has an element for each of names.
	cells []cells
	// adapted says that warm-up's end was marked, and the rows before it dropped.
	adapted bool
}

// growing is a chain whose rows may be out of order.
type growing struct {
	Chain
	places []place
}

// place is a row's draw number and its line.
type place struct {
	draw float64
	line int
}

func (s source) readCSV(text io.Reader) error {
	r := csvReader{source: s}
	feed := lines.NewFeed(s.name, text)
	var taken []byte
	for ended := false; !ended; {
		ahead, err := feed.LineAt(0)
		if err != nil {
			return err
		}
		taken = feed.Take(taken[:0], len(ahead), 1)
		line := string(taken)
		ended = !strings.HasSuffix(line, "\n")
		r.line++
		if err := r.take(strings.TrimRight(line, "\r\n"), ended); err != nil {
			return err
		}
	}
	if err := r.release(headerAmong(r.held)); err != nil {
		return err
	}
	if err := r.closeTable(); err != nil {
		return err
	}
	if len(r.chains) == 0 {
		return fmt.Errorf("%s: no draws: it has no line that names the columns", s.name)
	}
	return s.add(r.chains)
}

// take reads one line. An unended one had no newline.
func (r *csvReader) take(line string, unended bool) error {
	comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
	switch {
	case isComment && r.table != nil && numtext.StartsWithSpreadsheetError(line):
		return r.row(line)
	case isComment && len(r.held) > 0 && numtext.StartsWithSpreadsheetError(line):
		return r.hold(line)
	case isComment && r.table != nil && strings.TrimSpace(comment) == adaptationEnd:
		r.table.adapted, r.table.chains, r.table.byID = true, nil, map[string]*growing{}
	case isComment:
		r.upcoming.read(comment)
	case isEmptyRow(line), strings.HasPrefix(line, "```"), r.line == 1 && strings.HasPrefix(line, "sep="): // a hint for Excel
	case r.table == nil && !r.upcoming.fromStan:
		return r.hold(line)
	case r.table == nil || line == r.table.header || r.upcoming.fromStan:
		r.held = nil
		return r.openTable(line)
	case unended && (r.table.fromStan || r.table.lacksLastValue(line)):
		// Its writer was stopped, perhaps within a number.
		r.set.note(fmt.Sprintf("Line %d of %s is unfinished, and was left out.", r.line, r.name))
	default:
		return r.row(line)
	}
	return nil
}

func (r *csvReader) openTable(header string) error {
	if r.table != nil && header == r.table.header && r.table.chainAt >= 0 {
		return nil // the rows say which chain they are in
	}
	if strings.HasPrefix(strings.TrimSpace(header), "[{") {
		return r.errorAt(r.line, "this is JSON, with other text above it; remove that text")
	}
	if err := r.closeTable(); err != nil {
		return err
	}
	t := &table{settings: r.upcoming, header: header, separator: separatorOf(header), byID: map[string]*growing{}}
	if method := t.values["method"]; t.fromStan && method != "" && method != "sample" && method != "generate_quantities" {
		return r.errorAt(r.line, "this is the output of Stan's %s method, not the draws of a Markov chain", clip(method))
	}
	var err error
	if t.layout, err = layoutOf(splitFields(nil, header, t.separator), t.fromStan); err != nil {
		return r.errorAt(r.line, "%v", err)
	}
	if t.chainAt, t.drawAt = t.find(chainID), t.find(drawInChain); t.drawAt < 0 {
		t.drawAt = t.find(drawOverall)
	}
	if t.shifted {
		r.set.note("Indices that count from 0 were raised by one, as Stan has them: x[0] is shown as x[1].")
	}
	t.cells = make([]cells, len(t.names))
	r.table, r.upcoming = t, settings{}
	return nil
}

// lacksLastValue reports a row that ends just where a parameter's value should start.
func (t *table) lacksLastValue(line string) bool {
	fields := splitFields(nil, line, t.separator)
	last := len(t.columns) - 1
	return len(fields) == len(t.columns) && fields[last] == "" && t.columns[last].role == parameter && t.cells[len(t.cells)-1].hasNumber
}

func (t *table) chain(id string) *growing {
	c := t.byID[id]
	if c == nil {
		c = &growing{Chain: Chain{Label: clip(id), Names: t.names, Values: make([][]float64, len(t.names))}}
		t.byID[id], t.chains = c, append(t.chains, c)
	}
	return c
}

func (r *csvReader) row(line string) error {
	t := r.table
	r.fields = unpadded(splitFields(r.fields[:0], line, t.separator), len(t.columns))
	if t.rows == 0 && !t.fromStan && isUnits(r.fields) {
		return nil
	}
	if len(r.fields) != len(t.columns) {
		return r.errorAt(r.line, "the row has %s and the header has %d; %s",
			finding.Plural(len(r.fields), "field"), len(t.columns), r.advice("the file may be damaged, or be a log, which trajectory and diff can read"))
	}
	if t.isPadding(r.fields) {
		return nil
	}
	id := ""
	if t.chainAt >= 0 {
		if id = r.fields[t.chainAt]; id == "" {
			return r.errorAt(r.line, "the row doesn't say which chain it is in")
		}
	}
	c, next := t.chain(id), 0
	for i, column := range t.columns {
		if column.role == skipped || column.role == chainID {
			continue
		}
		x, ok := parseValue(r.fields[i], t.separator != ',')
		if column.role == parameter && !t.fromStan {
			if seen := &t.cells[next]; !seen.admit(r.fields[i], x, ok, r.line) {
				return r.errorAt(seen.line, "%s is \"%s\", which is not a number; correct it, or write NaN", clip(column.name), clip(seen.word))
			}
			ok = true
		}
		if !ok || i == t.drawAt && math.IsNaN(x) {
			return r.errorAt(r.line, "%s is \"%s\", which is not a number; %s", clip(column.name), clip(r.fields[i]),
				r.advice("correct it, or write NaN"))
		}
		if column.role == parameter {
			c.Values[next] = append(c.Values[next], x)
			next++
		} else if into := c.statistic(column.role); into != nil {
			*into = append(*into, x)
		} else if i == t.drawAt {
			c.places = append(c.places, place{x, r.line})
		}
	}
	t.rows++
	return r.affordDraws(t.rows)
}

// advice suspects the table's shape, and not the row, if the very first row is wrong.
func (r *csvReader) advice(usual string) string {
	if r.table.rows > 0 {
		return usual
	}
	return "a table needs one line of names and then only numbers, so put # before any title or units"
}

func (r *csvReader) closeTable() error {
	t := r.table
	if t == nil {
		return nil
	}
	if len(t.chains) == 0 {
		t.chain("")
	}
	if err := r.dropWords(); err != nil {
		return err
	}
	for _, c := range t.chains {
		if err := r.putInOrder(c); err != nil {
			return err
		}
		if !t.adapted {
			c.eachColumn(func(column []float64) []float64 { return column[min(t.warmupRows(), len(column)):] })
		}
		c.Header, c.Label = t.describe(), cmp.Or(c.Label, strconv.Itoa(len(r.chains)+1))
		c.stated = t.values
		r.chains = append(r.chains, &c.Chain)
	}
	return nil
}

// putInOrder sorts a chain by its draw numbers, which must all differ.
func (r *csvReader) putInOrder(c *growing) error {
	if len(c.places) == 0 {
		return nil
	}
	order := make([]int, len(c.places))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.places[a].draw, c.places[b].draw) })
	for i := 1; i < len(order); i++ {
		if first, again := c.places[order[i-1]], c.places[order[i]]; first.draw == again.draw {
			return r.errorAt(again.line, "draw %v of this chain was already on line %d; write one row for each chain and draw, "+
				"as ArviZ's to_dataframe does and xarray's doesn't", again.draw, first.line)
		}
	}
	if !slices.IsSorted(order) {
		c.eachColumn(func(column []float64) []float64 {
			sorted := make([]float64, len(column))
			for i := range sorted {
				sorted[i] = column[order[i]]
			}
			return sorted
		})
	}
	return nil
}

func (c *Chain) eachColumn(change func([]float64) []float64) {
	for i, column := range c.Values {
		c.Values[i] = change(column)
	}
	c.Divergent, c.Depth, c.Energy = change(c.Divergent), change(c.Depth), change(c.Energy)
}
